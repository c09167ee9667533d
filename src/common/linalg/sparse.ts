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

const PANEL = 8;

/**
 * The product of a sparse matrix, perhaps scaled by row, and a dense one that is `width` wide. It takes a panel of the
 * dense columns at a time, which fits the processor's cache, and whose sums fit its registers.
 */
export function multiplied(matrix: Sparse, dense: Float64Array, width: number, rowScales?: Float64Array): Float64Array {
  const [height, rows] = [dense.length / width, matrix.starts.length - 1];
  const product = new Float64Array(rows * width);
  const [panel, sums] = [height, rows].map((length) => new Float64Array(PANEL * length));
  for (let first = 0; first < width; first += PANEL) {
    const size = Math.min(PANEL, width - first);
    for (let row = 0; row < height; row++)
      for (let k = 0; k < size; k++) panel[PANEL * row + k] = dense[row * width + first + k];
    multiplyPanel(matrix, panel, sums);
    for (let row = 0; row < rows; row++) {
      const scale = rowScales ? rowScales[row] : 1;
      for (let k = 0; k < size; k++) product[row * width + first + k] = scale * sums[PANEL * row + k];
    }
  }
  return product;
}

function multiplyPanel({ starts, columns, values }: Sparse, panel: Float64Array, sums: Float64Array): void {
  for (let row = 0; row + 1 < starts.length; row++) {
    // prettier-ignore
    let a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0;
    for (let n = starts[row], end = starts[row + 1]; n < end; n++) {
      const value = values[n];
      const at = columns[n] << 3;
      a += value * panel[at];
      b += value * panel[at | 1];
      c += value * panel[at | 2];
      d += value * panel[at | 3];
      e += value * panel[at | 4];
      f += value * panel[at | 5];
      g += value * panel[at | 6];
      h += value * panel[at | 7];
    }
    const to = row << 3;
    sums[to] = a;
    sums[to | 1] = b;
    sums[to | 2] = c;
    sums[to | 3] = d;
    sums[to | 4] = e;
    sums[to | 5] = f;
    sums[to | 6] = g;
    sums[to | 7] = h;
  }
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
