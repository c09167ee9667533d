import { sum } from '../../common/collections.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { totalBoost } from '../profile/boost.js';
import type { Filter } from './filter.js';
import { bestNominees, type Candidates } from './nomination.js';
import type { RankingInputs } from './ranking-inputs.js';
import { TopK } from './top-k.js';

/** How many items AUTO scores beyond those asked for: the best nominees, and the most popular. */
const BEST_NOMINEES = 60;
const POPULAR = 10;
/** With more seeds than this and a fitted blend, rough scores are so much surer that a share of those is enough. */
const LONG_HISTORY = { seeds: 10, share: 0.5 };
/** About how many paths each source may follow to find them. */
const BUDGET = 600;
/** A named strategy follows at least this many paths, and as many for each item that is wanted. */
const NAMED = { budget: 5000, pathsAnItem: 200, bestNominees: 400 };
/** Where constraints leave no more than this, all are scored: a rough pass would seldom reach them. */
const FEW_MATCHES = 1500;
/** The same for a search, where it is known beforehand which match best. */
const FEW_FOUND = 100;

/** The items worth scoring to find the best `count`. */
export function candidatesFor(ranking: RankingInputs, count: number, filter: Filter): Candidates {
  if (filter.candidates) return { items: [...filter.candidates], isAll: true };
  const { matches } = filter;
  const isGraded = ranking.boosts.some(({ shareOf }) => shareOf);
  if (matches && matches.size() <= (isGraded ? FEW_FOUND : FEW_MATCHES)) return { items: matches.array(), isAll: true };
  if (matches && isGraded && ranking.blend.countsPopularity) return bestMatches(ranking, matches, count, filter);
  const share = ranking.blend.isFitted && ranking.context.seeds.length > LONG_HISTORY.seeds ? LONG_HISTORY.share : 1;
  if (ranking.blend.countsPopularity) return blendCandidates(ranking, count, filter, share);
  return bestNominees(ranking, count + NAMED.bestNominees, filter, Math.max(NAMED.budget, NAMED.pathsAnItem * count));
}

/** The best nominees and the most popular, which also make up for what the paths did not find. */
export function blendCandidates(ranking: RankingInputs, count: number, filter: Filter, share = 1): Candidates {
  const nominees = count + Math.ceil(Math.max(share * BEST_NOMINEES, Math.min(count, BEST_NOMINEES)));
  const { items } = bestNominees(ranking, nominees, filter, BUDGET * Math.max(share, count / BEST_NOMINEES));
  let wanted = Math.ceil(share * POPULAR) + (items.length < nominees ? count : 0);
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
  const items = best.list.map(({ item }) => item);
  return {
    items: items.concat(bestNominees(ranking, count + POPULAR, filter, BUDGET).items),
    isAll: items.length < count + BEST_NOMINEES,
  };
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
