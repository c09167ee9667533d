/**
 * Ridge regression with no negative weights, by coordinate descent (as in SLIM, Ning and Karypis 2011).
 * `block` has the inputs' products with each other, `diagonal` their penalised squares, and `residuals` their
 * products with the target, which it uses up.
 */
export function nonNegativeRidge(
  block: Float32Array,
  diagonal: Float64Array,
  residuals: Float64Array,
  sweeps: number,
): Float64Array {
  const size = residuals.length;
  const weights = new Float64Array(size);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let a = 0; a < size; a++) {
      const change = Math.max(-weights[a], residuals[a] / diagonal[a]);
      if (change === 0) continue;
      weights[a] += change;
      residuals[a] -= change * diagonal[a];
      for (let b = 0, row = a * size; b < size; b++) residuals[b] -= change * block[row + b];
    }
  }
  return weights;
}
