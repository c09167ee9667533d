import { AllocationWalk } from './resource-allocation.js';
import type { Source } from './source.js';

/** Resource allocation from the latest items alone, the newest most: what somebody looks for now is like what they just had. */
export const latestFacts: Source<true> = {
  name: 'latestFacts',
  kind: 'SHARED_FACT',
  fit: ({ hasOrder }) => hasOrder || undefined,
  walk: (context, hasOrder) => hasOrder && new AllocationWalk(context, context.graph.features, context.latest),
};
