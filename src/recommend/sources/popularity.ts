import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import type { Source } from './source.js';

export function popularityTrace({ interactions }: UserItemGraph, item: Node): Trace {
  const count = interactions.fans(item);
  return { steps: [], wording: { shape: count > 0 ? 'POPULAR' : 'UNTRIED', item, count } };
}

/**
 * A path of no steps, worth the number of people who chose the item. It nominates nothing: candidate generation
 * reads the most popular items from a sorted list, until it has enough that the request allows.
 */
export const popularity: Source = {
  name: 'popularity',
  kind: 'POPULAR',
  walk: ({ graph }) => ({
    follow({ keys, size }, sink) {
      const { interactions } = graph;
      for (let slot = 0; slot < size; slot++) sink.add(slot, interactions.fans(keys[slot]), 0, NONE, 0, 0);
    },
    trace: (_, item) => popularityTrace(graph, item),
  }),
};
