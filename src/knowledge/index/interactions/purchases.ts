import { memo } from '../../../common/collections.js';
import { dayOf } from '../../../common/time.js';
import type { UserItemGraph } from '../readers.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import { isKept, type Purchase } from './order-line.js';

// What the user-item matrix leaves out: each single purchase or use, with its time and its order.

/** The purchases that the user kept and did not come to dislike. */
export function keptPurchasesOf(graph: UserItemGraph, user: Node): Purchase[] {
  const { byUser, isHeldOut } = graph.interactions;
  const weights = byUser.toMap(user);
  return graph.ledger
    .purchasesOf(user)
    .filter((one) => isKept(one) && (weights.get(one.item) ?? 0) > 0 && !isHeldOut?.(user, one.item, one.time));
}

export interface Basket {
  readonly time: number;
  readonly items: ReadonlySet<Node>;
}

export const hasOrders = ({ events }: Statements): boolean => events.hasOrders;

/** A user's orders of more than one item. */
export function basketsOf(graph: UserItemGraph, user: Node): Basket[] {
  const byOrder = new Map<Node, { time: number; items: Set<Node> }>();
  for (const { item, time, order } of keptPurchasesOf(graph, user))
    if (order) memo(byOrder, order, () => ({ time, items: new Set() })).items.add(item);
  return [...byOrder]
    .filter(([, { items }]) => items.size > 1)
    .sort(([a], [b]) => graph.terms.compare(a, b))
    .map(([, basket]) => basket);
}

/** The days of some purchases, counted from 1970 and in order: all of them, and those of each item. */
export function purchaseDays(purchases: readonly Purchase[]): { all: number[]; byItem: Map<Node, number[]> } {
  const all: number[] = [];
  const byItem = new Map<Node, number[]>();
  for (const { item, time } of purchases.filter((one) => !Number.isNaN(one.time)).sort((a, b) => a.time - b.time)) {
    const day = dayOf(time);
    for (const days of [all, memo(byItem, item, () => [])]) if (days.at(-1) !== day) days.push(day);
  }
  return { all, byItem };
}
