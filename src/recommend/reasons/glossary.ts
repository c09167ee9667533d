import { memo } from '../../common/collections.js';
import type { Verb } from '../../knowledge/definitions/wording.js';
import { cached } from '../../knowledge/index/caches.js';
import { isBand } from '../../knowledge/index/features/bands.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { propertyName } from '../../knowledge/index/identity/property-names.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { FloatColumn } from '../../knowledge/index/tables/column.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import {
  kindOfClass,
  meaningOf,
  salienceOf,
  TELLING,
  verbOfKind,
  type Kind,
  type Meaning,
} from '../../knowledge/naming/meanings.js';
import { localName, wordsOf } from '../../knowledge/rdf/ids.js';
import { isBlank, isLiteral } from '../../knowledge/rdf/term.js';
import { usualSpelling } from '../../knowledge/rdf/vocabulary.js';

/** A fact that so many items have, or so many of those with its property, tells them from nothing. */
const NEAR_UNIVERSAL = { ofItems: 0.5, ofProperty: 0.7, fromItems: 20 };
/** The rarest facts gain this share of their salience. */
const IDF_WORTH = 0.15;

const FLAG_OR_CODE = /^(yes|no|true|false|y|n|none|other|unknown|n\/a|-|[QP]\d+|[\d.,]+)$/i;
/** Shops keep tags for their own programs, such as `DEPT_SHOES` and `theme:dark`. */
const MACHINE_TAG = /^[\p{Lu}\d]*_|^\p{Ll}+::?\S/u;
const MEASURE = /^[\d.,]+ ?\p{L}{0,4}\b.{0,12}$/u;
/** A closing year or disambiguation, as in "Alien (1979)" or "Michael Ritchie (film director)". */
const QUALIFIER = /(?<=\S)\s*\([^()]*\)$/;

interface ItemKind {
  readonly kind?: Kind;
  readonly verb: Verb;
  /** Whether the admin has set the verb. */
  readonly isChosen: boolean;
}

interface Names {
  readonly ofNodes: Map<Node, string>;
  readonly ofProperties: Map<Node, string>;
}

const noNames = (): Names => ({ ofNodes: new Map(), ofProperties: new Map() });

/** A request may ask for any language, so names are kept in only so many. */
const LANGUAGES_KEPT = 8;

/** What sentences need to know of properties, facts and items. It lasts until the catalogue changes. */
export class Glossary {
  readonly #meanings = new Map<Node, { meaning?: Meaning }>();
  /** 0 for a feature that has not been judged, and -1 for one without salience. */
  readonly #saliences = new FloatColumn();
  readonly #resources = new Map<Node, ItemKind>();
  readonly #usualNames = noNames();
  readonly #names = new Map<string, Names>();

  constructor(private readonly graph: UserItemGraph) {}

  meaningOf(propertyPath: Node): Meaning | undefined {
    return (
      this.#meanings.get(propertyPath) ??
      memo(this.#meanings, propertyPath, () => ({ meaning: meaningOf(this.graph.roles.words(propertyPath)) }))
    ).meaning;
  }

  /** How much it says that two items share this fact. 0 for one that no sentence may name. */
  salienceOf(feature: Feature): number {
    if (this.#saliences.get(feature) === 0) this.#saliences.set(feature, this.#judge(feature) || -1);
    return Math.max(0, this.#saliences.get(feature));
  }

  /** Whether a sentence may say that something has this value for this property. */
  isFitToName(predicate: Node, value?: Node): boolean {
    const { terms, resources } = this.graph;
    if (this.meaningOf(predicate) === 'technical') return false;
    if (!value || isBand(terms.term(value))) return true;
    if (isBlank(terms.term(value)) && !resources.statedLabel(value)) return false;
    // "3M" and "50 Cent" are names.
    const isName = !isLiteral(terms.term(value)) || salienceOf(this.meaningOf(predicate)) >= TELLING;
    const label = resources.label(value);
    return !FLAG_OR_CODE.test(label) && (isName || !(MEASURE.test(label) || MACHINE_TAG.test(label)));
  }

  /** Its label, without what only tells it from its namesakes. */
  nameOf(node: Node, language?: string): string {
    const { ofNodes } = this.#namesIn(language);
    return (
      ofNodes.get(node) ?? memo(ofNodes, node, () => this.graph.resources.label(node, language).replace(QUALIFIER, ''))
    );
  }

  propertyName(predicate: Node, language?: string): string {
    return memo(this.#namesIn(language).ofProperties, predicate, () => propertyName(this.graph, predicate, language));
  }

  /** What sort of thing an item is, and what people do with it: as set for one of its classes, or else by their names. */
  kindOfItem(item: Node): ItemKind {
    return (
      this.#resources.get(item) ??
      memo(this.#resources, item, () => {
        const { resources, terms, facts, settings, roles } = this.graph;
        const classes = resources
          .types(item)
          .map((type) => usualSpelling(terms.term(type)))
          .sort();
        const hasPrice = resources
          .factsFrom(item)
          .some((row) => meaningOf(roles.words(facts.predicate.get(row))) === 'price');
        const kind =
          classes.map((iri) => kindOfClass(wordsOf(localName(iri)))).find(Boolean) ??
          (hasPrice ? 'product' : undefined);
        const chosen = classes.map((iri) => settings.section('verb').get(iri) as Verb | undefined).find(Boolean);
        return { kind, verb: chosen ?? (kind ? verbOfKind(kind) : 'CHOSE'), isChosen: chosen !== undefined };
      })
    );
  }

  #namesIn(language?: string): Names {
    if (!language) return this.#usualNames;
    if (this.#names.size > LANGUAGES_KEPT) this.#names.clear();
    return memo(this.#names, language, noNames);
  }

  #judge(feature: Feature): number {
    const { features, items } = this.graph;
    const propertyPath = features.propertyPath.get(feature);
    const meaning = this.meaningOf(propertyPath);
    const holders = features.holders.count(feature);
    const isNearUniversal =
      holders >= NEAR_UNIVERSAL.fromItems &&
      (holders > NEAR_UNIVERSAL.ofItems * items.size ||
        holders > NEAR_UNIVERSAL.ofProperty * features.uses(propertyPath));
    const isIdleNumber = features.isBand(feature) && meaning !== 'price' && meaning !== 'time';
    if (isNearUniversal || isIdleNumber || !this.isFitToName(propertyPath, features.value.get(feature))) return 0;
    return salienceOf(meaning) * (1 + IDF_WORTH * Math.min(1, features.idf(feature) / 8));
  }
}

export const glossaryOf = cached(['facts', 'settings', 'features'], (graph: UserItemGraph) => new Glossary(graph));
