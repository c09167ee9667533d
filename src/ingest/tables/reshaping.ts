import { memo } from '../../common/collections.js';
import type { ColumnMapping, Mapping } from '../../knowledge/definitions/mapping.js';
import { foldedName, plainIri } from '../../knowledge/rdf/ids.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { LIST_MARK, positionOf, type Table, type TableRow } from '../readers/table.js';
import { rewritten } from './cells.js';
import { wildcardIn } from './patterns.js';

// Each of these gives a table in which a row says all that there is to say of one thing.

const MAX_ATTRIBUTES = 1000;

function withRows(table: Table, change: (row: TableRow) => TableRow | TableRow[]): Table {
  async function* batches(isLast?: boolean) {
    for await (const rows of table.batches(isLast)) yield rows.flatMap(change);
  }
  return { ...table, batches };
}

export const isWithinList = (name: string, list: string): boolean => name === list || name.startsWith(`${list}.`);

/** A row for each element of a nested list. */
export function exploded(table: Table, list?: string): Table {
  const positions = list ? table.header.flatMap((name, n) => (isWithinList(name, list) ? n : [])) : [];
  if (positions.length === 0) return table;
  return withRows(table, (row) => {
    const elements = positions.map((position) => row.cells[position]?.split(LIST_MARK) ?? []);
    return Array.from({ length: Math.max(...elements.map(({ length }) => length)) }, (_, n) => {
      const cells = [...row.cells];
      positions.forEach((position, k) => (cells[position] = elements[k][n] ?? ''));
      return { ...row, cells };
    });
  });
}

/** Gives all the rows of a product the first value that any of them has in these columns. */
export async function filledIn(
  table: Table,
  productColumn: string | undefined,
  names: readonly string[],
): Promise<Table> {
  const key = positionOf(table.header, productColumn);
  const positions = names.map((name) => positionOf(table.header, name));
  if (key < 0 || positions.length === 0) return table;
  const products = new Map<string, string[]>();
  for await (const rows of table.batches()) {
    for (const { cells } of rows.filter((row) => row.cells[key] && !row.fault)) {
      const known = memo(products, cells[key], () => []);
      positions.forEach((position, k) => (known[k] ||= cells[position] ?? ''));
    }
  }
  return withRows(table, (row) => {
    const cells = [...row.cells];
    products.get(cells[key])?.forEach((text, k) => (cells[positions[k]] = text));
    return { ...row, cells };
  });
}

/** Adds a column for each attribute that pairs of columns name, as "Size" in `Option1 Name` beside `Option1 Value`. */
export async function pivoted(
  table: Table,
  attributes: Mapping['attributes'],
): Promise<{ table: Table; columns: Record<string, ColumnMapping> }> {
  const { header } = table;
  const pairs = header.flatMap((column, name) => {
    const number = attributes && wildcardIn(attributes.name, column);
    const value = attributes && number !== undefined ? positionOf(header, attributes.value.replace('*', number)) : -1;
    return value >= 0 ? { name, value } : [];
  });
  if (pairs.length === 0) return { table, columns: {} };
  const filledPairs = ({ cells }: TableRow) =>
    pairs.filter(({ name, value }) => cells[name] && rewritten(cells[value] ?? '', attributes?.column ?? {}));

  const found = new Map<string, { name: string; position: number }>();
  for await (const rows of table.batches()) {
    for (const row of rows)
      for (const { name } of filledPairs(row))
        memo(found, foldedName(row.cells[name]), () => ({
          name: row.cells[name],
          position: header.length + found.size,
        }));
    if (found.size > MAX_ATTRIBUTES) throw new ParseError(`its rows name over ${MAX_ATTRIBUTES} different attributes`);
  }
  const columns = Object.fromEntries(
    Array.from(found.values(), ({ name }) => [
      `${name} (attribute)`,
      {
        type: 'text',
        ...attributes?.column,
        property: /[\s:]/.test(name) ? plainIri('property', name) : name,
      } as const,
    ]),
  );
  const wider = withRows(table, (row) => {
    const cells = Array.from(
      { length: header.length + found.size },
      (_, n) => (n < header.length && row.cells[n]) || '',
    );
    for (const { name, value } of filledPairs(row))
      cells[found.get(foldedName(row.cells[name]))?.position ?? cells.length] = row.cells[value];
    return { ...row, cells };
  });
  return { table: { ...wider, header: [...header, ...Object.keys(columns)] }, columns };
}
