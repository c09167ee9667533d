import { badInput, quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { DATE_ORDERS, type DateOrder } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const CLOCK = /[T,\s]+(\d{1,2}):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*([ap]m)?\s*(?:Z|UTC|GMT)?(?:([+-])(\d\d):?(\d\d)?)?$/i;
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/i;
const MINUTE = 60_000;
const HOUR = 3_600_000;

type Day = [year: number, month: number, day: number];

interface Column {
  order?: DateOrder;
}

const fullYear = (digits: string) => Number(digits) + (digits.length > 2 ? 0 : Number(digits) < 70 ? 2000 : 1900);

function readDay(text: string, column: Column): Day | undefined {
  const parts = /^\d{8}$/.test(text)
    ? [text.slice(0, 4), text.slice(4, 6), text.slice(6)]
    : text.replace(/(?<=\d)(st|nd|rd|th)\b/i, '').split(/[\s,./-]+/);
  if (parts.length !== 3) return undefined;

  const named = parts.findIndex((part) => /^[a-z]{3,}$/i.test(part));
  if (named >= 0) {
    const month = MONTHS.findIndex((name) => name.startsWith(parts[named].toLowerCase())) + 1;
    const [first, last] = parts.filter((_, n) => n !== named);
    return first.length === 4 ? [Number(first), month, Number(last)] : [fullYear(last), month, Number(first)];
  }
  const [a, b, c] = parts.map(Number);
  if (parts[0].length === 4) return [a, b, c];
  // Nobody writes the month first with dots.
  const evident = a > 12 || text.includes('.') ? 'dmy' : b > 12 ? 'mdy' : undefined;
  const chosen = a === b ? 'dmy' : (column.order ??= evident);
  if (!chosen)
    throw badInput(
      advised(
        `${quoted(text)} could have its day or its month first`,
        remark`; say which with ${option('dateOrder')} dmy or mdy`,
      ),
    );
  return chosen === 'dmy' ? [fullYear(parts[2]), b, a] : [fullYear(parts[2]), a, b];
}

function timeOfDay([
  ,
  hours,
  minutes,
  seconds = '0',
  half,
  sign,
  zoneHours = '0',
  zoneMinutes = '0',
]: RegExpExecArray): number {
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  const second = Number(seconds.replace(',', '.'));
  if (Number(hours) > (half ? 12 : 24) || Number(minutes) > 59 || second >= 61) return NaN;
  const offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * HOUR + Number(zoneMinutes) * MINUTE);
  return hour * HOUR + Number(minutes) * MINUTE + Math.round(second * 1000) - offset;
}

/** Milliseconds since 1970. A time without a zone is UTC, so that every machine reads a file alike. NaN for no date. */
function timeIn(cell: string, column: Column): number {
  if (/^\d{9,10}(\.\d+)?$/.test(cell)) return Math.round(Number(cell) * 1000);
  // Milliseconds, microseconds or nanoseconds.
  if (/^\d{13}(\d{3}){0,2}(\.0)?$/.test(cell)) return Number(cell.slice(0, 13));
  const clock = CLOCK.exec(cell);
  const [year, month, day] = readDay(cell.slice(0, clock?.index).replace(WEEKDAY, ''), column) ?? [NaN, NaN, NaN];
  const midnight = new Date(Date.UTC(year, month - 1, day));
  const time = midnight.getTime() + (clock ? timeOfDay(clock) : 0);
  return midnight.getUTCFullYear() === year && midnight.getUTCMonth() === month - 1 ? time : NaN;
}

/** Reads one column, in which the first date that shows its order settles it for the rest. */
export function timeReader(order?: DateOrder): (cell: string) => number {
  const column: Column = { order };
  let last = { cell: '', time: NaN };
  return (cell) => {
    // The lines of an order repeat its time.
    if (cell !== last.cell) last = { cell, time: timeIn(cell, column) };
    const { time } = last;
    if (Number.isNaN(time))
      throw badInput(
        `${quoted(cell)} is not a date; write it as 2026-03-14 or 2026-03-14T20:10:00Z, or in Unix seconds`,
      );
    return time;
  };
}

/** The orders of day and month under which this is a date. None where it is no date. */
export const dateOrdersOf = (cell: string): DateOrder[] =>
  (/^[\w\s,.:/+-]{6,40}$/.test(cell) && /\d/.test(cell) ? DATE_ORDERS : []).filter(
    (order) => !Number.isNaN(timeIn(cell, { order })) && !(order === 'mdy' && /^\d+\.\d+\./.test(cell)),
  );
