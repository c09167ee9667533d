import type { Feature } from '../../knowledge/index/features/features.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { SharedFeatureWalk } from './shared-feature-walk.js';
import type { Source } from './source.js';

export class CosineWalk extends SharedFeatureWalk {
  protected atSeed(seed: Node): number {
    return this.atItem(seed);
  }

  protected atFeature(feature: Feature): number {
    return this.features.idf(feature) ** 2;
  }

  protected atItem(item: Node): number {
    const norm = this.features.norm(item);
    return norm > 0 ? 1 / norm : 0;
  }
}

/** The paths between two items add up to the cosine of their TF-IDF vectors (Salton and Buckley 1988). */
export const tfIdf: Source = {
  name: 'tfIdf',
  kind: 'SHARED_FACT',
  walk: (context) => new CosineWalk(context, context.graph.features),
};
