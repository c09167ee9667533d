import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { CustomerScope } from '../../knowledge/index/privacy/customer-scope.js';
import { EVERYTHING } from '../../knowledge/index/privacy/scope.js';
import { profileOf } from '../profile/profile.js';
import type { Recommender } from '../ranking/recommender.js';
import { somePaths, type RecommendationPath } from '../results/recommendation-path.js';
import type { User } from '../results/user.js';
import { knownItem } from './lookups.js';

export interface RatingPrediction {
  readonly value: number;
  readonly baseline: number;
  readonly pathCount: number;
  paths(first: number, skip?: number): RecommendationPath[];
}

/** Undefined where nobody has rated anything. */
export function predictRating(
  { graph, node: user }: User,
  recommender: Recommender,
  id: string,
  strategy?: Strategy,
): RatingPrediction | undefined {
  const item = knownItem(graph, id);
  if (graph.interactions.ratings.count === 0) return undefined;
  const profile = profileOf(graph, { user });
  // Their own rating of it would give the answer away.
  const seeds = new Map([...profile.seeds].filter(([seen]) => seen !== item));
  const { value, baseline, paths } = recommender.predictor(graph, { ...profile, seeds }).predict(item, strategy);
  const readers = { graph, customer: new CustomerScope(graph, user), scope: EVERYTHING };
  return { value, baseline, pathCount: paths.length, paths: (first, skip) => somePaths(readers, paths, first, skip) };
}
