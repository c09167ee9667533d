import { inBatches, sum } from '../../common/collections.js';
import { seeded, shuffled } from '../../common/linalg/random.js';
import { nonNegativeRidge } from '../../common/linalg/regression.js';
import type { RatingModel } from '../../knowledge/definitions/learned.js';
import { fromUnitScale, onUnitScale } from '../../knowledge/index/interactions/scales.js';
import type { TrainingGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { profileOf } from '../../recommend/profile/profile.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { METHODS } from '../../recommend/ratings/methods.js';
import { onScale } from '../../recommend/ratings/predictor.js';
import { fitItemBiases } from './biases.js';
import { HIDDEN_SHARE } from './cases.js';
import { errorsOf } from './metrics.js';

const LEAST_RATINGS = 500;
const FOLDS = 3;
const USERS_A_FOLD = 120;
const CASES_A_USER = 12;
/** How firmly each weight is held to its usual value. */
const L2_PENALTY = 3;
const PULLS = Array.from({ length: 11 }, (_, tenths) => tenths / 10);
const BEARABLE_LOSS = 0.005;

interface RatedCase {
  readonly item: Node;
  readonly baseline: number;
  /** By method. */
  readonly totals: readonly number[];
  readonly rating: number;
}

/** Hides some of the ratings of these users: for half of them, all but a few. */
function casesOf(graph: TrainingGraph, users: readonly Node[], random: () => number): RatedCase[] {
  const hidden = new Map(
    users.map((user) => {
      const all = shuffled(
        [...graph.interactions.ratings.given.toMap(user)].sort(([a], [b]) => graph.terms.compare(a, b)),
        random,
      );
      const most = Math.floor(all.length * (1 - HIDDEN_SHARE));
      return [user, new Map(all.slice(random() < 0.5 ? most : Math.min(most, Math.floor(3 + 20 * random()))))];
    }),
  );
  return graph.holdingOut(
    (user, item) => hidden.get(user)?.has(item) ?? false,
    () => {
      const recommender = new Recommender(
        placeModel(graph.terms, { ratings: { ...fitItemBiases(graph), weights: [], pull: 0 } }),
      );
      return [...hidden].flatMap(([user, ratings]) => {
        const predictor = recommender.predictor(graph, profileOf(graph, { user }));
        return [...ratings].slice(0, CASES_A_USER).map(([item, rating]) => {
          const question = predictor.ask(item);
          return {
            item,
            rating,
            baseline: question.baseline,
            totals: METHODS.map((method) => sum(method.paths(question).map(({ weight }) => weight))),
          };
        });
      });
    },
  );
}

function fitWeights(cases: readonly RatedCase[]): number[] {
  const dot = (a: number, b: number) => sum(cases.map(({ totals }) => totals[a] * totals[b]));
  const block = Float32Array.from(METHODS.flatMap((_, a) => METHODS.map((_other, b) => (a === b ? 0 : dot(a, b)))));
  const withTarget = METHODS.map(
    ({ usualWeight }, a) =>
      L2_PENALTY * usualWeight + sum(cases.map(({ totals, rating, baseline }) => totals[a] * (rating - baseline))),
  );
  return [
    ...nonNegativeRidge(
      block,
      Float64Array.from(METHODS, (_, a) => dot(a, a) + L2_PENALTY),
      Float64Array.from(withTarget),
      100,
    ),
  ];
}

/** The one with the least absolute error, among those that cost next to nothing in squared error. */
function choosePull(
  { interactions, events }: UserItemGraph,
  cases: readonly RatedCase[],
  weights: readonly number[],
): number {
  const errorsAt = (pull: number) =>
    errorsOf(
      cases.map(({ item, baseline, totals, rating }) => {
        const scale = interactions.scales.of(item);
        const value = baseline + sum(totals.map((total, n) => total * weights[n]));
        return onUnitScale(onScale(fromUnitScale(value, scale), scale, events.ratingStep, pull), scale) - rating;
      }),
    );
  const tried = PULLS.map((pull) => ({ pull, ...errorsAt(pull) }));
  return tried
    .filter(({ rmse }) => rmse <= tried[0].rmse * (1 + BEARABLE_LOSS))
    .reduce((best, one) => (one.mae < best.mae ? one : best)).pull;
}

/** Undefined where there are too few ratings to learn from. */
export function fitRatings(graph: TrainingGraph): RatingModel | undefined {
  if (graph.events.ratingCount < LEAST_RATINGS || graph.interactions.ratings.count < LEAST_RATINGS) return undefined;
  const random = seeded('ratings');
  const users = shuffled(
    graph.users.sorted.filter((user) => graph.interactions.ratings.given.count(user) > 1),
    random,
  );
  const size = Math.min(USERS_A_FOLD, Math.ceil(users.length / FOLDS));
  const cases = [...inBatches(users.slice(0, FOLDS * size), size)].flatMap((fold) => casesOf(graph, fold, random));
  const weights = fitWeights(cases);
  return { ...fitItemBiases(graph), weights, pull: choosePull(graph, cases, weights) };
}
