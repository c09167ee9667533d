import type { Sparse } from './sparse.js';

/** One row of a product of two user-by-item matrices at a time: for one item, what its people have also. */
export class CoOccurrence {
  /** By item, for the row last computed. */
  readonly sums: Float64Array;
  readonly people: Int32Array;
  #touched: number[] = [];

  constructor(
    private readonly byItem: Sparse,
    private readonly byUser: Sparse,
    private readonly userWeights: Float64Array,
  ) {
    this.sums = new Float64Array(byItem.starts.length);
    this.people = new Int32Array(byItem.starts.length);
  }

  /** Fills `sums` and `people`, and returns the other items that at least `quorum` people have with this one. */
  row(item: number, quorum: number): number[] {
    const { sums, people, byItem } = this;
    const { starts, columns, values } = this.byUser;
    for (const other of this.#touched) sums[other] = people[other] = 0;
    const touched: number[] = (this.#touched = []);
    for (let n = byItem.starts[item]; n < byItem.starts[item + 1]; n++) {
      const user = byItem.columns[n];
      const weight = this.userWeights[user] * byItem.values[n];
      for (let m = starts[user], end = starts[user + 1]; m < end; m++) {
        const other = columns[m];
        if (people[other]++ === 0) touched.push(other);
        sums[other] += weight * values[m];
      }
    }
    return touched.filter((other) => people[other] >= quorum && other !== item);
  }
}
