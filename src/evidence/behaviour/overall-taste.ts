import type { Node } from '../../graph/tables/dictionary.js';
import { semrec } from '../../rdf/vocabulary.js';
import { hasSeen } from '../profile.js';
import { joined, type EvidenceSource, type SinkFor } from '../source.js';
import type { Viewpoint } from '../viewpoint.js';
import { groupReason } from './group.js';

const othersOf = ({ graph, profile }: Viewpoint, item: Node) =>
  graph.tastes.fans(item) - (profile.user && hasSeen(profile, item) ? 1 : 0);

/** -1 where training did not know the item, or too few others stand behind it. */
const rowOf = (viewpoint: Viewpoint, item: Node) =>
  viewpoint.graph.tastes.fans(item) > viewpoint.minGroupSize || othersOf(viewpoint, item) >= viewpoint.minGroupSize
    ? viewpoint.links.rowOf(item)
    : -1;

/** Of a taste and the vector at `offset`. Two sums, so that each addition need not wait for the last. */
export function dotProduct(taste: Float64Array, vectors: Float32Array, offset: number): number {
  let even = 0;
  let odd = 0;
  let k = 0;
  for (; k + 1 < taste.length; k += 2) {
    even += taste[k] * vectors[offset + k];
    odd += taste[k + 1] * vectors[offset + k + 1];
  }
  return even + odd + (k < taste.length ? taste[k] * vectors[offset + k] : 0);
}

/** What somebody tried says where their taste lies, and what they liked says it more. */
export const tasteWeight = (stance: number): number => 0.4 + 0.6 * Math.max(0, stance);

/** Where the asker lies along the main directions of taste. It takes a like, and no dislike moves it. */
export function tasteOf(viewpoint: Viewpoint): Float64Array | undefined {
  const tried = [...viewpoint.profile.seeds.values()].filter(
    ({ item, weight }) => weight >= 0 && rowOf(viewpoint, item) >= 0,
  );
  if (!viewpoint.links.factors || !tried.some(({ weight }) => weight > 0)) return undefined;
  const { rank, vectors, scales } = viewpoint.links.factors;
  const taste = new Float64Array(rank);
  for (const { item, weight, recency = 1 } of tried) {
    const row = rowOf(viewpoint, item);
    const pull = tasteWeight(weight) * recency * scales[row];
    for (let k = 0; k < rank; k++) taste[k] += pull * vectors[row * rank + k];
  }
  return taste;
}

/** The strongest directions count most, and those from `reach` on not at all. A sudden end would rank worse. */
const tapered = (taste: Float64Array, reach: number) =>
  taste.subarray(0, reach).map((part, k) => part * (1 - k / reach) ** 2);

/** User → the item's fans, as far as their taste runs the same way over all → item. It needs no item in common. */
const overallTaste = (name: string, reach: number): EvidenceSource => ({
  name,
  kind: 'SIMILAR_TASTE',
  walk(viewpoint) {
    const { graph, links } = viewpoint;
    const whole = viewpoint.once(tasteOf);
    if (!links.factors || !whole) return joined([]);

    const taste = tapered(whole, reach);

    const { rank, vectors, scales } = links.factors;
    const weightOf = (item: Node) => {
      const row = rowOf(viewpoint, item);
      return row < 0 ? 0 : Math.max(0, dotProduct(taste, vectors, row * rank) / scales[row]);
    };
    const accumulate = (sinkFor: SinkFor, items: ArrayLike<Node>) => {
      const sink = sinkFor();
      for (let n = 0; n < items.length; n++) sink.add(items[n], weightOf(items[n]));
    };
    return {
      accumulate,
      // The finest is the costliest, and favours items that other sources find.
      sketch: (sinkFor, budget) =>
        accumulate(sinkFor, links.mostPopularFirst.subarray(0, reach < Infinity ? budget / 3 : 0)),
      pathsTo(item) {
        const reason = () => groupReason(viewpoint, 'leansAs', 'OVERALL_TASTE', item, othersOf(viewpoint, item));
        return weightOf(item) > 0
          ? [{ weight: weightOf(item), via: [graph.terms.intern(semrec('leansAs'))], reason }]
          : [];
      },
    };
  },
});

export const broadTaste = overallTaste('broadTaste', 24);
export const middleTaste = overallTaste('middleTaste', 80);
export const fineTaste = overallTaste('fineTaste', Infinity);
