import type { Model } from '../../knowledge/definitions/learned.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { fromUnitScale } from '../../knowledge/index/interactions/scales.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { profileOf } from '../../recommend/profile/profile.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { onScale, type Predictor } from '../../recommend/ratings/predictor.js';
import { fitBiases } from '../training/biases.js';
import { errorsOf } from '../training/metrics.js';

/** A hidden rating, on its own scale. */
export interface HiddenRating {
  readonly user: Node;
  readonly item: Node;
  readonly rating: number;
}

const SHRINKAGES = [1, 2, 3, 5, 10, 25];

/** How far off each prediction is. The ratings come user by user. */
export function residualsOf(
  graph: UserItemGraph,
  model: Pick<Model, 'ratings'>,
  strategy: Strategy,
  ratings: readonly HiddenRating[],
): number[] {
  const recommender = new Recommender(placeModel(graph.terms, model));
  let last: { user: Node; predictor: Predictor } | undefined;
  return ratings.map(({ user, item, rating }) => {
    if (last?.user !== user) last = { user, predictor: recommender.predictor(graph, profileOf(graph, { user })) };
    return last.predictor.predict(item, strategy).value - rating;
  });
}

/** The errors of plain user and item biases, regularised as suits these very ratings best, which flatters them. */
export function residualsOfBiases(graph: UserItemGraph, ratings: readonly HiddenRating[]): number[] {
  const { scales } = graph.interactions;
  const { mean: usual } = graph.interactions.ratings;
  const residualsWith = (itemShrinkage: number, userShrinkage: number) => {
    const { users, items } = fitBiases(graph, itemShrinkage, userShrinkage, () => 0, 1);
    return ratings.map(({ user, item, rating }) => {
      const scale = scales.of(item);
      return onScale(fromUnitScale(usual + (users.get(user) ?? 0) + (items.get(item) ?? 0), scale), scale) - rating;
    });
  };
  const best = (residualsAt: (shrinkage: number) => number[]) =>
    SHRINKAGES.map((shrinkage) => ({ shrinkage, ...errorsOf(residualsAt(shrinkage)) })).reduce((a, b) =>
      b.mae < a.mae ? b : a,
    ).shrinkage;
  const itemShrinkage = best((shrinkage) => residualsWith(shrinkage, 3));
  return residualsWith(
    itemShrinkage,
    best((shrinkage) => residualsWith(itemShrinkage, shrinkage)),
  );
}
