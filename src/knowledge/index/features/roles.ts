import { memo } from '../../../common/collections.js';
import type { WeightedProperty } from '../../definitions/domain.js';
import type { AttributeUse, PropertyRole } from '../../definitions/roles.js';
import type { Settings } from '../../definitions/settings/settings.js';
import { namesDisplayOnly, namesYear } from '../../naming/property-words.js';
import { namesSensitive } from '../../naming/sensitive.js';
import { foldedName, localName, plainIdOf, wordsOf } from '../../rdf/ids.js';
import { quantityOf } from '../../rdf/quantity.js';
import { datatypeOf, isLiteral, isNumeric, textOf, type Term } from '../../rdf/term.js';
import {
  COMMON_PREFIXES,
  dct,
  foaf,
  HAS_VARIANT,
  HIDDEN_FROM,
  LABEL_PROPERTIES,
  OTHER_ID,
  OVERRIDDEN,
  owl,
  PROFILE_LINKS,
  rdf,
  rdfs,
  REJECTS,
  REJECTS_KIND,
  schema,
  semrec,
  skos,
  spellingsOf,
  usualSpelling,
  VARIANT_OF,
  wi,
  xsd,
} from '../../rdf/vocabulary.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import { bandsOf } from './bands.js';

/** How a predicate relates two topics, read from its subject to its object. */
export type Relation = 'broader' | 'narrower' | 'same' | 'close' | 'related';

const RELATIONS = new Map<Term, Relation>([
  [skos('broader'), 'broader'],
  [skos('broadMatch'), 'broader'],
  [skos('subject'), 'broader'],
  [dct('subject'), 'broader'],
  [rdfs('subClassOf'), 'broader'],
  [`${COMMON_PREFIXES.wdt}P279`, 'broader'],
  [skos('narrower'), 'narrower'],
  [skos('narrowMatch'), 'narrower'],
  [skos('exactMatch'), 'same'],
  [owl('equivalentClass'), 'same'],
  [foaf('primaryTopic'), 'same'],
  [foaf('isPrimaryTopicOf'), 'same'],
  [foaf('focus'), 'same'],
  [skos('closeMatch'), 'close'],
  [foaf('topic'), 'close'],
  [skos('relatedMatch'), 'related'],
]);

const NEVER_REASONS = new Set([
  ...LABEL_PROPERTIES,
  ...PROFILE_LINKS,
  REJECTS,
  REJECTS_KIND,
  HIDDEN_FROM,
  VARIANT_OF,
  HAS_VARIANT,
  OTHER_ID,
  OVERRIDDEN,
  rdf('rest'),
  foaf('knows'),
  wi('preference'),
  wi('topic'),
]);

const EMPTY_CLASSES = new Set([
  owl('Thing'),
  owl('NamedIndividual'),
  rdfs('Resource'),
  semrec('Item'),
  semrec('Removed'),
  ...spellingsOf(schema('ProductGroup')),
]);
const MAX_FEATURE_TEXT = 100;

/** Equal flags, blurbs or pictures are coincidences, not reasons. */
function isTelling(value: Term): boolean {
  if (!isLiteral(value)) return !EMPTY_CLASSES.has(value) && !/\.(jpe?g|png|gif|svg|webp|avif)(\?|$)/i.test(value);
  if (/#(boolean|date|dateTime|time|anyURI)$/.test(datatypeOf(value)) || isNumeric(value)) return false;
  const text = textOf(value);
  return (
    text.trim() !== '' && text.length <= MAX_FEATURE_TEXT && !/^(https?:\/\/|\d{4}-\d\d-\d\d|-?\d+\.\d+$)/i.test(text)
  );
}

export const usualRole = (iri: Term): PropertyRole =>
  NEVER_REASONS.has(iri) || namesDisplayOnly(wordsOf(localName(iri))) ? 'DISPLAY' : 'FEATURE';

/** Of what holds the graph together, rather than describes a thing. */
export const isStructural = (iri: Term): boolean =>
  NEVER_REASONS.has(iri) ||
  [rdf('type'), foaf('interest'), foaf('topic_interest'), wi('not_interested_in')].includes(iri);

export const isRelation = (iri: Term): boolean => RELATIONS.has(iri);

/** The entry for a property. A plain name means one property in any letter case. */
function entryFor<Entry extends { readonly property: Term }>(entries: readonly Entry[], iri: Term): Entry | undefined {
  const isPlainTwin = (other: Term) =>
    plainIdOf(iri) && plainIdOf(other) && foldedName(localName(other)) === foldedName(localName(iri));
  return entries.find(({ property }) => property === iri || isPlainTwin(property));
}

/** To name a sensitive attribute among a domain's own is to say that it counts. */
function attributeUseOf(settings: Settings, iri: Term, words: string): AttributeUse {
  const isDeclared = settings.domains.some(({ userAttributes = [] }) => entryFor(userAttributes, iri));
  return (
    entryFor(settings.get('attributes'), iri)?.use ?? (namesSensitive(words) && !isDeclared ? 'IGNORED' : 'COUNTED')
  );
}

interface Property {
  readonly attributeUse: AttributeUse;
  readonly role: PropertyRole;
  readonly isChosen: boolean;
  readonly relation?: Relation;
  readonly usual: Node;
  readonly words: string;
}

/** What each property is good for: by the admin's choice, or else by its name and its values. */
export class Roles {
  readonly #properties = new Map<Node, Property>();

  constructor(private readonly tables: Statements) {}

  #of(predicate: Node): Property {
    return this.#properties.get(predicate) ?? this.#read(predicate);
  }

  #read(predicate: Node): Property {
    return memo(this.#properties, predicate, () => {
      const { terms, settings } = this.tables;
      const iri = usualSpelling(terms.term(predicate));
      const words = wordsOf(localName(iri));
      const chosen = settings.roleOf(iri);
      const role = chosen ?? usualRole(iri);
      const relation = { BROADER: 'broader', NARROWER: 'narrower', FEATURE: RELATIONS.get(iri) } as const;
      return {
        attributeUse: attributeUseOf(settings, iri, words),
        role,
        isChosen: chosen !== undefined,
        relation: chosen
          ? chosen in relation
            ? relation[chosen as keyof typeof relation]
            : undefined
          : RELATIONS.get(iri),
        usual: terms.intern(iri),
        words,
      };
    });
  }

  /** The node under which both spellings of a predicate are compared. */
  usual(predicate: Node): Node {
    return this.#of(predicate).usual;
  }

  words(predicate: Node): string {
    return this.#of(predicate).words;
  }

  roleOf(predicate: Node): PropertyRole {
    return this.#of(predicate).role;
  }

  /** It applies only where a person has the property: a parcel's weight is nobody's secret. */
  attributeUse(predicate: Node): AttributeUse {
    return this.#of(predicate).attributeUse;
  }

  /** A description is no feature, and yet its words count, unless the admin gave it a role that does not. */
  countsByWords(predicate: Node): boolean {
    const { role, isChosen } = this.#of(predicate);
    return !isChosen || role === 'FEATURE';
  }

  /** Undefined where the list does not name the property. */
  weightIn(properties: readonly WeightedProperty[], predicate: Node): number | undefined {
    const entry = entryFor(properties, this.tables.terms.term(this.usual(predicate)));
    return entry && (entry.weight ?? 1);
  }

  relation(predicate: Node): Relation | undefined {
    return this.#of(predicate).relation;
  }

  givesReasons(predicate: Node): boolean {
    const { role } = this.#of(predicate);
    return role !== 'DISPLAY' && role !== 'FILTER' && role !== 'PRIVATE';
  }

  isPrivate(predicate: Node): boolean {
    return this.#of(predicate).role === 'PRIVATE';
  }

  /** Whether having this very value is a reason. Numbers and dates are reasons by nearness instead. */
  isFeature(predicate: Node, value: Node): boolean {
    const term = this.tables.terms.term(value);
    return this.givesReasons(predicate) && !quantityOf(term) && (this.#of(predicate).isChosen || isTelling(term));
  }

  /** The bands that a number or a date falls in, where the property gives reasons. */
  bandsOf(predicate: Node, value: Node): { band: Node; share: number }[] {
    const { terms } = this.tables;
    if (!this.givesReasons(predicate)) return [];
    const isYear = namesYear(this.words(predicate)) || datatypeOf(terms.term(value)) === xsd('gYear');
    return bandsOf(terms.term(value), isYear).map(({ band, share }) => ({ band: terms.intern(band), share }));
  }
}
