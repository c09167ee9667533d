import { badInput, quoted } from '../../common/errors.js';
import { boundOf, upperBoundOf } from './constraint.js';

/** Each end is a date or a time in ISO 8601, and may be left open. A day as its end includes the whole of it. */
export interface Span {
  readonly from?: string;
  readonly until?: string;
}

export function spanOf({ from, until }: Span): { first: number; last: number } {
  for (const end of [from, until])
    if (end !== undefined && boundOf(end).kind !== 'time')
      throw badInput(`${quoted(end)} is not a date such as 2026-03-14`);
  const first = from === undefined ? -Infinity : boundOf(from).value;
  const last = until === undefined ? Infinity : upperBoundOf(until).value;
  if (first > last) throw badInput('`from` comes after `until`');
  return { first, last };
}
