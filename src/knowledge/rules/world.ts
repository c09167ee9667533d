import { DIRECT, type ListedChange, type StoredQuad } from '../definitions/change.js';
import { INFERRED_GRAPH } from '../definitions/source.js';
import type { Dictionary, Node } from '../index/tables/dictionary.js';
import { FactTable } from '../index/tables/fact-table.js';
import type { Row } from '../index/tables/row-index.js';
import type { Facts, Statements } from '../index/tables/statements.js';

export type FactOrigin = 'local' | 'fetched' | 'inferred';

export interface Fact {
  readonly subject: Node;
  readonly predicate: Node;
  readonly object: Node;
  readonly origin: FactOrigin;
  /** Set for a fact of the present tables. */
  readonly row?: Row;
}

/** Undefined matches anything. */
export type Pattern = [subject?: Node, predicate?: Node, object?: Node];

/** The facts as they would be after a change. The tables stay as they are, so a change that runs away costs nothing. */
export class World {
  readonly terms: Dictionary;
  readonly #present: Facts;
  readonly #added: FactTable;
  readonly #removed = new Set<Row>();

  constructor({ facts, terms }: Statements) {
    this.terms = terms;
    this.#present = facts;
    this.#added = new FactTable(terms);
  }

  /** All that have ever been used. The list only grows. */
  get predicates(): readonly (readonly Node[])[] {
    return [this.#present.predicates, this.#added.predicates];
  }

  estimate(...pattern: Pattern): number {
    return this.#present.estimate(...pattern) + this.#added.estimate(...pattern);
  }

  match(...pattern: Pattern): Fact[] {
    const found: Fact[] = [];
    for (const row of this.#present.matching(...pattern))
      if (!this.#removed.has(row)) found.push(this.#factAt(this.#present, row));
    for (const row of this.#added.matching(...pattern)) found.push(this.#factAt(this.#added, row));
    return found;
  }

  has({ subject, predicate, object }: Omit<Fact, 'origin'>): boolean {
    return (
      this.#inferredRow(this.#added, subject, predicate, object) !== undefined ||
      this.inferredRow({ subject, predicate, object }) !== undefined ||
      this.match(subject, predicate, object).length > 0
    );
  }

  /** The row of the present tables that holds this as a conclusion, unless it has been taken out. */
  inferredRow({ subject, predicate, object }: Omit<Fact, 'origin'>): Row | undefined {
    const row = this.#inferredRow(this.#present, subject, predicate, object);
    return row === undefined || this.#removed.has(row) ? undefined : row;
  }

  remove(row: Row): Fact {
    this.#removed.add(row);
    return this.#factAt(this.#present, row);
  }

  add(quad: StoredQuad): Fact {
    return this.#factAt(this.#added, this.#added.add(quad));
  }

  infer({ subject, predicate, object }: Omit<Fact, 'origin'>): Fact {
    const row = this.#inferredRow(this.#present, subject, predicate, object);
    if (row !== undefined && this.#removed.delete(row)) return this.#factAt(this.#present, row);
    return this.#factAt(
      this.#added,
      this.#added.addNodes(subject, predicate, object, this.terms.intern(INFERRED_GRAPH), DIRECT),
    );
  }

  /** How the conclusions differ from those in the tables. */
  get inferredChange(): ListedChange {
    const inferredOf = (table: Facts, rows: Iterable<Row>) =>
      [...rows].filter((row) => table.isInferred(row)).map((row) => table.quadAt(row));
    return { remove: inferredOf(this.#present, this.#removed), add: inferredOf(this.#added, this.#added.rows()) };
  }

  #inferredRow(table: Facts, subject: Node, predicate: Node, object: Node): Row | undefined {
    return table.findNodes(subject, predicate, object, this.terms.find(INFERRED_GRAPH));
  }

  #factAt(table: Facts, row: Row): Fact {
    return {
      subject: table.subject.get(row),
      predicate: table.predicate.get(row),
      object: table.object.get(row),
      origin: table.isInferred(row) ? 'inferred' : table.isFetched(row) ? 'fetched' : 'local',
      row: table === this.#present ? row : undefined,
    };
  }
}
