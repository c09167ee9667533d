import { addTo, memo } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { FeedbackKind } from '../../knowledge/definitions/feedback.js';
import { armKey, armOf, ARMS, readListId, type Arm, type ServedList } from '../../knowledge/definitions/list-id.js';
import { originOf } from '../../knowledge/definitions/phases.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { textOf } from '../../knowledge/rdf/term.js';

/** Gives the list that an event cites. Many events share one. */
export function citationsIn({ events, terms }: Statements): (row: Row) => ServedList | undefined {
  const lists = new Map<Node, ServedList>();
  return (row) => {
    const node = events.list.get(row);
    return node ? (lists.get(node) ?? memo(lists, node, () => readListId(textOf(terms.term(node))))) : undefined;
  };
}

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
export function* overviewOf(graph: UserItemGraph, bookkeeping: Bookkeeping): Work<ListOutcomes[]> {
  const { events, settings, experiments, ledger } = graph;
  const listAt = citationsIn(graph);
  const origins = new Map(settings.scenarios.map(({ name }) => [name, experiments.timelineOf(name).origin]));
  const keyAt = (row: Row) => {
    const list = listAt(row);
    const isCurrent = list && originOf(list.phase) === (origins.get(list.scenario) ?? '');
    return isCurrent ? armKey(armOf(list), list.scenario) : undefined;
  };
  const cited = new Map<string, Row[]>();
  const buyers = new Set<Node>();
  yield* forEach(events.rows(), (row) => {
    const key = keyAt(row);
    if (key === undefined || !events.counts(row)) return;
    addTo(cited, key, row);
    if (events.kind(row) === 'CONSUME') for (const person of ledger.peopleAround(row)) buyers.add(person);
  });
  const purchases = new Map<string | undefined, number>();
  yield* forEach(buyers, (buyer) => {
    for (const key of ledger
      .purchasesOf(buyer)
      .filter(({ sold }) => sold > 0)
      .map(({ reports }) => reports.map(keyAt).find(Boolean)))
      purchases.set(key, (purchases.get(key) ?? 0) + 1);
  });
  const outcomesOf = (scenario: string, arm: Arm) => {
    const rows = cited.get(armKey(arm, scenario)) ?? [];
    const count = (kind: FeedbackKind) => rows.filter((row) => events.kind(row) === kind).length;
    return {
      scenario: scenario || undefined,
      arm,
      lists: Number(bookkeeping.section('listsServed').get(armKey(arm, scenario)) ?? 0),
      clicks: count('VIEW'),
      purchases: purchases.get(armKey(arm, scenario)) ?? 0,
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
