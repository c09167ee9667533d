import { kthLargest, withRoomFor } from '../collections.js';

/** Compressed rows. Row `i` runs from `starts[i]` to `starts[i + 1]`. */
export interface Sparse {
  readonly starts: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

/** Takes rows in order. */
export class SparseBuilder {
  readonly #starts = [0];
  #columns = new Int32Array(0);
  #values = new Float32Array(0);
  #size = 0;

  add(column: number, value: number): void {
    if (this.#size >= this.#columns.length) {
      this.#columns = withRoomFor(this.#columns, this.#size);
      this.#values = withRoomFor(this.#values, this.#size);
    }
    this.#columns[this.#size] = column;
    this.#values[this.#size++] = value;
  }

  endRow(): void {
    this.#starts.push(this.#size);
  }

  finish(): Sparse {
    return {
      starts: Int32Array.from(this.#starts),
      columns: this.#columns.slice(0, this.#size),
      values: this.#values.slice(0, this.#size),
    };
  }
}

/** Swaps rows and columns. Each row of the result is in ascending order of columns. */
export function transposed({ starts, columns, values }: Sparse, width: number): Sparse {
  const result = {
    starts: new Int32Array(width + 1),
    columns: new Int32Array(columns.length),
    values: new Float32Array(columns.length),
  };
  for (const column of columns) result.starts[column + 1]++;
  for (let column = 0; column < width; column++) result.starts[column + 1] += result.starts[column];
  const next = result.starts.slice();
  for (let row = 0; row + 1 < starts.length; row++) {
    for (let n = starts[row]; n < starts[row + 1]; n++) {
      const place = next[columns[n]]++;
      result.columns[place] = row;
      result.values[place] = values[n];
    }
  }
  return result;
}

/** The `count` with the largest measure, in the order given. Among equals the earlier stay. */
export function topKInOrder(
  elements: readonly number[],
  count: number,
  measure: (element: number) => number,
): readonly number[] {
  if (elements.length <= count) return elements;
  const measures = new Float64Array(elements).map(measure);
  const least = kthLargest(measures.slice(), count);
  let ties = count - measures.reduce((above, value) => above + Number(value > least), 0);
  return elements.filter((_, n) => measures[n] > least || (measures[n] === least && ties-- > 0));
}

export const lengthsOf = ({ starts }: Sparse): Float64Array =>
  Float64Array.from(starts.subarray(1), (end, row) => end - starts[row]);

/** The product of a sparse matrix, perhaps scaled by row, and a dense one that is `width` wide. */
export function multiplied(
  { starts, columns, values }: Sparse,
  dense: Float64Array,
  width: number,
  rowScales?: Float64Array,
): Float64Array {
  const product = new Float64Array((starts.length - 1) * width);
  for (let row = 0; row + 1 < starts.length; row++) {
    const scale = rowScales?.[row] ?? 1;
    const to = row * width;
    let n = starts[row];
    // Four entries at a time, so that each sum is read and written a quarter as often.
    for (; n + 3 < starts[row + 1]; n += 4) {
      const first = values[n] * scale;
      const second = values[n + 1] * scale;
      const third = values[n + 2] * scale;
      const fourth = values[n + 3] * scale;
      const p = columns[n] * width;
      const q = columns[n + 1] * width;
      const r = columns[n + 2] * width;
      const s = columns[n + 3] * width;
      for (let k = 0; k < width; k++)
        product[to + k] += first * dense[p + k] + second * dense[q + k] + third * dense[r + k] + fourth * dense[s + k];
    }
    for (; n < starts[row + 1]; n++) {
      const value = values[n] * scale;
      const from = columns[n] * width;
      for (let k = 0; k < width; k++) product[to + k] += value * dense[from + k];
    }
  }
  return product;
}

/**
 * One over each row's length, as if it were longer by a share of the usual length. Without that, a handful of people with
 * the same few items would outweigh a crowd (Qin and Rohe 2013).
 */
export function rowShares(matrix: Sparse, usualShare: number): Float64Array {
  const lengths = lengthsOf(matrix);
  const extra = (usualShare * matrix.columns.length) / lengths.filter(Boolean).length;
  return lengths.map((length) => 1 / (length + extra));
}
