import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { Path } from './path.js';

/**
 * A path of no steps, worth the number of people who chose the item. It is the same for every profile, so ranking
 * reads it from a sorted list instead of accumulating it, and no request walks the whole catalogue.
 */
export function popularPath({ tastes }: Graph, item: Node): Path {
  const count = tastes.fans(item);
  return {
    weight: count,
    via: [],
    reason: () => ({ steps: [], wording: { shape: count > 0 ? 'POPULAR' : 'UNTRIED', item, count } }),
  };
}

/** What lifts a little-known item onto a page. */
export const surprisePath = (item: Node, lift: number): Path => ({
  weight: lift,
  via: [],
  reason: () => ({ steps: [], wording: { shape: 'SURPRISE', item } }),
});
