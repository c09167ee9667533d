import { evenSample, memo, topK } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { DAY_MS, dayOf } from '../../common/time.js';
import { sourceNames, type Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import type { Recommender } from '../ranking/recommender.js';
import { recommend } from './recommending.js';

// Whether all is well, for the admin.

export interface Day {
  readonly day: string;
  readonly events: number;
  readonly users: number;
  readonly items: number;
}

export interface Overview {
  readonly items: number;
  readonly users: number;
  readonly events: number;
  readonly days: readonly Day[];
  readonly strayEvents: number;
  readonly strayItems: readonly string[];
  readonly recommendedItems: number;
  readonly sampledUsers: number;
}

export interface SourceView {
  readonly name: string;
  readonly facts: number;
  readonly events: number;
  readonly importedAt?: Date;
}

const DAYS = 30;
const SAMPLED_USERS = 300;
const LIST_LENGTH = 10;
const STRAYS_NAMED = 5;

/** Up to the day of the newest event, so that old data has a chart too. */
function* daysOf({ events }: Statements): Work<Day[]> {
  let last = -Infinity;
  yield* forEach(events.rows(), (row) => events.at.get(row) > last && (last = events.at.get(row)));
  if (last === -Infinity) return [];
  const first = dayOf(last) - DAYS + 1;
  const days = Array.from({ length: DAYS }, () => ({ events: 0, users: new Set<Node>(), items: new Set<Node>() }));
  yield* forEach(events.rows(), (row) => {
    const place = dayOf(events.at.get(row)) - first;
    if (!(place >= 0 && place < DAYS) || !events.counts(row)) return;
    days[place].events++;
    days[place].users.add(events.subject.get(row));
    days[place].items.add(events.object.get(row));
  });
  return days.map(({ events: count, users, items }, n) => ({
    day: new Date((first + n) * DAY_MS).toISOString().split('T')[0],
    events: count,
    users: users.size,
    items: items.size,
  }));
}

export function* overviewOf(graph: UserItemGraph, recommender: Recommender): Work<Overview> {
  const { items, users, events, resources, ids, withdrawn } = graph;
  const strays = new Map<Node, number>();
  let [counted, strayEvents] = [0, 0];
  yield* forEach(events.rows(), (row) => {
    if (!events.counts(row)) return;
    counted++;
    const item = events.object.get(row);
    if (items.has(resources.itemsNamed(item)[0])) return;
    strayEvents++;
    strays.set(item, (strays.get(item) ?? 0) + 1);
  });
  const sample = evenSample(users.sorted, SAMPLED_USERS);
  const recommended = new Set<Node>();
  for (const user of sample) {
    const { nodes } = recommend(graph, recommender, { user: ids.idOf(user, 'user'), first: LIST_LENGTH });
    for (const { item } of nodes) recommended.add(item.node);
    yield;
  }
  return {
    items: items.bits.difference_size(withdrawn.bits),
    users: users.size,
    events: counted,
    days: yield* daysOf(graph),
    strayEvents,
    strayItems: topK(strays, STRAYS_NAMED, ([, a], [, b]) => b - a).map(([item]) => ids.idOf(item, 'item')),
    recommendedItems: recommended.size,
    sampledUsers: sample.length,
  };
}

export function* sourcesOf(tables: Statements, bookkeeping: Bookkeeping): Work<SourceView[]> {
  const counts = new Map<string, { facts: number; events: number }>();
  const countsOf = (source: string) => memo(counts, source, () => ({ facts: 0, events: 0 }));
  for (const kind of ['facts', 'events'] as const)
    yield* forEach(tables[kind].rows(), (row) => countsOf(tables.sourceOf(tables[kind].graph.get(row)))[kind]++);
  return sourceNames(bookkeeping).map((name) => {
    const time = bookkeeping.section('imported').get(name);
    return { name, ...countsOf(name), importedAt: time ? new Date(Number(time)) : undefined };
  });
}
