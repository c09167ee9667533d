import type { Join } from '../definitions/import.js';
import { isOfTracker } from '../definitions/mapping.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import { isVisitorIri } from '../definitions/visitor.js';
import type { Row } from '../index/tables/row-index.js';
import { isLiteral } from '../rdf/term.js';
import type { Draft } from './draft.js';
import { mergeUsers } from './merging.js';

/** As trackers make them, such as a UUID. Nobody could guess one. */
const isRandomId = (id: string) => id.length >= 16 && /^[^@\s]*\d[^@\s]*$/.test(id) && !/^\d+$/.test(id);

/**
 * Merges anonymous ids into the users who signed in under them. Any browser can tell a tracker anything, and must not
 * get at an account that way. So an id that could be guessed gives up only what trackers said, and only this once.
 */
export function joinUsers(draft: Draft, joins: readonly Join[], now: number): void {
  const { graph, tables } = draft;
  const { facts, events, settings, bookkeeping } = tables;
  const isTracked = (row: Row) => isOfTracker(settings.mappingOf(tables.sourceOf(events.graph.get(row)), 'feedback'));
  for (const [device, user] of joins) {
    const [from, into] = [device, user].map((id) => graph.ids.term(id, 'user'));
    const node = graph.nodeOf(from);
    const isAnonymous =
      graph.accountOf(from) === from &&
      bookkeeping.mergedInto(erasureMarker(from)).size === 0 &&
      (isVisitorIri(from) || facts.bySubject.count(node) === 0) &&
      (isRandomId(device) || events.bySubject.rows(node).every(isTracked));
    const account = graph.nodeOf(into);
    const mayBeUser =
      graph.users.has(account) || !(graph.items.has(account) || bookkeeping.section('erased').has(erasureMarker(into)));
    if (isAnonymous && mayBeUser && ![from, into].some(isLiteral))
      mergeUsers(draft, device, user, now, isRandomId(device));
  }
}
