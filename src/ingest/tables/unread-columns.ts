import { badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import type { FeedbackMapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { firstRowsOf, type Table } from '../readers/table.js';
import { isAbsent, valuesIn } from './cells.js';
import { isOpen, presentIn } from './feedback-columns.js';
import { isTimeName, meaningOfWord } from './names.js';
import { dateOrdersOf } from './times.js';

const SAMPLE_ROWS = 200;

export function unreadColumns(
  header: readonly string[],
  { columns, flags = {}, cancelled = [] }: FeedbackMapping,
): string[] {
  const read = presentIn(header, [...Object.values(columns).flat(), ...[flags, ...cancelled].flatMap(Object.keys)]);
  return header.filter((name) => name !== '' && !read.includes(name));
}

const SUSPICIONS = [
  {
    role: 'at',
    what: 'times',
    holds: (cell: string, name: string) =>
      dateOrdersOf(cell).length > 0 && (isTimeName(name) || !/^[\d.]+$/.test(cell)),
  },
  {
    role: 'kind',
    what: 'kinds of event',
    // "Used" is more often the condition of an item.
    holds: (cell: string) => meaningOfWord(cell) !== undefined && !/^used$/i.test(cell),
  },
] as const;

/** To lose the times, or to take views for purchases, would go unnoticed. */
export async function checkUnread(table: Table, mapping: FeedbackMapping): Promise<void> {
  const { header } = table;
  const open = SUSPICIONS.filter(
    ({ role }) => isOpen(header, mapping.columns[role]) && !(role === 'kind' && mapping.kind),
  );
  const unread = open.length > 0 ? unreadColumns(header, mapping) : [];
  const rows = unread.length > 0 ? await firstRowsOf(table, SAMPLE_ROWS) : [];
  for (const name of unread) {
    const position = header.indexOf(name);
    const cells = rows.map((row) => valuesIn(row.cells[position] ?? '')[0]).filter((cell) => !isAbsent(cell));
    for (const { role, what, holds } of open) {
      const suspects = cells.filter((cell) => holds(cell, name));
      if (suspects.length > cells.length / 2)
        throw badInput(
          advised(
            `the column ${quoted(name)} has ${what} such as ${quoted(suspects[0])}`,
            remark`; read it with ${option(`columns.${role}`, name)}, or leave it with ${option(`columns.${role}`, '')}`,
          ),
        );
    }
  }
}
