import { sharedFactWalk, type FactWeighting } from './feature-walk.js';
import type { Source } from './source.js';

export const COSINE: FactWeighting = {
  atSeed: (features, seed) => 1 / features.norm(seed),
  atFeature: (features, feature) => features.idf(feature) ** 2,
  atItem: (features, item) => 1 / features.norm(item),
};

/** The paths between two items add up to the cosine of their TF-IDF vectors (Salton and Buckley 1988). */
export const tfIdf: Source = {
  name: 'tfIdf',
  kind: 'SHARED_FACT',
  walk: (context) => sharedFactWalk(context, COSINE),
};
