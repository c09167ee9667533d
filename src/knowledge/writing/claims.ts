import { DAY_MS } from '../../common/time.js';
import { isTrade, type FeedbackEvent } from '../definitions/feedback.js';
import { MOST_EVENTS_AN_ORDER } from '../index/interactions/ledger.js';
import type { EventTable } from '../index/tables/event-table.js';
import type { Tables } from '../index/tables/tables.js';

/** A page tells of its order within this time, even in another time zone than the export's. */
const CLAIM_MS = 2 * DAY_MS;

/** What a user's own token says of a purchase is a claim, which the ledger weighs. */
export function asClaim({ events, terms }: Tables, event: FeedbackEvent, now: number): FeedbackEvent {
  const { kind, order, amount } = event;
  if (!isTrade(kind) || (kind === 'CONSUME' && !order && !amount)) return event;
  const number = terms.find(`"${order ?? ''}"`);
  // Or anybody could find out what is in an old order, by trying which claims give way to it.
  const isTooLate =
    events.byOrder.count(number) <= MOST_EVENTS_AN_ORDER &&
    events.linesOf(terms.find(event.user), number).length === 0 &&
    events.byOrder.some(number, (row) => !events.isClaimed(row) && !(events.at.get(row) > now - CLAIM_MS));
  return { ...event, isClaimed: true, order: isTooLate ? `${event.user} ${order}` : order };
}

/** A claim changes nothing that is confirmed, nor does a retry or an old event undo an export. Either may add the list. */
export function besideStored(events: EventTable, event: FeedbackEvent, isOld = false): FeedbackEvent | undefined {
  const row = isTrade(event.kind) ? events.versionsOf(event).at(0) : undefined;
  if (!row || events.isClaimed(row)) return event;
  const stored = events.eventAt(row);
  const isRetry = !events.isLive(row) && stored.order && (isOld || (event.id !== undefined && event.id === stored.id));
  if (!event.isClaimed && !isRetry) return event;
  return event.list && !stored.list ? { ...stored, list: event.list } : undefined;
}
