import { SparseBuilder, topKInOrder, type Sparse } from './sparse.js';

/** The only dense items-by-items matrix is this many items a side: 16 MB. */
const DENSE_ITEMS = 2048;
const MAX_ROW = 250;

/** How often items occur together. Items are numbered most popular first, and the corner of the most popular is dense. */
export class Gram {
  readonly diagonal: Float64Array;
  readonly #side: number;
  readonly #corner: Float32Array;
  /** For each item outside the corner, its entries with the items before it. */
  readonly #rest: Sparse;
  readonly #places: Int32Array;

  /** `rowOf` gives an item's products with the others, and with itself. */
  constructor(
    rowOf: (item: number) => { get(other: number): number; toArray(): number[] },
    items: number,
    side = DENSE_ITEMS,
  ) {
    this.#side = Math.min(items, side);
    this.#corner = new Float32Array(this.#side ** 2);
    this.#places = new Int32Array(items).fill(-1);
    this.diagonal = new Float64Array(items);
    const rest = new SparseBuilder();
    for (let item = 0; item < items; item++) {
      const row = rowOf(item);
      const isDense = item < this.#side;
      const others = row.toArray().filter((other) => other < item);
      this.diagonal[item] = row.get(item);
      if (isDense) for (const other of others) this.#corner[item * this.#side + other] = row.get(other);
      else for (const other of topKInOrder(others, MAX_ROW, (one) => row.get(one))) rest.add(other, row.get(other));
      rest.endRow();
    }
    this.#rest = rest.finish();
  }

  /** Writes the square among these items into `block`, with zeros on its diagonal. */
  among(items: readonly number[], block: Float32Array): void {
    const size = items.length;
    const side = this.#side;
    const places = this.#places;
    const corner = this.#corner;
    const { starts, columns, values } = this.#rest;
    block.fill(0, 0, size * size);
    items.forEach((item, a) => (places[item] = a));
    // In ascending order, each row of the corner is read once from left to right, and only up to the diagonal.
    const dense = new Int32Array(items).filter((item) => item < side).sort();
    const densePlaces = dense.map((item) => places[item]);
    for (let i = 0; i < dense.length; i++) {
      const a = densePlaces[i];
      const row = dense[i] * side;
      for (let j = 0; j < i; j++)
        block[a * size + densePlaces[j]] = block[densePlaces[j] * size + a] = corner[row + dense[j]];
    }
    for (const [a, item] of items.entries()) {
      for (let n = starts[item], end = starts[item + 1]; n < end; n++) {
        const b = places[columns[n]];
        if (b >= 0) block[a * size + b] = block[b * size + a] = values[n];
      }
    }
    for (const item of items) places[item] = -1;
  }
}
