import { withRoomFor } from '../../../common/collections.js';
import type { Node } from './dictionary.js';

/** A set of integers, each with its slot: 0 for the first that was added, and so on. Emptying it costs only its size. */
export class Slots {
  /** By key: one more than its slot, or 0. Hot loops read it directly. */
  index = new Int32Array(0);
  /** By slot. */
  keys = new Int32Array(0);
  size = 0;

  /** Empties it, and makes room for keys below `range`. */
  reset(range: number): this {
    const { index, keys } = this;
    for (let slot = 0; slot < this.size; slot++) index[keys[slot]] = 0;
    this.size = 0;
    this.index = withRoomFor(index, range);
    this.keys = withRoomFor(keys, range);
    return this;
  }

  /** Gives the key's slot. */
  include(key: number): number {
    const known = this.index[key];
    if (known > 0) return known - 1;
    this.keys[this.size] = key;
    return (this.index[key] = ++this.size) - 1;
  }

  includeAll(keys: ArrayLike<number>): this {
    for (let n = 0; n < keys.length; n++) this.include(keys[n]);
    return this;
  }

  has(key: number): boolean {
    return this.index[key] > 0;
  }

  toArray(): number[] {
    const keys = new Array<number>(this.size);
    for (let slot = 0; slot < this.size; slot++) keys[slot] = this.keys[slot];
    return keys;
  }
}

/** Sums by key (the sparse accumulator of Gilbert, Moler and Schreiber 1992). */
export class Accumulator extends Slots {
  /** By slot. */
  sums = new Float64Array(0);

  override reset(range: number): this {
    this.sums = withRoomFor(this.sums.fill(0, 0, this.size), range);
    return super.reset(range);
  }

  add(key: number, amount: number): void {
    this.sums[this.include(key)] += amount;
  }

  /** Adds the amounts from `start` to `end`, each times `scale`, to the keys at the same places. */
  addAll(some: Int32Array, amounts: Float32Array, start: number, end: number, scale: number): void {
    const { index, keys, sums } = this;
    let { size } = this;
    for (let n = start; n < end; n++) {
      // Whether a key is new cannot be predicted, so it gets its slot without a branch.
      const key = some[n];
      const isNew = +(index[key] === 0);
      keys[size] = key;
      size += isNew;
      sums[(index[key] += isNew * size) - 1] += scale * amounts[n];
    }
    this.size = size;
  }

  get(key: number): number {
    return this.has(key) ? this.sums[this.index[key] - 1] : 0;
  }
}

export interface Weighted {
  readonly node: Node;
  readonly weight: number;
}
