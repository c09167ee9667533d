import type { FittedSources } from '../../knowledge/definitions/learned.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { timeOf } from '../../recommend/profile/profile.js';
import { Filter } from '../../recommend/ranking/filter.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import type { Case } from './cases.js';
import { mean, ndcg, standardError } from './metrics.js';

const LEAST_CASES = 30;
const MOST_CASES = 400;

/** Half-lives to try, as shares of the time that a typical history spans. */
const SHARES = [1 / 2, 1 / 8, 1 / 32];

function spanOf(graph: Statements, { profile }: Case): number {
  const times = Array.from(profile.seeds.values(), (seed) => timeOf(graph, seed));
  return times.reduce((a, b) => Math.max(a, b), -Infinity) - times.reduce((a, b) => Math.min(a, b), Infinity);
}

/** The cases that could show whether feedback fades, where there are enough of them. */
export function timedCases(graph: Statements, all: readonly Case[]): Case[] | undefined {
  const cases = all.filter((one) => one.profile.seeds.size > 5 && spanOf(graph, one) > 0).slice(0, MOST_CASES);
  return cases.length >= LEAST_CASES ? cases : undefined;
}

/** The half-life that best predicts what people did next, if any clearly beats letting nothing fade. */
export function chooseHalfLife(
  graph: UserItemGraph,
  sources: FittedSources,
  cases: readonly Case[],
): number | undefined {
  const typicalSpan = Float64Array.from(cases, (one) => spanOf(graph, one)).sort()[cases.length >> 1];
  const resultsOf = (halfLife?: number) => {
    const recommender = new Recommender(placeModel(graph.terms, { sources, halfLife }));
    return cases.map(({ profile, relevant }) => {
      const top = recommender.ranking(graph, profile).top(10, new Filter(profile, {}));
      return ndcg(
        top.map(({ item }) => item),
        relevant,
        10,
      );
    });
  };
  const unfaded = resultsOf();
  const [best] = SHARES.map((share) => share * typicalSpan)
    .map((halfLife) => ({ halfLife, gains: resultsOf(halfLife).map((result, n) => result - unfaded[n]) }))
    .sort((a, b) => mean(b.gains) - mean(a.gains));
  return mean(best.gains) > 2 * standardError(best.gains) ? best.halfLife : undefined;
}
