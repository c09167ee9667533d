import { datatypeOf, isLiteral, isNumeric, numberOf, textOf, type Term } from './term.js';
import { xsd } from './vocabulary.js';

/** A value that has an order. A time is in milliseconds since 1970. */
export interface Quantity {
  readonly kind: 'number' | 'time';
  readonly value: number;
}

// A year with a plus or of over four digits needs its day, since "90210-12" is more likely a name.
const TIME =
  /^(-?\d{4}|(?:[+-]\d|[1-9])\d{3,11}(?=-\d\d-\d\d))(-\d\d(?:-\d\d)?)(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?(Z|[+-]\d\d:\d\d)?$/;

/** The calendar repeats itself after this long. */
const CYCLE = { years: 400, milliseconds: 146_097 * 86_400_000 };

/** Reads an ISO 8601 month, date or moment. One without a zone is UTC. As in XSD 1.1, the year 0000 is 1 BC. */
export function parseTime(text: string): number | undefined {
  const match = TIME.exec(text);
  if (!match) return undefined;
  const [, year, day, clock = 'T00:00', zone = 'Z'] = match;
  // Date.parse reads only some spellings of a year, and only some years, so it gets the like year from 2000 on.
  const cycles = Math.floor((Number(year) - 2000) / CYCLE.years);
  const time = Date.parse(`${Number(year) - cycles * CYCLE.years}${day}${clock}${zone}`);
  return Number.isNaN(time) ? undefined : time + cycles * CYCLE.milliseconds;
}

/** A year counts as a number. Digits in a plain text do not, since "007" is a name. */
export function quantityOf(term: Term): Quantity | undefined {
  if (!isLiteral(term)) return undefined;
  const isNumber = isNumeric(term) || datatypeOf(term) === xsd('gYear');
  const value = isNumber ? numberOf(term) : parseTime(textOf(term));
  return value === undefined ? undefined : { kind: isNumber ? 'number' : 'time', value };
}

/** Reads a quantity, and takes plain text for a number too, since publishers often leave the datatype out. */
export function looseQuantityOf(term: Term): Quantity | undefined {
  const value = isLiteral(term) ? numberOf(term) : undefined;
  return value === undefined ? quantityOf(term) : { kind: 'number', value };
}
