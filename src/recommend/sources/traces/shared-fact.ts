import type { Feature } from '../../../knowledge/index/features/features.js';
import type { ItemGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import { mainPredicate, reversed, stepsOut, type Trace } from '../../paths/path.js';
import { seedWording, stepToSeed, type Seed } from '../../profile/profile.js';

/** Seed → fact ← item. */
export function sharedFactTrace(graph: ItemGraph, user: Node, seed: Seed, feature: Feature, item: Node): Trace {
  const { features } = graph;
  const value = features.value.get(feature);
  const out = stepsOut(graph, seed.item, features.extracted(seed.item, feature).facts, value);
  const back = stepsOut(graph, item, features.extracted(item, feature).facts, value);
  return {
    steps: [...stepToSeed(graph, user, seed), ...out, ...reversed(back)],
    wording: {
      shape: features.isBand(feature) ? 'NEAR_VALUE' : 'SHARED_FACT',
      ...seedWording(graph, seed),
      predicate: mainPredicate(graph, back),
      value,
      item,
    },
  };
}
