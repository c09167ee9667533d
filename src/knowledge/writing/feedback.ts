import { at, badInput, quoted, SemrecError } from '../../common/errors.js';
import { dayOf, isWholeDay } from '../../common/time.js';
import { DIRECT } from '../definitions/change.js';
import {
  addedUp,
  checkFeedback,
  checkSameEvent,
  effectiveTime,
  feedbackIdPrefix,
  isOpinion,
  orderInId,
  type FeedbackEvent,
  type RatingScale,
} from '../definitions/feedback.js';
import { readListId } from '../definitions/list-id.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import type { Graph } from '../index/graph.js';
import type { Ids } from '../index/identity/ids.js';
import { Dictionary } from '../index/tables/dictionary.js';
import { EventTable } from '../index/tables/event-table.js';
import type { Row } from '../index/tables/row-index.js';
import type { Tables } from '../index/tables/tables.js';
import { spelledOut } from '../rdf/ids.js';
import { isLiteral, type Term } from '../rdf/term.js';
import { asClaim, exportedLineOf, wouldOverrule } from './claims.js';
import { Departures, DOUBT_MS, noteRemoval, noteRemovalOfEvent, predates } from './departures.js';
import type { Draft } from './draft.js';

/** For the things that are written about, which a plain value cannot be. */
export function subjectTerm(ids: Ids, id: string, space: 'user' | 'item' | 'property'): Term {
  const term = ids.term(id, space);
  if (isLiteral(term)) throw badInput(`${quoted(id)} is a plain value, not a resource`);
  return term;
}

/** The name that a thing is shown by, which for an alias is another. */
export const shownTerm = (graph: Graph, term: Term): Term => graph.terms.term(graph.nodeOf(term)) || term;

export const propertyTerm = ({ ids, properties }: Pick<Graph, 'ids' | 'properties'>, id: string): Term =>
  subjectTerm(ids, spelledOut(properties.termOf(id)), 'property');

/** The scale that has been set for an item's ratings. Undefined too where its domain is not known yet. */
export function scaleCheck(index: {
  readonly tables: Tables;
  readonly graph: Graph;
}): (item: Term) => RatingScale | undefined {
  const { domains } = index.tables.settings;
  const ratingScale = index.tables.settings.get('ratingScale');
  if (!domains.some((domain) => domain.ratingScale)) return () => ratingScale;
  return (item) => {
    const { graph } = index;
    const node = graph.variants.productOf(graph.nodeOf(item));
    return graph.items.has(node) ? (graph.domains.declaredFor(node)?.ratingScale ?? ratingScale) : undefined;
  };
}

export function resolveEvent(
  ids: Ids,
  event: FeedbackEvent,
  scaleOf: (item: Term) => RatingScale | undefined,
): FeedbackEvent {
  const { kind, value = NaN } = checkFeedback(event);
  const item = subjectTerm(ids, event.item, 'item');
  const scale = kind === 'RATING' && scaleOf(item);
  if (scale && (value < scale.min || value > scale.max)) {
    throw badInput(`the rating ${value} is off the scale of ${scale.min} to ${scale.max}`);
  }
  const resolved = { ...event, user: subjectTerm(ids, event.user, 'user'), item };
  if (event.id && !event.order) resolved.order = orderInId(resolved);
  return resolved;
}

/**
 * An event as it is to be stored. One that comes again keeps its first arrival, so that it cannot overtake a later
 * opinion, and the line of an order keeps what only the shop's page or only its export knew.
 */
export function completed(stored: EventTable, event: FeedbackEvent, now: number): FeedbackEvent {
  const isAhead = (event.at ?? now) > now;
  const row = stored.size > 0 ? stored.replacedBy(event).at(0) : undefined;
  if (!row) return isAhead ? { ...event, received: event.received ?? now } : event;
  const earlier = stored.eventAt(row);
  const order = event.order ?? earlier.order;
  // An export may give no more than the day, and no price.
  const isSameDay = event.at !== undefined && isWholeDay(event.at) && dayOf(earlier.at ?? NaN) === dayOf(event.at);
  const isPriced = earlier.amount !== undefined && earlier.isClaimed === event.isClaimed;
  const share = (event.value ?? 1) / (earlier.value ?? 1);
  const known = order && {
    order,
    id: event.id ?? earlier.id,
    list: event.list ?? earlier.list,
    amount: event.amount ?? (isPriced && Number.isFinite(share) ? earlier.amount * share : undefined),
    context: event.context ?? earlier.context,
    at: isSameDay ? earlier.at : (event.at ?? earlier.at),
  };
  const whole = { ...event, ...known };
  const received = whole.at === earlier.at ? earlier.received : isAhead ? now : undefined;
  return { ...whole, received: event.received ?? received };
}

const isAnonymous = ({ id, order, at }: FeedbackEvent) => !id && !order && at === undefined;

/** The events of one file or one request, with those that repeat each other made one. */
export class EventBatch {
  /** How many events a later one took the place of. */
  replaced = 0;
  readonly table: EventTable;
  /** Of the lines that were added up, and so have no row of their own. */
  readonly #addedIds = new Set<string>();

  constructor(terms = new Dictionary()) {
    this.table = new EventTable(terms);
  }

  has(event: FeedbackEvent): boolean {
    return this.table.versionsOf(event).length > 0;
  }

  add(event: FeedbackEvent): void {
    if (event.id && this.#addedIds.has(event.id)) return void this.replaced++;
    const versions = this.table.versionsOf(event);
    const earlier = versions.length > 0 ? this.table.eventAt(versions[0]) : undefined;
    // An order may have one item in several lines, whereas an event with the same id or the same time is sent twice.
    const addsUp = earlier && (isAnonymous(event) || (event.order && (!event.id || event.id !== earlier.id)));
    const merged = addsUp ? addedUp(earlier, event) : event;
    for (const row of versions) this.table.remove(row);
    for (const id of addsUp ? [earlier.id, event.id] : []) if (id) this.#addedIds.add(id);
    if (earlier && merged === event) this.replaced++;
    this.table.add(merged, '', DIRECT);
  }

  /** In place of its twin, and never added to it. */
  put(event: FeedbackEvent): void {
    for (const row of this.table.versionsOf(event)) this.table.remove(row);
    this.table.add(event, '', DIRECT);
  }

  *[Symbol.iterator](): Generator<FeedbackEvent> {
    for (const row of this.table.rows()) yield this.table.eventAt(row);
  }
}

/** A list is credited only with its own items, and for its own user. */
function creditedList({ graph, tables }: Draft, { list, user, item }: FeedbackEvent): string | undefined {
  if (list === undefined) return undefined;
  const served = readListId(list);
  const marker = erasureMarker(shownTerm(graph, user));
  const isTheirs = [marker, ...tables.bookkeeping.mergedInto(marker)].some((name) => served.wasFor(name));
  const offered = graph.terms.term(graph.variants.productOf(graph.nodeOf(item))) || item;
  return isTheirs && served.has(offered) ? served.shortIdFor(offered) : undefined;
}

/** A retried event keeps its first time, so that it cannot overtake a later opinion, or be a second return. */
function firstTimeOf({ events, terms }: Tables, event: FeedbackEvent): number | undefined {
  const { user, item, kind, value, id, order } = event;
  if (!id && !order) return undefined;
  const rows =
    kind === 'RETURN' && !id ? events.linesOf(terms.find(user), events.numberOf(order)) : events.versionsOf(event);
  const isSame = (one: FeedbackEvent) =>
    one.kind === kind &&
    one.isClaimed === event.isClaimed &&
    (order ? one.item === item && (kind !== 'RETURN' || one.id === id) : one.value === value);
  return rows.map((row) => events.eventAt(row)).find(isSame)?.at;
}

export function recordFeedback(draft: Draft, feedback: readonly FeedbackEvent[], now: number, isOwn = false): void {
  const { graph } = draft;
  const { events, bookkeeping } = draft.tables;
  const scaleOf = scaleCheck(draft);
  const departures = new Departures(bookkeeping);
  const batch = new EventBatch();
  const take = (given: FeedbackEvent, n: number) => {
    const resolved = resolveEvent(graph.ids, given, scaleOf);
    const user = isOwn ? resolved.user : departures.accountOf(resolved.user);
    const time = effectiveTime({ at: given.at ?? now, received: now });
    // Our own clock is not in doubt, and nobody can be brought back who is a user again.
    const doubt = given.at === undefined || graph.users.has(graph.nodeOf(user)) ? 0 : DOUBT_MS.sent;
    if ([resolved.user, user].some((name) => predates(time, departures.erasedAt(name), doubt))) return;
    // A page that was closed before the answer came sends its events again at the next visit.
    if (
      isOwn &&
      (given.id ?? given.order) &&
      given.at !== undefined &&
      departures.wasRemoved({ ...resolved, user }, time)
    )
      return;
    const told = { ...resolved, user, list: creditedList(draft, { ...resolved, user }) };
    const event = isOwn ? asClaim(draft.tables, told, now) : told;
    for (const table of [events, batch.table])
      for (const row of table.versionsOf(event)) checkSameEvent(table.eventAt(row), event);
    // A list's report counts events, so one that cites a list is not added to its twin.
    const staysApart = event.list && isAnonymous(event) && !isOpinion(event.kind) && batch.has(event);
    batch.add(staysApart ? { ...event, id: `${event.list} ${now} ${n}` } : event);
  };
  feedback.forEach((event, n) => at(`feedback[${n}]`, () => take(event, n)));
  const timed = new EventBatch();
  const orderOf = ({ user, order }: FeedbackEvent) => `${user} ${order}`;
  // An export that has come since knows better than a retry.
  const retried = new Set(
    [...batch].filter((one) => one.id && exportedLineOf(events, one)?.id === one.id).map(orderOf),
  );
  for (const given of batch) {
    const event = { ...given, at: given.at ?? firstTimeOf(draft.tables, given) ?? now };
    const isOutdated = event.kind === 'CONSUME' && !event.isClaimed && retried.has(orderOf(event));
    if (!isOutdated && !wouldOverrule(events, event)) timed.add(completed(events, event, now));
  }
  for (const event of timed) draft.putEvent(event);
}

export function removeFeedback(draft: Draft, user: string, item: string, now: number): void {
  const { events, terms } = draft.tables;
  const items = draft.graph.resources.namesOfItem(draft.graph.nodeOf(draft.graph.ids.term(item, 'item')));
  for (const name of draft.namesOf(draft.graph.ids.term(user, 'user'))) {
    const rows = events.bySubject.rows(name).filter((row) => items.includes(events.object.get(row)));
    draft.removeEvents(rows);
    for (const object of new Set(rows.map((row) => events.object.get(row))))
      noteRemoval(draft, terms.term(name), terms.term(object), now);
  }
}

/** In every source that holds it. An id that names no event of this user changes nothing, as when it is sent again. */
export function removeEvent(draft: Draft, user: string, id: string, now: number, isOwn = false): void {
  const { events, terms } = draft.tables;
  const isMeant = (row: Row) =>
    id.startsWith(feedbackIdPrefix(terms.term(events.object.get(row)))) && events.idAt(row) === id;
  const names = draft.namesOf(draft.graph.ids.term(user, 'user'));
  // Or another report of the same purchase would take its place.
  const withHiddenReports = (row: Row) => {
    const purchases = events.order.get(row) ? draft.graph.ledger.purchasesOf(names[0]) : [];
    const purchase = purchases.find((one) => one.events.length === 1 && one.events[0] === row);
    return purchase?.reports.filter((report) => names.includes(events.subject.get(report))) ?? row;
  };
  for (const name of names)
    for (const row of events.bySubject.rows(name).filter(isMeant).flatMap(withHiddenReports)) {
      if (isOwn && events.kind(row) === 'RETURN' && !events.isClaimed(row))
        throw new SemrecError('FORBIDDEN', 'Only a key can undo a return that it or an import has confirmed.');
      draft.removeEvents(events.isTally(row) ? [row] : events.versionsOfRow(events, row));
      noteRemovalOfEvent(draft, events.eventAt(row), now);
    }
}
