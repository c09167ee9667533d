import type { Node } from '../../graph/tables/dictionary.js';
import { semrec } from '../../rdf/vocabulary.js';
import { pullOf } from '../profile.js';
import { joined, type EvidenceSource, type SinkFor } from '../source.js';
import { groupReason } from './group.js';

/** User → the item's fans, as far as their taste runs the same way over all → item. It needs no item in common. */
const overallTaste = (name: string, maxRank: number): EvidenceSource => ({
  name,
  kind: 'SIMILAR_TASTE',
  walk(viewpoint) {
    const { graph, profile, links, minGroupSize } = viewpoint;
    const { factors } = links;
    const othersOf = (item: Node) => graph.tastes.fans(item) - Number(profile.user && profile.seeds.has(item));
    const rowOf = (item: Node) => (othersOf(item) >= minGroupSize ? links.rowOf(item) : -1);
    const likes = [...profile.seeds.values()].filter(({ item, weight }) => weight > 0 && rowOf(item) >= 0);
    if (!factors || likes.length === 0) return joined([]);

    const { rank, vectors, scales } = factors;
    const taste = new Float64Array(Math.min(rank, maxRank));
    for (const seed of likes) {
      const row = rowOf(seed.item);
      for (let k = 0; k < taste.length; k++) taste[k] += pullOf(seed) * scales[row] * vectors[row * rank + k];
    }
    const weightOf = (item: Node) => {
      const row = rowOf(item);
      if (row < 0) return 0;
      let sum = 0;
      for (let k = 0; k < taste.length; k++) sum += taste[k] * vectors[row * rank + k];
      return Math.max(0, sum / scales[row]);
    };
    const accumulate = (sinkFor: SinkFor, items: ArrayLike<Node>) => {
      const sink = sinkFor();
      for (let n = 0; n < items.length; n++) sink.add(items[n], weightOf(items[n]));
    };
    return {
      accumulate,
      sketch: (sinkFor, budget) => accumulate(sinkFor, links.mostPopularFirst.subarray(0, budget / 3)),
      pathsTo(item) {
        const reason = () => groupReason(viewpoint, 'leansAs', 'OVERALL_TASTE', item, othersOf(item));
        return weightOf(item) > 0 ? [{ weight: weightOf(item), via: [graph.terms.intern(semrec('leansAs'))], reason }] : [];
      },
    };
  },
});

export const broadTaste = overallTaste('broadTaste', Number(process.env.BR ?? 16));
export const fineTaste = overallTaste('fineTaste', Infinity);
