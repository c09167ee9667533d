import { kthLargest, sum, topK } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { totalBoost } from '../profile/boost.js';
import type { Filter } from './filter.js';
import type { RankingInputs } from './ranking-inputs.js';
import { TopK } from './top-k.js';

/** How many items AUTO scores beyond those asked for: the best nominees, and the most popular. */
const BEST_NOMINEES = 60;
const POPULAR = 10;
/** About how many paths each source may follow to find them. */
const BUDGET = 600;
/** A named strategy follows at least this many paths, and as many for each item that is wanted. */
const NAMED = { budget: 5000, pathsAnItem: 200, bestNominees: 400 };
/** Where constraints leave no more than this, all are scored: a rough pass would seldom reach them. */
const FEW_MATCHES = 1500;
/** The same for a search, where it is known beforehand which match best. */
const FEW_FOUND = 100;

export interface Candidates {
  readonly items: Node[];
  /** Whether no other item that the filter admits could be offered. */
  readonly isAll: boolean;
}

/** The items worth scoring to find the best `count`. */
export function candidatesFor(ranking: RankingInputs, count: number, filter: Filter): Candidates {
  if (filter.candidates) return { items: [...filter.candidates], isAll: true };
  const { matches } = filter;
  const isGraded = ranking.boosts.some(({ shareOf }) => shareOf);
  if (matches && matches.size() <= (isGraded ? FEW_FOUND : FEW_MATCHES)) return { items: matches.array(), isAll: true };
  if (matches && isGraded && ranking.blend.countsPopularity) return bestMatches(ranking, matches, count, filter);
  if (ranking.blend.countsPopularity) return blendCandidates(ranking, count, filter);
  const isAll = nominate(ranking, Math.max(NAMED.budget, NAMED.pathsAnItem * count));
  const items = bestNominees(ranking, count + NAMED.bestNominees, filter);
  return { items, isAll: isAll && items.length < count + NAMED.bestNominees };
}

/** The best nominees and the most popular, which also make up for what the paths did not find. */
export function blendCandidates(ranking: RankingInputs, count: number, filter: Filter): Candidates {
  nominate(ranking, BUDGET * Math.max(1, count / BEST_NOMINEES));
  const items = bestNominees(ranking, count + BEST_NOMINEES, filter);
  let wanted = POPULAR + (items.length < count + BEST_NOMINEES ? count : 0);
  if (ranking.boosts.length > 0) items.push(...mostBoosted(ranking, count + POPULAR, filter));
  for (const item of ranking.graph.interactions.mostPopularFirst) {
    if (!filter.admits(item)) continue;
    items.push(item);
    if (--wanted === 0) return { items, isAll: false };
  }
  return { items, isAll: true };
}

/** Those that a graded boost favours most, the popular first among equals, and the best nominees. */
function bestMatches(ranking: RankingInputs, matches: BitSet, count: number, filter: Filter): Candidates {
  const { graph, boosts } = ranking;
  const best = new TopK(graph.terms, count + BEST_NOMINEES);
  matches.forEach((item) => {
    const score = totalBoost(boosts, item) + Math.log1p(graph.interactions.fans(item));
    if (best.wouldTake(item, score) && filter.admits(item)) best.take({ item, score });
  });
  nominate(ranking, BUDGET);
  const items = best.list.map(({ item }) => item);
  return {
    items: items.concat(bestNominees(ranking, count + POPULAR, filter)),
    isAll: items.length < count + BEST_NOMINEES,
  };
}

/** Leaves a rough score for each nominee in the scratch space. Tells whether every path was followed. */
function nominate(ranking: RankingInputs, budget: number): boolean {
  const { graph, scratch, segments, blend } = ranking;
  const roughScores = scratch.roughScores.reset(graph.terms.size);
  let isAll = true;
  ranking.walks.forEach((walk, source) => {
    if (!walk?.nominate) return;
    const nominees = scratch.nominees.reset(graph.terms.size);
    isAll = walk.nominate(nominees, budget) && isAll;
    const { keys, sums, size } = nominees;
    if (!blend.countsPopularity) {
      for (let slot = 0; slot < size; slot++) roughScores.add(keys[slot], sums[slot]);
      return;
    }
    let most = 0;
    for (let slot = 0; slot < size; slot++) if (sums[slot] > most) most = sums[slot];
    // A square root through the source's best total stands in for the mix, at a fraction of its cost.
    const worths: number[] = [];
    for (let slot = 0; slot < size; slot++) {
      if (sums[slot] <= 0) continue;
      const flags = segments.flagsOf(keys[slot]);
      worths[flags] ??= ranking.mixAt(flags).alone(source, most) / Math.sqrt(most);
      roughScores.add(keys[slot], worths[flags] * Math.sqrt(sums[slot]));
    }
  });
  return isAll;
}

/** Of the nominees that the filter admits. Equal rough scores go by IRI. */
function bestNominees({ graph, scratch, boosts }: RankingInputs, count: number, filter: Filter): Node[] {
  const { keys, sums, size } = scratch.roughScores;
  for (let slot = 0; slot < size; slot++) sums[slot] = stablyRounded(sums[slot] + totalBoost(boosts, keys[slot]));
  // Asking the filter about every nominee is the slow way, and seldom needed.
  for (let asked = count + filter.seenCount; ; asked *= 8) {
    const copy = scratch.zeros(size);
    copy.set(sums.subarray(0, size));
    const least = asked < size ? kthLargest(copy.subarray(0, size), asked) : -Infinity;
    const slots: number[] = [];
    for (let slot = 0; slot < size; slot++)
      if (sums[slot] >= least && graph.items.has(keys[slot]) && filter.admits(keys[slot])) slots.push(slot);
    if (slots.length < count && asked < size) continue;
    const order = (a: number, b: number) => sums[b] - sums[a] || graph.terms.compare(keys[a], keys[b]);
    const cut =
      slots.length > count
        ? kthLargest(
            slots.map((slot) => sums[slot]),
            count,
          )
        : -Infinity;
    const above = slots.filter((slot) => sums[slot] > cut);
    const tied = topK(
      slots.filter((slot) => sums[slot] === cut),
      count - above.length,
      order,
    );
    return above.concat(tied).map((slot) => keys[slot]);
  }
}

/** The best by boosts and popularity alone. It stops where not even every gain could lift a less popular item far enough. */
function mostBoosted(ranking: RankingInputs, count: number, filter: Filter): Node[] {
  const { graph, boosts, walks } = ranking;
  const best = new TopK(graph.terms, count);
  const most = sum(boosts.map(({ weight }) => Math.max(0, weight)));
  let fans = NaN;
  let worth = 0;
  for (const item of graph.interactions.mostPopularFirst) {
    if (fans !== graph.interactions.fans(item))
      worth = ranking.mixAt(0).alone(walks.length - 1, (fans = graph.interactions.fans(item)));
    if (!best.wouldTake(item, worth + most)) break;
    const score = worth + totalBoost(boosts, item);
    if (best.wouldTake(item, score) && filter.admits(item)) best.take({ item, score });
  }
  return best.list.map(({ item }) => item);
}
