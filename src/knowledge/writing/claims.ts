import { latestMomentOf } from '../../common/time.js';
import { isTrade, type FeedbackEvent } from '../definitions/feedback.js';
import { MOST_EVENTS_AN_ORDER } from '../index/interactions/ledger.js';
import type { EventTable } from '../index/tables/event-table.js';
import type { Tables } from '../index/tables/tables.js';

/** A page tells of its order within this time. */
const CLAIM_MS = 3_600_000;

/** What a user's own token says of a purchase is a claim, which the ledger weighs. */
export function asClaim({ events, terms }: Tables, event: FeedbackEvent, now: number): FeedbackEvent {
  const { kind, order, amount } = event;
  if (!isTrade(kind) || (kind === 'CONSUME' && !order && !amount)) return event;
  const number = events.numberOf(order);
  // Or anybody could find out what is in an old order, by trying which claims give way to it.
  const isTooLate =
    events.byOrder.count(number) <= MOST_EVENTS_AN_ORDER &&
    events.linesOf(terms.find(event.user), number).length === 0 &&
    events.byOrder.some(
      number,
      (row) => !events.isClaimed(row) && !(latestMomentOf(events.at.get(row)) > now - CLAIM_MS),
    );
  return { ...event, isClaimed: true, order: isTooLate ? `${event.user} ${order}` : order };
}

/** Whether a claim has the id or the time of something confirmed, which it would replace. */
export const wouldOverrule = (events: EventTable, event: FeedbackEvent): boolean =>
  event.isClaimed === true && events.replacedBy(event).some((row) => !events.isClaimed(row));

/** The line of an export that has taken the place of this purchase. */
export function exportedLineOf(events: EventTable, event: FeedbackEvent): FeedbackEvent | undefined {
  const row = event.order && event.kind === 'CONSUME' ? events.versionsOf(event).at(0) : undefined;
  return row && !events.isLive(row) ? events.eventAt(row) : undefined;
}
