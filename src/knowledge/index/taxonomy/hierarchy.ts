import { memo } from '../../../common/collections.js';
import type { Work } from '../../../common/scheduling/pacing.js';
import { namesSubject } from '../../naming/property-words.js';
import { isLiteral } from '../../rdf/term.js';
import type { Membership } from '../catalogue/membership.js';
import type { Relation, Roles } from '../features/roles.js';
import type { GraphChange } from '../graph-change.js';
import type { Aliases } from '../identity/aliases.js';
import type { Resources } from '../identity/resources.js';
import type { Variants } from '../identity/variants.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { NodeTriple, Statements } from '../tables/statements.js';

export interface TopicLink {
  readonly to: Node;
  readonly relation: Relation;
  readonly fact: Row;
  /** True where the fact runs from `to`. */
  readonly inverse: boolean;
}

const OPPOSITE = {
  broader: 'narrower',
  narrower: 'broader',
  same: 'same',
  close: 'close',
  related: 'related',
} as const;

const BUSY_TOPIC = 50;

/** How topics and categories relate. It may have cycles, and it never leads into an item or a user. */
export class Hierarchy {
  readonly #links = new Map<Node, TopicLink[]>();
  readonly #reached = new Set<Node>();
  readonly #breadths = new Map<Node, number>();
  readonly #topLevels = new Map<Node, boolean>();

  constructor(
    private readonly tables: Statements,
    private readonly aliases: Aliases,
    private readonly resources: Resources,
    private readonly roles: Roles,
    private readonly membership: Membership,
    private readonly variants: Variants,
  ) {}

  /** One link for each neighbour and relation, however many facts state it. */
  linksOf(topic: Node): readonly TopicLink[] {
    return memo(this.#links, topic, () => {
      const links = new Map<string, TopicLink>();
      const { facts } = this.tables;
      for (const representative of this.membership.items.has(topic)
        ? [topic]
        : this.aliases.representativesAround(topic)) {
        const stated = [
          ...this.resources.factsFrom(representative).map((fact) => this.#link(fact, false)),
          // Nearly all facts that lead to a topic file items under it.
          ...this.resources
            .factsTo(representative)
            .filter((fact) => !this.#isMember(this.aliases.canonical(facts.subject.get(fact))))
            .map((fact) => this.#link(fact, true)),
        ];
        for (const link of stated) {
          if (!link || link.to === topic) continue;
          this.#reached.add(link.to);
          const key = `${link.to} ${link.relation}`;
          const rival = links.get(key);
          if (!rival || facts.compare(link.fact, rival.fact) < 0) links.set(key, link);
        }
      }
      return [...links.values()];
    });
  }

  /** Reads the topics that very many things are filed under, which would hold up the first requests to reach them. */
  *warmUp(): Work {
    const { facts, terms } = this.tables;
    for (let node = 1; node < terms.size; node++) {
      if (facts.byObject.count(node) < BUSY_TOPIC || this.#isMember(node)) continue;
      if (this.resources.factsFrom(node).some((fact) => this.#link(fact, false))) this.linksOf(node);
      yield;
    }
  }

  /** Whether it may be out of date. */
  isUpsetBy({ relinked, facts, moved }: GraphChange): boolean {
    return (
      relinked.size > 0 ||
      facts.some((fact) => this.#isUpsetByFact(fact)) ||
      [...this.variants.withKin(moved)].some((node) => this.#isUpsetByMove(node))
    );
  }

  /** Filing an item changes nothing between topics. Any fact may change what a product or a variant inherits. */
  #isUpsetByFact({ subject, predicate }: NodeTriple): boolean {
    const holders = this.aliases.representativesAround(subject);
    const heirs = [...this.variants.withKin(holders)].filter((node) => !holders.includes(node));
    return (
      heirs.some((heir) => this.#links.has(heir)) ||
      (this.roles.relation(predicate) !== undefined &&
        holders.some((holder) => this.#links.has(holder) || !this.#isMember(holder)))
    );
  }

  #isUpsetByMove(node: Node): boolean {
    return (
      this.aliases.isLinked(node) ||
      this.#links.has(node) ||
      this.#reached.has(node) ||
      (!this.#isMember(node) && this.resources.degree(node) > 0)
    );
  }

  #isMember(node: Node): boolean {
    return this.membership.items.has(this.variants.productOf(node)) || this.membership.users.has(node);
  }

  /** How many topics lie directly below. */
  breadth(topic: Node): number {
    return memo(this.#breadths, topic, () => this.#toward(topic, 'narrower').length);
  }

  /** A category with subcategories and nothing above it. One that only files a few topics is not. */
  isTopLevel(topic: Node): boolean {
    const isSubcategory = ({ fact }: TopicLink) =>
      !namesSubject(this.roles.words(this.tables.facts.predicate.get(fact)));
    return memo(
      this.#topLevels,
      topic,
      () => this.#toward(topic, 'broader').length === 0 && this.#toward(topic, 'narrower').some(isSubcategory),
    );
  }

  #toward(topic: Node, relation: Relation): TopicLink[] {
    return this.linksOf(topic).filter((link) => link.relation === relation);
  }

  #link(fact: Row, inverse: boolean): TopicLink | undefined {
    const { facts, terms } = this.tables;
    const relation = this.roles.relation(facts.predicate.get(fact));
    if (!relation) return undefined;
    const to = this.aliases.canonical((inverse ? facts.subject : facts.object).get(fact));
    if (this.#isMember(to) || isLiteral(terms.term(to))) return undefined;
    return { to, relation: inverse ? OPPOSITE[relation] : relation, fact, inverse };
  }
}
