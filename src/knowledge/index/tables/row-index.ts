import type { Archive } from './archive.js';
import { IntColumn } from './column.js';

/** A row's number in its table, from 1. */
export type Row = number;

/** Finds rows by an integer key. Rows of one key form a doubly linked list, so that any change takes constant time. */
export class RowIndex {
  readonly #first = new IntColumn();
  readonly #count = new IntColumn();
  readonly #next = new IntColumn();
  readonly #previous = new IntColumn();

  add(key: number, row: Row): void {
    const first = this.#first.get(key);
    this.#next.set(row, first);
    this.#previous.set(row, 0);
    if (first) this.#previous.set(first, row);
    this.#first.set(key, row);
    this.#count.set(key, this.#count.get(key) + 1);
  }

  remove(key: number, row: Row): void {
    const previous = this.#previous.get(row);
    const next = this.#next.get(row);
    if (previous) this.#next.set(previous, next);
    else this.#first.set(key, next);
    if (next) this.#previous.set(next, previous);
    this.#count.set(key, this.#count.get(key) - 1);
  }

  count(key: number): number {
    return this.#count.get(key);
  }

  /** Stops at the first, which spares the walk along a hub. */
  some(key: number, holds: (row: Row) => boolean): boolean {
    for (let row = this.#first.get(key); row; row = this.#next.get(row)) {
      if (holds(row)) return true;
    }
    return false;
  }

  rows(key: number): Row[] {
    const rows: Row[] = [];
    for (let row = this.#first.get(key); row; row = this.#next.get(row)) rows.push(row);
    return rows;
  }

  /** Those of them that have one of these values in a column. */
  rowsWith(key: number, column: IntColumn, values: readonly number[]): Row[] {
    const rows: Row[] = [];
    for (let row = this.#first.get(key); row; row = this.#next.get(row))
      if (values.includes(column.get(row))) rows.push(row);
    return rows;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#first, this.#count, this.#next, this.#previous);
  }
}
