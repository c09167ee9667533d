import { addTo, kthLargest, memo, sum, topK } from '../../../common/collections.js';
import { excused } from '../../../common/scheduling/deadline.js';
import { atOnce, forEach, type Work } from '../../../common/scheduling/pacing.js';
import { DAY_MS } from '../../../common/time.js';
import { lagging } from '../caches.js';
import type { UserItemGraph } from '../readers.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import { supportedGroups } from './minimum-support.js';

/** "Lately" is the first of these spans in which so many people chose something, or else the last. */
const WINDOWS = [
  { span: DAY_MS / 24, people: 1000 },
  { span: DAY_MS, people: 100 },
  { span: 7 * DAY_MS, people: 10 },
  { span: 30 * DAY_MS, people: 0 },
];
/** Whoever chose more items than this in one span would outweigh everybody else in its total. */
const MOST_ITEMS = 200;
/** How many spans before that are an item's past. */
const PAST_WINDOWS = 4;
/** The counts may lag only until as many events have come or gone as this share of the window's choices. */
const TOLERANCE = 0.02;
const MOST_KEPT = 2000;

export interface Trend {
  /** How many people chose the item lately. */
  readonly people: number;
  /** How many would have, if it had kept its share of all choices. */
  readonly expected: number;
}

/** By person: what they chose in one span. */
type Choices = Map<Node, Set<Node>>;

/** Every count here is of people, so no one person changes a trend, however many events they send. */
class Trends {
  rising: ReadonlyMap<Node, Trend> = new Map();
  /** It keeps its progress, so that requests can take turns at it. */
  readonly counting: Work;
  readonly #eventCount: number;
  readonly #minGroupSize: number;
  #eventsLately: number;

  constructor(private readonly graph: UserItemGraph) {
    this.#eventsLately = this.#eventCount = graph.events.size;
    this.#minGroupSize = graph.settings.get('minGroupSize');
    this.counting = this.#count();
  }

  get isFarBehind(): boolean {
    const { events, settings } = this.graph;
    return (
      Math.abs(events.size - this.#eventCount) >= TOLERANCE * this.#eventsLately ||
      settings.get('minGroupSize') !== this.#minGroupSize
    );
  }

  *#count(): Work {
    const { events, resources } = this.graph;
    const latest = new Map<Node, number>();
    yield* this.#forEachChoice((person, time) => time > (latest.get(person) ?? -Infinity) && latest.set(person, time));
    const groups = this.#groupsAmong([...latest.keys()]).map((group) =>
      group.map((person) => latest.get(person) ?? NaN),
    );
    // The present is the last moment by which a whole group had been here, so that old data has its trends too.
    const present = Math.max(...groups.map((times) => kthLargest(times.slice(), this.#minGroupSize)));
    const peopleWithin = (span: number) => groups.flat().filter((time) => present - time < span).length;
    const { span } = WINDOWS.find((window) => peopleWithin(window.span) >= window.people) ?? WINDOWS[0];

    const windows = Array.from({ length: 1 + PAST_WINDOWS }, (): Choices => new Map());
    yield* this.#forEachChoice((person, time, row) => {
      const choices = windows.at(Math.max(0, Math.floor((present - time) / span)));
      if (!choices) return;
      for (const item of resources.itemsNamed(events.object.get(row))) memo(choices, person, () => new Set()).add(item);
    });
    this.#eventsLately = sum(Array.from(windows[0].values(), ({ size }) => size));
    // A budget that ended the count here would leave it without a result for good.
    this.rising = excused(() => this.#risingAmong(windows.map((choices) => this.#audiencesOf(choices))));
  }

  #forEachChoice(visit: (person: Node, time: number, row: Row) => unknown): Work {
    const { events, aliases } = this.graph;
    return forEach(events.rows(), (row) => {
      const isChoice = events.kind(row) !== 'DISLIKE' && events.kind(row) !== 'RETURN';
      const time = events.at.get(row);
      if (isChoice && !Number.isNaN(time)) visit(aliases.representative(events.subject.get(row)), time, row);
    });
  }

  #groupsAmong(people: readonly Node[]): Node[][] {
    return supportedGroups(this.graph.interactions, people, (person) => person);
  }

  /** By item: the account holders who chose it, and the visitors where they are a group. */
  #audiencesOf(choices: Choices): Map<Node, Node[]> {
    const audiences = new Map<Node, Node[]>();
    for (const [person, items] of choices)
      if (items.size <= MOST_ITEMS) for (const item of items) addTo(audiences, item, person);
    for (const [item, people] of audiences) {
      const holders = people.filter((person) => !this.graph.interactions.isVisitor(person));
      if (people.length - holders.length < this.#minGroupSize) audiences.set(item, holders);
    }
    return audiences;
  }

  #risingAmong([lately, ...past]: readonly ReadonlyMap<Node, readonly Node[]>[]): Map<Node, Trend> {
    const totalOf = (window: typeof lately) => sum(Array.from(window.values(), ({ length }) => length));
    const scale = totalOf(lately) / Math.max(1, sum(past.map(totalOf)));
    const trends = Array.from(lately, ([item, audience]) => ({
      item,
      people: this.#groupsAmong(audience).flat().length,
      expected: scale * sum(past.map((window) => window.get(item)?.length ?? 0)),
    })).filter(({ people, expected }) => people > expected);
    const byGain = (a: (typeof trends)[0], b: typeof a) =>
      b.people - b.expected - (a.people - a.expected) || this.graph.terms.compare(a.item, b.item);
    return new Map(topK(trends, MOST_KEPT, byGain).map((trend) => [trend.item, trend]));
  }
}

const current = lagging(
  ['events', 'aliases', 'variants', 'settings'],
  (graph: UserItemGraph) => new Trends(graph),
  (trends) => trends.isFarBehind,
);

/** The items that have gained most on their own past. */
export function trendsOf(graph: UserItemGraph): ReadonlyMap<Node, Trend> {
  const trends = current(graph);
  atOnce(trends.counting);
  return trends.rising;
}
