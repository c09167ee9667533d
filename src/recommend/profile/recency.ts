import { sum, topK } from '../../common/collections.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { focusOf, seedWeightOf, timeOf, type Profile, type Seed } from './profile.js';

/** However old, feedback keeps this much of its weight. */
const LASTING_SHARE = 0.05;

/** The newest feedback counts in full until it weighs this much, so that one stray view does not age a whole history. */
const PRESENT_WEIGHT = 2.5;

/** Ages are counted from the person's own latest feedback, so that a list does not change with the clock. */
export function faded(graph: Statements, profile: Profile, halfLife?: number): Profile {
  if (halfLife === undefined) return profile;
  const seeds = [...profile.seeds.values()];
  const newestFirst = seeds.filter((seed) => timeOf(graph, seed)).sort((a, b) => timeOf(graph, b) - timeOf(graph, a));
  let weight = 0;
  const last = newestFirst.find((seed) => (weight += Math.abs(seed.weight)) >= PRESENT_WEIGHT) ?? newestFirst.at(-1);
  const present = last ? timeOf(graph, last) : NaN;
  const recencyOf = (seed: Seed) =>
    LASTING_SHARE + (1 - LASTING_SHARE) * 2 ** Math.min(0, (timeOf(graph, seed) - present) / halfLife || 0);
  return { ...profile, seeds: new Map(seeds.map((seed) => [seed.item, { ...seed, recency: recencyOf(seed) }])) };
}

/** All of a history together counts at most this share of a cart, or of the item that others should be like. */
const HISTORY_SHARE = { cart: 0.5, item: 0.15 };

/** A cart or the item of a page leads, and the rest of what is known of the person only tips the balance. */
export function ledByRequest(profile: Profile): Profile {
  const focus = focusOf(profile);
  const leads = new Set(focus ? [focus] : profile.cart);
  if (leads.size === 0) return profile;
  const history = [...profile.seeds.values()].filter(({ item }) => !leads.has(item));
  const weight = sum(history.map((seed) => Math.abs(seedWeightOf(seed))));
  const factor = HISTORY_SHARE[focus ? 'item' : 'cart'] / Math.max(1, weight / leads.size);
  const seeds = new Map(profile.seeds);
  for (const seed of history) seeds.set(seed.item, { ...seed, recency: seed.recency * factor });
  return { ...profile, seeds };
}

/** With no more than `count` seeds: those that the request brought, and then the newest and the strongest. */
export function shortened(graph: Statements, profile: Profile, count: number): Profile {
  if (profile.seeds.size <= count) return profile;
  const urgencyOf = (seed: Seed) => {
    if (seed.event !== undefined) return 0;
    return seed.kind === 'SIMILAR' || seed.kind === 'CART' ? 2 : 1;
  };
  const kept = topK(
    profile.seeds.values(),
    count,
    (a, b) =>
      urgencyOf(b) - urgencyOf(a) ||
      (timeOf(graph, b) || 0) - (timeOf(graph, a) || 0) ||
      Math.abs(b.weight) - Math.abs(a.weight) ||
      graph.terms.compare(a.item, b.item),
  );
  return { ...profile, seeds: new Map(kept.map((seed) => [seed.item, seed])) };
}

/** Further back, the order says next to nothing. */
const MAX_LATEST = 20;
const RANK_DECAY = 1.3;

/** Where fashions change, a seed that is this many times as old as the pace says half as much of what comes next. */
const STALE_PACES = 8;

export interface WeightedSeed {
  readonly seed: Seed;
  readonly weight: number;
}

/**
 * The newest seeds that were liked or used, the newest first, and none where nothing tells their order. Each counts by
 * about one over its rank, and less for weaker feedback. Seeds of one moment share their mean rank.
 */
export function latestSeeds(graph: UserItemGraph, { seeds, recent }: Profile, pace?: number): WeightedSeed[] {
  const clicks = new Map(recent.map((item, n) => [item, Number.MAX_SAFE_INTEGER - recent.length + n]));
  const dated = [...seeds.values()]
    .map((seed) => ({ seed, time: clicks.get(seed.item) ?? timeOf(graph, seed) }))
    .filter(({ seed, time }) => seed.weight > 0 && !Number.isNaN(time));
  const newest = topK(dated, MAX_LATEST, (a, b) => b.time - a.time || graph.terms.compare(a.seed.item, b.seed.item));
  const strongest = Math.max(...newest.map(({ seed }) => seed.weight));
  const present = pace ? graph.interactions.timelines.present : NaN;
  return newest.map(({ seed, time }) => {
    const staleness = pace && present > time ? (present - time) / (STALE_PACES * pace) : 0;
    const rank = newest.findIndex((other) => other.time === time);
    const tied = newest.findLastIndex((other) => other.time === time) - rank + 1;
    return { seed, weight: seed.weight / strongest / (rank + (tied + 1) / 2) ** RANK_DECAY / (1 + staleness) };
  });
}
