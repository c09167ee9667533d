import { badInput, quoted } from '../../errors.js';
import { parseNumber } from '../../rdf/term.js';

export type DecimalMark = '.' | ',';

const GROUPED = { '.': /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/, ',': /^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?$/ };

function readWith(mark: DecimalMark, text: string): number | undefined {
  const other = mark === '.' ? ',' : '.';
  if (text.includes(other) && !GROUPED[mark].test(text)) return undefined;
  return parseNumber(text.replaceAll(other, '').replace(',', '.'));
}

/** Reads 4.5, 4,5 and 1 234. It will not guess at 1,234, nor at 1.234 in a table that may use decimal commas. */
export function readNumber(cell: string, separator: string, mark?: DecimalMark): number {
  const plain = mark !== ',' && separator !== ';' ? parseNumber(cell) : undefined;
  if (plain !== undefined) return plain;
  const text = cell.replace(/(?<=\d)[\s'’](?=\d{3}(\D|$))/g, '').replace('−', '-');
  const readings = new Set((mark ? [mark] : (['.', ','] as const)).flatMap((one) => readWith(one, text) ?? []));
  if (readings.size === 1) return [...readings][0];
  if (readings.size === 0) throw badInput(`${quoted(cell)} is not a number`);
  throw badInput(`${quoted(cell)} could be ${[...readings].join(' or ')}; say which with --decimal-mark`);
}
