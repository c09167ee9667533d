import { compareText } from '../../common/collections.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

/** Only the newest are of interest. */
export const MOST_ARRIVALS = 2000;

/** Notes when items joined the catalogue, for those that have no date of their own. */
export function noteArrivals(draft: Draft, items: readonly Term[], now: number): void {
  if (items.length === 0) return;
  const known = draft.tables.bookkeeping.section('arrived');
  const arriving = items.filter((item) => !known.has(item)).slice(0, MOST_ARRIVALS);
  const surplus = known.size + arriving.length - MOST_ARRIVALS;
  const oldest = surplus > 0 ? [...known].sort(([a, early], [b, late]) => +early - +late || compareText(a, b)) : [];
  for (const [item] of oldest.slice(0, surplus)) draft.set('arrived', item, undefined);
  for (const item of arriving) draft.set('arrived', item, String(now));
}

/** Notes when sources were last imported into, and forgets that of those which are gone. */
export function noteImport(draft: Draft, sources: readonly string[], now: number): void {
  const present = draft.tables.bookkeeping.section('source');
  for (const source of sources) draft.set('imported', source, present.has(source) ? String(now) : undefined);
}
