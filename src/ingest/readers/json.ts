import { parse as parseLosslessly } from 'lossless-json';
import { Readable } from 'node:stream';
import { inBatches } from '../../common/collections.js';
import { messageOf, quoted } from '../../common/errors.js';
import { remark } from '../../common/remarks.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { jsonError, wholeJson } from '../../knowledge/rdf/parsing/json-text.js';
import { isObject, tableOfRecords, type NestedRecord } from './records.js';
import type { Table } from './table.js';
import { inLines, type TextFile } from './text-file.js';

/** `JSON.parse` would round an id of so many digits. */
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;

const parsed = (text: string): unknown =>
  LONG_NUMBER.test(text)
    ? parseLosslessly(text, null, (digits) => (/^-?\d+$/.test(digits) ? digits : Number(digits)))
    : JSON.parse(text);

function recordOf(text: string, line: number): NestedRecord {
  try {
    return { value: parsed(text), line };
  } catch (error) {
    return { value: undefined, line, fault: `this is not JSON: ${messageOf(error)}` };
  }
}

export const openJsonLines = (file: TextFile): Promise<Table | undefined> =>
  tableOfRecords(async function* (isLast) {
    let number = 0;
    for await (const lines of inLines(file.pieces(isLast)))
      yield lines.flatMap((text) => (number++, text.trim() ? recordOf(text, number) : []));
  });

/** The lists of objects in an answer such as `{ "data": { "products": [...] } }`, by their paths. */
function listsIn(value: unknown, path: string[] = []): [path: string, records: unknown[]][] {
  if (Array.isArray(value)) return path.length === 0 || value.some(isObject) ? [[path.join('.'), value]] : [];
  if (!isObject(value) || path.length > 3) return [];
  return Object.entries(value).flatMap(([key, inner]) => listsIn(inner, [...path, key]));
}

function recordsIn(document: unknown, name?: string): unknown[] {
  const entries = isObject(document) ? Object.entries(document) : [];
  const fieldsOf = (value: unknown) => (isObject(value) ? Object.keys(value)[0] : undefined);
  const isByIds =
    entries.length > 1 && entries.every(([, one]) => fieldsOf(one) && fieldsOf(one) === fieldsOf(entries[0][1]));
  if (isByIds) return entries.map(([id, record]) => ({ id, ...(record as object) }));
  const all = listsIn(document);
  const lists = all.filter(([path]) => name === undefined || path === name);
  if (lists.length === 1) return lists[0][1];
  if (all.length === 0) return [document];
  throw new ParseError(
    remark`choose one of its lists with ${option('sheet')}: ${all.map(([path]) => quoted(path)).join(', ')}`,
  );
}

/** Reads a whole JSON file as a table. `name` is the path of the list to read, where there are several. */
export async function openJson(file: TextFile, name?: string): Promise<Table | undefined> {
  const text = await wholeJson(file.pieces(true));
  if (text.trim() === '') return undefined;
  let document: unknown;
  try {
    document = parsed(text);
  } catch (error) {
    throw jsonError(text, error);
  }
  const records = recordsIn(document, name).map((value, n) => ({ value, line: n + 1 }));
  return tableOfRecords(() => Readable.from(inBatches(records, 1000)));
}
