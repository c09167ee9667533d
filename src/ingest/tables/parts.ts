import { remarkIn, SemrecError } from '../../common/errors.js';
import type { Remark } from '../../common/remarks.js';
import type { ImportPart } from '../../knowledge/definitions/import.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import type { Table, TableRow } from '../readers/table.js';
import { isSumLabel } from './names.js';

const CELLS_A_PART = 8000;

/** A note that has yet to be worded for whoever imports. */
export interface RemarkPart {
  readonly type: 'remark';
  readonly remark: Remark | string;
}

export type Parts = AsyncGenerator<ImportPart | RemarkPart | ParseError, void>;

export const noteOf = (said: Remark | string): RemarkPart => ({ type: 'remark', remark: said });

/** A complaint about a row as a fault at its line. Any other error stays as it is. */
export const atLine = (line: number | undefined, error: unknown): unknown =>
  error instanceof SemrecError && error.code === 'BAD_USER_INPUT' ? new ParseError(remarkIn(error), line) : error;

/** Whether a row holds totals: its first text says so, and it has nothing else but numbers. */
export function isSumRow({ cells }: TableRow): boolean {
  const first = cells.findIndex(Boolean);
  return isSumLabel(cells[first] ?? '') && cells.slice(first + 1).every((cell) => !/\p{L}{4}/u.test(cell));
}

/** Reads each row, and yields the faults of bad ones among batches of the rest. `isSum` has the last word on a "Total". */
export async function* inParts<T>(
  table: Table,
  read: (row: TableRow) => readonly T[],
  partOf: (batch: T[]) => ImportPart,
  isSum: (row: TableRow) => boolean = () => true,
): Parts {
  const size = CELLS_A_PART / Math.min(40, table.header.length);
  let batch: T[] = [];
  for await (const rows of table.batches(true)) {
    for (const row of rows) {
      try {
        if (isSumRow(row) && isSum(row)) yield noteOf(`passed over the sums in line ${row.line}`);
        else if (row.fault) yield new ParseError(row.fault, row.line);
        else batch.push(...read(row));
      } catch (error) {
        const fault = atLine(row.line, error);
        if (!(fault instanceof ParseError)) throw error;
        yield fault;
      }
      if (batch.length < size) continue;
      yield partOf(batch);
      batch = [];
    }
  }
  yield partOf(batch);
}
