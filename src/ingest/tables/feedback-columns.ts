import { badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { COLUMN_ROLES, type ColumnRole, type FeedbackMapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { positionOf } from '../readers/table.js';
import { headersFor, isRoleName, squeezed } from './names.js';
import type { ColumnNames } from './options.js';

type Header = readonly string[];
type Columns = FeedbackMapping['columns'];

/** The header that a flag names for a role, or else those that suggest it and that no flag has named for another. */
export function columnsFor(role: ColumnRole, header: Header, names: ColumnNames): string[] {
  const given = names[role];
  if (given !== undefined) return header.filter((name) => name !== '' && squeezed(name) === squeezed(given));
  const taken = Object.values(names).flatMap((name?: string) => (name ? squeezed(name) : []));
  return headersFor(
    role,
    header.filter((name) => !taken.includes(squeezed(name))),
  );
}

/** Whether a header names what feedback needs. Numbered orders will do for users, but a bare "order" may be a rank. */
export const isFeedbackHeader = (header: Header, names: ColumnNames = {}): boolean =>
  columnsFor('item', header, names).length > 0 &&
  (columnsFor('user', header, names).length > 0 ||
    columnsFor('order', header, names).some((name) => names.order ?? squeezed(name) !== 'order'));

export const presentIn = (header: Header, names: readonly string[] = []): string[] =>
  names.flatMap((name) => header[positionOf(header, name)] ?? []);

/** `--value-column` serves for ratings and counts alike, and rules out the other. */
function withRatings(flags: ColumnNames): ColumnNames {
  if (flags.value === undefined) return flags;
  return isRoleName('rating', flags.value)
    ? { ...flags, rating: flags.value, value: '' }
    : { ...flags, rating: flags.rating ?? '' };
}

function onlyColumnFor(role: ColumnRole, header: Header, names: ColumnNames): string[] {
  const found = columnsFor(role, header, names);
  const given = names[role];
  if (found.length > 1 && !['label', 'amount', 'price'].includes(role))
    throw badInput(
      advised(
        `${found.map(quoted).join(' and ')} could each be the ${role} column`,
        remark`; choose with ${option(`columns.${role}`)}`,
      ),
    );
  if (given && found.length === 0) throw badInput(`there is no column ${quoted(given)} among ${header.join(', ')}`);
  return found;
}

/** What the flags say, then what the earlier or ready mapping says, and for the rest what the names suggest. */
export function chosenColumns(header: Header, flags: ColumnNames, known: Columns): Columns {
  const names = withRatings(flags);
  const taken = presentIn(header, Object.values(known).flat());
  const free = header.filter((name) => !taken.includes(name));
  const columns = { ...known };
  for (const role of COLUMN_ROLES) {
    if (names[role] !== undefined) columns[role] = onlyColumnFor(role, header, names);
    const found = isOpen(header, columns[role]) ? onlyColumnFor(role, free, names) : [];
    if (found.length > 0) columns[role] = [...(columns[role] ?? []), ...found];
  }
  return columns;
}

/** Whether this file has none of a role's columns, though nobody has said that there is none. */
export const isOpen = (header: Header, names?: readonly string[]): boolean =>
  names?.length !== 0 && presentIn(header, names).length === 0;
