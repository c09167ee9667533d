import { DAY_MS, dayOf } from '../../common/time.js';
import type { Command } from '../definitions/command.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import { WRITTEN_SOURCES } from '../definitions/source.js';
import { IDLE_DAYS, isVisitorIri } from '../definitions/visitor.js';
import type { Graph } from '../index/graph.js';
import type { Node } from '../index/tables/dictionary.js';
import type { QuadTable } from '../index/tables/quad-table.js';
import type { Row } from '../index/tables/row-index.js';
import type { Tables } from '../index/tables/tables.js';
import type { Term } from '../rdf/term.js';
import { ownedFacts } from './belongings.js';
import { forgetMarkers } from './departures.js';
import type { Draft } from './draft.js';

/** The times of events are the sender's to choose, and interests have none, so the day of the last write is noted. */
export function noteVisit(draft: Draft, user: Term, now: number): void {
  if (isVisitorIri(user)) draft.set('visited', erasureMarker(user), String(dayOf(now)));
}

/** Whether the last write under this marker was long ago. Undefined where none has been noted. */
export function isIdle({ bookkeeping }: Tables, marker: string, now: number): boolean | undefined {
  const day = bookkeeping.section('visited').get(marker);
  return day === undefined ? undefined : Number(day) < dayOf(now) - IDLE_DAYS;
}

/** A backend may still record events for them, and one who is the same as an account is no mere visitor. */
export function isAbandoned({ tables, aliases, terms }: Graph, visitor: Node, now: number): boolean {
  const { events } = tables;
  return (
    isIdle(tables, erasureMarker(terms.term(visitor)), now) === true &&
    !aliases.isLinked(visitor) &&
    !events.bySubject.some(visitor, (row) => events.at.get(row) > now - IDLE_DAYS * DAY_MS)
  );
}

/** What came through the API. What a file says of a visitor stays as long as its source does. */
export const writtenRows = (tables: Tables, table: QuadTable, visitor: Node): Row[] =>
  table.bySubject.rows(visitor).filter((row) => WRITTEN_SOURCES.includes(tables.sourceOf(table.graph.get(row))));

/**
 * Starts the clock for visitors who have no write noted, and removes those who are abandoned, leaving no marker.
 * `markers` are of visitors of whom nothing else is left.
 */
export function reviewVisitors(
  draft: Draft,
  { visitors, markers }: Command & { type: 'reviewVisitors' },
  now: number,
): void {
  const { tables, graph } = draft;
  for (const visitor of visitors) {
    const node = tables.terms.find(visitor);
    if (!tables.mentions(node)) continue;
    if (isIdle(tables, erasureMarker(visitor), now) === undefined) noteVisit(draft, visitor, now);
    else if (isAbandoned(graph, node, now)) {
      draft.removeEvents(writtenRows(tables, tables.events, node));
      draft.removeFacts(ownedFacts(tables, writtenRows(tables, tables.facts, node)));
      forgetMarkers(draft, erasureMarker(visitor));
    }
  }
  for (const marker of markers) if (isIdle(tables, marker, now)) forgetMarkers(draft, marker);
}
