import type { ColumnRole, FeedbackMapping } from '../../knowledge/definitions/mapping.js';
import { positionOf, type Table } from '../readers/table.js';
import { presentIn } from './feedback-columns.js';
import { moneyIn } from './numbers.js';

/** By order that has a discount as a whole: the share of its lines' prices that was paid. */
export async function sharesPaid(
  table: Table,
  { columns, decimalMark }: FeedbackMapping,
): Promise<Map<string, number>> {
  const { header, separator } = table;
  const cellOf = (role: ColumnRole) => {
    const position = positionOf(header, presentIn(header, columns[role]).at(0));
    return (cells: readonly string[]) => cells[position] ?? '';
  };
  const [order, discount, price, units] = (['order', 'discount', 'price', 'value'] as const).map(cellOf);
  const numberIn = (cell: string) => moneyIn(cell, separator, decimalMark);
  const orders = new Map<string, { discount: number; listed: number }>();
  for await (const rows of presentIn(header, columns.discount).length > 0 ? table.batches() : []) {
    for (const { cells } of rows) {
      const off = Math.abs(numberIn(discount(cells)) ?? 0);
      const sums = orders.get(order(cells)) ?? (off > 0 && { discount: off, listed: 0 });
      if (!sums) continue;
      sums.listed += (numberIn(price(cells)) ?? 0) * (numberIn(units(cells)) ?? 1);
      orders.set(order(cells), sums);
    }
  }
  return new Map(Array.from(orders, ([number, sums]) => [number, Math.max(0, 1 - sums.discount / sums.listed)]));
}
