import { evenSample, inBatches } from '../../common/collections.js';
import type { TrainingGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';

/** A time from `start` up to `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** Somebody doing something at a time. */
export interface Moment {
  readonly user: Node;
  readonly time: number;
}

/** A replay tells the graph of its events in about this many batches. */
const STEPS = 150;

const eventsIn = ({ events }: UserItemGraph, { start, end }: Stretch): Row[] =>
  [...events.rows()]
    .filter((row) => events.at.get(row) >= start && events.at.get(row) < end)
    .sort((a, b) => events.at.get(a) - events.at.get(b));

/** At most `count` of them, spread evenly, and the earliest first. */
export function momentsIn(graph: UserItemGraph, stretch: Stretch, count: number): Moment[] {
  const { events, aliases, terms } = graph;
  const moments = new Map<string, Moment>();
  for (const row of eventsIn(graph, stretch)) {
    const [user, time] = [aliases.representative(events.subject.get(row)), events.at.get(row)];
    moments.set(`${user} ${time}`, { user, time });
  }
  const inOrder = [...moments.values()].sort((a, b) => a.time - b.time || terms.compare(a.user, b.user));
  return evenSample(inOrder, count);
}

/**
 * Lives through a stretch again. `begin` sees the graph as it was at the start, and gives what then visits each question.
 * That sees the graph as it was just before the question's time, through the code that follows a server's writes.
 */
export function replay<Question extends { readonly time: number }>(
  graph: TrainingGraph,
  stretch: Stretch,
  questions: readonly Question[],
  begin: () => (question: Question) => void,
): void {
  const { at } = graph.events;
  const rows = eventsIn(graph, stretch);
  let now = stretch.start;
  let told = 0;
  graph.holdingOut(
    (_user, _item, time) => time >= now,
    () => {
      const visit = begin();
      for (const batch of inBatches(questions, Math.ceil(questions.length / STEPS))) {
        const first = told;
        now = batch[0].time;
        while (told < rows.length && at.get(rows[told]) < now) told++;
        graph.reconsider(rows.slice(first, told));
        batch.forEach(visit);
      }
    },
  );
}
