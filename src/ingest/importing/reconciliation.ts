import { memo } from '../../common/collections.js';
import { SemrecError } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { checkSameEvent } from '../../knowledge/definitions/feedback.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { MUTATIONS, sourceGraph, UPSERTS } from '../../knowledge/definitions/source.js';
import { HOLDS_BACK } from '../../knowledge/index/catalogue/holds.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { QuadTable } from '../../knowledge/index/tables/quad-table.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { holdReader } from '../../knowledge/naming/holds.js';
import { isBlank, isLiteral } from '../../knowledge/rdf/term.js';
import { HIDDEN_FROM, rdf, semrec } from '../../knowledge/rdf/vocabulary.js';
import { Belongings } from '../../knowledge/writing/belongings.js';
import { Departures, DOUBT_MS, predates } from '../../knowledge/writing/departures.js';
import { ID_ADVICE, type Stage } from './stage.js';

/** What publishing does to one table. */
export interface Outcome {
  readonly present: QuadTable;
  readonly staged: QuadTable;
  /** Present rows of the sources that are replaced. */
  readonly replaced: Row[];
  /** Other present rows, which newer values take the place of. */
  readonly superseded: Set<Row>;
  /** Staged rows that are not to be published. */
  readonly rejected: Set<Row>;
}

/** What an import leaves out, because it was taken away earlier. */
export interface LeftOut {
  /** Statements of deleted users, and of merged ones. */
  erased: number;
  merged: number;
  removedFeedback: number;
  readonly deletedItems: string[];
}

/** Compares a finished stage with the present state, which other writes may have changed meanwhile. */
export class Reconciliation {
  readonly facts: Outcome;
  readonly events: Outcome;
  readonly leftOut: LeftOut = { erased: 0, merged: 0, removedFeedback: 0, deletedItems: [] };
  /** For each superseded fact, the source whose values take its place. */
  readonly overriders = new Map<Row, string>();
  private readonly present: Tables;
  readonly #sources = new Map<Node, string>();

  constructor(
    private readonly index: { readonly tables: Tables; readonly graph: Graph },
    private readonly stage: Stage,
  ) {
    this.present = index.tables;
    const outcomeFor = (name: 'facts' | 'events'): Outcome => ({
      present: index.tables[name],
      staged: stage.tables[name],
      replaced: [],
      superseded: new Set(),
      rejected: new Set(),
    });
    this.facts = outcomeFor('facts');
    this.events = outcomeFor('events');
  }

  *compare(): Work<this> {
    yield* this.#findOverlap(this.facts);
    yield* this.#findOverlap(this.events);
    for (const row of this.stage.overruled) this.facts.rejected.add(row);
    const departures = new Departures(this.present.bookkeeping);
    yield* this.#rejectDepartedUsers(departures);
    yield* this.#rejectRemovedFeedback(departures);
    yield* this.#rejectDeletedItems();
    yield* this.#supersedeValues();
    yield* this.#dropUnread();
    yield* this.#supersedeEvents();
    yield* this.#supersedeUpserts();
    return this;
  }

  /** Refuses a replacement that drops over half of a source: the new file is most likely cut short, or the wrong one. */
  *checkLosses(): Work {
    const sizes = new Map<string, { size: number; lost: number; blanks: number }>();
    const sizeOf = (table: QuadTable, row: Row) =>
      memo(sizes, this.#sourceOf(table, row), () => ({ size: 0, lost: 0, blanks: 0 }));
    const { facts, events } = this.stage.tables;
    // Blank nodes have new names in a changed file, so only their number can be compared.
    const hasBlank = (table: QuadTable, row: Row) =>
      [table.subject, table.object].some((column) => isBlank(this.present.terms.term(column.get(row))));

    yield* forEach(this.facts.replaced, (row) => {
      const source = sizeOf(this.present.facts, row);
      source.size++;
      if (hasBlank(this.present.facts, row)) source.blanks++;
      else if (!facts.findRowOf(this.present.facts, row)) source.lost++;
    });
    yield* forEach(facts.rows(), (row) => hasBlank(facts, row) && sizeOf(facts, row).blanks--);
    yield* forEach(this.events.replaced, (row) => {
      const source = sizeOf(this.present.events, row);
      source.size++;
      if (events.versionsOfRow(this.present.events, row).length === 0) source.lost++;
    });
    for (const [source, { size, lost, blanks }] of sizes) {
      const dropped = lost + Math.max(0, blanks);
      if (dropped <= size / 2) continue;
      throw new SemrecError(
        'REPLACE_REFUSED',
        advised(
          `This would drop ${dropped} of the ${size} statements of "${source}"`,
          remark`. Add ${option('force')} if that is meant.`,
        ),
      );
    }
  }

  #sourceOf(table: QuadTable, row: Row): string {
    const graph = table.graph.get(row);
    return memo(this.#sources, graph, () => this.present.sourceOf(graph));
  }

  #isReplaced(table: QuadTable, row: Row): boolean {
    return this.stage.replaces && this.stage.generations.has(this.#sourceOf(table, row));
  }

  *#findOverlap({ present, staged, replaced, rejected }: Outcome): Work {
    if (present.size === 0) return;
    yield* this.stage.replaces
      ? forEach(present.rows(), (row) => this.#isReplaced(present, row) && replaced.push(row))
      : forEach(staged.rows(), (row) => present.findRowOf(staged, row) && rejected.add(row));
  }

  /** Leaves rows out, and tells how many. What the record already has was accepted since, and stays. */
  #reject({ present, staged, rejected }: Outcome, rows: Iterable<Row>): number {
    const before = rejected.size;
    for (const row of rows) if (!present.findRowOf(staged, row)) rejected.add(row);
    return rejected.size - before;
  }

  /** The stage has given a merged user's events to the account, unless the merge came meanwhile. */
  *#rejectDepartedUsers(departures: Departures): Work {
    const { tables } = this.stage;
    const { facts, events, terms } = tables;
    const { bookkeeping } = this.present;
    const hasAny = bookkeeping.section('erased').size + bookkeeping.section('merged').size > 0;
    yield* forEach(hasAny ? terms.nodes() : [], (node) => {
      const user = terms.term(node);
      if (!tables.mentions(node) || isLiteral(user)) return;
      const erasedAt = departures.erasedAt(user);
      const time = departures.accountOf(user) === user ? erasedAt : Infinity;
      if (time === undefined) return;
      const around = (table: QuadTable) => [...table.bySubject.rows(node), ...table.byObject.rows(node)];
      const belongings = new Belongings(this.index.graph, [node], tables);
      const own = [...around(facts), ...belongings.records()].filter(
        (row) => !this.present.facts.findRowOf(facts, row),
      );
      const old = around(events).filter((row) => predates(events.at.get(row), time, DOUBT_MS.imported));
      this.leftOut[erasedAt === undefined ? 'merged' : 'erased'] +=
        this.#reject(this.facts, belongings.withParts(own)) + this.#reject(this.events, old);
    });
  }

  *#rejectRemovedFeedback(departures: Departures): Work {
    const { events } = this.stage.tables;
    yield* forEach(this.present.bookkeeping.section('removedFeedback').size > 0 ? events.rows() : [], (row) => {
      if (departures.wasRemoved(events.eventAt(row), events.at.get(row)))
        this.leftOut.removedFeedback += this.#reject(this.events, [row]);
    });
  }

  /** Keeps deleted items out of the catalogue, by leaving out the classes that the import gives them. */
  *#rejectDeletedItems(): Work {
    const { facts, terms } = this.stage.tables;
    const type = this.present.vocabulary(rdf('type'));
    const removed = terms.find(semrec('Removed'));
    yield* forEach(this.present.facts.localSubjects(removed, type), (item) => {
      const { graph } = this.index;
      const classes = graph.inCatalogue(item)
        ? []
        : facts.from(item, type).filter((row) => facts.object.get(row) !== removed);
      if (this.#reject(this.facts, classes) > 0) this.leftOut.deletedItems.push(graph.ids.idOf(item, 'item'));
    });
  }

  *#supersedeEvents(): Work {
    const { events } = this.present;
    const { events: staged } = this.stage.tables;
    yield* forEach(this.stage.outdated, (quad) => {
      const row = events.find(quad);
      if (row && !this.#isReplaced(events, row)) this.events.superseded.add(row);
    });
    yield* forEach(events.size > 0 ? staged.rows() : [], (row) => {
      if (this.events.rejected.has(row)) return;
      const event = staged.eventAt(row);
      for (const version of events.replacedBy(event)) {
        if (this.#isReplaced(events, version) || events.holds(version, event)) continue;
        if (staged.isTally(row) && events.graph.get(version) !== staged.graph.get(row)) continue;
        checkSameEvent(events.eventAt(version), event, ID_ADVICE);
        this.events.superseded.add(version);
      }
    });
  }

  /** A table has the last word on its columns, so that an item never has an old price and a new one. */
  *#supersedeValues(): Work {
    const { facts } = this.present;
    const { tables, replacements, overruled } = this.stage;
    const hiddenFrom = tables.terms.find(HIDDEN_FROM);
    yield* forEach(replacements, ({ subject, predicates, source }) => {
      for (const row of facts.from(subject, predicates)) {
        if (!facts.isLocal(row) || this.#isReplaced(facts, row)) continue;
        // No nightly catalogue undoes `hideItem`.
        if (facts.predicate.get(row) === hiddenFrom && this.#sourceOf(facts, row) === MUTATIONS) continue;
        const again = tables.facts.matching(subject, facts.predicate.get(row), facts.object.get(row));
        if (again.every((fact) => overruled.has(fact))) this.#supersede(row, source);
      }
    });
  }

  /** A column that is no longer read takes along all that it gave, also to rows that today's file lacks. */
  *#dropUnread(): Work {
    const { facts, terms } = this.present;
    const { unread, tables, replaces } = this.stage;
    const readers = new Map([...unread.values()].flat().map((node) => [node, holdReader(terms.term(node))]));
    yield* forEach(unread.size > 0 && !replaces ? facts.rows() : [], (row) => {
      const [subject, predicate, object] = facts.nodesAt(row);
      if (!unread.get(this.#sourceOf(facts, row))?.includes(predicate) || tables.facts.findRowOf(facts, row)) return;
      // A draft that the file does not speak of must stay one.
      const keepsBack = tables.facts.bySubject.count(subject) === 0 && readers.get(predicate)?.(terms.term(object));
      if (!keepsBack) this.facts.superseded.add(row);
    });
  }

  /** The latest write of a property wins, so RDF takes the place of what was upserted or came from a table. */
  *#supersedeUpserts(): Work {
    const { facts, terms } = this.present;
    const { facts: staged } = this.stage.tables;
    // A thing may have several classes, and each source has its own marks.
    const additive = [rdf('type'), HOLDS_BACK].map((iri) => terms.find(iri));
    const sources = [UPSERTS, ...this.present.settings.section('mapping').keys()].filter(
      (source) => !this.stage.generations.has(source),
    );
    const graphs = new Set(sources.map((source) => terms.find(sourceGraph(source))).filter(Boolean));
    yield* forEach(graphs.size > 0 ? facts.rows() : [], (row) => {
      if (
        !graphs.has(facts.graph.get(row)) ||
        additive.includes(facts.predicate.get(row)) ||
        staged.bySubject.count(facts.subject.get(row)) === 0
      )
        return;
      if (staged.matching(facts.subject.get(row), facts.predicate.get(row), facts.object.get(row)).length > 0) return;
      const arriving = staged.from(
        facts.subject.get(row),
        this.present.vocabulary(terms.term(facts.predicate.get(row))),
      );
      const newer = arriving.find((fact) => !this.facts.rejected.has(fact) && !facts.findRowOf(staged, fact));
      if (newer) this.#supersede(row, this.#sourceOf(staged, newer));
    });
  }

  #supersede(fact: Row, overrider: string): void {
    this.facts.superseded.add(fact);
    this.overriders.set(fact, overrider);
  }
}
