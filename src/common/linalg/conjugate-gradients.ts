/** Solves `apply(x) = right` for each of `width` interleaved columns, by conjugate gradients. */
export function solveColumns(
  apply: (x: Float64Array) => Float64Array,
  right: Float64Array,
  width: number,
  iterations: number,
): Float64Array {
  const solution = new Float64Array(right.length);
  const residual = right.slice();
  const direction = right.slice();
  const dots = (a: Float64Array, b: Float64Array) => {
    const sums = new Float64Array(width);
    for (let row = 0; row < a.length; row += width) for (let k = 0; k < width; k++) sums[k] += a[row + k] * b[row + k];
    return sums;
  };
  let errors = dots(residual, residual);
  for (let round = 0; round < iterations; round++) {
    const applied = apply(direction);
    const steps = dots(direction, applied).map((curvature, k) => (curvature > 0 ? errors[k] / curvature : 0));
    for (let row = 0; row < right.length; row += width) {
      for (let k = 0; k < width; k++) {
        solution[row + k] += steps[k] * direction[row + k];
        residual[row + k] -= steps[k] * applied[row + k];
      }
    }
    const smaller = dots(residual, residual);
    const turns = smaller.map((error, k) => (errors[k] > 0 ? error / errors[k] : 0));
    for (let row = 0; row < right.length; row += width) {
      for (let k = 0; k < width; k++) direction[row + k] = residual[row + k] + turns[k] * direction[row + k];
    }
    errors = smaller;
  }
  return solution;
}
