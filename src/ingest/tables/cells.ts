import { memo } from '../../common/collections.js';
import { badInput, quoted } from '../../common/errors.js';
import { isLink, type ColumnMapping, type DateOrder, type DecimalMark } from '../../knowledge/definitions/mapping.js';
import { isFullIri } from '../../knowledge/rdf/ids.js';
import type { Value } from '../../knowledge/rdf/term.js';
import { INNER_LIST_MARK, LIST_MARK } from '../readers/table.js';
import { halfWidth, readingsOf, readNumber } from './numbers.js';
import { dateOrdersOf, timeReader } from './times.js';

/** How spreadsheets and databases write a value that is not there. */
const ABSENT = /^([-–—/?\s]*|#?N\/?A|n\/a|NULL|null|NaN|nan|\\N)$/;
/** As text, these may mean something. */
const NO_QUANTITY = /^(n\/?a|null|none|nan)$/i;

const EXPONENT = /^\d([.,]\d+)?E\+\d\d$/i;

export function checkId(id: string): string {
  if (EXPONENT.test(id))
    throw badInput(
      `the id ${quoted(id)} has lost its digits in a spreadsheet; export the file again, with that column as text`,
    );
  return id;
}

const LIST_MARKS = new RegExp(`[${LIST_MARK}${INNER_LIST_MARK}]`);

/** The values of one cell. A backslash makes the separator after it part of a value. */
export function valuesIn(cell: string, split?: string): string[] {
  const elements = cell.split(LIST_MARKS);
  if (split === undefined) return elements;
  return elements.flatMap((element) =>
    element
      .replaceAll(`\\${split}`, LIST_MARK)
      .split(split)
      .map((part) => part.replaceAll(LIST_MARK, split).trim()),
  );
}

/** A value as its column's mapping has it written. */
export function rewritten(text: string, { without, values, absent }: ColumnMapping): string {
  const rest = without && text.startsWith(without) ? text.slice(without.length) : text;
  return values && Object.hasOwn(values, rest) ? values[rest] : absent?.includes(rest) ? '' : rest;
}

export const isAbsent = (cell: string): boolean => ABSENT.test(cell);
export const isNoQuantity = (cell: string): boolean => ABSENT.test(cell) || NO_QUANTITY.test(cell);

const CURRENCY = String.raw`[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|AUD|CAD|CHF|JPY|INR)(?=\s)`;
const MEASURE = new RegExp(
  String.raw`^([-−+]?)(${CURRENCY})?\s*([-−]?(?:\d{1,3}(?:[\s'’]\d{3})+(?!\d)|\d|[.,]\d)[\d.,]*(?:e[+-]?\d+|E[+-]\d+)?)(\s*)([\p{L}\p{Sc}%°"].{0,19})?$`,
  'u',
);
/** Other letters that touch a number, as in 4WD, make it a name. */
const TOUCHING_UNIT = /^([kmgt]b|[kmc]?m|[km]?g|m?l|cc|k?wh?|hp|in|lbs?|oz|min|h|[%"]|°[cf]?|\p{Sc})$/iu;

export interface Measure {
  /** Still with its separators. */
  readonly digits: string;
  readonly unit: string;
}

/** " 7 Seats", "$15,490", "8.7 L / 100 km" */
export function measureIn(cell: string): Measure | undefined {
  const [, sign, currency = '', digits, space, suffix = ''] = MEASURE.exec(halfWidth(cell)) ?? [];
  if (!digits || (suffix && !space && !TOUCHING_UNIT.test(suffix)) || readingsOf(sign + digits).size === 0)
    return undefined;
  return { digits: sign + digits, unit: `${currency} ${suffix}`.trim() };
}

/** A key for a unit, which is the same for "1 door" and "2 Doors". */
export const unitKey = (unit: string): string =>
  unit
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+|(?<=\p{L}{2})s$/gu, '');

const BOOLEANS = new Map(Object.entries({ true: true, yes: true, y: true, false: false, no: false, n: false }));

export const booleanIn = (cell: string): boolean | undefined => BOOLEANS.get(cell.toLowerCase());

/** How one column of one file writes its numbers and dates. */
export interface Spelling {
  readonly separator?: string;
  readonly decimalMark?: DecimalMark;
  readonly dateOrder?: DateOrder;
  readonly unit?: string;
}

/** Reads texts as the column's type. A misfit gives undefined, and a text with two readings throws. */
function valueReader(
  { type, unit, prefix = '' }: ColumnMapping,
  spelling: Spelling,
): (text: string) => Value | undefined {
  const readTime = timeReader(spelling.dateOrder);
  const expected = unitKey(unit ?? spelling.unit ?? '');
  switch (type) {
    case 'number':
      return (text) => {
        const measure = measureIn(text);
        if (!measure || (measure.unit && unitKey(measure.unit) !== expected)) return undefined;
        return readNumber(
          measure.digits,
          spelling.separator,
          spelling.decimalMark ?? (/[$£]/.test(measure.unit) && spelling.separator !== ';' ? '.' : undefined),
        );
      };
    case 'date':
      return (text) =>
        dateOrdersOf(text).length > 0
          ? new Date(readTime(text)).toISOString().replace(/T00:00:00\.000Z$|\.000(?=Z)/, '')
          : undefined;
    case 'boolean':
      return (text) => (/^[01]$/.test(text) ? text === '1' : booleanIn(text));
    default:
      return (text) =>
        isLink(type) && !isFullIri(text)
          ? prefix + (prefix.endsWith(':') || isFullIri(prefix) ? text.replaceAll(' ', '_') : text)
          : text;
  }
}

export interface Cell {
  readonly values: readonly Value[];
  /** What could not be read as the column's type. */
  readonly misfits: readonly string[];
}

const EMPTY_CELL: Cell = { values: [], misfits: [] };
const CELLS_KEPT = 5000;

export function cellReader(column: ColumnMapping, spelling: Spelling): (cell: string) => Cell {
  const { type, split, absent, first } = column;
  const isMissing = absent
    ? (text: string) => text === ''
    : type === 'text' || type === 'category' || isLink(type)
      ? isAbsent
      : isNoQuantity;
  const read = valueReader(column, spelling);
  const known = new Map<string, Cell>();
  return (cell) => {
    if (type === 'ignore') return EMPTY_CELL;
    if (known.size > CELLS_KEPT) known.clear();
    return memo(known, cell, () => {
      const texts = valuesIn(cell, split)
        .map((text) => rewritten(text, column))
        .filter((text) => !isMissing(text))
        .slice(0, first);
      const values = texts.map(read);
      return {
        values: values.filter((value) => value !== undefined),
        misfits: texts.filter((_, n) => values[n] === undefined),
      };
    });
  };
}
