import { kthLargest } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { Feature, Features } from '../../knowledge/index/features/features.js';
import type { Slots } from '../../knowledge/index/tables/accumulator.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { isRejected, seedWeightOf } from '../profile/profile.js';
import type { WeightedSeed } from '../profile/recency.js';
import type { ScoringContext } from './context.js';
import { sampledHolders } from './hubs.js';
import type { Walk } from './source.js';
import { sharedFactTrace } from './traces/shared-fact.js';

/** The first parts of some paths, each from an anchor to a feature. They go on to every item that has the feature. */
export class PathPrefixes {
  // By prefix.
  readonly weights: number[] = [];
  readonly anchors: Node[] = [];
  /** The prefix before it with the same feature, or -1. */
  readonly earlier: number[] = [];
  // By distinct feature.
  readonly features: Feature[] = [];
  readonly gains: number[] = [];
  readonly losses: number[] = [];
  readonly latest: number[] = [];
  readonly #slots: Slots;

  /** It holds on to the workspace until its last prefix is added. */
  constructor(
    private readonly context: ScoringContext,
    readonly index: Features = context.graph.features,
  ) {
    this.#slots = context.workspace.slots.reset(index.highest + 1);
  }

  /** Prefixes are numbered as they come. One to a rejected feature is passed over, and gives false. */
  add(feature: Feature, weight: number, anchor: Node): boolean {
    if (isRejected({ features: this.index }, this.context.profile, feature)) return false;
    const slot = this.#slots.include(feature);
    if (slot === this.features.length) {
      this.features.push(feature);
      this.gains.push(0);
      this.losses.push(0);
      this.latest.push(-1);
    }
    if (weight > 0) this.gains[slot] += weight;
    else this.losses[slot] += weight;
    this.anchors.push(anchor);
    this.earlier.push(this.latest[slot]);
    this.latest[slot] = this.weights.push(weight) - 1;
    return true;
  }
}

interface Ending {
  /** Multiplies the paths through a feature, and those to an item, as the item's strength in the feature does. */
  readonly atFeature: (feature: Feature) => number;
  readonly atItem: (item: Node) => number;
  readonly keyOf: (prefix: number, feature: Feature) => number;
  /** Whether training weighs the paths by their predicate. */
  readonly isWeighed: boolean;
}

/** The sum that all paths ending in "feature ← item" share. */
export function featureWalk(
  context: ScoringContext,
  prefixes: PathPrefixes,
  { atFeature, atItem, keyOf, isWeighed }: Ending,
): Required<Pick<Walk, 'nominate' | 'follow'>> {
  const { graph, profile, workspace } = context;
  const features = prefixes.index;
  const { gains, losses, latest, earlier, anchors, weights } = prefixes;
  const factors = prefixes.features.map(atFeature);
  const isAnchor = (item: Node) => profile.seeds.has(item) || profile.interests.some(({ topic }) => topic === item);

  return {
    nominate(candidates, budget) {
      const { holders } = features;
      const worths = factors.map((factor, slot) => stablyRounded(factor * (gains[slot] || losses[slot])));
      const paths = prefixes.features.reduce((total, feature) => total + holders.count(feature), 0);
      const slots = paths <= budget ? [...worths.keys()] : strongestFirst(features, prefixes.features, worths, budget);
      let left = budget;
      for (const slot of slots) {
        const count = holders.count(prefixes.features[slot]);
        if (count > left) continue;
        for (let n = holders.start(prefixes.features[slot]), end = n + count; n < end; n++)
          candidates.add(holders.targets[n], worths[slot] * holders.weights[n] * atItem(holders.targets[n]));
        left -= count;
      }
      // Where the strongest features are all of very many items, the first leads to the best known of those.
      if (left > budget / 2 && paths > budget) {
        const [slot] = slots.filter((one) => holders.count(prefixes.features[one]) > left);
        if (slot !== undefined && worths[slot] >= worths[slots[0]] / 2)
          for (const item of sampledHolders(graph, features, prefixes.features[slot]))
            candidates.add(item, worths[slot] * atItem(item));
      }
      return paths <= budget;
    },

    follow(targets, sink) {
      const { held } = features;
      const { targets: owned, weights: strengths } = held;
      const { index } = workspace.slots.reset(features.highest + 1).includeAll(prefixes.features);
      for (let target = 0; target < targets.size; target++) {
        const item = targets.keys[target];
        const end = held.end(item);
        const atEnd = held.count(item) > 0 ? atItem(item) : 0;
        // An item is no reason for itself, so its own prefixes must be told from the others.
        const isItemised = sink.isItemised || isAnchor(item);
        for (let n = held.start(item); n < end && atEnd > 0; n++) {
          const feature = owned[n];
          const slot = index[feature] - 1;
          if (slot < 0) continue;
          const factor = factors[slot] * strengths[n] * atEnd;
          const group = isWeighed ? context.groupOf(feature) : 0;
          if (isItemised) {
            for (let prefix = latest[slot]; prefix >= 0; prefix = earlier[prefix])
              if (anchors[prefix] !== item)
                sink.add(target, weights[prefix] * factor, group, anchors[prefix], keyOf(prefix, feature), feature);
          } else {
            if (gains[slot] > 0) sink.add(target, gains[slot] * factor, group, NONE, 0, feature);
            if (losses[slot] < 0) sink.add(target, losses[slot] * factor, group, NONE, 0, feature);
          }
        }
      }
    },
  };
}

/** About how many items a feature that is worth following leads to. */
const USUAL_HOLDERS = 16;

/** The places of as many of the strongest features as the budget could pay for. */
function strongestFirst(
  features: Features,
  all: readonly Feature[],
  worths: readonly number[],
  budget: number,
): number[] {
  const least = kthLargest(worths.slice(), Math.min(worths.length, Math.ceil(budget / USUAL_HOLDERS)));
  const slots: number[] = [];
  for (let slot = 0; slot < worths.length; slot++) if (worths[slot] >= least) slots.push(slot);
  return slots.sort((a, b) =>
    worths[a] > worths[b] ? -1 : worths[a] < worths[b] ? 1 : features.compare(all[a], all[b]),
  );
}

/** How a method weighs seed → feature ← item: the product of these, the seed's pull, and both strengths. */
export interface FactWeighting {
  atSeed(features: Features, seed: Node): number;
  atFeature(features: Features, feature: Feature): number;
  atItem(features: Features, item: Node): number;
}

/** Seed → feature ← item in one index, from all seeds or from some. */
export function sharedFeatureWalk(
  context: ScoringContext,
  features: Features,
  weighting: FactWeighting,
  starts: readonly WeightedSeed[] = context.seeds.map((seed) => ({ seed, weight: seedWeightOf(seed) })),
): Required<Pick<Walk, 'nominate' | 'follow'>> | undefined {
  const { graph } = context;
  const { users, items } = graph;
  // What has left the catalogue may bring features that are new, for which the prefixes must have room.
  const gone = new Map(
    context.seeds.filter(({ item }) => !items.has(item)).map(({ item }) => [item, features.of(item)]),
  );
  const prefixes = new PathPrefixes(context, features);
  for (const { seed, weight } of starts) {
    const { item } = seed;
    const pull = weight && weight * weighting.atSeed(features, item);
    const own = Number(items.has(item));
    const prefix = (feature: Feature, strength: number) => {
      // "Also owned by Ben" would give away Ben's history.
      if (features.holders.count(feature) > own && !users.has(features.value.get(feature)) && features.idf(feature) > 0)
        prefixes.add(feature, pull * strength, item);
    };
    if (pull === 0) continue;
    if (own) features.forEach(item, prefix);
    else gone.get(item)?.forEach((strength, feature) => prefix(feature, strength));
  }
  if (prefixes.features.length === 0) return undefined;
  return featureWalk(context, prefixes, {
    atFeature: (feature) => weighting.atFeature(features, feature),
    atItem: (item) => weighting.atItem(features, item),
    keyOf: (_prefix, feature) => features.identityOf(feature),
    isWeighed: features === graph.features,
  });
}

/** Seed → fact ← item. */
export function sharedFactWalk(
  context: ScoringContext,
  weighting: FactWeighting,
  starts?: readonly WeightedSeed[],
): Walk | undefined {
  const { graph, profile } = context;
  const walk = sharedFeatureWalk(context, graph.features, weighting, starts);
  return (
    walk && {
      ...walk,
      trace: (path, item) => sharedFactTrace(graph, profile.user, context.seedOf(path), path.feature, item),
    }
  );
}
