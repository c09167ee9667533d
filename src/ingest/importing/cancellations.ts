import { sum } from '../../common/collections.js';
import type { FeedbackEvent } from '../../knowledge/definitions/feedback.js';
import type { Cancellation } from '../../knowledge/definitions/import.js';
import type { Dictionary } from '../../knowledge/index/tables/dictionary.js';
import type { EventTable } from '../../knowledge/index/tables/event-table.js';
import type { Term } from '../../knowledge/rdf/term.js';

/** Cents that were rounded away do not make a refund a partial one. */
const ROUNDING = 0.005;

/**
 * A return for each purchase in the order. A refund of less than was paid takes back money and no units, since nothing
 * says which lines it is for. A refund is often sent by a server that does not know the buyer, so its user only chooses
 * among orders of one number. Of the tables, the first that has the order counts.
 */
export function returnsFor(
  { order, user: id, at, amount }: Cancellation,
  terms: Dictionary,
  tables: readonly EventTable[],
  termOfUser: (id: string) => Term,
): FeedbackEvent[] {
  const number = tables[0].numberOf(order);
  const linesIn = (table: EventTable) => {
    const own = id === undefined ? [] : table.linesOf(terms.find(termOfUser(id)), number);
    const all = (own.length > 0 ? own : table.byOrder.rows(number)).filter((row) => table.kind(row) === 'CONSUME');
    const confirmed = all.filter((row) => !table.isClaimed(row));
    const exported = confirmed.filter((row) => !table.isLive(row));
    const rows = [exported, confirmed].find(({ length }) => length > 0) ?? all;
    const isOfOneUser = rows.every((row) => table.subject.get(row) === table.subject.get(rows[0]));
    return isOfOneUser ? rows.filter((row) => table.counts(row)).map((row) => table.eventAt(row)) : [];
  };
  const lines = tables.map(linesIn).find(({ length }) => length > 0) ?? [];
  const paid = sum(lines.map((line) => line.amount ?? 0));
  return lines.map(({ user, item, value, amount: own = 0 }) => ({
    user,
    item,
    kind: 'RETURN',
    order,
    at,
    ...(amount && amount < paid - ROUNDING ? { value: 0, amount: (amount * own) / paid } : { value }),
  }));
}
