import { memo } from '../../common/collections.js';
import { Correlation } from '../../common/linalg/correlation.js';
import { supportedGroups } from '../../knowledge/index/interactions/minimum-support.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import type { Seed } from '../profile/profile.js';
import { userBias, type ItemBiases } from './baseline.js';

/** Past this many, an item's other raters would add nothing but time. */
const MAX_RATERS = 600;
/** A correlation over few items in common is mostly chance. */
const OVERLAP_SHRINKAGE = 60;
const LIKED = 0.25;

/** One of the asker's ratings, against what the baseline would have said. */
export interface OwnRating {
  readonly seed: Seed;
  readonly itemBias: number;
  readonly residual: number;
}

/** Somebody else who rated the item in question. */
export interface Rater {
  readonly node: Node;
  /** Their rating of it, less the mean and their own bias. */
  readonly opinion: number;
  /** Pearson's, of their residuals with the asker's, held back where the overlap is small. */
  readonly correlation: number;
}

/** What the people who rated both the item in question and one of the asker's make of the two. */
export class CoRating {
  /** Those who think well of both. */
  fans = 0;
  readonly residuals = new Correlation();

  addSupported({ fans, residuals }: CoRating, minGroupSize: number): void {
    if (fans >= minGroupSize) this.fans += fans;
    if (residuals.pairs >= minGroupSize) this.residuals.merge(residuals);
  }
}

export interface Raters {
  readonly people: readonly Rater[];
  /** By the asker's rated items. */
  readonly coRatings: ReadonlyMap<Node, CoRating>;
  readonly fans: number;
}

/** One pass over the histories of those who rated an item. */
export function ratersOf(
  graph: UserItemGraph,
  biases: ItemBiases,
  user: Node,
  own: ReadonlyMap<Node, OwnRating>,
  item: Node,
): Raters {
  const { given, received, mean } = graph.interactions.ratings;
  const { targets, weights } = given;
  const { minGroupSize } = graph.interactions;
  const ratings = received.toMap(item);
  ratings.delete(user);
  const biasOf = biases.of(graph);
  const itemBias = biasOf(item);
  let fans = 0;

  function read(node: Node, coRatings: Map<Node, CoRating>): Rater {
    const start = given.start(node);
    const end = given.end(node);
    const rating = ratings.get(node) ?? 0;
    const isSupported = (n: number) => graph.interactions.ratings.isSupported(targets[n], node, minGroupSize);
    let surprises = 0;
    let count = 0;
    for (let n = start; n < end; n++) {
      if (!isSupported(n)) continue;
      surprises += weights[n] - mean - biasOf(targets[n]);
      count++;
    }
    const bias = userBias(surprises, count);
    const opinion = rating - mean - bias;
    const withAsker = new Correlation();
    for (let n = start; n < end; n++) {
      const shared = own.get(targets[n]);
      if (!shared || !isSupported(n)) continue;
      const residual = weights[n] - mean - shared.itemBias - bias;
      withAsker.add(residual, shared.residual);
      const both = memo(coRatings, targets[n], () => new CoRating());
      both.residuals.add(residual, opinion - itemBias);
      if (rating > LIKED && weights[n] > LIKED) both.fans++;
    }
    if (rating > LIKED) fans++;
    return { node, opinion, correlation: withAsker.shrunkBy(OVERLAP_SHRINKAGE) };
  }

  const asked = topByWeight(graph, [...ratings.keys()], () => 1, MAX_RATERS);
  const coRatings = new Map<Node, CoRating>();
  const people = supportedGroups(graph.interactions, asked, ({ node }) => node).flatMap((group) => {
    const ofGroup = new Map<Node, CoRating>();
    const raters = group.map(({ node }) => read(node, ofGroup));
    for (const [rated, both] of ofGroup) memo(coRatings, rated, () => new CoRating()).addSupported(both, minGroupSize);
    return raters;
  });
  return { people, coRatings, fans };
}
