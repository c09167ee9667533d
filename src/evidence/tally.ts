import { withRoomFor } from '../graph/tables/column.js';

export interface Sink {
  add(key: number, weight: number): void;
}

/** Sums by node, with what counts for and against kept apart. It remembers what it touched, so that reuse is cheap. */
export class Tally implements Sink {
  gains = new Float64Array(0);
  /** As positive numbers. */
  losses = new Float64Array(0);
  #touched = new Int32Array(0);
  #count = 0;

  get touched(): Int32Array {
    return this.#touched.subarray(0, this.#count);
  }

  /** Empties the tally, and makes room for keys below `size`. */
  reset(size: number): this {
    for (let n = 0; n < this.#count; n++) this.gains[this.#touched[n]] = this.losses[this.#touched[n]] = 0;
    this.#count = 0;

    this.gains = withRoomFor(this.gains, size);
    this.losses = withRoomFor(this.losses, size);
    this.#touched = withRoomFor(this.#touched, size);
    return this;
  }

  has(key: number): boolean {
    return this.gains[key] > 0 || this.losses[key] > 0;
  }

  add(key: number, weight: number): void {
    if (weight === 0) return;
    if (!this.has(key)) this.#touched[this.#count++] = key;
    if (weight > 0) this.gains[key] += weight;
    else this.losses[key] -= weight;
  }
}
