/** Pearson's correlation of pairs of residuals, whose means are taken to be zero. */
export class Correlation {
  pairs = 0;
  #products = 0;
  #leftSquares = 0;
  #rightSquares = 0;

  add(left: number, right: number): void {
    this.pairs++;
    this.#products += left * right;
    this.#leftSquares += left * left;
    this.#rightSquares += right * right;
  }

  merge(other: Correlation): void {
    this.pairs += other.pairs;
    this.#products += other.#products;
    this.#leftSquares += other.#leftSquares;
    this.#rightSquares += other.#rightSquares;
  }

  /** Halved where there are as many pairs as `shrinkage`. */
  shrunkBy(shrinkage: number): number {
    const raw = this.#products / Math.sqrt(this.#leftSquares * this.#rightSquares) || 0;
    return (raw * this.pairs) / (this.pairs + shrinkage);
  }
}
