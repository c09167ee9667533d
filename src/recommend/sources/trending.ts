import { trendsOf } from '../../knowledge/index/interactions/trends.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Source } from './source.js';

/** Keeps a handful of people from outdoing a real rise. */
const SHRINKAGE = 3;

/**
 * A path of no steps, for an item that more people chose lately than its own past would have it: the Pearson residual
 * of its count. So a steady best seller does not rise, and neither does everything on a busy day.
 */
export const trending: Source = {
  name: 'trending',
  kind: 'POPULAR',
  walk({ graph, minGroupSize }) {
    const trends = trendsOf(graph);
    const weightOf = (item: Node) => {
      const { people = 0, expected = 0 } = trends.get(item) ?? {};
      const isSupported = Math.min(people, graph.interactions.fans(item)) >= minGroupSize;
      return isSupported ? (people - expected) / Math.sqrt(expected + SHRINKAGE) : 0;
    };
    return {
      nominate(candidates) {
        for (const item of trends.keys()) if (weightOf(item) > 0) candidates.add(item, weightOf(item));
        return true;
      },
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) sink.add(slot, weightOf(keys[slot]), 0, NONE, 3, 0);
      },
      trace: (_, item) => ({ steps: [], wording: { shape: 'RISING', item, count: trends.get(item)?.people } }),
    };
  },
};
