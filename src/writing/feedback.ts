import { at, badInput, quoted } from '../errors.js';
import { Graph } from '../graph/graph.js';
import type { Ids } from '../graph/ids.js';
import { Dictionary } from '../graph/tables/dictionary.js';
import { EventTable } from '../graph/tables/event-table.js';
import { Tables } from '../graph/tables/tables.js';
import { DIRECT } from '../model/change.js';
import { addedUp, checkFeedback, isOpinion, type FeedbackEvent, type RatingScale } from '../model/feedback.js';
import { spelledOut } from '../rdf/ids.js';
import { isLiteral, type Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

/** For the things that are written about, which a plain value cannot be. */
export function subjectTerm(ids: Ids, id: string, space: 'user' | 'item' | 'property'): Term {
  const term = ids.term(id, space);
  if (isLiteral(term)) throw badInput(`${quoted(id)} is a plain value, not a resource`);
  return term;
}

export const propertyTerm = ({ ids, properties }: Pick<Graph, 'ids' | 'properties'>, id: string): Term =>
  subjectTerm(ids, spelledOut(properties.termOf(id)), 'property');

/** The scale that has been set for an item's ratings. Undefined too where its domain is not known yet. */
export function scaleCheck(index: {
  readonly tables: Tables;
  readonly graph: Graph;
}): (item: Term) => RatingScale | undefined {
  const { domains, ratingScale } = index.tables.settings;
  if (!domains.some((domain) => domain.ratingScale)) return () => ratingScale;
  return (item) => {
    const { graph } = index;
    const node = graph.nodeOf(item);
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
  return { ...event, user: subjectTerm(ids, event.user, 'user'), item };
}

/** The events of one file or one request, with those that repeat each other made one. */
export class EventBatch {
  /** How many events a later one took the place of. */
  replaced = 0;
  readonly table: EventTable;

  constructor(terms = new Dictionary()) {
    this.table = new EventTable(terms);
  }

  has(event: FeedbackEvent): boolean {
    return this.table.versionsOf(event).length > 0;
  }

  add(event: FeedbackEvent): void {
    const earlier = this.table.versionsOf(event).at(0);
    const isAnonymous = event.id === undefined && event.at === undefined;
    const merged = earlier && isAnonymous ? addedUp(this.table.eventAt(earlier), event) : event;
    if (earlier) this.table.remove(earlier);
    if (earlier && merged === event) this.replaced++;
    this.table.add(merged, '', DIRECT);
  }

  *[Symbol.iterator](): Generator<FeedbackEvent> {
    for (const row of this.table.rows()) yield this.table.eventAt(row);
  }
}

export function recordFeedback(draft: Draft, feedback: readonly FeedbackEvent[], now: number): void {
  const [{ events }, scaleOf] = [draft.tables, scaleCheck(draft)];
  const batch = new EventBatch();
  for (const [n, event] of feedback.entries()) {
    const resolved = at(`feedback[${n}]`, () => resolveEvent(draft.graph.ids, event, scaleOf));
    // A list's report counts events, so one that cites a list is not added to its twin.
    const staysApart =
      event.list && !event.id && event.at === undefined && !isOpinion(event.kind) && batch.has(resolved);
    batch.add(staysApart ? { ...resolved, id: `${event.list} ${now} ${n}` } : resolved);
  }
  // A retried event keeps its first time, so that it cannot overtake a later opinion.
  const firstTime = (event: FeedbackEvent) =>
    event.id
      ? events
          .versionsOf(event)
          .map((row) => events.eventAt(row))
          .find(({ kind, value }) => kind === event.kind && value === event.value)?.at
      : undefined;
  const timed = new EventBatch();
  for (const event of batch) timed.add({ ...event, at: event.at ?? firstTime(event) ?? now });
  for (const event of timed) draft.putEvent(event);
}

export function removeFeedback(draft: Draft, user: string, item: string): void {
  const { events } = draft.tables;
  const items = draft.namesOf(draft.graph.ids.term(item, 'item'));
  for (const name of draft.namesOf(draft.graph.ids.term(user, 'user'))) {
    draft.removeEvents(events.bySubject.rows(name).filter((row) => items.includes(events.object.get(row))));
  }
}
