import { reachable } from '../../../common/collections.js';
import type { DomainDocument } from '../../definitions/domain.js';
import { MAX_CHAIN_LENGTH } from '../../definitions/settings/declared.js';
import { namesAnnotation, namesClass, namesStrength, namesWeight } from '../../naming/property-words.js';
import { quantityOf } from '../../rdf/quantity.js';
import { isBlank, isLiteral, numberOf } from '../../rdf/term.js';
import { rdfs } from '../../rdf/vocabulary.js';
import type { ItemClasses } from '../catalogue/item-classes.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import { isBand } from './bands.js';
import { isChain, propertyPathOf } from './property-path.js';
import type { Roles } from './roles.js';

/** Something that an item has, and that can be a reason: a director, a genre, an annotation. */
export interface ExtractedFeature {
  readonly propertyPath: Node;
  readonly value: Node;
  /** From 0 to 1, times its property's weight in the domain. */
  readonly strength: number;
  /** The facts that lead from the item to the value. */
  readonly facts: readonly Row[];
}

/** Reads an item's features from its facts, as they were published. */
export class FeatureExtractor {
  readonly #chains: Node[][];

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
    private readonly roles: Roles,
    private readonly classes: ItemClasses,
    private readonly users: NodeSet,
    private readonly domainOf: (node: Node) => DomainDocument | undefined,
  ) {
    this.#chains = tables.settings
      .get('chains')
      .map((chain) => chain.map((iri) => roles.usual(tables.terms.intern(iri))));
  }

  /** Strongest first. A value may come up more than once. Given a property path and a value, it may leave out others. */
  extract(node: Node, propertyPath?: Node, value?: Node): ExtractedFeature[] {
    const { facts, terms } = this.tables;
    const isSingle = propertyPath !== undefined && !isChain(terms, propertyPath);
    const mayLead = (row: Row) => {
      if (!isSingle) return true;
      if (this.roles.usual(facts.predicate.get(row)) !== propertyPath) return false;
      return (
        this.aliases.canonical(facts.object.get(row)) === value ||
        isBand(terms.term(value ?? NONE)) ||
        this.#wrapsValues(row)
      );
    };
    const found = this.resources
      .factsFrom(node)
      .filter((row) => mayLead(row) && !this.#isSuperclass(row))
      .flatMap((row) => this.#extractBy(row));
    for (const chain of this.#chains) found.push(...this.#extractAlong(node, chain));
    const self = this.aliases.canonical(node);
    const order = (a: ExtractedFeature, b: ExtractedFeature) =>
      facts.compare(a.facts[0], b.facts[0]) || facts.compare(a.facts.at(-1) ?? 0, b.facts.at(-1) ?? 0);
    return this.#weighed(node, found)
      .filter(
        (extracted) =>
          extracted.strength > 0 &&
          extracted.value !== self &&
          !this.classes.named.has(extracted.value) &&
          !this.#isTelltale(extracted) &&
          !(this.users.has(node) && this.#isIgnored(extracted)),
      )
      .sort((a, b) => b.strength - a.strength || order(a, b));
  }

  isStrength(predicate: Node): boolean {
    return namesStrength(this.roles.words(predicate));
  }

  /** These nodes, and those whose features depend on their facts. */
  dependents(nodes: Iterable<Node>): Set<Node> {
    const { facts } = this.tables;
    const chained = new Set(this.#chains.flatMap((chain) => chain.slice(0, -1)));
    const found = new Set(nodes);
    for (let round = 0, frontier = [...found]; round < MAX_CHAIN_LENGTH && frontier.length > 0; round++) {
      const next = new Set<Node>();
      for (const node of reachable(frontier, (name) => this.aliases.representatives(name))) {
        found.add(node);
        const hasStrength = this.#strengthOf(node, false) !== undefined;
        for (const row of [
          ...facts.byObject.rows(node),
          ...(this.aliases.isLinked(node) ? this.resources.factsTo(node) : []),
        ]) {
          const leadsThrough =
            hasStrength || this.#wrapsValues(row) || chained.has(this.roles.usual(facts.predicate.get(row)));
          if (leadsThrough && !found.has(facts.subject.get(row))) next.add(facts.subject.get(row));
        }
      }
      frontier = [...next];
    }
    return found;
  }

  #extractBy(row: Row): ExtractedFeature[] {
    const { facts, terms } = this.tables;
    const predicate = facts.predicate.get(row);
    const object = facts.object.get(row);
    if (!this.roles.isFeature(predicate, object)) return this.#nearness([predicate], [row], 1);
    const wraps = this.#wrapsValues(row);
    const stated = this.#strengthOf(object, wraps);
    if (!wraps && stated === undefined) return [this.#extracted([predicate], [row], 1)];

    const strength = Math.min(1, stated ?? 1);
    const inner = facts.bySubject.rows(object).filter((fact) => !this.#isBookkeeping(fact));
    const names = inner.filter((fact) => this.resources.labelProperties.includes(facts.predicate.get(fact)));
    // `author [ name "Ursula K. Le Guin" ]` has only its name to be recognised by.
    if (stated === undefined && names.length > 0)
      return names.map((name) => this.#extracted([predicate], [row, name], 1));

    const behind = inner
      .filter((fact) => !isBlank(terms.term(facts.object.get(fact))))
      .flatMap((fact) => {
        const propertyPath = [predicate, facts.predicate.get(fact)];
        return this.roles.isFeature(propertyPath[1], facts.object.get(fact))
          ? this.#extracted(propertyPath, [row, fact], strength)
          : this.#nearness(propertyPath, [row, fact], strength);
      });
    return behind.length > 0 ? behind : [this.#extracted([predicate], [row], strength)];
  }

  #extractAlong(node: Node, chain: readonly Node[]): ExtractedFeature[] {
    const trails = this.resources.trailsAlong(
      node,
      chain.map((predicate) => this.tables.vocabulary(this.tables.terms.term(predicate))),
    );
    return [...trails].flatMap(([end, trail]) =>
      quantityOf(this.tables.terms.term(end)) ? this.#nearness(chain, trail, 1) : this.#extracted(chain, trail, 1),
    );
  }

  #extracted(predicates: readonly Node[], trail: readonly Row[], strength: number): ExtractedFeature {
    const { facts, terms } = this.tables;
    const usual = predicates.map((predicate) => this.roles.usual(predicate));
    const propertyPath = propertyPathOf(terms, usual);
    return {
      propertyPath,
      value: this.aliases.canonical(facts.object.get(trail[trail.length - 1])),
      strength,
      facts: trail,
    };
  }

  /** Where a trail ends in a number or a date, a feature for each band that it falls in. */
  #nearness(predicates: readonly Node[], trail: readonly Row[], strength: number): ExtractedFeature[] {
    const value = this.tables.facts.object.get(trail[trail.length - 1]);
    return this.roles
      .bandsOf(predicates[predicates.length - 1], value)
      .map(({ band, share }) => ({ ...this.#extracted(predicates, trail, strength * share), value: band }));
  }

  /** A reason must not show a private property, or what lies beyond a user. */
  #isTelltale({ facts: trail }: ExtractedFeature): boolean {
    const { facts } = this.tables;
    return trail.some(
      (row, n) =>
        this.roles.isPrivate(facts.predicate.get(row)) ||
        (n > 0 && this.users.has(this.aliases.representative(facts.subject.get(row)))),
    );
  }

  /** For a person, also where they are offered as an item. */
  #isIgnored({ facts: trail }: ExtractedFeature): boolean {
    return trail.some((row) => this.roles.attributeUse(this.tables.facts.predicate.get(row)) === 'IGNORED');
  }

  /** Paths reach a class's superclasses through the hierarchy already. */
  #isSuperclass(row: Row): boolean {
    const { facts } = this.tables;
    if (!facts.isInferred(row) || !namesClass(this.roles.words(facts.predicate.get(row)))) return false;
    const subClassOf = this.tables.vocabulary(rdfs('subClassOf'));
    return this.resources
      .types(facts.subject.get(row))
      .some((type) => facts.localObjects(type, subClassOf).includes(facts.object.get(row)));
  }

  #weighed(node: Node, found: ExtractedFeature[]): ExtractedFeature[] {
    const features = this.domainOf(node)?.features;
    return features
      ? found.map((extracted) => ({
          ...extracted,
          strength:
            extracted.strength *
            (this.roles.weightIn(features, this.tables.facts.predicate.get(extracted.facts[0])) ?? 1),
        }))
      : found;
  }

  #wrapsValues(row: Row): boolean {
    const { facts, terms } = this.tables;
    const object = terms.term(facts.object.get(row));
    return isBlank(object) || (!isLiteral(object) && namesAnnotation(this.roles.words(facts.predicate.get(row))));
  }

  #isBookkeeping(row: Row): boolean {
    const words = this.roles.words(this.tables.facts.predicate.get(row));
    return namesClass(words) || namesStrength(words) || namesWeight(words);
  }

  #strengthOf(node: Node, isAnnotation: boolean): number | undefined {
    const { facts, terms } = this.tables;
    let strongest: number | undefined;
    for (const row of facts.bySubject.rows(node)) {
      const predicate = facts.predicate.get(row);
      if (!this.isStrength(predicate) && !(isAnnotation && namesWeight(this.roles.words(predicate)))) continue;
      const strength = numberOf(terms.term(facts.object.get(row)));
      // An army's strength of 5,000 does not make it an annotation.
      if (strength !== undefined && (isAnnotation || strength <= 1)) strongest = Math.max(strongest ?? 0, strength);
    }
    return strongest;
  }
}
