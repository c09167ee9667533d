import { reachable } from '../../../common/collections.js';
import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { plainIdOf } from '../../rdf/ids.js';
import { isBlank, isLiteral } from '../../rdf/term.js';
import { OTHER_ID, owl, rdf } from '../../rdf/vocabulary.js';
import type { ItemClasses } from '../catalogue/item-classes.js';
import type { Archive } from '../tables/archive.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeTriple, Statements } from '../tables/statements.js';

export const PUBLIC_DATA =
  /^https?:\/\/([\w-]+\.)*(dbpedia\.org|wikidata\.org|wikipedia\.org|freebase\.com|yago-knowledge\.org)\//;

/** How good a name is to show, best first. Names down to LINKS_OUT are local. */
const enum NameRank {
  PLAIN_ID,
  LOCAL_INSTANCE,
  LINKS_OUT,
  PUBLIC_INSTANCE,
  OTHER,
  BLANK,
}

interface Identity {
  /** The representatives of the whole group of linked names. */
  readonly group: readonly Node[];
  readonly representatives: readonly Node[];
  readonly names: readonly Node[];
}

/**
 * `owl:sameAs` and an item's other ids as a view. Among linked names, the local ones are the representatives: they are
 * shown, and take on the facts and feedback of the others. Two that share a public name stay two things.
 */
export class Aliases {
  readonly predicates: Node[];
  readonly #sameAs: Node[];
  readonly #otherId: Node[];
  #identities = new Map<Node, Identity>();

  constructor(
    private readonly tables: Statements,
    private readonly classes: ItemClasses,
  ) {
    this.#otherId = tables.vocabulary(OTHER_ID);
    this.#sameAs = tables.vocabulary(owl('sameAs'));
    this.predicates = [...this.#sameAs, ...this.#otherId];
  }

  *fill(): Work {
    const { facts } = this.tables;
    const done = new Set<Node>();
    yield* forEach(
      this.predicates.some((predicate) => facts.uses.get(predicate) > 0) ? facts.rows() : [],
      (row) => this.predicates.includes(facts.predicate.get(row)) && this.#refresh([facts.subject.get(row)], done),
    );
  }

  transfer(archive: Archive): void {
    this.#identities = archive.keep(this.#identities);
  }

  isLinked(node: Node): boolean {
    return this.#identities.has(node);
  }

  /** The nodes that are shown for this one: itself, unless it is an alias. */
  representatives(node: Node): readonly Node[] {
    return this.#identities.get(node)?.representatives ?? [node];
  }

  representative(node: Node): Node {
    return this.#identities.get(node)?.representatives[0] ?? node;
  }

  /** A representative, then its aliases. Empty for an alias. */
  names(node: Node): readonly Node[] {
    return this.#identities.get(node)?.names ?? [node];
  }

  /** One node for all that are linked, so that two descriptions can be seen to mention the same thing. */
  canonical(node: Node): Node {
    return this.#identities.get(node)?.group[0] ?? node;
  }

  /** Every representative that has the same canonical node. */
  representativesAround(node: Node): readonly Node[] {
    return this.#identities.get(node)?.group ?? [node];
  }

  /** Gives every node whose aliases these facts may have changed. */
  update(facts: readonly NodeTriple[]): Node[] {
    const type = this.tables.terms.find(rdf('type'));
    const starts = facts.flatMap(({ subject, predicate, object }) => {
      if (this.predicates.includes(predicate)) return [subject, object];
      return predicate === type && this.isLinked(subject) ? [subject] : [];
    });
    return [...this.#refresh(starts)];
  }

  /** Reads the links around these nodes anew, and returns every node that they reach. */
  #refresh(nodes: Iterable<Node>, done = new Set<Node>()): Set<Node> {
    for (const node of nodes) {
      if (done.has(node)) continue;
      const group = [...reachable([node], (member) => this.#neighbours(member))].sort(this.tables.terms.compare);
      for (const member of group) done.add(member);
      if (group.length > 1) this.#identify(group);
      else this.#identities.delete(node);
    }
    return done;
  }

  #neighbours(node: Node): Node[] {
    const { facts, terms } = this.tables;
    if (isLiteral(terms.term(node))) return [];
    const linked = [...facts.objects(node, this.predicates), ...facts.subjects(node, this.predicates)];
    return linked.filter((other) => !isLiteral(terms.term(other)));
  }

  #identify(group: readonly Node[]): void {
    const { compare } = this.tables.terms;
    const representatives = this.#chooseRepresentatives(group);
    const names = new Map(representatives.map((representative) => [representative, [representative]]));
    for (const representative of representatives)
      this.#identities.set(representative, {
        group: representatives,
        representatives: [representative],
        names: names.get(representative) ?? [],
      });

    // Aliases that are linked without passing through a representative all belong to the representatives around them.
    const placed = new Set(representatives);
    for (const start of group) {
      if (placed.has(start)) continue;
      const region = reachable([start], (node) => (names.has(node) ? [] : this.#neighbours(node)));
      const around = [...region].filter((node) => names.has(node)).sort(compare);
      for (const alias of [...region].filter((node) => !names.has(node)).sort(compare)) {
        placed.add(alias);
        this.#identities.set(alias, { group: representatives, representatives: around, names: [] });
        for (const representative of around) names.get(representative)?.push(alias);
      }
    }
  }

  #chooseRepresentatives(group: readonly Node[]): Node[] {
    const { facts, terms } = this.tables;
    const ranks = group.map((node) => this.#rankOf(node));
    const best = ranks.reduce((a, b) => Math.min(a, b));
    const equals = new Set(group.filter((_, n) => ranks[n] === best));
    // Between equals, the name that points to the other is the local one.
    const givesWay = (node: Node) =>
      facts
        .subjects(node, this.#sameAs)
        .some(
          (other) =>
            equals.has(other) && (terms.compare(other, node) < 0 || !facts.objects(node, this.#sameAs).includes(other)),
        );
    const representatives = [...equals].filter((node) => !givesWay(node));
    if (representatives.length === 0) return [...equals].slice(0, 1);
    return best <= NameRank.LINKS_OUT ? representatives : representatives.slice(0, 1);
  }

  #rankOf(node: Node): NameRank {
    const iri = this.tables.terms.term(node);
    const isInstance = this.classes.hasInstance(node);
    if (!isInstance && this.tables.facts.to(node, this.#otherId).length > 0) return NameRank.OTHER;
    if (plainIdOf(iri)) return NameRank.PLAIN_ID;
    if (isBlank(iri)) return NameRank.BLANK;
    if (PUBLIC_DATA.test(iri)) return isInstance ? NameRank.PUBLIC_INSTANCE : NameRank.OTHER;
    if (isInstance) return NameRank.LOCAL_INSTANCE;
    return this.tables.facts.from(node, this.predicates).length > 0 ? NameRank.LINKS_OUT : NameRank.OTHER;
  }
}
