import { EigenvalueDecomposition } from 'ml-matrix';
import type { Factors } from '../model/learned.js';
import { seeded } from './chance.js';
import { lengthsOf, multiplied, rowShares, transposed, type Sparse } from './sparse.js';

const [MAX_RANK, ITERATIONS] = [128, 5];
const [ITEM_DAMPING, USUAL_HISTORY_SHARE] = [0.4, 0.4];

/** With many people and items there are fewer directions, so that their vectors have about this many numbers in all. */
const [MOST_NUMBERS, RANK_AT_ANY_SIZE] = [16_000_000, 48];

/** With this many people and items for each direction, none can be the taste of one person. */
const PEOPLE_A_DIRECTION = 15;

/** The same span in orthonormal columns, strongest first. */
function orthonormal(dense: Float64Array, width: number): Float64Array {
  const products = Array.from({ length: width }, () => new Float64Array(width));
  for (let row = 0; row < dense.length; row += width) {
    for (let a = 0; a < width; a++)
      for (let b = 0, sums = products[a]; b <= a; b++) sums[b] += dense[row + a] * dense[row + b];
  }
  const symmetric = products.map((sums, a) => Array.from(sums, (sum, b) => (b <= a ? sum : products[b][a])));
  const { realEigenvalues: squares, eigenvectorMatrix: directions } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  const result = new Float64Array(dense.length);
  for (let k = 0, n = width - 1; k < width && squares[n] > 1e-12 * squares[width - 1]; k++, n--) {
    const direction = Float64Array.from(directions.getColumn(n), (part) => part / Math.sqrt(squares[n]));
    for (let row = 0; row < dense.length; row += width) {
      let sum = 0;
      for (let a = 0; a < width; a++) sum += dense[row + a] * direction[a];
      result[row + k] = sum;
    }
  }
  return result;
}

/** The main directions of taste: the leading singular vectors of the degree-damped feedback, by subspace iteration. */
export function fitFactors(byUser: Sparse, items: number): Factors | undefined {
  const byItem = transposed(byUser, items);
  const people = lengthsOf(byUser).filter(Boolean).length;
  const affordable = Math.max(RANK_AT_ANY_SIZE, MOST_NUMBERS / (items + people));
  const rank = Math.floor(Math.min(MAX_RANK, affordable, Math.min(items, people) / PEOPLE_A_DIRECTION));
  if (rank < 4) return undefined;

  const scales = lengthsOf(byItem).map((fans) => (1 + fans) ** -ITEM_DAMPING);
  const perUser = rowShares(byUser, USUAL_HISTORY_SHARE);
  let vectors: Float64Array = new Float64Array(items * rank).map(seeded('factors')).map((number) => number - 0.5);
  for (let round = 0; round < ITERATIONS; round++) {
    const tastes = multiplied(
      byUser,
      vectors.map((part, n) => part * scales[Math.floor(n / rank)]),
      rank,
      perUser,
    );
    vectors = orthonormal(multiplied(byItem, tastes, rank, scales), rank);
  }
  return { rank, vectors: new Float32Array(vectors), scales: new Float32Array(scales) };
}
