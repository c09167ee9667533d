import { addTo } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { FeedbackKind } from '../../knowledge/definitions/feedback.js';
import { armKey, armOf, ARMS, readListId, type Arm, type ServedList } from '../../knowledge/definitions/list-id.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { textOf } from '../../knowledge/rdf/term.js';

/** Visits each event that cites a list. */
export const eachCitation = ({ events, terms }: Statements, visit: (row: Row, list: ServedList) => void): Work =>
  forEach(events.rows(), (row) => {
    const list = events.list.get(row);
    if (list && events.counts(row)) visit(row, readListId(textOf(terms.term(list))));
  });

export interface ListOutcomes {
  /** Absent for the lists that named none. */
  readonly scenario?: string;
  readonly arm: Arm;
  readonly lists: number;
  readonly clicks: number;
  readonly purchases: number;
  readonly likes: number;
  readonly dislikes: number;
  /** How many people gave any of that feedback. */
  readonly users: number;
}

/** The totals of every scenario, over all time. */
export function* overviewOf(tables: Statements, bookkeeping: Bookkeeping): Work<ListOutcomes[]> {
  const { events, settings } = tables;
  const cited = new Map<string, Row[]>();
  yield* eachCitation(tables, (row, list) => addTo(cited, armKey(armOf(list), list.scenario), row));
  const outcomesOf = (scenario: string, arm: Arm) => {
    const rows = cited.get(armKey(arm, scenario)) ?? [];
    const count = (kind: FeedbackKind) => rows.filter((row) => events.kind(row) === kind).length;
    return {
      scenario: scenario || undefined,
      arm,
      lists: Number(bookkeeping.section('listsServed').get(armKey(arm, scenario)) ?? 0),
      clicks: count('VIEW'),
      purchases: count('CONSUME'),
      likes: count('LIKE'),
      dislikes: count('DISLIKE'),
      users: new Set(rows.map((row) => events.subject.get(row))).size,
    };
  };
  return ['', ...settings.section('scenario').keys()]
    .sort()
    .flatMap((scenario) => ARMS.map((arm) => outcomesOf(scenario, arm)))
    .filter(({ lists, users }) => lists + users > 0);
}
