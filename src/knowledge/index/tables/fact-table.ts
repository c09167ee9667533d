import { excused } from '../../../common/scheduling/deadline.js';
import type { StoredQuad } from '../../definitions/change.js';
import { INFERRED_GRAPH, isFetchedGraph } from '../../definitions/source.js';
import type { Quad } from '../../rdf/term.js';
import type { Archive } from './archive.js';
import { IntColumn } from './column.js';
import { NONE, type Node } from './dictionary.js';
import { hashOf, QuadTable } from './quad-table.js';
import { RowIndex, type Row } from './row-index.js';

/** Every stored quad that is neither feedback nor a setting. A triple has one row for each source that states it. */
export class FactTable extends QuadTable {
  /** How many facts use each predicate. */
  readonly uses = new IntColumn();
  /** Of the graphs of fetched facts only. */
  readonly #byGraph = new RowIndex();
  /** Made when first needed, as only rules and SPARQL ask by predicate alone. */
  #byPredicate?: RowIndex;
  #predicates = new Set<Node>();
  /** All that have ever been used, in the order that they came. */
  predicates: Node[] = [];
  #inferredGraph: Node = NONE;
  #inferredCount = 0;

  get statedSize(): number {
    return this.size - this.#inferredCount;
  }

  add({ subject, predicate, object, graph, generation }: StoredQuad): Row {
    const { terms } = this;
    return this.addNodes(
      terms.intern(subject),
      terms.intern(predicate),
      terms.intern(object),
      terms.intern(graph),
      generation,
    );
  }

  addNodes(subject: Node, predicate: Node, object: Node, graph: Node, generation: number): Row {
    if (this.uses.get(predicate) === 0 && this.#predicates.add(predicate).size > this.predicates.length)
      this.predicates.push(predicate);
    this.uses.set(predicate, this.uses.get(predicate) + 1);
    const row = this.insert(subject, predicate, object, graph, generation);
    if (isFetchedGraph(this.terms.term(graph))) this.#byGraph.add(graph, row);
    else if (this.terms.term(graph) === INFERRED_GRAPH) {
      this.#inferredGraph = graph;
      this.#inferredCount = this.#inferredCount + 1;
    }
    this.#byPredicate?.add(predicate, row);

    return row;
  }

  override remove(row: Row): void {
    const property = this.predicate.get(row);
    this.uses.set(property, this.uses.get(property) - 1);
    if (this.isFetched(row)) this.#byGraph.remove(this.graph.get(row), row);
    if (this.isInferred(row)) this.#inferredCount--;
    this.#byPredicate?.remove(property, row);

    super.remove(row);
  }

  isInferred(row: Row): boolean {
    return this.graph.get(row) === this.#inferredGraph;
  }

  /** Stated here, rather than fetched or inferred. Only such facts decide what is an item, a user or an alias. */
  isLocal(row: Row): boolean {
    return !this.isFetched(row) && !this.isInferred(row);
  }

  isFetched(row: Row): boolean {
    return this.#byGraph.count(this.graph.get(row)) > 0;
  }

  fetchedInto(graph: Node): Row[] {
    return this.#byGraph.rows(graph);
  }

  find({ subject, predicate, object, graph }: Quad): Row | undefined {
    const { terms } = this;
    return this.findNodes(terms.find(subject), terms.find(predicate), terms.find(object), terms.find(graph));
  }

  findRowOf(other: FactTable, row: Row): Row | undefined {
    return this.findNodes(...other.nodesAt(row));
  }

  findNodes(subject: Node, predicate: Node, object: Node, graph: Node): Row | undefined {
    for (let row = this.byHash.first(hashOf(subject, predicate, object, graph)); row; row = this.byHash.next(row)) {
      if (
        this.subject.get(row) === subject &&
        this.object.get(row) === object &&
        this.predicate.get(row) === predicate &&
        this.graph.get(row) === graph
      )
        return row;
    }
    return undefined;
  }

  /** At most this many facts match. Undefined matches anything. */
  estimate(subject?: Node, predicate?: Node, object?: Node): number {
    return Math.min(
      subject === undefined ? this.size : this.bySubject.count(subject),
      predicate === undefined ? this.size : this.uses.get(predicate),
      object === undefined ? this.size : this.byObject.count(object),
    );
  }

  matching(subject?: Node, predicate?: Node, object?: Node): Row[] {
    const fewest = this.estimate(subject, predicate, object);
    if (fewest === 0) return [];
    const rows =
      subject !== undefined && this.bySubject.count(subject) === fewest
        ? this.bySubject.rows(subject)
        : object !== undefined && this.byObject.count(object) === fewest
          ? this.byObject.rows(object)
          : predicate === undefined
            ? [...this.rows()]
            : this.#withPredicate(predicate);
    const agrees = (column: IntColumn, node: Node | undefined, row: Row) =>
      node === undefined || column.get(row) === node;
    return rows.filter(
      (row) =>
        agrees(this.predicate, predicate, row) &&
        agrees(this.subject, subject, row) &&
        agrees(this.object, object, row),
    );
  }

  #withPredicate(predicate: Node): Row[] {
    this.#byPredicate ??= excused(() => {
      const index = new RowIndex();
      for (const row of this.rows()) index.add(this.predicate.get(row), row);
      return index;
    });
    return this.#byPredicate.rows(predicate);
  }

  /** Facts with this subject, by any of these predicates. */
  from(subject: Node, predicates: readonly Node[]): Row[] {
    return this.bySubject.rowsWith(subject, this.predicate, predicates);
  }

  /** Facts with this object, by any of these predicates. */
  to(object: Node, predicates: readonly Node[]): Row[] {
    return this.byObject.rowsWith(object, this.predicate, predicates);
  }

  objects(subject: Node, predicates: readonly Node[]): Node[] {
    return this.from(subject, predicates).map((row) => this.object.get(row));
  }

  subjects(object: Node, predicates: readonly Node[]): Node[] {
    return this.to(object, predicates).map((row) => this.subject.get(row));
  }

  localObjects(subject: Node, predicates: readonly Node[]): Node[] {
    return this.from(subject, predicates).flatMap((row) => (this.isLocal(row) ? this.object.get(row) : []));
  }

  localSubjects(object: Node, predicates: readonly Node[]): Node[] {
    return this.to(object, predicates).flatMap((row) => (this.isLocal(row) ? this.subject.get(row) : []));
  }

  /** An order that does not depend on which fact came first. */
  readonly compare = (a: Row, b: Row): number => {
    const by = (column: FactTable['subject']) => this.terms.compare(column.get(a), column.get(b));
    return by(this.subject) || by(this.predicate) || by(this.object) || by(this.graph);
  };

  quadAt(row: Row): StoredQuad {
    const { terms } = this;
    return {
      subject: terms.term(this.subject.get(row)),
      predicate: terms.term(this.predicate.get(row)),
      object: terms.term(this.object.get(row)),
      graph: terms.term(this.graph.get(row)),
      generation: this.generation.get(row),
    };
  }

  copy(other: FactTable, row: Row): void {
    this.addNodes(...other.nodesAt(row), other.generation.get(row));
  }

  nodesAt(row: Row): [subject: Node, predicate: Node, object: Node, graph: Node] {
    return [this.subject.get(row), this.predicate.get(row), this.object.get(row), this.graph.get(row)];
  }

  override transfer(archive: Archive): void {
    super.transfer(archive);
    archive.keepAll(this.uses, this.#byGraph);
    [this.#predicates, this.predicates, this.#inferredGraph, this.#inferredCount] = archive.keep([
      this.#predicates,
      this.predicates,
      this.#inferredGraph,
      this.#inferredCount,
    ] as const);
  }

  protected hashAt(row: Row): number {
    return hashOf(this.subject.get(row), this.predicate.get(row), this.object.get(row), this.graph.get(row));
  }
}
