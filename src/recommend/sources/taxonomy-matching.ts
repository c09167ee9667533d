import { knownInterests } from '../profile/known-interests.js';
import { sampledHolders } from './hubs.js';
import type { Source } from './source.js';
import { TaxonomyMatcher } from './taxonomy-matcher.js';

/** Finding a feature in the hierarchy takes as long as following this many paths. */
const FEATURE_COST = 10;

/**
 * Interest → perhaps narrower concepts ← item, after Codina and Ceccaroni (2010). The paths add up to the
 * relevance-weighted mean of the item's annotations.
 */
export const taxonomyMatching: Source = {
  name: 'taxonomyMatching',
  kind: 'INTEREST',
  walk(context) {
    const { graph } = context;
    const { features } = graph;
    const { holders } = features;
    const known = knownInterests(context);
    const strongestFirst = [...known.values()]
      .filter(({ weight }) => weight !== 0)
      .sort((a, b) => b.weight - a.weight || graph.terms.compare(a.topic, b.topic));
    if (strongestFirst.length === 0) return undefined;
    const matcher = new TaxonomyMatcher(context, known);
    return {
      nominate(candidates, budget) {
        let left = budget;
        let isAll = true;
        for (const { feature, weight } of matcher.featuresBelow(strongestFirst)) {
          if (left < 0) return false;
          const count = holders.count(feature);
          isAll &&= count <= left;
          // A feature of more items than are left to follow is passed over, unless nothing else has been found.
          const items =
            count <= left
              ? holders.targetsOf(feature)
              : candidates.size === 0
                ? sampledHolders(graph, features, feature)
                : [];
          for (const item of items) candidates.add(item, weight / features.count(item));
          left -= FEATURE_COST + (count <= left ? count : 0);
        }
        return isAll;
      },
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) {
          matcher.forEachMatch(keys[slot], ({ interest }, share, feature, key) =>
            sink.add(slot, interest.weight * share, 0, interest.topic, key, feature),
          );
        }
      },
      trace: ({ feature, key }, item, isAgainst) => matcher.trace(feature, key, item, isAgainst),
    };
  },
};
