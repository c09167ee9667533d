import { Gram } from '../../common/linalg/gram.js';
import { nonNegativeRidge } from '../../common/linalg/regression.js';
import { lengthsOf, topKInOrder, transposed, type Sparse } from '../../common/linalg/sparse.js';
import {
  CHOICE_GAIN,
  GroupChoices,
  type Lists,
  type Population,
} from '../../knowledge/index/interactions/minimum-support.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import { seedWeightOf, type Seed } from '../profile/profile.js';
import { linkTable, linkWalk, loadLinks, trainedStarts, type Link, type LinkTable } from './item-links.js';
import type { Source } from './source.js';
import type { TrainingSet } from './training-set.js';

/** Each item is predicted from this many others. */
const PREDICTORS = 200;
const PREDICTORS_A_FAN = 12;
/** Weaker links cost a request more time than they change its list. */
const LINKS_AN_ITEM = 80;
const SWEEPS = 6;
/** The L2 penalty on a weight is a constant plus a share of its item's audience, which has the effect of dropout. */
const PENALTY = 60;
const PENALTY_SHARE = 1;

const ANYBODY: Population = { minGroupSize: 1, isVisitor: () => false };

/** A pair in a long history says less. The weights average 1 over all entries, so that the penalty keeps its meaning. */
function userWeights(matrix: Sparse): Float64Array {
  const lengths = lengthsOf(matrix);
  const mean = lengths.reduce((sum, length) => sum + Math.sqrt(length), 0) / Math.max(1, matrix.columns.length);
  return lengths.map((length) => 1 / (Math.sqrt(Math.max(1, length)) * mean));
}

/** Gives one row of the product of two matrices at a time: for an item of `left`, what its people have in `right`. */
function coOccurrence(
  training: TrainingSet,
  left: Sparse,
  right: Sparse,
  population: Population = training,
): (item: number) => GroupChoices {
  const { length } = training.items;
  const { starts, columns, values } = transposed(left, length);
  const weights = userWeights(right);
  const lists: Lists = {
    targets: right.columns,
    weights: new Float64Array(right.values),
    start: (user) => right.starts[user],
    end: (user) => right.starts[user + 1],
  };
  const choices = new GroupChoices();
  return (item) => {
    const members: Weighted[] = [];
    for (let n = starts[item]; n < starts[item + 1]; n++)
      members.push({ node: columns[n], weight: weights[columns[n]] * values[n] });
    return choices.of(population, members, lists, length);
  };
}

/** For each item, the links that lead to it. */
function* regressions(training: TrainingSet, inputs: Sparse): Generator<Link[]> {
  const { length } = training.items;
  const outcomes = training.byUser((preference) => Math.min(1, CHOICE_GAIN * preference));
  // No link comes of these pairs, so all may count, unless visitors could set up links by which to measure them.
  const gram = new Gram(coOccurrence(training, inputs, inputs, training.isMixed ? training : ANYBODY), length);
  const withOutcome = coOccurrence(training, outcomes, inputs);
  const fans = lengthsOf(transposed(outcomes, length));
  const inverseNorms = gram.diagonal.map((square) => (square > 0 ? 1 / Math.sqrt(square) : 0));
  const block = new Float32Array(PREDICTORS ** 2);

  for (let target = 0; target < length; target++) {
    const products = withOutcome(target);
    const cosine = (other: number) => products.get(other) * inverseNorms[other];
    const others = products.toArray().filter((other) => other !== target);
    const predictors = topKInOrder(others, Math.min(PREDICTORS, PREDICTORS_A_FAN * fans[target]), cosine).toSorted(
      (a, b) => cosine(b) - cosine(a),
    );
    gram.among(predictors, block);
    const weights = nonNegativeRidge(
      block,
      new Float64Array(predictors).map((other) => (1 + PENALTY_SHARE) * gram.diagonal[other] + PENALTY),
      new Float64Array(predictors).map((other) => products.get(other)),
      SWEEPS,
    );
    yield predictors
      .map((other, n) => {
        const slot = products.index[other] - 1;
        return { target: other, weight: weights[n], people: products.people[slot], support: products.support[slot] };
      })
      .filter(({ weight }) => weight > 0);
  }
}

/** The same links by the item that they start from, which keeps its strongest. */
function* reversedRows({ starts, targets, weights, people, support }: LinkTable): Generator<Link[]> {
  const turned = (values: ArrayLike<number>) =>
    transposed({ starts, columns: targets, values: new Float32Array(values) }, starts.length - 1);
  const [links, counts, supports] = [weights, people, support].map(turned);
  for (let row = 0; row + 1 < starts.length; row++) {
    const places = Array.from({ length: links.starts[row + 1] - links.starts[row] }, (_, n) => links.starts[row] + n);
    yield places
      .sort((a, b) => links.values[b] - links.values[a])
      .slice(0, LINKS_AN_ITEM)
      .map((n) => ({
        target: links.columns[n],
        weight: links.values[n],
        people: counts.values[n],
        support: supports.values[n],
      }));
  }
}

/**
 * Predicts whether people chose each item from what else they have: EASE (Steck 2019), made sparse and non-negative
 * as in SLIM (Ning and Karypis 2011), so that every link is a reason that a reader can follow.
 */
const easeOn = (
  name: string,
  inputsOf: (training: TrainingSet) => Sparse | undefined,
  weightOf: (seed: Seed) => number,
): Source<LinkTable> => ({
  name,
  kind: 'SIMILAR_TASTE',
  fit(training) {
    const inputs = inputsOf(training);
    return inputs && linkTable(reversedRows(linkTable(regressions(training, inputs))));
  },
  load: loadLinks,
  walk: (context, links) => links && linkWalk(context, trainedStarts(context, links, weightOf)),
});

const likesIn = (training: TrainingSet) => training.byUser((preference) => preference);

export const ease = easeOn('ease', likesIn, seedWeightOf);

/** What somebody bothered to try says where their interests lie, even if it let them down. */
export const easeOnTried = easeOn(
  'easeOnTried',
  (training) => {
    const tried = training.byUser(() => 1);
    // Where nearly all feedback is positive, this would only repeat the model of likes.
    return tried.columns.length > 1.02 * likesIn(training).columns.length ? tried : undefined;
  },
  (seed) => (seed.kind === 'VIEW' || seed.kind === 'CART' ? seedWeightOf(seed) : seed.recency),
);
