import { kthLargest } from '../../common/collections.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

interface Choice {
  readonly time: number;
  readonly user: Node;
  readonly item: Node;
}

const LEAST_CHOICES = 1000;
/** Lengths of "lately" to try, as shares of all choices. */
const SHARES = [1 / 8, 1 / 32, 1 / 128];
const SHORTEST = 30;
const LONGEST = 20_000;
/** What knowing the latest choices must add to the logarithm of the next one's likelihood. */
const CLEAR_GAIN = 0.15;

/** Those that have a time, the oldest first. */
export function choicesOf(graph: UserItemGraph): Choice[] {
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

/** How long the stretch of choices usually takes that best foresees the next, if any clearly beats counting all alike. */
export function paceOf(graph: UserItemGraph): number | undefined {
  const choices = choicesOf(graph);
  if (choices.length < LEAST_CHOICES) return undefined;
  const [{ length, gain }] = SHARES.map((share) =>
    Math.min(LONGEST, Math.max(SHORTEST, Math.round(share * choices.length))),
  )
    .map((one) => ({ length: one, gain: gainOf(graph, choices, one) }))
    .sort((a, b) => b.gain - a.gain);
  if (gain <= CLEAR_GAIN) return undefined;
  const later = choices.slice(choices.length >> 1);
  const spans = later
    .slice(length)
    .map(({ time }, n) => time - later[n].time)
    .filter(Boolean);
  return spans.length > 0 ? kthLargest(spans, Math.ceil(spans.length / 2)) : undefined;
}
