import type { Feature, Features } from '../../knowledge/index/features/features.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import type { WeightedSeed } from '../profile/recency.js';
import type { ScoringContext } from './context.js';
import { FeatureWalk } from './feature-walk.js';
import type { FeatureList, PathPrefixes } from './path-prefixes.js';
import type { PathId, Walk } from './source.js';
import { sharedFactTrace } from './traces/shared-fact.js';

/** Seed → feature ← item, from all seeds or from some. A method gives the three factors that weigh such a path. */
export abstract class SharedFeatureWalk extends FeatureWalk implements Walk {
  /** The features of the seeds that have left the catalogue. Some may be new, so they are read before any are counted. */
  readonly #gone: { start: WeightedSeed; list: FeatureList }[] = [];

  constructor(
    context: ScoringContext,
    features: Features,
    protected readonly starts: readonly WeightedSeed[] = context.weightedSeeds,
  ) {
    super(context, features);
    for (const start of starts) {
      if (context.graph.items.has(start.seed.item)) continue;
      const own = features.of(start.seed.item);
      this.#gone.push({
        start,
        list: { targets: new Int32Array(own.keys()), weights: new Float64Array(own.values()) },
      });
    }
  }

  protected abstract atSeed(seed: Node): number;

  trace(path: PathId, item: Node): Trace {
    const { context } = this;
    return sharedFactTrace(context.graph, context.profile.user, context.seedOf(path), path.feature, item);
  }

  protected writePrefixes(prefixes: PathPrefixes): void {
    const { held } = this.features;
    for (const { seed, weight } of this.starts)
      prefixes.add(seed.item, weight * this.atSeed(seed.item), held, held.start(seed.item), held.end(seed.item));
    for (const { start, list } of this.#gone)
      prefixes.add(start.seed.item, start.weight * this.atSeed(start.seed.item), list);
  }

  protected get leastHolders(): number {
    return this.#gone.length > 0 ? 1 : 2;
  }

  protected override isOpen(feature: Feature): boolean {
    const { features } = this;
    const { items, users } = this.context.graph;
    const saysNothing = features.holders.count(feature) >= items.size && features.idf(feature) <= 0;
    // "Also owned by Ben" would give away Ben's history.
    return !saysNothing && !users.has(features.value.get(feature)) && super.isOpen(feature);
  }

  protected keyOf(_prefix: number, feature: Feature): number {
    return this.features.identityOf(feature);
  }

  protected groupOf(feature: Feature): number {
    return this.features === this.context.graph.features ? this.context.groupOf(feature) : 0;
  }

  protected isAnchor(item: Node): boolean {
    return this.context.profile.seeds.has(item);
  }
}
