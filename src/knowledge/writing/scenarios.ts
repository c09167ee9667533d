import { dayOf } from '../../common/time.js';
import { audienceHash } from '../definitions/audience.js';
import type { Command } from '../definitions/command.js';
import { Exposures, exposuresKey, readExposuresKey } from '../definitions/exposures.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

export function removeScenario(draft: Draft, name: string): void {
  draft.set('scenario', draft.tables.settings.scenarioNamed(name).name, undefined);
}

/** A report can look this far back. */
const DAYS_KEPT = 400;

export function countLists(
  draft: Draft,
  { counts, exposures = [] }: Command & { type: 'countLists' },
  now: number,
): void {
  const { bookkeeping } = draft.tables;
  for (const [key, count] of counts)
    draft.set('listsServed', key, String(Number(bookkeeping.section('listsServed').get(key) ?? 0) + count));
  const stored = bookkeeping.section('exposures');
  for (const added of exposures) {
    const all = Exposures.parse(stored.get(exposuresKey(added)));
    all.count(added);
    for (const hash of added.users) all.audience.add(hash);
    draft.set('exposures', exposuresKey(added), JSON.stringify(all));
  }
  if (exposures.every((added) => stored.has(exposuresKey(added)))) return;
  for (const key of stored.keys())
    if (readExposuresKey(key).day < dayOf(now) - DAYS_KEPT) draft.set('exposures', key, undefined);
}

/** A hash could confirm a guessed id. */
export function forgetExposures(draft: Draft, users: Iterable<Term>): void {
  const hashes = Array.from(users, (user) => audienceHash(erasureMarker(user)));
  const needles = hashes.map((hash) => Buffer.from(hash.toString(16).padStart(8, '0'), 'hex'));
  for (const [key, json] of draft.tables.bookkeeping.section('exposures')) {
    // Reading an audience costs far more than a search of its bytes.
    const stored = Buffer.from(/"hashes":"([^"]*)"/.exec(json)?.[1] ?? '', 'base64');
    if (!needles.some((needle) => stored.includes(needle))) continue;
    const exposures = Exposures.parse(json);
    if (hashes.filter((hash) => exposures.audience.remove(hash)).length > 0)
      draft.set('exposures', key, JSON.stringify(exposures));
  }
}
