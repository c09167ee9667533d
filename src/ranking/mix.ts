import { ITEM_MEASURES } from './measures.js';

/** The deviations of an item's measures. Empty where they do not matter. */
export type Standing = readonly number[];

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
    /** By source, then by measure: how its weight changes as the item lies further from the usual. */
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
      new Float64Array(sources * ITEM_MEASURES),
      1,
      true,
    );
  }

  /** Adds one source's total to the units' sums at `offset`. */
  feed(sums: Float64Array, offset: number, source: number, total: number, standing: Standing): void {
    const units = this.outer.length;
    const input = total * this.gate(source, standing);
    for (let unit = 0; unit < units; unit++) sums[offset + unit] += input * this.inner[source * units + unit];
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

  /** For each source, what one unit of its total comes to in the result. */
  rates(totals: readonly number[], standing: Standing): number[] {
    const units = this.outer.length;
    const yields = new Float64Array(units);
    totals.forEach((total, source) => total > 0 && this.feed(yields, 0, source, total, standing));
    for (let unit = 0; unit < units; unit++)
      yields[unit] = yields[unit] > 0 ? this.#worth(unit, yields[unit]) / yields[unit] : 0;
    return totals.map((total, source) => {
      let rate = 0;
      for (let unit = 0; unit < units && total > 0; unit++) rate += yields[unit] * this.inner[source * units + unit];
      return rate && rate * this.gate(source, standing);
    });
  }

  /** The factor on a source for an item of this standing. */
  gate(source: number, standing: Standing): number {
    let exponent = 0;
    for (let n = 0; n < standing.length; n++) exponent += this.exponents[source * ITEM_MEASURES + n] * standing[n];
    return exponent === 0 ? 1 : Math.exp(exponent);
  }

  #worth(unit: number, sum: number): number {
    return sum > 0 ? this.outer[unit] * (this.isLinear ? sum : Math.log1p(sum)) : 0;
  }
}
