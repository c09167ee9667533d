import { createHash } from 'node:crypto';
import { memo } from '../../../common/collections.js';
import { isAbsoluteIri } from '../../rdf/ids.js';
import { parseNumber, type Term } from '../../rdf/term.js';
import { readMatch } from '../match.js';
import { readTimeline } from '../phases.js';
import { isEnrichment, WRITTEN_SOURCES } from '../source.js';
import { expect, Sections, type EntryCheck, type SectionEntry } from './sections.js';

const checkBucket: EntryCheck = (_key, text) =>
  expect(/^([\dA-Za-z+/]{16})+$/.test(text), 'participants are in base 64');

/** What semrec notes for itself. It is stored as settings are, but nobody configures it and no index depends on it. */
export const BOOKKEEPING_CHECKS = {
  source: (name) => expect(name !== '', 'a source needs a name'),
  imported: (_source, time) => expect(parseNumber(time) !== undefined, 'an import needs a time'),
  listsServed: (_placement, count) => expect(/^\d+$/.test(count), 'lists are counted in whole numbers'),
  exposures: (_dayAndPlacement, json) => expect('lists' in JSON.parse(json), 'exposures have a count of lists'),
  phases: (_scenario, json) => expect(Array.isArray(readTimeline(json).phases), 'a scenario has a list of phases'),
  participants: checkBucket,
  signedIn: checkBucket,
  arrived: (_item, time) => expect(parseNumber(time) !== undefined, 'an arrival needs a time'),
  document: (id) => expect(isAbsoluteIri(id), 'a document is named by an IRI'),
  finding: (source) => expect(isEnrichment(source), 'a finding is named by its source'),
  match: (_item, json) => expect(Array.isArray(readMatch(json).candidates), 'a match has candidates'),
  erased: (_marker, time) => expect(parseNumber(time) !== undefined, 'an erasure needs a time'),
  removedFeedback: (_markers, time) => expect(parseNumber(time) !== undefined, 'a removal needs a time'),
  merged: (_marker, account) => expect(isAbsoluteIri(account), 'a user is merged into an IRI'),
  visited: (_marker, day) => expect(/^\d+$/.test(day), 'a visit needs a day'),
} satisfies Record<string, EntryCheck>;

export type BookkeepingSection = keyof typeof BOOKKEEPING_CHECKS;
/** All that a thread needs which only answers queries. */
export const READ_SECTIONS: readonly BookkeepingSection[] = ['arrived', 'phases', 'signedIn'];

type Entry = SectionEntry<BookkeepingSection>;

/** The markers that an entry is found by: that of a merge's account, and both of a removal. */
function partiesTo({ section, key, value }: Entry): string[] {
  if (section === 'merged') return [`into ${erasureMarker(value)}`];
  return section === 'removedFeedback' ? key.split(' ') : [];
}

/** The markers of departures grow without end, so they are indexed, and no write needs to read them all. */
export class Bookkeeping extends Sections<BookkeepingSection> {
  readonly #keysByParty = new Map<string, Set<string>>();

  /** The markers of those who were merged into the account with this marker. */
  mergedInto(marker: string): ReadonlySet<string> {
    return this.#keysByParty.get(`into ${marker}`) ?? new Set();
  }

  /** The keys of the removals that name this marker, as their user or as what was removed. */
  removalsNaming(marker: string): ReadonlySet<string> {
    return this.#keysByParty.get(marker) ?? new Set();
  }

  override set(entry: Entry): void {
    this.#forget(entry);
    super.set(entry);
    for (const party of partiesTo(entry)) memo(this.#keysByParty, party, () => new Set()).add(entry.key);
  }

  override unset(entry: Entry): void {
    this.#forget(entry);
    super.unset(entry);
  }

  #forget({ section, key }: Entry): void {
    const value = this.section(section).get(key);
    for (const party of value === undefined ? [] : partiesTo({ section, key, value })) {
      const keys = this.#keysByParty.get(party);
      if (keys?.delete(key) && keys.size === 0) this.#keysByParty.delete(party);
    }
  }
}

export const isBookkeeping = (section: string): section is BookkeepingSection =>
  Object.hasOwn(BOOKKEEPING_CHECKS, section);

/** Recognises a user without keeping their id. It confirms a guess, so those of deleted users are in no export. */
export const erasureMarker = (user: Term): string => createHash('sha256').update(user).digest('hex');

export const sourceNames = (bookkeeping: Bookkeeping): string[] =>
  [...bookkeeping.section('source').keys(), ...WRITTEN_SOURCES].sort();
