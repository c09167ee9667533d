import { sharedFactWalk, type FactWeighting } from './feature-walk.js';
import type { Source } from './source.js';

const shareAmong = (holders: number) => (holders + 3) ** -0.8;
const SHARES_AMONG_FEW = Float64Array.from({ length: 4096 }, (_, holders) => shareAmong(holders));

export const SHARES: FactWeighting = {
  atSeed: () => 1,
  atFeature({ holders }, feature) {
    const count = holders.count(feature);
    return count < SHARES_AMONG_FEW.length ? SHARES_AMONG_FEW[count] : shareAmong(count);
  },
  // Mild, because a richly described item tends to be a notable one.
  atItem: (features, item) => 1 / Math.sqrt(Math.sqrt(features.count(item))),
};

/**
 * Each shared fact counts by roughly one over the number of items that have it, with shrinkage: the resource
 * allocation index of Zhou, Lü and Zhang (2009).
 */
export const resourceAllocation: Source = {
  name: 'resourceAllocation',
  kind: 'SHARED_FACT',
  walk: (context) => sharedFactWalk(context, SHARES),
};
