import { kthLargest, memo, sum } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Population } from '../../knowledge/index/interactions/minimum-support.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { Accumulator, Slots, type Weighted } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import type { Interest } from '../../knowledge/index/taxonomy/interests.js';
import { namesClass, namesDisinterest } from '../../knowledge/naming/property-words.js';
import { isBlank } from '../../knowledge/rdf/term.js';
import { statedInterests, type Profile } from '../profile/profile.js';

// After Dojchinovski and Vitvar (2014), who give the idea and not the formulas. docs/scoring.md states ours.

/** A busier node belongs to a context, but the context does not go on through it. */
const HUB_DEGREE = 200;
const MAX_NODES_A_LEVEL = 1000;
/** How many of a context's resources are followed to other users, and how many of those users are compared. */
const CLUES = 300;
const MAX_CANDIDATES = 100;
/** A busier resource says too little to be worth following to everybody who has it. */
const MOST_VOTES = 2000;
/** How many links are followed from the resources of one level, the most telling first. */
const VOTES_A_LEVEL = 4000;

/** The resources around a user, the nearest first. */
export interface ResourceContext {
  readonly nodes: readonly Node[];
  readonly distances: readonly number[];
  /** The resource at distance 1 that each was reached from. */
  readonly origins: readonly Node[];
}

export interface SimilarPerson extends Weighted {
  readonly context: ResourceContext;
  /** The resources that both have, each with its part of the similarity and its origin in the asker's context. */
  readonly shared: () => (Weighted & { readonly origin: Node })[];
}

const isSilent = (words: string) => namesClass(words) || namesDisinterest(words);

const degreeOf = ({ resources, interactions }: UserItemGraph, node: Node) =>
  resources.degree(node) + interactions.byItem.count(node);

/** It may lie behind a blank node, as the parts of a profile do. */
function isIgnoredAttribute({ facts, roles, users, aliases, terms }: ItemGraph, row: Row): boolean {
  if (roles.attributeUse(facts.predicate.get(row)) !== 'IGNORED') return false;
  const holder = facts.subject.get(row);
  const isUser = (node: Node) => users.has(aliases.representative(node));
  return isBlank(terms.term(holder))
    ? facts.byObject.some(holder, (link) => isUser(facts.subject.get(link)))
    : isUser(holder);
}

/** By facts that can give reasons, in either direction. Classes such as `owl:Thing` say nothing, and are left out. */
const linkedTo = cachedByNode(['facts', 'membership'], (graph: ItemGraph, node: Node): Node[] => {
  const { resources, roles, aliases, facts } = graph;
  const tells = (row: Row) =>
    !isSilent(roles.words(facts.predicate.get(row))) &&
    roles.isFeature(facts.predicate.get(row), facts.object.get(row));
  const objects = resources
    .factsFrom(node)
    .filter((row) => tells(row) && !isIgnoredAttribute(graph, row))
    .map((row) => facts.object.get(row));
  // These all have one object, so their predicate decides.
  const verdicts = new Map<Node, boolean>();
  const subjects = resources
    .factsTo(node)
    .filter((row) => memo(verdicts, facts.predicate.get(row), () => tells(row)) && !isIgnoredAttribute(graph, row))
    .map((row) => facts.subject.get(row));
  return [...new Set([...objects, ...subjects].map((other) => aliases.representative(other)))];
});

function startsOf(graph: ItemGraph, user: Node, liked: readonly Node[], interests: readonly Interest[]): Node[] {
  const topics = interests.filter(({ weight }) => weight > 0).map(({ topic }) => topic);
  return [...liked, ...topics, ...(user ? linkedTo(graph, user) : [])];
}

/** Compares users by what lies around them. One serves any number of calls, none of which may overlap. */
export class ContextComparison {
  readonly #seen = new Slots();
  readonly #own = new Accumulator();
  readonly #votes = new Accumulator();
  readonly #next = new Accumulator();
  /** For the length of one call. */
  readonly #information = new Accumulator();

  /**
   * The asker's context, and the users whose own has the greatest cosine with it. A resource is worth its information
   * over its distance. Given a population, it counts only for those of whom enough have it.
   */
  compare(
    graph: UserItemGraph,
    profile: Profile,
    count: number,
    population?: Population,
  ): { own: ResourceContext; people: SimilarPerson[] } {
    const { interactions, terms } = graph;
    this.#information.reset(terms.size);
    const liked = [...profile.seeds.values()].filter(({ weight }) => weight > 0).map(({ item }) => item);
    const starts = startsOf(graph, profile.user, liked, profile.interests).sort(terms.compare);
    const own = this.#contextAround(graph, starts, profile.rejected);
    const worths = this.#own.reset(terms.size);
    own.nodes.forEach((node, n) => worths.add(node, this.#informationOf(graph, node) / own.distances[n]));
    const ownNorm = Math.sqrt(own.nodes.reduce((squares, _, slot) => squares + worths.sums[slot] ** 2, 0));

    // By slot of the asker's context: how many account holders have the resource, and then how many visitors.
    const holders = new Int32Array(2 * worths.size);
    const candidates = this.#candidates(graph, profile.user).map((node) => {
      const likes = [...interactions.byUser.toMap(node)]
        .filter(([, preference]) => preference > 0)
        .map(([item]) => item);
      const context = this.#contextAround(graph, startsOf(graph, node, likes, statedInterests(graph, node)));
      const kind = Number(interactions.isVisitor(node));
      const slots: number[] = [];
      const products: number[] = [];
      let squares = 0;
      context.nodes.forEach((resource, n) => {
        const worth = this.#informationOf(graph, resource) / context.distances[n];
        const slot = worths.index[resource] - 1;
        squares += worth * worth;
        if (slot < 0) return;
        holders[2 * slot + kind]++;
        slots.push(slot);
        products.push(worth * worths.sums[slot]);
      });
      return { node, context, kind, slots, products, norm: ownNorm * Math.sqrt(squares) };
    });

    const partsOf = ({ kind, slots, products, norm }: (typeof candidates)[number]) =>
      products.map((product, n) =>
        holders[2 * slots[n] + kind] >= (population?.minGroupSize ?? 1) ? product / norm : 0,
      );
    const nodes = candidates.map(({ node }) => node);
    const people = topByWeight(graph, nodes, (_, n) => sum(partsOf(candidates[n])), count).map(({ node, weight }) => {
      const person = candidates[nodes.indexOf(node)];
      const shared = () =>
        partsOf(person)
          .map((part, n) => ({
            node: own.nodes[person.slots[n]],
            origin: own.origins[person.slots[n]],
            weight: stablyRounded(part),
          }))
          .filter((part) => part.weight > 0);
      return { node, weight, context: person.context, shared };
    });
    return { own, people };
  }

  /** Information content: from 1 for what one statement mentions, down to 0 for what all do. */
  #informationOf(graph: UserItemGraph, node: Node): number {
    const known = this.#information;
    if (!known.has(node)) {
      const share = Math.log(Math.max(1, degreeOf(graph, node))) / Math.log(graph.statementCount + 2);
      known.add(node, isBlank(graph.terms.term(node)) ? 0 : Math.max(0, 1 - share));
    }
    return known.get(node);
  }

  /** Other users are no part of anybody's context, and nothing is reached through them. */
  #contextAround(graph: UserItemGraph, starts: readonly Node[], rejected?: ReadonlySet<Node>): ResourceContext {
    const seen = this.#seen.reset(graph.terms.size);
    const farthest = graph.settings.get('contextDistance');
    const context = { nodes: [] as Node[], distances: [] as number[], origins: [] as Node[] };
    let level: Node[] = [];
    let origins: Node[] = [];
    const reach = (node: Node, origin: Node) => {
      if (seen.has(node) || graph.users.has(node) || rejected?.has(node)) return;
      seen.include(node);
      level.push(node);
      origins.push(origin);
    };
    for (const start of starts) reach(start, start);
    for (let distance = 1; level.length > 0; distance++) {
      const first = context.nodes.length;
      const least = this.#leastInformation(graph, level);
      level.forEach((node, n) => {
        if (least > -1 && this.#informationOf(graph, node) <= least) return;
        context.nodes.push(node);
        context.distances.push(distance);
        context.origins.push(origins[n]);
      });
      level = [];
      origins = [];
      for (let n = first; n < context.nodes.length && distance < farthest; n++) {
        const node = context.nodes[n];
        if (graph.items.has(node) || degreeOf(graph, node) <= HUB_DEGREE)
          for (const other of linkedTo(graph, node)) reach(other, context.origins[n]);
      }
    }
    return context;
  }

  /** What a resource of this level must pass to be kept. Those that tie at the limit go together, whatever their order. */
  #leastInformation(graph: UserItemGraph, level: readonly Node[]): number {
    if (level.length <= MAX_NODES_A_LEVEL) return -1;
    const all = level.map((node) => this.#informationOf(graph, node));
    const least = kthLargest(all, MAX_NODES_A_LEVEL + 1);
    return all.some((information) => information > least) ? least : -1;
  }

  /** Walks back from the most telling resources, and keeps the users whom that reaches most. */
  #candidates(graph: UserItemGraph, asker: Node): Node[] {
    const { interactions, profiles, users, aliases, terms } = graph;
    const { byItem } = interactions;
    const votes = this.#votes.reset(terms.size);
    const best = ({ keys, sums, size }: Accumulator, count: number, weigh: (sum: number, node: Node) => number) =>
      topByWeight(graph, keys.subarray(0, size), (node, slot) => weigh(sums[slot], node), count);
    let level = best(this.#own, CLUES, (worth) => worth ** 2);
    for (let left = graph.settings.get('contextDistance'); left > 0; left--) {
      const next = this.#next.reset(terms.size);
      let budget = VOTES_A_LEVEL;
      for (const { node, weight } of level) {
        const degree = degreeOf(graph, node);
        if (degree > Math.min(MOST_VOTES, budget)) continue;
        budget -= degree;
        const voted = this.#seen.reset(terms.size);
        for (let n = byItem.start(node); n < byItem.end(node); n++)
          if (byItem.weights[n] > 0) voted.include(byItem.targets[n]);
        if (profiles.mentions(aliases.canonical(node)) > 0)
          for (const feature of profiles.withValue(aliases.canonical(node)))
            voted.includeAll(profiles.holders.targetsOf(feature));
        voted.includeAll(linkedTo(graph, node));
        for (let slot = 0; slot < voted.size; slot++) {
          if (users.has(voted.keys[slot])) votes.add(voted.keys[slot], weight);
          else if (left > 1 && degreeOf(graph, voted.keys[slot]) > 1) next.add(voted.keys[slot], weight);
        }
      }
      level = best(next, CLUES, (weight, node) => weight / (2 * degreeOf(graph, node)));
    }
    const breadth = (person: Node) => Math.sqrt(1 + interactions.byUser.count(person) + degreeOf(graph, person));
    return best(votes, MAX_CANDIDATES, (weight, person) => (person === asker ? 0 : weight / breadth(person))).map(
      ({ node }) => node,
    );
  }
}
