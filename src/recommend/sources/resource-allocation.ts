import type { Feature } from '../../knowledge/index/features/features.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { SharedFeatureWalk } from './shared-feature-walk.js';
import type { Source } from './source.js';

const shareAmong = (holders: number) => (holders + 3) ** -0.8;
const SHARES_AMONG_FEW = Float64Array.from({ length: 4096 }, (_, holders) => shareAmong(holders));

export class AllocationWalk extends SharedFeatureWalk {
  protected atSeed(): number {
    return 1;
  }

  protected atFeature(_: Feature, holders: number): number {
    return holders < SHARES_AMONG_FEW.length ? SHARES_AMONG_FEW[holders] : shareAmong(holders);
  }

  /** Mild, because a richly described item tends to be a notable one. */
  protected atItem(item: Node): number {
    return 1 / Math.sqrt(Math.sqrt(this.features.count(item)));
  }
}

/**
 * Each shared fact counts by roughly one over the number of items that have it, with shrinkage: the resource
 * allocation index of Zhou, Lü and Zhang (2009).
 */
export const resourceAllocation: Source = {
  name: 'resourceAllocation',
  kind: 'SHARED_FACT',
  walk: (context) => new AllocationWalk(context, context.graph.features),
};
