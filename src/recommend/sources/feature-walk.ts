import { roughCutOff } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { Feature, Features } from '../../knowledge/index/features/features.js';
import type { Accumulator, Slots } from '../../knowledge/index/tables/accumulator.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { isRejected } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import { sampledHolders } from './hubs.js';
import type { PathPrefixes, PrefixWriter } from './path-prefixes.js';
import type { PathSink } from './source.js';

/** About how many items a feature that is worth following leads to. */
const USUAL_HOLDERS = 16;

/** The paths that end in "feature ← item". Each is worth its prefix, both factors, and the item's strength in the feature. */
export abstract class FeatureWalk {
  constructor(
    protected readonly context: ScoringContext,
    protected readonly features: Features,
  ) {}

  protected abstract writePrefixes(prefixes: PathPrefixes): void;
  /** `holders` is how many items have it. */
  protected abstract atFeature(feature: Feature, holders: number): number;
  protected abstract atItem(item: Node): number;
  /** Prefixes are numbered as they come, from 1. */
  protected abstract keyOf(prefix: number, feature: Feature): number;
  protected abstract groupOf(feature: Feature): number;
  /** Whether some prefix may start from this item. */
  protected abstract isAnchor(item: Node): boolean;

  /** A feature that fewer items have leads only back to its anchor. */
  protected abstract get leastHolders(): number;

  /** Whether a path may pass through it. */
  protected isOpen(feature: Feature): boolean {
    return !isRejected({ features: this.features }, this.context.profile, feature);
  }

  readonly #writer: PrefixWriter = (prefixes) => this.writePrefixes(prefixes);

  get #prefixes(): PathPrefixes {
    const { workspace, graph } = this.context;
    return workspace[this.features === graph.words ? 'words' : 'facts'].writtenBy(this.#writer, this.features);
  }

  nominate(candidates: Accumulator, budget: number): boolean {
    const { holders } = this.features;
    const { features, gains, losses } = this.#prefixes;
    const { keys, size } = features;
    const { leastHolders } = this;
    const { workspace } = this.context;
    const counts = workspace.integers(size);
    const worths = workspace.zeros(size);
    let paths = 0;
    for (let slot = 0; slot < size; slot++) paths += counts[slot] = holders.count(keys[slot]);
    for (let slot = 0; slot < size; slot++) {
      const leadsOn = +(counts[slot] >= leastHolders);
      worths[slot] = stablyRounded(leadsOn * this.atFeature(keys[slot], counts[slot]) * (gains[slot] || losses[slot]));
    }

    const least = paths > budget ? roughCutOff(worths, size, Math.ceil(budget / USUAL_HOLDERS)) : -Infinity;
    const slots: number[] = [];
    let wanted = 0;
    for (let slot = 0; slot < size; slot++) {
      if (worths[slot] < least || worths[slot] === 0 || !this.isOpen(keys[slot])) continue;
      slots.push(slot);
      if (counts[slot] <= budget) wanted += counts[slot];
    }
    const order = (a: number, b: number) =>
      worths[a] > worths[b] ? -1 : worths[a] < worths[b] ? 1 : this.features.compare(keys[a], keys[b]);
    if (wanted > budget) slots.sort(order);

    const { targets: items, weights: strengths } = holders;
    let left = budget;
    let most = -Infinity;
    let hub = -1;
    for (const slot of slots) {
      most = Math.max(most, worths[slot]);
      if (counts[slot] <= left) {
        for (let n = holders.start(keys[slot]), end = n + counts[slot]; n < end; n++)
          candidates.add(items[n], worths[slot] * strengths[n] * this.atItem(items[n]));
        left -= counts[slot];
      } else if (hub < 0 || order(slot, hub) < 0) hub = slot;
    }
    // Where the strongest features are all of very many items, the first leads to the best known of those.
    if (left > budget / 2 && hub >= 0 && worths[hub] >= most / 2)
      for (const item of sampledHolders(this.context.graph, this.features, keys[hub]))
        candidates.add(item, worths[hub] * this.atItem(item));
    return paths <= budget;
  }

  follow(targets: Slots, sink: PathSink): void {
    const { held, holders } = this.features;
    const { targets: owned, weights: strengths } = held;
    const { features, factors, groups, gains, losses, latest, earlier, anchors, weights } = this.#prefixes;
    const { index } = features;
    const { workspace } = this.context;
    for (let target = 0; features.size > 0 && target < targets.size; target++) {
      const item = targets.keys[target];
      const count = workspace.findHits(owned, held.start(item), held.end(item), index);
      if (count === 0) continue;
      const atItem = this.atItem(item);
      // An item is no reason for itself, so its own prefixes must be told from the others.
      const isItemised = sink.isItemised || this.isAnchor(item);
      for (let hit = 0; hit < count; hit++) {
        const n = workspace.hits[hit];
        const feature = owned[n];
        const slot = index[feature] - 1;
        if (Number.isNaN(factors[slot])) {
          factors[slot] = this.isOpen(feature) ? this.atFeature(feature, holders.count(feature)) : 0;
          groups[slot] = this.groupOf(feature);
        }
        if (factors[slot] === 0) continue;
        const factor = factors[slot] * strengths[n] * atItem;
        const group = groups[slot];
        if (isItemised) {
          for (let prefix = latest[slot]; prefix > 0; prefix = earlier[prefix])
            if (anchors[prefix] !== item)
              sink.add(target, weights[prefix] * factor, group, anchors[prefix], this.keyOf(prefix, feature), feature);
        } else {
          if (gains[slot] > 0) sink.add(target, gains[slot] * factor, group, NONE, 0, feature);
          if (losses[slot] < 0) sink.add(target, losses[slot] * factor, group, NONE, 0, feature);
        }
      }
    }
  }
}
