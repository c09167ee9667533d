import { SparseBuilder, transposed, type Sparse } from '../../common/linalg/sparse.js';
import { Accumulator } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { latentFactors } from './latent-factors.js';
import type { TrainingSet } from './training-set.js';

/** What a transition counts for from the later item to the earlier. */
const BACKWARDS = 0.5;
/** An item's own entry, as a share of all its transitions. It draws an item towards those that it is close to. */
const SELF = 0.2;
const SHRINKAGE = 3;
const NEIGHBOURS = 40;

/** By item: its transitions to and from the others. A factor cannot count its people, so they are of one kind. */
function transitionMatrix({ items, columns, graph, isOfVisitors }: TrainingSet): Sparse {
  const { timelines } = graph.interactions;
  const forwards = new SparseBuilder();
  const add = (later: Node, closeness: number) =>
    columns.has(later) && forwards.add(columns.get(later) ?? 0, closeness);
  for (const item of items) {
    for (const [person, time] of timelines.fansOf(item, isOfVisitors)) timelines.forEachAfter(person, time, add);
    forwards.endRow();
  }
  const ahead = forwards.finish();
  const sums = new Accumulator();
  const matrix = new SparseBuilder();
  const sides = [
    [ahead, 1],
    [transposed(ahead, items.length), BACKWARDS],
  ] as const;
  for (let row = 0; row < items.length; row++) {
    sums.reset(items.length);
    for (const [{ starts, columns: others, values }, share] of sides)
      for (let n = starts[row]; n < starts[row + 1]; n++) {
        sums.add(others[n], share * values[n]);
        sums.add(row, SELF * share * values[n]);
      }
    for (let slot = 0; slot < sums.size; slot++) matrix.add(sums.keys[slot], sums.sums[slot]);
    matrix.endRow();
  }
  return matrix.finish();
}

/**
 * Latent factors of what people choose one after another: an SVD of the degree-normalised transition matrix, read from
 * the latest items as in FPMC (Rendle, Freudenthaler and Schmidt-Thieme 2010).
 */
export const transitionSvd = latentFactors('transitionSvd', {
  rankFor: () => 320,
  damping: 0.4,
  neighbours: NEIGHBOURS,
  rowsOf(_, training) {
    if (!training.hasOrder) return undefined;
    const matrix = transitionMatrix(training);
    const { starts, values } = matrix;
    const degreeOf = (row: number) => values.subarray(starts[row], starts[row + 1]).reduce((a, b) => a + b, 0);
    return { matrix, weights: Float64Array.from(training.items, (_item, row) => 1 / (degreeOf(row) + SHRINKAGE)) };
  },
  seedsOf: (context) => context.latest,
  isByDirection: true,
  iterations: 2,
});
