import type { StoredQuad } from '../../definitions/change.js';
import {
  effectiveTime,
  FEEDBACK_KINDS,
  feedbackId,
  feedbackOf,
  feedbackTriple,
  isOpinion,
  type FeedbackEvent,
  type FeedbackKind,
} from '../../definitions/feedback.js';
import { MUTATIONS, sourceGraph } from '../../definitions/source.js';
import type { Quad, Term } from '../../rdf/term.js';
import type { Archive } from './archive.js';
import { FloatColumn, IntColumn } from './column.js';
import { NONE, type Node } from './dictionary.js';
import { hashOf, QuadTable } from './quad-table.js';
import { RowIndex, type Row } from './row-index.js';

const MOST_STEPS = 21;
const LIVE_GRAPH = sourceGraph(MUTATIONS);
const DETAILS = [
  'user',
  'item',
  'kind',
  'value',
  'at',
  'received',
  'context',
  'id',
  'list',
  'order',
  'amount',
  'isClaimed',
] as const;

const orUndefined = (number: number) => (Number.isNaN(number) ? undefined : number);

/** Shops print order 1001 as #1001. */
const bareNumber = (order?: string) => (order?.startsWith('#') && order.length > 1 ? order.slice(1) : order);

/** Likes, dislikes and ratings share a slot: one replaces another that has the same time. */
const slotOf = (kind: FeedbackKind) => (isOpinion(kind) ? -1 : FEEDBACK_KINDS.indexOf(kind));

/** What tells one event from another: its id or its line of an order, and without either its time. */
interface Identity {
  readonly user: Node;
  readonly item: Node;
  readonly kind: FeedbackKind;
  readonly id: Node;
  readonly order: Node;
  readonly statedAt: number;
  readonly claimed: number;
}

type Details = Identity &
  Readonly<Record<'value' | 'at' | 'received' | 'context' | 'list' | 'amount' | 'numberSign', number>>;

function identityHash({ user, item, kind, id, order, statedAt }: Identity): number {
  return id && !order ? hashOf(id, 0, 0, 0) : hashOf(user, item, slotOf(kind), order || statedAt | 0);
}

/** Feedback, with users as subjects and items as objects. An event has one row for each source that holds it. */
export class EventTable extends QuadTable {
  /** NaN where the event has none, as for `at`. */
  readonly value = new FloatColumn();
  /** Never in the future: see `effectiveTime`. */
  readonly at = new FloatColumn();
  readonly context = new IntColumn();
  readonly id = new IntColumn();
  readonly list = new IntColumn();
  /** A user's rows with one order were bought together. */
  readonly order = new IntColumn();
  readonly byOrder = new RowIndex();
  /** Zero where it has none. */
  readonly amount = new FloatColumn();
  readonly #claimed = new IntColumn();
  readonly #numberSign = new IntColumn();
  readonly #mayHaveCopy = new IntColumn();
  /** Both are zero but for events that were dated ahead. */
  readonly #datedAhead = new FloatColumn();
  readonly #received = new FloatColumn();
  /** The rows that are hashed by their order and have an id too. */
  readonly #orderLinesById = new RowIndex();
  #ratings = new Map<number, number>();
  /** While all rows have been of one graph, none is a copy. NONE before the first, and NaN after that. */
  #soleGraph = NONE;

  /** How many rows are ratings. */
  ratingCount = 0;

  add(event: FeedbackEvent, graph: Term, generation: number): Row {
    const { terms } = this;
    const nodeOf = (text?: string) => (text ? terms.intern(`"${text}"`) : NONE);
    const details = {
      user: terms.intern(event.user),
      item: terms.intern(event.item),
      kind: event.kind,
      id: nodeOf(event.id),
      order: nodeOf(bareNumber(event.order)),
      numberSign: Number(event.order !== bareNumber(event.order)),
      statedAt: event.at ?? NaN,
      value: event.value ?? NaN,
      at: effectiveTime(event),
      received: event.received ?? 0,
      context: nodeOf(event.context),
      list: nodeOf(event.list),
      amount: event.amount ?? 0,
      claimed: event.isClaimed ? 1 : 0,
    };
    return this.#addNodes(details, terms.intern(graph), generation);
  }

  #addNodes(details: Details, graph: Node, generation: number): Row {
    const row = this.nextRow;
    this.value.set(row, details.value);
    this.at.set(row, details.at);
    this.context.set(row, details.context);
    this.id.set(row, details.id);
    this.list.set(row, details.list);
    this.order.set(row, details.order);
    this.#datedAhead.set(row, Object.is(details.statedAt, details.at) ? 0 : details.statedAt);
    this.#received.set(row, details.received);
    this.amount.set(row, details.amount);
    this.#claimed.set(row, details.claimed);
    this.#numberSign.set(row, details.numberSign);
    if (details.order) this.byOrder.add(details.order, row);
    if (details.id && details.order) this.#orderLinesById.add(details.id, row);
    this.insert(details.user, FEEDBACK_KINDS.indexOf(details.kind), details.item, graph, generation);
    this.#markCopiesOf(row, details);
    this.#countRating(row, 1);
    return row;
  }

  override remove(row: Row): void {
    this.#countRating(row, -1);
    if (this.order.get(row)) this.byOrder.remove(this.order.get(row), row);
    if (this.id.get(row) && this.order.get(row)) this.#orderLinesById.remove(this.id.get(row), row);
    super.remove(row);
  }

  /** For a table whose rows are of one graph. */
  moveAllTo(graph: Node, generation: number): void {
    this.#soleGraph = graph;
    for (const row of this.rows()) {
      this.graph.set(row, graph);
      this.generation.set(row, generation);
    }
  }

  kind(row: Row): FeedbackKind {
    return FEEDBACK_KINDS[this.predicate.get(row)];
  }

  isClaimed(row: Row): boolean {
    return this.#claimed.get(row) === 1;
  }

  /** Whether it came through the API, and not from a file. */
  isLive(row: Row): boolean {
    return this.graph.get(row) === this.terms.find(LIVE_GRAPH);
  }

  /** How many times these count together. */
  unitsIn(rows: readonly Row[]): number {
    return rows.reduce((units, row) => units + (Number.isNaN(this.value.get(row)) ? 1 : this.value.get(row)), 0);
  }

  /** What `order` holds for this order. NONE where it is unknown. */
  numberOf(order?: string): Node {
    return order ? this.terms.find(`"${bareNumber(order)}"`) : NONE;
  }

  /** One user's events with one order. */
  linesOf(user: Node, order: Node): Row[] {
    return this.byOrder.count(order) <= this.bySubject.count(user)
      ? this.byOrder.rowsWith(order, this.subject, [user])
      : this.bySubject.rowsWith(user, this.order, [order]);
  }

  /** Whether it has a time that is too far in the future to count. */
  isFarAhead(row: Row): boolean {
    return Number.isNaN(this.at.get(row)) && this.#datedAhead.get(row) !== 0;
  }

  /** The rows, in any source, that hold this event, perhaps with other details. Those with its very id come first. */
  versionsOf({ user, item, kind, id, order, at = NaN, isClaimed }: FeedbackEvent): Row[] {
    const { terms } = this;
    // A text that the dictionary lacks is still given, and equals no other.
    const nodeOf = (text?: string) => (text ? terms.find(`"${text}"`) || terms.size : NONE);
    const number = nodeOf(bareNumber(order));
    if (order && !id && this.byOrder.count(number) === 0) return [];
    return this.#versions(
      {
        user: terms.find(user),
        item: terms.find(item),
        kind,
        id: nodeOf(id),
        order: number,
        statedAt: at,
        claimed: isClaimed ? 1 : 0,
      },
      id,
    );
  }

  /** Its versions, and for the line of an order also the same event from before its order was known. */
  replacedBy(event: FeedbackEvent): Row[] {
    const mayHaveTwin = event.order && event.at !== undefined;
    const twins = mayHaveTwin ? this.versionsOf({ ...event, id: undefined, order: undefined }) : [];
    return [...this.versionsOf(event), ...twins.filter((row) => this.kind(row) === event.kind)];
  }

  /** Views or uses with no id, order or time. Nothing shows that two sources mean the same ones. */
  isTally(row: Row): boolean {
    return Number.isNaN(this.#statedAt(row)) && !this.id.get(row) && !this.order.get(row) && !isOpinion(this.kind(row));
  }

  /** It is the same after a restart, and on every node of a cluster. */
  idAt(row: Row): string {
    return feedbackId(this.eventAt(row), this.isTally(row) ? this.terms.term(this.graph.get(row)) : undefined);
  }

  find(quad: Quad): Row | undefined {
    const graph = this.terms.find(quad.graph);
    return this.versionsOf(feedbackOf(quad)).find((version) => this.graph.get(version) === graph);
  }

  /** Where several sources hold an event, only one of their rows counts. Their tallies add up. */
  counts(row: Row): boolean {
    if (!this.#mayHaveCopy.get(row) || this.isTally(row)) return true;
    return this.versionsOfRow(this, row).every(
      (copy) => this.terms.compare(this.graph.get(row), this.graph.get(copy)) <= 0,
    );
  }

  /** A copy has a row's hash or its id. Finding one takes long, and most events have none. */
  #markCopiesOf(row: Row, identity: Identity): void {
    const { byHash, graph } = this;
    const markIfForeign = (other: Row) => {
      if (graph.get(other) !== graph.get(row)) for (const one of [row, other]) this.#mayHaveCopy.set(one, 1);
    };
    const markChain = (hash: number) => {
      for (let other = byHash.first(hash); other; other = byHash.next(other)) markIfForeign(other);
    };
    this.#mayHaveCopy.set(row, 0);
    if (this.#soleGraph === NONE) this.#soleGraph = graph.get(row);
    if (this.#soleGraph === graph.get(row)) return;
    this.#soleGraph = NaN;
    markChain(identityHash(identity));
    if (!identity.id) return;
    this.#orderLinesById.rows(identity.id).forEach(markIfForeign);
    if (identity.order) markChain(identityHash({ ...identity, order: NONE }));
  }

  /** As `versionsOf`, for a row of any table over the same dictionary. */
  versionsOfRow(table: EventTable, row: Row): Row[] {
    return this.#versions(table.#identityAt(row), table.order.get(row) ? this.#text(table.id.get(row)) : undefined);
  }

  findRowOf(table: EventTable, row: Row): Row | undefined {
    return this.versionsOfRow(table, row).find(
      (own) => this.graph.get(own) === table.graph.get(row) && this.holds(own, table.eventAt(row)),
    );
  }

  #identityAt(row: Row): Identity {
    return {
      user: this.subject.get(row),
      item: this.object.get(row),
      kind: this.kind(row),
      id: this.id.get(row),
      order: this.order.get(row),
      statedAt: this.#statedAt(row),
      claimed: this.#claimed.get(row),
    };
  }

  #statedAt(row: Row): number {
    return this.#datedAhead.get(row) || this.at.get(row);
  }

  #versions(identity: Identity, idText?: string): Row[] {
    const { id, order } = identity;
    const rows = id ? this.#orderLinesById.rows(id) : [];
    const gather = (hash: number) => {
      for (let row = this.byHash.first(hash); row; row = this.byHash.next(row))
        if (this.#isVersion(row, identity, idText) && !rows.includes(row)) rows.push(row);
    };
    gather(identityHash(identity));
    if (id && order) gather(identityHash({ ...identity, order: NONE }));
    return rows.length > 1 ? rows.sort((a, b) => Number(this.id.get(b) === id) - Number(this.id.get(a) === id)) : rows;
  }

  #isVersion(row: Row, { user, item, kind, id, order, statedAt, claimed }: Identity, idText?: string): boolean {
    const ownId = this.id.get(row);
    if (id && id === ownId) return true;
    if (this.subject.get(row) !== user || this.object.get(row) !== item || this.order.get(row) !== order) return false;
    if (!order)
      return !id && !ownId && slotOf(this.kind(row)) === slotOf(kind) && Object.is(this.#statedAt(row), statedAt);
    if (this.kind(row) !== kind || this.#claimed.get(row) !== claimed) return false;
    // An order that was read out of an id is a guess, which must not make one event of two such ids.
    const composed = [idText, this.#text(ownId)].filter((text) => text?.endsWith(`/${kind}`)).length;
    if (composed > 0 || kind !== 'RETURN') return composed < 2;
    // A line is bought once, and may go back in several parcels.
    return !id && !ownId && Object.is(this.#statedAt(row), statedAt);
  }

  /** Whether the row holds this very event, down to its details. */
  holds(row: Row, event: FeedbackEvent): boolean {
    const own = this.eventAt(row);
    return DETAILS.every(
      (name) => own[name] === (event[name] === '' || (name === 'amount' && !event.amount) ? undefined : event[name]),
    );
  }

  eventAt(row: Row): FeedbackEvent {
    return {
      user: this.terms.term(this.subject.get(row)),
      item: this.terms.term(this.object.get(row)),
      kind: this.kind(row),
      value: orUndefined(this.value.get(row)),
      at: orUndefined(this.#statedAt(row)),
      received: this.#received.get(row) || undefined,
      context: this.#text(this.context.get(row)),
      id: this.#text(this.id.get(row)),
      list: this.#text(this.list.get(row)),
      order: this.#numberSign.get(row) ? `#${this.#text(this.order.get(row))}` : this.#text(this.order.get(row)),
      amount: this.amount.get(row) || undefined,
      isClaimed: this.isClaimed(row) || undefined,
    };
  }

  #text(node: Node): string | undefined {
    return node ? this.terms.term(node).slice(1, -1) : undefined;
  }

  quadAt(row: Row): StoredQuad {
    const { subject, predicate, object } = feedbackTriple(this.eventAt(row));
    return {
      subject,
      predicate,
      object,
      graph: this.terms.term(this.graph.get(row)),
      generation: this.generation.get(row),
    };
  }

  get hasTimes(): boolean {
    for (const row of this.rows()) if (!Number.isNaN(this.at.get(row))) return true;
    return false;
  }

  get hasOrders(): boolean {
    return this.order.extent > 0;
  }

  /** How many rows have each rating, to three digits. */
  get ratings(): ReadonlyMap<number, number> {
    return this.#ratings;
  }

  /** The distance between the ratings that people can give, where they come in steps. */
  get ratingStep(): number | undefined {
    if (this.#ratings.size > MOST_STEPS) return undefined;
    return [1, 0.5].find((step) => [...this.#ratings.keys()].every((value) => value % step === 0));
  }

  /** Perhaps into another graph and generation. */
  copy(other: EventTable, row: Row, graph = other.graph.get(row), generation = other.generation.get(row)): void {
    const details = Object.assign(other.#identityAt(row), {
      value: other.value.get(row),
      at: other.at.get(row),
      received: other.#received.get(row),
      context: other.context.get(row),
      list: other.list.get(row),
      amount: other.amount.get(row),
      numberSign: other.#numberSign.get(row),
    });
    this.#addNodes(details, graph, generation);
  }

  nodesAt(row: Row): Node[] {
    return [
      this.subject.get(row),
      this.object.get(row),
      this.graph.get(row),
      this.context.get(row),
      this.id.get(row),
      this.list.get(row),
      this.order.get(row),
    ];
  }

  override transfer(archive: Archive): void {
    super.transfer(archive);
    this.#soleGraph = archive.keep(this.#soleGraph);
    archive.keepAll(this.value, this.at, this.context, this.id, this.list, this.order, this.amount);
    archive.keepAll(
      this.#datedAhead,
      this.#received,
      this.#claimed,
      this.#numberSign,
      this.#mayHaveCopy,
      this.byOrder,
      this.#orderLinesById,
    );
    [this.#ratings, this.ratingCount] = archive.keep([this.#ratings, this.ratingCount] as const);
  }

  #countRating(row: Row, change: 1 | -1): void {
    if (this.kind(row) !== 'RATING') return;
    this.ratingCount += change;
    const rating = Number(this.value.get(row).toPrecision(3));
    const count = (this.#ratings.get(rating) ?? 0) + change;
    if (count > 0) this.#ratings.set(rating, count);
    else this.#ratings.delete(rating);
  }

  protected hashAt(row: Row): number {
    return identityHash(this.#identityAt(row));
  }
}
