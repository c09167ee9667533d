import { withRoomFor } from '../../../common/collections.js';
import type { Archive } from './archive.js';

// Two classes rather than one generic one, so that V8 sees a single array type in each method.

/** Integers by index, zero wherever none was set. */
export class IntColumn {
  #values = new Int32Array(0);

  /** Every index from here on is zero. */
  get extent(): number {
    return this.#values.length;
  }

  get(index: number): number {
    return index < this.#values.length ? this.#values[index] : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#values.length) {
      if (value === 0) return;
      this.#values = withRoomFor(this.#values, index);
    }
    this.#values[index] = value;
  }

  transfer(archive: Archive): void {
    this.#values = archive.keep(this.#values);
  }
}

/** Real numbers by index, zero wherever none was set. */
export class FloatColumn {
  #values = new Float64Array(0);

  get(index: number): number {
    return index < this.#values.length ? this.#values[index] : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.#values.length) this.#values = withRoomFor(this.#values, index);
    this.#values[index] = value;
  }

  transfer(archive: Archive): void {
    this.#values = archive.keep(this.#values);
  }
}
