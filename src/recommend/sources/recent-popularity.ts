import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Source } from './source.js';

/** A path of no steps, worth the number of people who chose the item lately. Only where training found that fashions change. */
export const recentPopularity: Source = {
  name: 'recentPopularity',
  kind: 'POPULAR',
  walk({ recentFans, minGroupSize }) {
    if (!recentFans) return undefined;
    const countOf = (item: Node) => recentFans.count(item, minGroupSize);
    return {
      nominate(candidates) {
        for (const item of recentFans.leaders(minGroupSize)) candidates.add(item, countOf(item));
        return false;
      },
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) sink.add(slot, countOf(keys[slot]), 0, NONE, 1, 0);
      },
      trace: (_, item) => ({ steps: [], wording: { shape: 'TRENDING', item, count: countOf(item) } }),
    };
  },
};
