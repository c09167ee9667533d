import type { Trend } from '../../knowledge/definitions/learned.js';
import { RecentFans } from '../../knowledge/index/interactions/recent-fans.js';
import type { ItemGraph, TrainingGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Case } from './cases.js';

interface Choice {
  readonly time: number;
  readonly user: Node;
  readonly item: Node;
}

const LEAST_CHOICES = 1000;
/** Lengths of "lately" to try, as shares of all choices. */
const SHARES = [1 / 8, 1 / 32, 1 / 128];
const SHORTEST = 100;
const LONGEST = 20_000;
/** What knowing the latest choices must add to the logarithm of the next one's likelihood. */
const CLEAR_GAIN = 0.15;

/** Those that have a time, the oldest first. */
function choicesOf(graph: UserItemGraph): Choice[] {
  const { interactions, terms, users, events } = graph;
  const choices: Choice[] = [];
  for (const user of events.hasTimes ? users : []) {
    for (const [item, { weight, event }] of interactions.interactionsOf(user))
      if (weight > 0 && events.at.get(event)) choices.push({ time: events.at.get(event), user, item });
  }
  return choices.sort((a, b) => a.time - b.time || terms.compare(a.user, b.user) || terms.compare(a.item, b.item));
}

/**
 * How much better each choice of the later half is foreseen by the last `length` and all earlier ones together, than by
 * all alone. It looks a quarter of that length ahead, so that one shop's or one person's burst does not pass for a trend.
 */
function gainOf({ terms, items }: ItemGraph, choices: readonly Choice[], length: number): number {
  const ever = new Int32Array(terms.size);
  const lately = new Int32Array(terms.size);
  const lead = length >> 2;
  let gain = 0;
  let count = 0;
  for (let n = 0; n + lead + 1 < choices.length; n++) {
    ever[choices[n].item]++;
    lately[choices[n].item]++;
    if (n >= length) lately[choices[n - length].item]--;
    const { item, time } = choices[n + lead + 1];
    if (2 * n < choices.length || time === choices[n].time || ever[item] === 0) continue;
    const usual = (ever[item] + 1) / (n + items.size);
    gain += Math.log((usual + lately[item] / length) / 2 / usual);
    count++;
  }
  return count >= LEAST_CHOICES / 4 ? gain / count : 0;
}

/** The stretch of the latest choices that best foresees the next, if any clearly beats counting all of them alike. */
export function trendOf(graph: UserItemGraph): Trend | undefined {
  const choices = choicesOf(graph);
  if (choices.length < LEAST_CHOICES) return undefined;
  const [{ length, gain }] = SHARES.map((share) =>
    Math.min(LONGEST, Math.max(SHORTEST, Math.round(share * choices.length))),
  )
    .map((one) => ({ length: one, gain: gainOf(graph, choices, one) }))
    .sort((a, b) => b.gain - a.gain);
  return gain > CLEAR_GAIN ? { choices: length, since: choices[choices.length - length].time } : undefined;
}

export interface DatedCase extends Case {
  /** When the first of its relevant items was chosen. NaN where that is not known. */
  readonly time: number;
}

/** The earliest first. To be called before their feedback is held out. */
export function dated(graph: UserItemGraph, cases: readonly Case[]): DatedCase[] {
  const timeOfCase = ({ profile, relevant }: Case) =>
    profile.asOf ??
    Array.from(graph.interactions.interactionsOf(profile.user, relevant).values(), ({ event }) =>
      graph.events.at.get(event),
    ).reduce((a, b) => (b < a || Number.isNaN(a) ? b : a), NaN);
  return cases.map((one) => ({ ...one, time: timeOfCase(one) })).sort((a, b) => (a.time || 0) - (b.time || 0));
}

/** Goes through time, so that each case is asked as it would have been then. */
export class Replay {
  readonly recentFans: RecentFans;
  readonly #choices: readonly Choice[];
  readonly #firstChosen = new Map<Node, number>();
  #next = 0;

  constructor(
    graph: TrainingGraph,
    private readonly trend: Trend,
  ) {
    this.recentFans = new RecentFans(graph.terms, graph.interactions);
    this.#choices = choicesOf(graph);
    for (const { item, time } of this.#choices.toReversed()) this.#firstChosen.set(item, time);
  }

  /** The case without the items that nobody knew yet, and with `recentFans` as they stood. */
  moveTo(one: DatedCase): Case {
    for (; this.#choices.at(this.#next) && this.#choices[this.#next].time < one.time; this.#next++) {
      const come = this.#choices[this.#next];
      const gone = this.#choices[this.#next - this.trend.choices] as Choice | undefined;
      this.recentFans.set(come.user, come.item, true);
      if (gone) this.recentFans.set(gone.user, gone.item, false);
    }
    const isYetToCome = (item: Node) => (this.#firstChosen.get(item) ?? NaN) >= one.time;
    return one.within
      ? one
      : { ...one, isYetToCome, relevant: new Set([...one.relevant].filter((item) => !isYetToCome(item))) };
  }
}
