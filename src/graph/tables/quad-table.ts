import type { StoredQuad } from '../../model/change.js';
import { IntColumn } from './column.js';
import type { Dictionary, Node } from './dictionary.js';
import { RowIndex, type Row } from './row-index.js';

export function hashOf(a: number, b: number, c: number, d: number): number {
  return mix(mix(mix(mix(0, a), b), c), d);
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Quads as columns of integers, found by subject, by object, or by a hash that a subclass chooses. */
export abstract class QuadTable {
  readonly subject = new IntColumn();
  readonly predicate = new IntColumn();
  readonly object = new IntColumn();
  readonly graph = new IntColumn();
  readonly generation = new IntColumn();
  readonly bySubject = new RowIndex();
  readonly byObject = new RowIndex();

  readonly #freeRows: Row[] = [];
  #lastRow = 0;
  #byHash = new RowIndex();
  #buckets = 1024;

  constructor(protected readonly terms: Dictionary) {}

  protected abstract hashAt(row: Row): number;

  abstract quadAt(row: Row): StoredQuad;

  /** The row here that equals a row of another table over the same dictionary. */
  abstract findRowOf(other: this, row: Row): Row | undefined;

  get size(): number {
    return this.#lastRow - this.#freeRows.length;
  }

  *rows(): Generator<Row> {
    for (let row = 1; row <= this.#lastRow; row++) if (this.subject.get(row)) yield row;
  }

  remove(row: Row): void {
    this.bySubject.remove(this.subject.get(row), row);
    this.byObject.remove(this.object.get(row), row);
    this.#byHash.remove(this.#bucket(this.hashAt(row)), row);
    this.subject.set(row, 0);
    this.#freeRows.push(row);
  }

  /** The row that `insert` will use next, for a subclass to fill its own columns first. */
  protected get nextRow(): Row {
    return this.#freeRows.at(-1) ?? this.#lastRow + 1;
  }

  protected insert(subject: Node, predicate: Node, object: Node, graph: Node, generation: number): Row {
    if (this.size >= this.#buckets) this.#rehash();
    const row = this.#freeRows.pop() ?? ++this.#lastRow;
    this.subject.set(row, subject);
    this.predicate.set(row, predicate);
    this.object.set(row, object);
    this.graph.set(row, graph);
    this.generation.set(row, generation);
    this.bySubject.add(subject, row);
    this.byObject.add(object, row);
    this.#byHash.add(this.#bucket(this.hashAt(row)), row);
    return row;
  }

  /** The rows with this hash, among others. */
  protected near(hash: number): Row[] {
    return this.#byHash.rows(this.#bucket(hash));
  }

  #bucket(hash: number): number {
    return hash & (this.#buckets - 1);
  }

  #rehash(): void {
    this.#buckets *= 4;
    this.#byHash = new RowIndex();
    for (const row of this.rows()) this.#byHash.add(this.#bucket(this.hashAt(row)), row);
  }
}
