import { CHOICE_GAIN } from '../../knowledge/index/interactions/minimum-support.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import type { ScoringContext } from './context.js';
import type { Walk } from './source.js';

/** A group's choices count as if it had this many more members who chose nothing. */
const SHRINKAGE = 10;
/** Whoever chose more than this is hardly one person, and would cost as much as a whole group. */
const MOST_CHOICES = 5000;

/** What one group that belongs to the asker chose. */
export interface Group {
  readonly anchor: Node;
  readonly items: readonly Node[];
  readonly weights: readonly number[];
  readonly people: readonly number[];
}

/**
 * Each item by the share of the members who chose it. The asker may know who the members are, so choosers are counted
 * only up to all but `minGroupSize` of them: an item that all chose then looks like one that some did not.
 */
export function choicesOf(context: ScoringContext, anchor: Node, everybody: readonly Weighted[], strength = 1): Group {
  const { graph, workspace, minGroupSize } = context;
  const { byUser } = graph.interactions;
  const members = everybody.filter(({ node }) => byUser.count(node) <= MOST_CHOICES);
  const most = members.length - minGroupSize;
  if (most < minGroupSize) return { anchor, items: [], weights: [], people: [] };
  const total = members.reduce((sum, { weight }) => sum + weight, 0) * (1 + SHRINKAGE / members.length);
  const { size, keys, sums, people } = workspace.choices.of(context, members, byUser, graph.terms.size, CHOICE_GAIN);
  const group = {
    anchor,
    items: new Array<Node>(size),
    weights: new Array<number>(size),
    people: new Array<number>(size),
  };
  for (let slot = 0; slot < size; slot++) {
    group.items[slot] = keys[slot];
    group.people[slot] = Math.min(most, people[slot]);
    group.weights[slot] = (strength * sums[slot] * group.people[slot]) / people[slot] / total;
  }
  return group;
}

/** One path through each group to each of its choices. */
export function groupWalk(
  groups: readonly Group[],
  traceOf: (group: number, item: Node, people: number) => Trace,
): Walk | undefined {
  if (groups.every(({ items }) => items.length === 0)) return undefined;
  return {
    nominate(candidates) {
      for (const { items, weights } of groups)
        for (let n = 0; n < items.length; n++) candidates.add(items[n], weights[n]);
      return true;
    },
    follow({ index }, sink) {
      groups.forEach(({ anchor, items, weights }, key) => {
        for (let n = 0; n < items.length; n++)
          if (index[items[n]] > 0) sink.add(index[items[n]] - 1, weights[n], 0, anchor, key, 0);
      });
    },
    trace: ({ key }, item) => traceOf(key, item, groups[key].people[groups[key].items.indexOf(item)]),
  };
}
