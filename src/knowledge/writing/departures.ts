import { memo } from '../../common/collections.js';
import type { FeedbackEvent } from '../definitions/feedback.js';
import { erasureMarker, type Bookkeeping } from '../definitions/settings/bookkeeping.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

// Deleted users, merged users and removed feedback are remembered by markers, so that old data does not bring them back.

const pairKey = (userMarker: string, itemMarker: string) => `${userMarker} ${itemMarker}`;

/**
 * For how long after a deletion the time of an event may still be that of one from before it. A device's clock may be
 * some minutes fast, and a file may give local times without their zone, which are up to 14 hours ahead.
 */
export const DOUBT_MS = { sent: 5 * 60_000, imported: 14 * 3_600_000 + 5 * 60_000 };

/** What a file would know an event by: its id and its line of an order, and without either its time. */
function identitiesOf({ item, kind, id, order, at }: FeedbackEvent): string[] {
  const known = [...(id ? [{ id }] : []), ...(order ? [{ order }] : [])];
  return (known.length > 0 ? known : [{ at }]).map((identity) => JSON.stringify([item, kind, identity]));
}

/** Reads what has departed. It is for one write, and keeps the markers that it works out. */
export class Departures {
  readonly #markers = new Map<Term, string>();

  constructor(private readonly bookkeeping: Bookkeeping) {}

  erasedAt(user: Term): number | undefined {
    const erased = this.bookkeeping.section('erased');
    return erased.size > 0 ? numberIn(erased.get(this.#markerOf(user))) : undefined;
  }

  /** Whether this very event was removed, or all feedback on its item after its effective `time`. */
  wasRemoved(event: FeedbackEvent, time: number): boolean {
    const user = this.#markerOf(event.user);
    if (this.bookkeeping.removalsNaming(user).size === 0) return false;
    const removed = this.bookkeeping.section('removedFeedback');
    return (
      predates(time, numberIn(removed.get(pairKey(user, this.#markerOf(event.item))))) ||
      identitiesOf(event).some((identity) => removed.has(pairKey(user, erasureMarker(identity))))
    );
  }

  /** The account that a user was merged into, or else the user. */
  accountOf(user: Term): Term {
    const merged = this.bookkeeping.section('merged');
    return (merged.size > 0 && merged.get(this.#markerOf(user))) || user;
  }

  #markerOf(term: Term): string {
    return memo(this.#markers, term, () => erasureMarker(term));
  }
}

const numberIn = (text?: string) => (text === undefined ? undefined : Number(text));

/** An event without a time may be of any age. */
export const predates = (time: number, departure?: number, doubt = 0): boolean =>
  departure !== undefined && !(time > departure + doubt);

/** Whether a user was deleted, or feedback removed, after this time. */
export function hasDepartedSince(bookkeeping: Bookkeeping, time: number): boolean {
  const times = [...bookkeeping.section('erased').values(), ...bookkeeping.section('removedFeedback').values()];
  return times.some((text) => Number(text) > time);
}

export function noteRemoval(draft: Draft, user: Term, removed: string, now: number): void {
  draft.set('removedFeedback', pairKey(erasureMarker(user), erasureMarker(removed)), String(now));
}

export function noteRemovalOfEvent(draft: Draft, event: FeedbackEvent, now: number): void {
  for (const identity of identitiesOf(event)) noteRemoval(draft, event.user, identity, now);
}

/** The account takes over what the visitor had removed, and whoever was merged into them. */
export function noteMerge(draft: Draft, visitor: Term, account: Term): void {
  const { bookkeeping } = draft.tables;
  const visitorMarker = erasureMarker(visitor);
  const accountMarker = erasureMarker(account);
  for (const marker of [visitorMarker, ...bookkeeping.mergedInto(visitorMarker)]) draft.set('merged', marker, account);
  draft.set('merged', accountMarker, undefined);
  draft.set('visited', visitorMarker, undefined);
  const removed = bookkeeping.section('removedFeedback');
  for (const key of bookkeeping.removalsNaming(visitorMarker)) {
    if (!key.startsWith(visitorMarker)) continue;
    const inherited = key.replace(visitorMarker, accountMarker);
    draft.set('removedFeedback', key, undefined);
    draft.set(
      'removedFeedback',
      inherited,
      String(Math.max(Number(removed.get(key)), Number(removed.get(inherited) ?? 0))),
    );
  }
}

/** Drops all that the bookkeeping has of the user with this marker. */
export function forgetMarkers(draft: Draft, marker: string): void {
  const { bookkeeping } = draft.tables;
  for (const name of [marker, ...bookkeeping.mergedInto(marker)]) draft.set('merged', name, undefined);
  for (const key of bookkeeping.removalsNaming(marker)) draft.set('removedFeedback', key, undefined);
  draft.set('visited', marker, undefined);
}

/** All that stays is the time, under the marker of each name that the person has had. */
export function noteErasure(draft: Draft, name: Term, now: number): void {
  const own = erasureMarker(name);
  forgetMarkers(draft, own);
  for (const marker of [own, ...draft.tables.bookkeeping.mergedInto(own)]) draft.set('erased', marker, String(now));
}
