import { ITEM_COVARIATES } from './covariates.js';

/**
 * How sources' totals become a score. Each *unit* takes a weighted sum of the totals and gives back less and less for
 * more of it, so that agreement between units beats a lot of one thing. No weight is negative, and a unit's result is
 * shared among its inputs in proportion, so the score remains an exact sum of paths.
 */
export class Mix {
  constructor(
    /** What each unit's result is worth. */
    readonly outer: Float64Array,
    /** By source, then by unit. */
    readonly inner: Float64Array,
    /** By source, then by covariate: how its weight changes as the item lies further from the usual. */
    readonly exponents: Float64Array,
    /** What negative paths count for, against positive ones. */
    readonly against: number,
    private readonly isLinear = false,
  ) {}

  /** Leaves every path at its own weight. */
  static raw(sources: number): Mix {
    return new Mix(
      Float64Array.of(1),
      new Float64Array(sources).fill(1),
      new Float64Array(sources * ITEM_COVARIATES),
      1,
      true,
    );
  }

  /** Adds what one source gives, times its gate, to the units' sums at `offset`. */
  feed(sums: Float64Array, offset: number, source: number, input: number): void {
    const { inner } = this;
    const units = this.outer.length;
    for (let unit = 0; unit < units; unit++) sums[offset + unit] += input * inner[source * units + unit];
  }

  result(sums: Float64Array, offset: number): number {
    let result = 0;
    for (let unit = 0; unit < this.outer.length; unit++) result += this.#worth(unit, sums[offset + unit]);
    return result;
  }

  /** The result where one source is all there is. */
  alone(source: number, total: number): number {
    const units = this.outer.length;
    let result = 0;
    for (let unit = 0; unit < units; unit++) result += this.#worth(unit, total * this.inner[source * units + unit]);
    return result;
  }

  /**
   * Turns the sources' totals at `offset` into what one unit of each comes to in the result, times `scale`.
   * The item's z-scores are at `zScores`, and are followed by room for the units.
   */
  turnIntoRates(numbers: Float64Array, offset: number, zScores: number, scale: number): void {
    const units = this.outer.length;
    const sources = this.inner.length / units;
    const yields = zScores + ITEM_COVARIATES;
    numbers.fill(0, yields, yields + units);
    for (let source = 0; source < sources; source++) {
      const total = numbers[offset + source];
      if (total > 0)
        this.feed(numbers, yields, source, total * (numbers[offset + source] = this.gate(source, numbers, zScores)));
    }
    for (let unit = 0, at = yields; unit < units; unit++, at++)
      if (numbers[at] > 0) numbers[at] = (scale * this.#worth(unit, numbers[at])) / numbers[at];
    for (let source = 0; source < sources; source++) {
      if (numbers[offset + source] === 0) continue;
      let rate = 0;
      for (let unit = 0; unit < units; unit++) rate += numbers[yields + unit] * this.inner[source * units + unit];
      numbers[offset + source] *= rate;
    }
  }

  /** The factor on a source for an item whose z-scores are at `offset`. */
  gate(source: number, zScores: Float64Array, offset: number): number {
    let exponent = 0;
    for (let n = 0; n < ITEM_COVARIATES; n++)
      exponent += this.exponents[source * ITEM_COVARIATES + n] * zScores[offset + n];
    return exponent === 0 ? 1 : Math.exp(exponent);
  }

  #worth(unit: number, sum: number): number {
    return sum > 0 ? this.outer[unit] * (this.isLinear ? sum : Math.log1p(sum)) : 0;
  }
}
