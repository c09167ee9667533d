import { shuffled } from '../../common/linalg/random.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { profileOf, timeOf, type Profile, type Seed } from '../../recommend/profile/profile.js';

/** A question with a known answer: given this much of a person, which items did they go on to like? */
export interface Case {
  readonly profile: Profile;
  readonly relevant: ReadonlySet<Node>;
  /** Such items cannot have been passed over. */
  readonly isYetToCome?: (item: Node) => boolean;
  /** Cases of these two kinds rank some items only, so they say nothing of how those compare with the rest. */
  readonly within?: { readonly kind: 'coldItem' | 'crossDomain'; readonly candidates: ReadonlySet<Node> };
}

export const HIDDEN_SHARE = 0.2;

/** A person's seeds in the order they came where that is known, and otherwise in a random one. */
export function inOrder(graph: Statements, { seeds }: Profile, random: () => number): Seed[] {
  const mixed = shuffled(
    [...seeds.values()].sort((a, b) => graph.terms.compare(a.item, b.item)),
    random,
  );
  return mixed.every((seed) => !Number.isNaN(timeOf(graph, seed)))
    ? mixed.sort((a, b) => timeOf(graph, a) - timeOf(graph, b))
    : mixed;
}

function caseOf({ items }: ItemGraph, whole: Profile, known: readonly Seed[], within?: Case['within']): Case {
  const seeds = new Map(known.map((seed) => [seed.item, seed]));
  const isRelevant = ({ item, weight }: Seed) =>
    weight > 0 && !seeds.has(item) && items.has(item) && (within?.candidates.has(item) ?? true);
  return {
    profile: { ...whole, seeds },
    relevant: new Set([...whole.seeds.values()].filter(isRelevant).map(({ item }) => item)),
    within,
  };
}

/** All but the last fifth of a history. */
const mostOf = (order: readonly Seed[]): Seed[] => order.slice(0, Math.floor(order.length * (1 - HIDDEN_SHARE)));

/** The cases that one held-out person gives: at each stage from a newcomer to a regular. */
export function casesOfUser(graph: UserItemGraph, user: Node, random: () => number): Case[] {
  const whole = profileOf(graph, { user });
  const order = () => inOrder(graph, whole, random);
  const firstLikes = (count: number) =>
    order()
      .filter(({ weight }) => weight > 0)
      .slice(0, count);
  const size = whole.seeds.size;

  const cases = [
    ...(size > 1 ? [mostOf(order()), firstLikes(1 + Math.floor(random() * 5))] : []),
    ...(size > 8 ? [mostOf(order())] : []),
    ...(size > 8 && random() < 0.5 ? [order().slice(0, Math.floor(4 * (size / 5) ** random()))] : []),
  ].map((known) => caseOf(graph, whole, known));
  return [...cases, ...newcomerCases(graph, user, random)];
}

/** A person of whom only attributes and interests are known, where there are any. */
export function newcomerCases(graph: UserItemGraph, user: Node, random: () => number): Case[] {
  const isWanted =
    graph.resources.factsFrom(user).length > 0 && (graph.interactions.byUser.count(user) <= 8 || random() < 0.3);
  return isWanted ? [caseOf(graph, profileOf(graph, { user }), [])] : [];
}

/** A person's history without one domain, and what they liked in it. */
export function caseOfNewDomain(graph: UserItemGraph, user: Node, candidates: ReadonlySet<Node>): Case | undefined {
  const whole = profileOf(graph, { user });
  const elsewhere = [...whole.seeds.values()].filter(({ item }) => !candidates.has(item));
  const found = caseOf(graph, whole, elsewhere, { kind: 'crossDomain', candidates });
  return elsewhere.length > 0 && found.relevant.size > 0 ? found : undefined;
}

/** Each person's history without the new items, and which of those they liked. */
export function casesOfNewItems(
  graph: UserItemGraph,
  users: readonly Node[],
  candidates: ReadonlySet<Node>,
  limit: number,
): Case[] {
  const cases: Case[] = [];
  for (const user of users) {
    if (cases.length === limit) break;
    const whole = profileOf(graph, { user });
    const known = [...whole.seeds.values()].filter(({ item }) => !candidates.has(item));
    const found = caseOf(graph, whole, known, { kind: 'coldItem', candidates });
    if (found.relevant.size > 0) cases.push(found);
  }
  return cases;
}
