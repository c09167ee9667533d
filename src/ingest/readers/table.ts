import type { Remark } from '../../common/remarks.js';
import { foldedName } from '../../knowledge/rdf/ids.js';

/** Between the elements of a nested list in one cell. */
export const LIST_MARK = '\u001f';
/** Between the elements of a list inside such an element. */
export const INNER_LIST_MARK = '\u001e';

export const MAX_COLUMNS = 2000;

export interface TableRow {
  readonly cells: readonly string[];
  /** Of the file, or where that has no lines, the number of the record. */
  readonly line: number;
  /** Why its cells cannot be trusted. */
  readonly fault?: Remark | string;
}

/** Any form of file as named columns of trimmed text. */
export interface Table {
  readonly header: readonly string[];
  readonly headerLine?: number;
  /** Only delimited text has one. */
  readonly separator?: string;
  /** The paths of the nested lists, which only records have. */
  readonly lists?: readonly string[];
  /** Reads the file anew, without its empty rows. Only the last reading counts as progress. */
  batches(isLast?: boolean): AsyncIterable<readonly TableRow[]>;
}

/** Knows a header by its names. */
export type HeaderTest = (cells: readonly string[]) => boolean;

/** Whatever its letter case, spaces, dashes and underscores. -1 where there is none. */
export function positionOf(header: readonly string[], name = ''): number {
  const wanted = foldedName(name);
  return wanted === '' ? -1 : header.findIndex((cell) => foldedName(cell) === wanted);
}

/** Whether a row says something, and is not the header again. */
export const isData = (header: readonly string[], cells: readonly string[]): boolean =>
  cells.some(Boolean) && !header.every((name, n) => name === cells[n]);

export async function firstRowsOf(table: Table, count: number): Promise<TableRow[]> {
  const rows: TableRow[] = [];
  for await (const batch of table.batches()) if (rows.push(...batch.slice(0, count - rows.length)) >= count) break;
  return rows;
}
