import { memo } from '../../common/collections.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { INNER_LIST_MARK, LIST_MARK, MAX_COLUMNS, type Table, type TableRow } from './table.js';

const MAX_DEPTH = 20;

/** An object of JSON, a row of Parquet or an item of a feed. */
export interface NestedRecord {
  readonly value: unknown;
  readonly line: number;
  readonly fault?: string;
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);

export const textOfDate = (date: Date): string =>
  Number.isNaN(date.getTime()) ? '' : date.toISOString().replace(/T00:00:00\.000Z$/, '');

/** What lies beyond 15 digits is the noise of arithmetic. */
export const textOfNumber = (number: number): string =>
  Number.isNaN(number) ? '' : String(Number.isInteger(number) ? number : Number(number.toPrecision(15)));

function textOfValue(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (typeof value === 'number') return textOfNumber(value);
  if (typeof value === 'bigint' || typeof value === 'boolean') return String(value);
  return value instanceof Date ? textOfDate(value) : '';
}

interface Flattening {
  put(column: string, text: string): void;
  noteList?(path: string): void;
}

/** Nested fields get names such as `brand.name`. The fields of a list's objects become lists, which stay in step. */
function flatten(value: unknown, path: string, into: Flattening, depth = 0, mark = LIST_MARK): void {
  if (depth > MAX_DEPTH) throw new ParseError(`its records are nested over ${MAX_DEPTH} deep`);
  if (Array.isArray(value)) {
    into.noteList?.(path);
    const columns = new Map<string, string[]>();
    value.forEach((element, n) => {
      const put = (column: string, text: string) =>
        (memo(columns, column, () => new Array<string>(value.length).fill(''))[n] = text);
      flatten(element, path, { put }, depth + 1, INNER_LIST_MARK);
    });
    for (const [column, texts] of columns) into.put(column, texts.join(mark));
  } else if (isObject(value) && !ArrayBuffer.isView(value)) {
    for (const key in value) flatten(value[key], path ? `${path}.${key}` : key, into, depth + 1, mark);
  } else if (value !== null && value !== undefined) into.put(path, textOfValue(value));
  else if (!path.includes('.')) into.put(path, '');
}

/** Makes a table of nested records. It reads them all for the header, since any may have a field that no other has. */
export async function tableOfRecords(
  read: (isLast?: boolean) => AsyncIterable<readonly NestedRecord[]>,
): Promise<Table | undefined> {
  const positions = new Map<string, number>();
  const lists = new Set<string>();
  const fields: Flattening = {
    put(column) {
      if (positions.has(column)) return;
      if (positions.set(column, positions.size).size > MAX_COLUMNS)
        throw new ParseError(`its records have over ${MAX_COLUMNS} different fields`);
    },
    noteList: (path) => lists.add(path),
  };
  let firstFault: NestedRecord | undefined;
  for await (const records of read()) {
    for (const record of records) {
      if (isObject(record.value)) flatten(record.value, '', fields);
      else firstFault ??= record;
    }
  }
  if (positions.size === 0 && firstFault) throw new ParseError(faultOf(firstFault), firstFault.line);
  if (positions.size === 0) return undefined;

  function rowOf(record: NestedRecord): TableRow {
    const cells = new Array<string>(positions.size).fill('');
    if (!isObject(record.value)) return { cells, line: record.line, fault: faultOf(record) };
    flatten(record.value, '', { put: (column, text) => (cells[positions.get(column) ?? 0] = text) });
    return { cells, line: record.line };
  }
  async function* batches(isLast?: boolean): AsyncGenerator<TableRow[]> {
    for await (const records of read(isLast))
      yield records.map(rowOf).filter(({ cells, fault }) => fault ?? cells.some(Boolean));
  }
  return { header: [...positions.keys()], lists: [...lists], batches };
}

const faultOf = ({ fault = 'a record must be an object with named fields' }: NestedRecord) => fault;
