import { addTo } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { FeedbackEvent } from '../../knowledge/definitions/feedback.js';
import type { Cancellation } from '../../knowledge/definitions/import.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';
import type { EventTable } from '../../knowledge/index/tables/event-table.js';
import type { Term } from '../../knowledge/rdf/term.js';

/**
 * For each cancellation, a return of each purchase in its order. Of the tables, the later has the last word on a line.
 * A refund is often sent by a server that does not know the buyer, so its user only chooses among orders of one number.
 */
export function* returnsFor(
  cancellations: readonly Cancellation[],
  terms: Dictionary,
  tables: readonly EventTable[],
  termOfUser: (id: string) => Term,
): Work<FeedbackEvent[][]> {
  const orders = cancellations.map(({ order }) => terms.find(`"${order}"`));
  const wanted = new Set(orders.filter(Boolean));
  const lines = new Map<Node, FeedbackEvent[]>();
  for (const table of wanted.size > 0 ? tables : []) {
    yield* forEach(table.rows(), (row) => {
      const order = table.order.get(row);
      if (wanted.has(order) && table.kind(row) === 'CONSUME') addTo(lines, order, table.eventAt(row));
    });
  }
  return cancellations.map(({ order, user: id, at }, n) => {
    const all = lines.get(orders[n]) ?? [];
    const own = all.filter(({ user }) => id !== undefined && user === termOfUser(id));
    const isOfOneUser = all.every(({ user }) => user === all[0].user);
    const byItem = new Map((isOfOneUser ? all : own).map((line) => [line.item, line]));
    return Array.from(byItem.values(), ({ user, item, value }) => ({ user, item, kind: 'RETURN', value, order, at }));
  });
}
