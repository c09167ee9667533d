import { withRoomFor } from '../../common/collections.js';
import type { Features } from '../../knowledge/index/features/features.js';
import { Slots } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

/** Adds all the prefixes of one walk, the same ones each time. */
export type PrefixWriter = (prefixes: PathPrefixes) => void;

/** Features, each with a positive weight. */
export interface FeatureList {
  readonly targets: Int32Array;
  readonly weights: Float64Array;
}

/**
 * The first parts of some paths, each from an anchor to a feature. They go on to every item that has the feature.
 * Walks take turns with it, since writing the prefixes again costs less than keeping a copy.
 */
export class PathPrefixes {
  /** The distinct features. */
  readonly features = new Slots();
  // By the feature's slot.
  gains = new Float64Array(0);
  losses = new Float64Array(0);
  /** Its last prefix. */
  latest = new Int32Array(0);
  // For the walk to fill in as it needs them. A factor is NaN until then.
  factors = new Float64Array(0);
  groups = new Int32Array(0);
  // By prefix, from 1.
  weights = new Float64Array(0);
  anchors = new Int32Array(0);
  /** The prefix before it with the same feature, or 0. */
  earlier = new Int32Array(0);
  #size = 0;
  #writer?: PrefixWriter;

  /** Good until another walk takes its turn. */
  writtenBy(writer: PrefixWriter, index: Features): this {
    if (writer === this.#writer) return this;
    const { features } = this;
    this.#writer = undefined;
    this.#size = 0;
    this.gains.fill(0, 0, features.size);
    this.losses.fill(0, 0, features.size);
    this.latest.fill(0, 0, features.size);
    features.reset(index.highest + 1);
    writer(this);
    this.factors.fill(NaN, 0, features.size);
    this.#writer = writer;
    return this;
  }

  /** A prefix to each feature of the list from `start` to `end`, worth its weight there times `pull`. */
  add(anchor: Node, pull: number, { targets, weights: strengths }: FeatureList, start = 0, end = targets.length): void {
    if (this.#size + end - start >= this.weights.length) this.#makeRoomFor(this.#size + end - start);
    const { features, latest, weights, anchors, earlier } = this;
    const { index, keys } = features;
    const sums = pull > 0 ? this.gains : this.losses;
    let { size } = features;
    let prefix = this.#size;
    for (let n = start; n < end; n++) {
      // Whether a feature is new cannot be predicted, so it gets its slot without a branch.
      const feature = targets[n];
      const isNew = +(index[feature] === 0);
      keys[size] = feature;
      size += isNew;
      const slot = (index[feature] += isNew * size) - 1;
      sums[slot] += weights[++prefix] = pull * strengths[n];
      anchors[prefix] = anchor;
      earlier[prefix] = latest[slot];
      latest[slot] = prefix;
    }
    features.size = size;
    this.#size = prefix;
  }

  #makeRoomFor(prefix: number): void {
    this.gains = withRoomFor(this.gains, prefix);
    this.losses = withRoomFor(this.losses, prefix);
    this.latest = withRoomFor(this.latest, prefix);
    this.factors = withRoomFor(this.factors, prefix);
    this.groups = withRoomFor(this.groups, prefix);
    this.weights = withRoomFor(this.weights, prefix);
    this.anchors = withRoomFor(this.anchors, prefix);
    this.earlier = withRoomFor(this.earlier, prefix);
  }
}
