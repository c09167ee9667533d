import { localName } from '../../rdf/ids.js';
import { DEFAULT_LANGUAGE, fallbacksOf, languageDistance } from '../../rdf/language.js';
import { isBlank, isLiteral, languageOf, textOf, type Term } from '../../rdf/term.js';
import { dct, LABEL_PROPERTIES, rdf, rdfs, skos, usualSpelling } from '../../rdf/vocabulary.js';
import type { Caches } from '../derived.js';
import { bandName, isBand } from '../features/bands.js';
import type { Node } from '../tables/dictionary.js';
import type { Row, RowIndex } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import type { Aliases } from './aliases.js';
import { sharedStart, type Inheritance } from './inheritance.js';
import type { Variants } from './variants.js';

const MAX_LABELS_KEPT = 50_000;
const DEFAULT_FALLBACKS = fallbacksOf(DEFAULT_LANGUAGE);

/** What is known of a thing under all of its names, with what it inherits as a product or a variant. */
export class Resources {
  readonly labelProperties: Node[];
  readonly #type: Node[];
  /** In the default language. An explained page asks for hundreds, mostly the same. */
  readonly #labels: { readonly value: Map<Node, string> };
  /** A thing can be filed under any number of these, so fetched ones add to the local. */
  readonly #filing: Node[];

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly variants: Variants,
    private readonly inheritance: Inheritance,
    caches: Caches,
  ) {
    this.#labels = caches.add({ dependsOn: ['facts'], create: () => new Map<Node, string>() });
    this.labelProperties = tables.vocabulary(
      ...LABEL_PROPERTIES.filter((iri) => tables.settings.roleOf(usualSpelling(iri)) !== 'PRIVATE'),
    );
    this.#type = tables.vocabulary(rdf('type'));
    this.#filing = tables.vocabulary(
      rdf('type'),
      dct('subject'),
      skos('subject'),
      skos('broader'),
      skos('exactMatch'),
      rdfs('subClassOf'),
    );
  }

  #namesOf(node: Node): readonly Node[] {
    return this.aliases.names(this.aliases.representative(node));
  }

  #rowsUnderAllNames(index: RowIndex, node: Node): Row[] {
    return this.aliases.isLinked(node) ? this.#namesOf(node).flatMap((name) => index.rows(name)) : index.rows(node);
  }

  /** The items that feedback on this name counts for. */
  itemsNamed(name: Node): readonly Node[] {
    const representatives = this.aliases.representatives(name);
    return this.variants.all.size === 0
      ? representatives
      : [...new Set(representatives.map((representative) => this.variants.productOf(representative)))];
  }

  /** The names under which it may have feedback: its own, and those of its variants. */
  namesOfItem(item: Node): readonly Node[] {
    const own = this.aliases.names(item);
    if (!this.variants.products.has(item)) return own;
    return [...new Set([...own, ...this.variants.of(item).flatMap((variant) => this.aliases.names(variant))])];
  }

  #inheriting(node: Node, rowsOf: (node: Node) => Row[]): Row[] {
    return this.inheritance.rows(this.aliases.representative(node), (one) => this.#prevailing(rowsOf(one)));
  }

  factsFrom(node: Node): Row[] {
    return this.#inheriting(node, (one) => this.#rowsUnderAllNames(this.tables.facts.bySubject, one));
  }

  /** Those with one of these predicates. */
  factsBy(node: Node, predicates: readonly Node[]): Row[] {
    const { facts } = this.tables;
    return this.#inheriting(node, (one) =>
      this.aliases.isLinked(one)
        ? this.#namesOf(one).flatMap((name) => facts.from(name, predicates))
        : facts.from(one, predicates),
    );
  }

  /** A local value of a property hides the fetched ones. */
  #prevailing(rows: Row[]): Row[] {
    const { facts, terms } = this.tables;
    if (!rows.some((row) => facts.isFetched(row))) return rows;
    const property = (row: Row) => usualSpelling(terms.term(facts.predicate.get(row)));
    const local = new Set(rows.filter((row) => facts.isLocal(row)).map(property));
    return rows.filter(
      (row) => !facts.isFetched(row) || !local.has(property(row)) || this.#filing.includes(facts.predicate.get(row)),
    );
  }

  factsTo(node: Node): Row[] {
    return this.#rowsUnderAllNames(this.tables.facts.byObject, node);
  }

  /** How many facts mention a representative, under any of its names. */
  degree(representative: Node): number {
    const { bySubject, byObject } = this.tables.facts;
    if (!this.aliases.isLinked(representative)) return bySubject.count(representative) + byObject.count(representative);
    return this.aliases
      .names(representative)
      .reduce((sum, name) => sum + bySubject.count(name) + byObject.count(name), 0);
  }

  /** A user's feedback, each event once. */
  eventsBy(node: Node, isWanted: (event: Row) => boolean = () => true): Row[] {
    const { events } = this.tables;
    return this.#rowsUnderAllNames(events.bySubject, node).filter((row) => isWanted(row) && events.counts(row));
  }

  /** The thing's own values first, and in a fixed order. */
  values(node: Node, predicates: readonly Node[]): Node[] {
    const { facts, terms } = this.tables;
    const byValue = (a: Row, b: Row) => terms.compare(facts.object.get(a), facts.object.get(b));
    const rows = this.#inheriting(node, (one) =>
      this.#namesOf(one).flatMap((name) => facts.from(name, predicates).sort(byValue)),
    );
    return [...new Set(rows.map((row) => facts.object.get(row)))];
  }

  /** What a chain of properties leads to. One trail to each is enough, and keeps their number from multiplying. */
  trailsAlong(node: Node, chain: readonly (readonly Node[])[]): Map<Node, Row[]> {
    const { facts } = this.tables;
    let trails = new Map<Node, Row[]>([[node, []]]);
    for (const predicates of chain) {
      const longer = [...trails].flatMap(([end, trail]) =>
        this.factsFrom(end)
          .filter((row) => predicates.includes(facts.predicate.get(row)))
          .map((row) => ({ row, trail })),
      );
      longer.sort((a, b) => facts.compare(b.row, a.row));
      trails = new Map(
        longer.map(({ row, trail }) => [this.aliases.representative(facts.object.get(row)), [...trail, row]]),
      );
    }
    return trails;
  }

  localTypes(node: Node): Node[] {
    return this.#namesOf(node).flatMap((name) => this.tables.facts.localObjects(name, this.#type));
  }

  /** A product is of the classes of its variants too. */
  types(node: Node): Node[] {
    const names = this.namesOfItem(this.aliases.representative(node));
    return names.flatMap((name) => this.tables.facts.objects(name, this.#type));
  }

  /** The best of a thing's values: local before fetched unless that is a translation, by language, own before an alias's. */
  bestValue(node: Node, predicates: readonly Node[], language?: string): Node | undefined {
    const own = this.#bestOwnValue(node, predicates, language);
    const [inherited] = own === undefined && this.variants.all.size > 0 ? this.factsBy(node, predicates) : [];
    return inherited ? this.#bestOwnValue(this.tables.facts.subject.get(inherited), predicates, language) : own;
  }

  #bestOwnValue(node: Node, predicates: readonly Node[], language?: string): Node | undefined {
    const { facts, terms } = this.tables;
    const wanted = language ? fallbacksOf(language) : [];
    const only = this.aliases.isLinked(node) ? undefined : facts.from(node, predicates);
    if (only && only.length <= 1) return only.length === 0 ? undefined : facts.object.get(only[0]);
    let best: { value: Node; key: number[] } | undefined;
    for (const [position, name] of this.#namesOf(node).entries()) {
      for (const row of facts.from(name, predicates)) {
        const value = facts.object.get(row);
        const tag = languageOf(terms.term(value));
        const usual = tag ? languageDistance(tag, DEFAULT_FALLBACKS) : 0;
        const isTranslation = usual === Infinity && languageDistance(tag, wanted) < Infinity;
        const key = [
          Number(facts.predicate.get(row) === this.labelProperties.at(-1)),
          Number(facts.isFetched(row) && !isTranslation),
          languageDistance(tag, wanted),
          Math.floor(usual),
          position,
          predicates.indexOf(facts.predicate.get(row)),
          usual,
        ];
        const differing = best ? key.findIndex((part, n) => part !== best?.key[n]) : 0;
        if (!best || (differing < 0 ? terms.compare(value, best.value) < 0 : key[differing] < best.key[differing])) {
          best = { value, key };
        }
      }
    }
    return best?.value;
  }

  statedLabel(node: Node, language?: string): string | undefined {
    const ownLabel = (one: Node) => {
      const label = this.#bestOwnValue(one, this.labelProperties, language);
      return label === undefined ? undefined : textOf(this.tables.terms.term(label));
    };
    const own = ownLabel(node);
    const donors = own === undefined ? this.inheritance.donorsOf(this.aliases.representative(node)) : [];
    const inherited = donors.flatMap((donor) => ownLabel(donor) ?? []);
    return inherited.length > 0 ? sharedStart(inherited) : own;
  }

  /** Falls back to a readable form of the IRI. */
  label(node: Node, language?: string): string {
    const { terms } = this.tables;
    const labels = this.#labels.value;
    if (labels.size > MAX_LABELS_KEPT) labels.clear();
    const known = language ? undefined : labels.get(node);
    if (known !== undefined) return known;
    const term = terms.term(node);
    const label = (isLiteral(term) ? undefined : this.statedLabel(node, language)) ?? readableName(term);
    if (!language) labels.set(node, label);
    return label;
  }
}

export function readableName(term: Term): string {
  if (isLiteral(term)) return textOf(term);
  if (isBlank(term)) return 'unnamed';
  if (isBand(term)) return bandName(term);
  return term.startsWith('urn:') ? localName(term) : localName(term).replaceAll('_', ' ');
}
