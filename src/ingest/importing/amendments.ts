import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { dayOf, isWholeDay } from '../../common/time.js';
import type { StoredQuad } from '../../knowledge/definitions/change.js';
import { guestOf } from '../../knowledge/definitions/visitor.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { EventTable } from '../../knowledge/index/tables/event-table.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';

/** A file of feedback, beside what was known before it. */
export interface Export {
  readonly lines: EventTable;
  /** Whether it has a column that says if an order was cancelled. */
  readonly hasStates: boolean;
  readonly earlier: EventTable;
  readonly hadStates: (row: Row) => boolean;
}

/**
 * The earlier events that a later export of their order does away with: lines that the order no longer has, and a
 * cancellation that no longer holds. Lines that have no product in common with the earlier ones are a further part of
 * the order, as where each supplier has a file.
 */
export function* outdatedBy(file: Export, index: { readonly graph: Graph }): Work<StoredQuad[]> {
  const { lines, earlier } = file;
  const outdated: StoredQuad[] = [];
  const done = new Set<Row>();
  yield* forEach(earlier.size > 0 ? lines.rows() : [], (row) => {
    const order = lines.order.get(row);
    if (earlier.byOrder.count(order) === 0 || lines.kind(row) !== 'CONSUME' || done.delete(row)) return;
    const purchases = lines.linesOf(lines.subject.get(row), order).filter((line) => lines.kind(line) === 'CONSUME');
    for (const line of purchases) if (line !== row) done.add(line);
    outdated.push(...outdatedInOrder(file, purchases, index.graph).map((old) => earlier.quadAt(old)));
  });
  return outdated;
}

function outdatedInOrder(
  { lines, hasStates, earlier, hadStates }: Export,
  purchases: readonly Row[],
  { terms, aliases, variants }: Graph,
): Row[] {
  const [first] = purchases;
  const order = lines.order.get(first);
  const buyers = new Set([lines.subject.get(first), terms.find(guestOf(lines.eventAt(first).order ?? ''))]);
  const before = [...buyers].flatMap((buyer) => earlier.linesOf(buyer, order));
  const missing = before.filter((row) => lines.versionsOfRow(earlier, row).length === 0);
  if (missing.length === 0) return [];

  const itemAt = (table: EventTable, row: Row) => aliases.representative(table.object.get(row));
  const items = purchases.map((row) => itemAt(lines, row));
  const products = items.map((item) => variants.productOf(item));
  const isListed = (row: Row) => products.includes(variants.productOf(itemAt(earlier, row)));
  if (!before.some((row) => earlier.kind(row) === 'CONSUME' && isListed(row))) return [];

  // A cancellation has the time that its export gave the order, which a live event may have made more exact.
  const isAtOrder = (time: number) =>
    [
      lines.at.get(first),
      ...before.filter((row) => earlier.kind(row) === 'CONSUME').map((row) => earlier.at.get(row)),
    ].some((own) => Object.is(own, time) || (isWholeDay(time) && dayOf(own) === dayOf(time)));
  const isCancellation = (row: Row) => !earlier.isLive(row) && hadStates(row) && isAtOrder(earlier.at.get(row));
  // A list of what went back says nothing of what stayed.
  const returns = lines.linesOf(lines.subject.get(first), order).filter((row) => lines.kind(row) === 'RETURN');
  const isAllBack = lines.unitsIn(returns) >= lines.unitsIn(purchases);
  // The ledger counts a product and its variant once, and the live one knows its list and its time of day.
  const isSettledLater = (row: Row) => {
    const item = itemAt(earlier, row);
    const product = variants.productOf(item);
    return item === product ? products.includes(item) && !items.includes(item) : items.includes(product);
  };
  return missing.filter((row) =>
    earlier.kind(row) === 'RETURN'
      ? hasStates && isCancellation(row)
      : earlier.kind(row) === 'CONSUME' &&
        (!isAllBack || isListed(row)) &&
        !(earlier.isLive(row) && isSettledLater(row)),
  );
}

/** A tracker has only a browser's word. So it adds no purchase to an order that a key or the shop's own export has told of. */
export function* dropKnownOrders(lines: EventTable, earlier: EventTable, isTracked: (row: Row) => boolean): Work {
  yield* forEach(earlier.size > 0 ? lines.rows() : [], (row) => {
    const known = lines.kind(row) === 'CONSUME' ? earlier.linesOf(lines.subject.get(row), lines.order.get(row)) : [];
    if (known.some((other) => earlier.kind(other) === 'CONSUME' && !earlier.isClaimed(other) && !isTracked(other)))
      lines.remove(row);
  });
}
