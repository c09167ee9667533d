import { badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { DECIMAL_MARKS, type DecimalMark } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { parseNumber } from '../../knowledge/rdf/term.js';

const GROUPED = { '.': /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/, ',': /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/ };

function readWith(mark: DecimalMark, text: string): number | undefined {
  const other = mark === '.' ? ',' : '.';
  if (text.includes(other) && !GROUPED[mark].test(text)) return undefined;
  return parseNumber(text.replaceAll(other, '').replace(',', '.'));
}

/** East Asian keyboards type digits and signs of their own. */
export const halfWidth = (text: string): string => text.replace(/[\uff01-\uff5e]/g, (sign) => sign.normalize('NFKC'));

/** What the number is under each decimal mark that can read it. */
export function readingsOf(cell: string): Map<DecimalMark, number> {
  const text = halfWidth(cell)
    .replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, '')
    .replace('−', '-');
  return new Map(
    DECIMAL_MARKS.flatMap((mark) => [readWith(mark, text) ?? []].flat().map((number) => [mark, number] as const)),
  );
}

function readingsUnder(cell: string, separator?: string, mark?: DecimalMark): number[] {
  const plain = mark !== ',' && separator !== ';' ? parseNumber(cell) : undefined;
  if (plain !== undefined) return [plain];
  return [
    ...new Set([...readingsOf(cell)].flatMap(([one, number]) => (mark === undefined || one === mark ? number : []))),
  ];
}

/** A number with or without its currency. Undefined where there is none, or where it has two readings. */
export function moneyIn(cell: string, separator?: string, mark?: DecimalMark): number | undefined {
  const readings = readingsUnder(cell.replace(/\p{Sc}|\b[A-Z]{3}\b/gu, '').trim(), separator, mark);
  return readings.length === 1 ? readings[0] : undefined;
}

/** Reads 4.5, 4,5 and 1 234. It will not guess at 1,234, nor at 1.234 in a table that may use decimal commas. */
export function readNumber(cell: string, separator?: string, mark?: DecimalMark): number {
  const readings = readingsUnder(cell, separator, mark);
  if (readings.length === 1) return readings[0];
  if (readings.length === 0) throw badInput(`${quoted(cell)} is not a number`);
  throw badInput(
    advised(`${quoted(cell)} could be ${readings.join(' or ')}`, remark`; say which with ${option('decimalMark')}`),
  );
}
