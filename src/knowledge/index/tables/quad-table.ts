import type { StoredQuad } from '../../definitions/change.js';
import type { Archive } from './archive.js';
import { IntColumn } from './column.js';
import type { Dictionary, Node } from './dictionary.js';
import { HashChains, mix } from './hash-chains.js';
import { RowIndex, type Row } from './row-index.js';

export function hashOf(a: number, b: number, c: number, d: number): number {
  return mix(mix(mix(mix(0, a), b), c), d);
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

  #freeRows: Row[] = [];
  #lastRow = 0;
  protected readonly byHash = new HashChains((row) => this.hashAt(row));

  constructor(protected readonly terms: Dictionary) {}

  protected abstract hashAt(row: Row): number;

  abstract quadAt(row: Row): StoredQuad;

  /** The row here that equals a row of another table over the same dictionary. */
  abstract findRowOf(other: this, row: Row): Row | undefined;

  /** Adds such a row. */
  abstract copy(other: this, row: Row): void;

  /** The nodes that a row refers to. */
  abstract nodesAt(row: Row): Node[];

  get size(): number {
    return this.#lastRow - this.#freeRows.length;
  }

  *rows(): Generator<Row> {
    for (let row = 1; row <= this.#lastRow; row++) if (this.subject.get(row)) yield row;
  }

  remove(row: Row): void {
    this.bySubject.remove(this.subject.get(row), row);
    this.byObject.remove(this.object.get(row), row);
    this.byHash.remove(row);
    this.subject.set(row, 0);
    this.#freeRows.push(row);
  }

  /** The row that `insert` will use next, for a subclass to fill its own columns first. */
  protected get nextRow(): Row {
    return this.#freeRows.at(-1) ?? this.#lastRow + 1;
  }

  protected insert(subject: Node, predicate: Node, object: Node, graph: Node, generation: number): Row {
    const row = this.#freeRows.pop() ?? ++this.#lastRow;
    this.subject.set(row, subject);
    this.predicate.set(row, predicate);
    this.object.set(row, object);
    this.graph.set(row, graph);
    this.generation.set(row, generation);
    this.bySubject.add(subject, row);
    this.byObject.add(object, row);
    this.byHash.add(row);
    return row;
  }

  transfer(archive: Archive): void {
    archive.keepAll(
      this.subject,
      this.predicate,
      this.object,
      this.graph,
      this.generation,
      this.bySubject,
      this.byObject,
      this.byHash,
    );
    [this.#freeRows, this.#lastRow] = archive.keep([this.#freeRows, this.#lastRow] as const);
  }
}
