import { memo } from '../../../common/collections.js';
import { stablyRounded } from '../../../common/precision.js';
import { supportedGroups } from '../../../knowledge/index/interactions/minimum-support.js';
import type { UserItemGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Scored } from '../top-k.js';

/** Only so many places of a page are rearranged, since the work grows with their square. */
const MAX_PLACES = 100;

type Vector = ReadonlyMap<number, number>;

function unit(entries: readonly [number, number][]): Vector {
  const length = Math.sqrt(entries.reduce((sum, [, value]) => sum + value ** 2, 0));
  return new Map(entries.map(([key, value]) => [key, value / length || 0]));
}

function dot(a: Vector, b: Vector): number {
  if (a.size > b.size) return dot(b, a);
  let sum = 0;
  for (const [key, value] of a) sum += value * (b.get(key) ?? 0);
  return sum;
}

/** From 0 to 1: the cosine of two items' features, or where either has none, of their audiences. */
export function similarityIn({ features, interactions }: UserItemGraph): (a: Node, b: Node) => number {
  const described = new Map<Node, Vector>();
  const audiences = new Map<Node, Set<Node>>();
  const byFacts = (item: Node) =>
    memo(described, item, () =>
      unit(Array.from(features.of(item), ([feature, strength]) => [feature, strength * features.idf(feature)])),
    );
  const audienceOf = (item: Node) => memo(audiences, item, () => new Set(interactions.byItem.targetsOf(item)));
  function byPeople(a: Node, b: Node): number {
    const [fewer, more] = [a, b].map(audienceOf).sort((one, other) => one.size - other.size);
    // The order of a list must not tell that one person has both.
    const both = supportedGroups(
      interactions,
      [...fewer].filter((person) => more.has(person)),
      (person) => person,
    );
    return both.flat().length / Math.sqrt(fewer.size * more.size) || 0;
  }
  return (a, b) => (features.count(a) > 0 && features.count(b) > 0 ? dot(byFacts(a), byFacts(b)) : byPeople(a, b));
}

/** How many of the best items to choose a varied page from. */
export const poolSize = (count: number): number => count + 4 * Math.min(count, MAX_PLACES / 2);

/** Maximal marginal relevance (Carbonell and Goldstein 1998). It reorders, and changes no score. */
export function rerankByMmr(
  graph: UserItemGraph,
  bestFirst: readonly Scored[],
  count: number,
  diversity: number,
): Scored[] {
  const likeness = similarityIn(graph);
  const highest = Math.abs(bestFirst.at(0)?.score ?? 0) || 1;
  const waiting = bestFirst.map((entry) => ({ entry, nearest: 0 }));
  const merit = ({ entry, nearest }: (typeof waiting)[number]) =>
    stablyRounded(((1 - diversity) * entry.score) / highest) - stablyRounded(diversity * nearest);
  const page: Scored[] = [];
  while (page.length < Math.min(count, MAX_PLACES) && waiting.length > 0) {
    const [{ entry }] = waiting.splice(
      waiting.reduce((best, one, n) => (merit(one) > merit(waiting[best]) ? n : best), 0),
      1,
    );
    page.push(entry);
    for (const other of waiting) other.nearest = Math.max(other.nearest, likeness(entry.item, other.entry.item));
  }
  return [...page, ...waiting.map(({ entry }) => entry)].slice(0, count);
}
