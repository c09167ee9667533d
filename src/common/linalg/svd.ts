import { EigenvalueDecomposition } from 'ml-matrix';
import { seeded } from './random.js';
import { multiplied, transposed, type Sparse } from './sparse.js';

/** The products of a dense matrix's columns. Four rows at a time, so that each sum is read and written a quarter as often. */
function gramOf(dense: Float64Array, width: number): number[][] {
  const sums = Array.from({ length: width }, () => new Float64Array(width));
  const block = new Float64Array(4 * width);
  for (let row = 0; row < dense.length; row += 4 * width) {
    block.fill(0).set(dense.subarray(row, row + 4 * width));
    for (let a = 0; a < width; a++) {
      const products = sums[a];
      const first = block[a];
      const second = block[width + a];
      const third = block[2 * width + a];
      const fourth = block[3 * width + a];
      for (let b = 0; b <= a; b++)
        products[b] +=
          first * block[b] + second * block[width + b] + third * block[2 * width + b] + fourth * block[3 * width + b];
    }
  }
  return sums.map((products, a) => Array.from(products, (sum, b) => (b <= a ? sum : sums[b][a])));
}

/** The same span in orthonormal columns, strongest first. Their number is a multiple of 4. */
function orthonormal(dense: Float64Array, width: number): Float64Array {
  const { realEigenvalues: squares, eigenvectorMatrix } = new EigenvalueDecomposition(gramOf(dense, width), {
    assumeSymmetric: true,
  });
  const directions = squares
    .map((square, n) =>
      Float64Array.from(eigenvectorMatrix.getColumn(n), (part) =>
        square > 1e-12 * squares[width - 1] ? part / Math.sqrt(square) : 0,
      ),
    )
    .reverse();
  const result = new Float64Array(dense.length);
  for (let row = 0; row < dense.length; row += width) {
    for (let k = 0; k < width; k += 4) {
      const p = directions[k];
      const q = directions[k + 1];
      const r = directions[k + 2];
      const s = directions[k + 3];
      let first = 0;
      let second = 0;
      let third = 0;
      let fourth = 0;
      for (let a = 0; a < width; a++) {
        const part = dense[row + a];
        first += part * p[a];
        second += part * q[a];
        third += part * r[a];
        fourth += part * s[a];
      }
      result[row + k] = first;
      result[row + k + 1] = second;
      result[row + k + 2] = third;
      result[row + k + 3] = fourth;
    }
  }
  return result;
}

/**
 * The leading right singular vectors of a matrix whose rows and columns are scaled, by subspace iteration.
 * They come by column of the matrix, and then strongest first. `rowScales` are the squares of the rows' factors.
 */
export function singularVectors(
  matrix: Sparse,
  rank: number,
  rowScales: Float64Array,
  scales: Float64Array,
  iterations = 5,
): Float64Array {
  const byColumn = transposed(matrix, scales.length);
  let vectors: Float64Array = new Float64Array(scales.length * rank).map(seeded('factors')).map((part) => part - 0.5);
  for (let round = 0; round < iterations; round++) {
    const scaled = vectors.map((part, n) => part * scales[Math.floor(n / rank)]);
    vectors = orthonormal(multiplied(byColumn, multiplied(matrix, scaled, rank, rowScales), rank, scales), rank);
  }
  return vectors;
}

/** Multiplies `length` numbers from each offset, a multiple of 4. With four sums, no addition waits for the last. */
export function dotProduct(a: Float32Array, from: number, b: Float32Array, offset: number, length: number): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  for (let i = from, j = offset, end = from + length; i < end; i += 4, j += 4) {
    first += a[i] * b[j];
    second += a[i + 1] * b[j + 1];
    third += a[i + 2] * b[j + 2];
    fourth += a[i + 3] * b[j + 3];
  }
  return first + second + third + fourth;
}

/** The product of one vector with each of those at `offsets`. Four at a time, so that it is read a quarter as often. */
export function dotProducts(
  one: Float32Array,
  vectors: Float32Array,
  offsets: readonly number[],
  into: Float64Array,
): void {
  const { length } = one;
  let n = 0;
  for (; n + 4 <= offsets.length; n += 4) {
    const p = offsets[n];
    const q = offsets[n + 1];
    const r = offsets[n + 2];
    const s = offsets[n + 3];
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let k = 0; k < length; k++) {
      const part = one[k];
      first += part * vectors[(p + k) | 0];
      second += part * vectors[(q + k) | 0];
      third += part * vectors[(r + k) | 0];
      fourth += part * vectors[(s + k) | 0];
    }
    into[n] = first;
    into[n + 1] = second;
    into[n + 2] = third;
    into[n + 3] = fourth;
  }
  for (; n < offsets.length; n++) into[n] = dotProduct(one, 0, vectors, offsets[n], length);
}

/** The weighted sum of the vectors at these offsets. Four factors at a time, so that each sum is written once. */
export function combination(
  weights: readonly number[],
  vectors: Float32Array,
  offsets: readonly number[],
  rank: number,
): Float32Array {
  const sum = new Float32Array(rank);
  for (let k = 0; k < rank; k += 4) {
    let first = 0;
    let second = 0;
    let third = 0;
    let fourth = 0;
    for (let n = 0; n < offsets.length; n++) {
      const at = offsets[n] + k;
      first += weights[n] * vectors[at];
      second += weights[n] * vectors[at + 1];
      third += weights[n] * vectors[at + 2];
      fourth += weights[n] * vectors[at + 3];
    }
    sum[k] = first;
    sum[k + 1] = second;
    sum[k + 2] = third;
    sum[k + 3] = fourth;
  }
  return sum;
}

export function addScaled(
  sum: Float32Array | Float64Array,
  scale: number,
  vectors: Float32Array,
  offset: number,
): void {
  for (let k = 0; k < sum.length; k++) sum[k] += scale * vectors[offset + k];
}
