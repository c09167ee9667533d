import { reachable } from '../../common/collections.js';
import type { Graph } from '../index/graph.js';
import type { Node } from '../index/tables/dictionary.js';
import type { Row } from '../index/tables/row-index.js';
import type { Tables } from '../index/tables/tables.js';
import { isBlank } from '../rdf/term.js';
import { wi } from '../rdf/vocabulary.js';
import { Surroundings } from './surroundings.js';

/** These facts, and those of every blank node and weighted interest that nothing else would then refer to. */
export function ownedFacts(tables: Tables, rows: readonly Row[]): Set<Row> {
  const { facts } = tables;
  return withPartsOf(tables, rows, (fact, part, owned) =>
    isMerePart(tables, fact) && !facts.byObject.some(part, (row) => !owned.has(row) && !facts.isInferred(row))
      ? [part]
      : [],
  );
}

const isAgent = (tables: Tables, fact: Row) =>
  tables.vocabulary(wi('agent')).includes(tables.facts.predicate.get(fact));

/** Whether a fact leads to something that exists only as a part of its subject. */
function isMerePart(tables: Tables, fact: Row): boolean {
  const { facts, terms } = tables;
  return (
    tables.vocabulary(wi('preference'), wi('agent')).includes(facts.predicate.get(fact)) ||
    isBlank(terms.term(facts.object.get(fact)))
  );
}

/** Adds the facts of the nodes that `open` gives for each fact, until it gives no more. */
function withPartsOf(
  tables: Tables,
  rows: readonly Row[],
  open: (fact: Row, part: Node, owned: ReadonlySet<Row>) => readonly Node[],
): Set<Row> {
  const { facts } = tables;
  const owned = new Set(rows);
  const opened = new Set<Node>();
  for (const row of owned) {
    const part = (isAgent(tables, row) ? facts.subject : facts.object).get(row);
    if (opened.has(part) || facts.bySubject.count(part) === 0) continue;
    for (const node of open(row, part, owned)) {
      opened.add(node);
      for (const fact of facts.bySubject.rows(node)) owned.add(fact);
    }
  }
  return owned;
}

/**
 * What is one person's own, such as their orders and addresses, whatever the classes and properties are called.
 * A thing is theirs where it is linked to them and to nobody else, and is no part of the catalogue.
 */
export class Belongings {
  readonly #around: Surroundings;

  /** `tables` may be those of an import, which are judged together with what is already stored. */
  constructor(
    graph: Graph,
    private readonly names: readonly Node[],
    private readonly tables = graph.tables,
  ) {
    this.#around = new Surroundings(graph, tables, names);
  }

  /** Whether a fact that points to the person makes its subject, such as an order or a review, their record. */
  isOwnership(fact: Row): boolean {
    const around = this.#around;
    const record = this.tables.facts.subject.get(fact);
    if (this.names.includes(record) || around.isCommon(record)) return false;
    return around.isAttribution(fact) || (!around.namesOthers(record) && !this.#isInstitution(record));
  }

  /** The facts around their records, and around whatever is attached to those, such as an invoice or a line. */
  records(): Row[] {
    const { facts } = this.tables;
    const pointing = (node: Node, holds: (row: Row) => boolean) =>
      facts.byObject.rows(node).flatMap((row) => (holds(row) ? [facts.subject.get(row)] : []));
    const direct = new Set(this.names.flatMap((name) => pointing(name, (row) => this.isOwnership(row))));
    // A day's dispatch note lists many people's orders by one property.
    const listsOnlyTheirs = (row: Row) =>
      facts
        .objects(facts.subject.get(row), [facts.predicate.get(row)])
        .every((other) => other === facts.object.get(row) || direct.has(other));
    const isAttached = (row: Row) => this.#isAttachment(facts.subject.get(row)) && listsOnlyTheirs(row);
    const records = reachable(direct, (record) => pointing(record, isAttached));
    return [...records].flatMap((record) => [...facts.byObject.rows(record), ...facts.bySubject.rows(record)]);
  }

  /** These facts of theirs, with the facts of all that only these lead to. */
  withParts(rows: readonly Row[]): Set<Row> {
    const { tables } = this;
    const { facts } = tables;
    const around = this.#around;
    return withPartsOf(tables, rows, (fact, part, owned) => {
      // The lines of an order that the person points to may point to the order, and not it to them.
      const mayHaveLines = this.names.includes(facts.subject.get(fact));
      const lines: Node[] = [];
      const isShared = facts.byObject.some(part, (reference) => {
        if (owned.has(reference) || facts.isInferred(reference)) return false;
        lines.push(facts.subject.get(reference));
        return !(mayHaveLines && this.#isLineOf(facts.subject.get(reference), part));
      });
      return !isShared && (isMerePart(tables, fact) || around.mayBeOwned(fact)) ? [part, ...lines] : [];
    });
  }

  /** A shop or a brand may have only one customer or founder here. It shows by its name, or by what refers to it. */
  #isInstitution(node: Node): boolean {
    const around = this.#around;
    if (!around.isLikeRecord(node)) return true;
    if (around.hasLabel(node) && !around.hasRecordClass(node)) return around.isUsedByOthers(node);
    return around.countReferrers(node, (other) => around.isCommon(other)) > 1;
  }

  /** A reply to a review is somebody else's. */
  #isAttachment(node: Node): boolean {
    const around = this.#around;
    return (
      !this.names.includes(node) && !around.isCommon(node) && !around.namesOthers(node) && !this.#isInstitution(node)
    );
  }

  /** Whether a node hangs on `whole` alone, and so on nothing that could be somebody else's. */
  #isLineOf(node: Node, whole: Node): boolean {
    const around = this.#around;
    const leadsElsewhere = (target: Node) =>
      target !== whole && !around.isCommon(target) && (around.namesOthers(target) || around.isUsedByOthers(target));
    return (
      this.#isAttachment(node) &&
      around.countReferrers(node, (other) => other !== whole && !this.names.includes(other)) === 0 &&
      !around.targetsOf(node).some(leadsElsewhere)
    );
  }
}
