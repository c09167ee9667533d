import { solveColumns } from '../../common/linalg/conjugate-gradients.js';
import { multiplied, SparseBuilder, transposed } from '../../common/linalg/sparse.js';
import type { RatingModel } from '../../knowledge/definitions/learned.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { ITEM_SHRINKAGE, USER_SHRINKAGE } from '../../recommend/ratings/baseline.js';
import { namesOfFeatures, sharedFeatures } from '../../recommend/sources/feature-columns.js';
import { mean } from './metrics.js';

const SWEEPS = 8;
const ITERATIONS = 40;
/** On the weights of facts. */
const PENALTY = 15;
/** The offset and log popularity are scaled up by this, so that the penalty hardly touches them. */
const FREE_SCALE = 5;
/** An item with this many ratings counts half as much as one with very many. */
const HALF_TRUST = 8;

export interface Biases {
  readonly users: ReadonlyMap<Node, number>;
  readonly items: ReadonlyMap<Node, number>;
}

/** Regularised user and item biases, by alternating means, from the ratings that have the support of `least` people. */
export function fitBiases(
  { interactions: { ratings, minGroupSize }, users }: UserItemGraph,
  itemShrinkage: number,
  userShrinkage: number,
  priorOf: (item: Node) => number = () => 0,
  least = minGroupSize,
): Biases {
  const histories = users.sorted
    .map((user) => {
      const supported = [...ratings.given.toMap(user)].filter(([item]) => ratings.isSupported(item, user, least));
      return [user, new Map(supported)] as const;
    })
    .filter(([, given]) => given.size > 0);
  const byUser = new Map<Node, number>();
  const byItem = new Map<Node, number>();
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const sums = new Map<Node, number>();
    for (const [user, given] of histories) {
      const usual = ratings.mean + (byUser.get(user) ?? 0);
      given.forEach((rating, item) => sums.set(item, (sums.get(item) ?? 0) + rating - usual));
    }
    sums.forEach((total, item) =>
      byItem.set(item, (total + itemShrinkage * priorOf(item)) / (ratings.countFor(item, least) + itemShrinkage)),
    );
    for (const [user, given] of histories) {
      let total = 0;
      given.forEach((rating, item) => (total += rating - ratings.mean - (byItem.get(item) ?? 0)));
      byUser.set(user, total / (given.size + userShrinkage));
    }
  }
  return { users: byUser, items: byItem };
}

/** Each item's bias, drawn towards what a ridge regression on its facts and its number of ratings expects. */
export function fitItemBiases(graph: UserItemGraph): Omit<RatingModel, 'weights' | 'pull'> {
  const { features, terms } = graph;
  const { ratings } = graph.interactions;
  const rough = fitBiases(graph, 1, USER_SHRINKAGE).items;
  const items = [...rough.keys()].sort(terms.compare);
  const columns = sharedFeatures(features, items);
  const counts = items.map((item) => ratings.countFor(item, graph.interactions.minGroupSize));
  const width = columns.size + 2;
  const meanLogPopularity = mean(counts.map(Math.log1p));
  const builder = new SparseBuilder();
  for (const [n, item] of items.entries()) {
    for (const [feature, strength] of features.of(item))
      if (columns.has(feature)) builder.add(columns.get(feature) ?? 0, strength);
    builder.add(width - 2, FREE_SCALE);
    builder.add(width - 1, FREE_SCALE * (Math.log1p(counts[n]) - meanLogPopularity));
    builder.endRow();
  }
  const byItem = builder.finish();
  const trust = Float64Array.from(counts, (count) => count / (count + HALF_TRUST));
  const byFact = transposed(byItem, width);
  const targets = Float64Array.from(
    items,
    (item, n) => (trust[n] * (rough.get(item) ?? 0) * (counts[n] + 1)) / counts[n],
  );
  const apply = (x: Float64Array) =>
    multiplied(byFact, multiplied(byItem, x, 1, trust), 1).map((product, n) => product + PENALTY * x[n]);
  const weights = solveColumns(apply, multiplied(byFact, targets, 1), 1, ITERATIONS);

  const expected = multiplied(byItem, weights, 1);
  const priors = new Map(items.map((item, n) => [item, expected[n]]));
  const { items: biases } = fitBiases(graph, ITEM_SHRINKAGE, USER_SHRINKAGE, (item) => priors.get(item) ?? 0);
  const popularityWeight = FREE_SCALE * weights[width - 1];
  return {
    items: items.map((item) => terms.term(item)),
    biases: Float32Array.from(items, (item) => biases.get(item) ?? 0),
    facts: namesOfFeatures(graph, features, columns.keys()),
    factWeights: Float32Array.from(weights.subarray(0, columns.size)),
    offset: FREE_SCALE * weights[width - 2] - popularityWeight * meanLogPopularity,
    popularityWeight,
  };
}
