import { setImmediate as nextTurn } from 'node:timers/promises';
import { inBatches, memo } from '../../common/collections.js';
import { badInput } from '../../common/errors.js';
import { inTerminal, remark } from '../../common/remarks.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { DIRECT, type StoredQuad } from '../../knowledge/definitions/change.js';
import {
  addedUp,
  checkSameEvent,
  effectiveTime,
  feedbackOf,
  isFeedback,
  type FeedbackEvent,
  type RatingScale,
} from '../../knowledge/definitions/feedback.js';
import type { Cancellation } from '../../knowledge/definitions/import.js';
import { isOfTracker, tellsStates, type TableMapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { settingOf, SETTINGS_GRAPH } from '../../knowledge/definitions/settings/quads.js';
import {
  INFERRED,
  isEnrichment,
  isSourceGraph,
  readSourceGraph,
  SETTINGS,
  sourceGraph,
} from '../../knowledge/definitions/source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { FactTable } from '../../knowledge/index/tables/fact-table.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { Tables } from '../../knowledge/index/tables/tables.js';
import { withoutFraction } from '../../knowledge/rdf/ids.js';
import { isLiteral, storable, type Quad, type Term } from '../../knowledge/rdf/term.js';
import { HEARSAY_LABEL } from '../../knowledge/rdf/vocabulary.js';
import { HOLDS_ERASED, type RecordStore } from '../../knowledge/store/record.js';
import { Departures, predates } from '../../knowledge/writing/departures.js';
import { completed, EventBatch, resolveEvent, subjectTerm } from '../../knowledge/writing/feedback.js';
import { NewPrefixes } from '../../knowledge/writing/prefixes.js';
import { dropKnownOrders, outdatedBy } from './amendments.js';
import { returnsFor } from './cancellations.js';

const BATCH_SIZE = 1000;

export const ID_ADVICE = inTerminal(remark` If these are not event ids, add ${option('columns.id', '')}.`);

interface Destination {
  readonly graph: Term;
  readonly generation: number;
}

/** A table has given all the values that a subject has for these properties. */
export interface Replacement {
  readonly subject: Node;
  readonly predicates: readonly Node[];
  readonly source: string;
}

/** Where a stage is written. */
export type StageStore = Pick<RecordStore, 'newGeneration' | 'commit' | 'sweep'>;

/** A store that keeps nothing, for a stage that is only planned. */
export function nowhere(): StageStore {
  let generation = DIRECT;
  return { newGeneration: () => ++generation, commit: () => Promise.resolve(), sweep: () => Promise.resolve() };
}

/** An import under way: on disk under unpublished generations, and in tables of its own that no query reads. */
export class Stage {
  readonly tables: Tables;
  /** The facts that their sources have already, and that need not be written. */
  readonly restated: FactTable;
  readonly prefixes: NewPrefixes;
  /** By source. */
  readonly generations = new Map<string, number>();

  readonly replacements: Replacement[] = [];
  /** Staged facts that a later table has given other values for. */
  readonly overruled = new Set<Row>();

  /** By source, the properties that its tables gave before, and no longer read. */
  readonly unread = new Map<string, Node[]>();
  /** The property of each column of its tables of items. */
  readonly columns = new Map<string, Term>();

  /** Stored events that a later export of their order does away with. */
  readonly outdated = new Set<StoredQuad>();

  /** Rows that a later row of their file replaced. */
  repeatedRows = 0;

  source = '';
  #destinations = new Map<Term, Destination>();
  #fileEvents?: EventBatch;
  #unwritten: StoredQuad[] = [];
  #writing = Promise.resolve();
  readonly #departures: Departures;

  constructor(
    private readonly record: StageStore,
    private readonly present: Tables,
    /** A replacement needs its own copy even of what its source already holds. */
    readonly replaces: boolean,
    private readonly scaleOf: (item: Term) => RatingScale | undefined,
    readonly now: number,
  ) {
    this.#departures = new Departures(present.bookkeeping);
    this.tables = new Tables(present.terms);
    this.restated = new FactTable(present.terms);
    this.prefixes = new NewPrefixes(present);
  }

  /** After `endFile`. */
  beginFile(source: string): void {
    this.source = source;
    this.#destinations = new Map();
  }

  addQuad({ subject, predicate, object, graph: given }: Quad): void {
    if (given === SETTINGS_GRAPH) return this.#addSetting({ subject, predicate, object, graph: given });
    const { graph, generation } = this.#destination(given);
    const quad = { subject, predicate, object, graph, generation };
    // An export brings its own prefixes, and must gain none.
    for (const term of isSourceGraph(given) ? [] : [subject, object]) this.prefixes.offerSchemeOf(term);
    if (isFeedback(quad)) return this.#addEvent(this.#arrived(feedbackOf(quad)), quad);
    if (this.tables.facts.find(quad)) return;
    if (!this.replaces && this.present.facts.find(quad)) return void this.restated.add(quad);
    this.tables.facts.add(quad);
    this.#unwritten.push(quad);
  }

  /** These facts take the place of whatever values the subject has for `predicates`, in any source. */
  replaceValues(
    subject: Term,
    predicates: readonly Node[],
    values: readonly (readonly [predicate: Term, object: Term])[],
  ): void {
    const { facts, terms } = this.tables;
    const node = terms.intern(subject);
    for (const row of facts.from(node, predicates)) this.overruled.add(row);
    this.replacements.push({ subject: node, predicates, source: this.source });
    const destination = this.#destination('');
    for (const [predicate, object] of values) {
      const quad = { subject, predicate, object: storable(object), ...destination };
      const staged = facts.find(quad);
      if (staged) this.overruled.delete(staged);
      else {
        facts.add(quad);
        this.#unwritten.push(quad);
      }
    }
  }

  addRow(event: FeedbackEvent): void {
    this.#fileEvents ??= new EventBatch(this.present.terms);
    const user = this.#plainId(event.user, 'user');
    const item = this.#plainId(event.item, 'item');
    const plain = user === event.user && item === event.item ? event : { ...event, user, item };
    this.#fileEvents.add(this.#arrived(resolveEvent(this.prefixes.ids, plain, this.scaleOf)));
  }

  /** Labels an item that nothing else names or describes. Any label that comes later is preferred to it. */
  addSpareLabel(item: string, label: string): void {
    const { present, tables } = this;
    const subject = subjectTerm(this.prefixes.ids, this.#plainId(item, 'item'), 'item');
    const node = tables.terms.find(subject);
    const stays = (row: Row) => !this.replaces || present.sourceOf(present.facts.graph.get(row)) !== this.source;
    const isKnown = present.facts.bySubject.some(node, stays) || tables.facts.bySubject.count(node) > 0;
    if (!isKnown && present.facts.byObject.count(node) + tables.facts.byObject.count(node) === 0)
      this.addQuad({ subject, predicate: HEARSAY_LABEL, object: storable(`"${label}"`), graph: '' });
  }

  /** `101.0` means 101, unless that very id is in use. */
  #plainId(id: string, space: 'user' | 'item'): string {
    const plain = withoutFraction(id);
    if (plain === id) return id;
    const node = this.present.terms.find(this.prefixes.ids.term(id, space));
    const isInUse = [this.present, this.tables].some(
      ({ facts, events }) => facts.bySubject.count(node) + events.bySubject.count(node) > 0,
    );
    return isInUse ? id : plain;
  }

  /** After the file's rows. Tells how many of the orders are not known. */
  *cancel(cancellations: readonly Cancellation[]): Work<number> {
    const batch = (this.#fileEvents ??= new EventBatch(this.present.terms));
    const tables = [batch.table, this.tables.events, this.present.events];
    const termOfUser = (id: string) => this.#departures.accountOf(this.prefixes.ids.term(id, 'user'));
    let unknown = 0;
    yield* forEach(cancellations, (cancellation) => {
      const returns = returnsFor(cancellation, this.present.terms, tables, termOfUser);
      for (const event of returns) batch.put(this.#arrived(event));
      if (returns.length === 0) unknown++;
    });
    return unknown;
  }

  /** Before `endFile`, for a table of feedback. */
  *amendOrders(index: { readonly graph: Graph }, mapping?: TableMapping): Work {
    const lines = this.#fileEvents?.table;
    if (!lines) return;
    const { present, tables } = this;
    for (const { events: earlier, settings } of [present, tables]) {
      const bySource = new Map<string, TableMapping | undefined>();
      const mappingAt = (row: Row) => {
        const source = present.sourceOf(earlier.graph.get(row));
        return memo(bySource, source, () => settings.mappingOf(source, 'feedback'));
      };
      if (isOfTracker(mapping)) yield* dropKnownOrders(lines, earlier, (row) => isOfTracker(mappingAt(row)));
      const hadStates = (row: Row) => tellsStates(mappingAt(row));
      for (const quad of yield* outdatedBy({ lines, hasStates: tellsStates(mapping), earlier, hadStates }, index)) {
        if (earlier === present.events) this.outdated.add(quad);
        else tables.remove(quad);
      }
    }
  }

  #arrived(event: FeedbackEvent): FeedbackEvent {
    return completed(this.present.events, this.#underAccount(event), this.now);
  }

  /** A merged user's events are the account's, but for those that were erased, or that they have sent themselves since. */
  #underAccount(event: FeedbackEvent): FeedbackEvent {
    const user = this.#departures.accountOf(event.user);
    if (user === event.user) return event;
    const { events } = this.present;
    const isErased = predates(
      effectiveTime({ received: this.now, at: event.at }),
      this.#departures.erasedAt(event.user),
    );
    return isErased || events.versionsOf(event).some((row) => events.holds(row, event)) ? event : { ...event, user };
  }

  /** Adds rules to the set that is named for their source. */
  addRules(swrl: string): void {
    const { settings } = this.tables;
    this.#destinations.set(SETTINGS_GRAPH, { graph: SETTINGS_GRAPH, generation: 0 });
    settings.set({
      section: 'rules',
      key: this.source,
      value: [settings.section('rules').get(this.source) ?? [], swrl].flat().join('\n'),
    });
  }

  /** One batch goes to disk while the next is parsed. */
  async keepUp(): Promise<void> {
    await (this.#unwritten.length >= BATCH_SIZE ? this.#write() : nextTurn());
  }

  /** Stores what is left. Events wait until now, because a later row may replace an earlier one or add to it. */
  async finish(): Promise<void> {
    const { events } = this.tables;
    // A file after that export may have them again.
    for (const quad of this.outdated) if (events.versionsOf(feedbackOf(quad)).length > 0) this.outdated.delete(quad);
    for (const rows of inBatches(events.rows(), BATCH_SIZE)) {
      for (const row of rows) {
        if (!this.replaces && this.present.events.size > 0 && this.present.events.findRowOf(events, row))
          events.remove(row);
        else this.#unwritten.push(events.quadAt(row));
      }
      await this.keepUp();
    }
    await this.#write();
    await this.#writing;
  }

  /** Frees whatever was written and has not been published. */
  async discard(): Promise<void> {
    await this.#writing.catch(() => undefined);
    await this.record.sweep([...this.generations.values()]);
  }

  async #write(): Promise<void> {
    const add = this.#unwritten;
    this.#unwritten = [];
    await this.#writing;
    // Whether or not the import is published, what is staged of a deleted user has then been on the disk.
    const isErased = (term: Term) => !isLiteral(term) && this.#departures.erasedAt(term) !== undefined;
    const namesErased = add.some(({ subject, object }) => isErased(subject) || isErased(object));
    this.#writing = this.record.commit({ remove: [], add }, undefined, namesErased ? HOLDS_ERASED : {});
    // The next `await` of it reports a failure; until then it must not count as unhandled.
    this.#writing.catch(() => undefined);
  }

  /** Ends a file, and gives the items that its table of feedback has named. */
  *endFile(): Work<Node[]> {
    const items = new BitSet();
    // A file of one's own making, even an empty one, is a source. A full export only restores those that it names.
    if (this.source && this.#destinations.size === 0) this.#destination('');
    const { events, terms } = this.tables;
    const fresh = this.#fileEvents?.table;
    if (fresh) {
      const { graph, generation } = this.#destination('');
      const graphNode = terms.intern(graph);
      const isAlone = events.size === 0;
      // The first file's table becomes the stage's, which spares a copy of every row.
      if (isAlone) (this.tables.events = fresh).moveAllTo(graphNode, generation);
      yield* forEach(fresh.rows(), (row) => {
        items.add(fresh.object.get(row));
        if (isAlone) return;
        const versions = events.versionsOfRow(fresh, row);
        if (versions.length === 0) return events.copy(fresh, row, graphNode, generation);
        const tally = versions.find((other) => events.isTally(other) && events.graph.get(other) === graphNode);
        const event = fresh.eventAt(row);
        this.#addEvent(tally ? addedUp(events.eventAt(tally), event) : event, { graph, generation });
      });
    }
    this.repeatedRows += this.#fileEvents?.replaced ?? 0;
    this.#fileEvents = undefined;
    return items.array();
  }

  #destination(given: Term): Destination {
    return memo(this.#destinations, given, () => {
      const { source, originalGraph } = isSourceGraph(given)
        ? readSourceGraph(given)
        : { source: this.source, originalGraph: given };
      if (
        source === SETTINGS ||
        source === INFERRED ||
        source === '' ||
        (isEnrichment(source) && !isSourceGraph(given))
      )
        throw badInput(`a source cannot be named "${source}"`);
      const generation = memo(this.generations, source, () => this.record.newGeneration());
      return { graph: storable(sourceGraph(source, originalGraph)), generation };
    });
  }

  #addEvent(event: FeedbackEvent, { graph, generation }: Destination): void {
    const { events, terms } = this.tables;
    for (const row of events.versionsOf(event)) {
      checkSameEvent(events.eventAt(row), event, ID_ADVICE);
      const isSuperseded = !events.isTally(row) && !events.holds(row, event);
      if (isSuperseded || terms.term(events.graph.get(row)) === graph) events.remove(row);
    }
    events.add(event, graph, generation);
  }

  #addSetting(quad: Quad): void {
    this.#destinations.set(SETTINGS_GRAPH, { graph: SETTINGS_GRAPH, generation: 0 });
    const setting = settingOf(quad);
    if (setting.section === 'prefix') this.prefixes.offer(setting.key, setting.value);
    else this.tables.setEntry(setting);
  }
}
