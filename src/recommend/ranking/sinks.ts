import { withRoomFor } from '../../common/collections.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { Accumulator, Slots } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { PathSink } from '../sources/source.js';

/** A log that a very long history has made larger is let go. */
const KEPT_ENTRIES = 100_000;

const ONES = new Float64Array(256).fill(1);

/** One source's paths added up by item, with what counts for and against kept apart. */
export class Totals implements PathSink {
  readonly isItemised = false;
  /** By slot: the gain, and then the loss as a positive number. */
  values = new Float64Array(0);
  #groupWeights: Float64Array = ONES;

  reset(slots: number, groupWeights: Float64Array = ONES): this {
    this.values = withRoomFor(this.values, 2 * slots).fill(0, 0, 2 * slots);
    this.#groupWeights = groupWeights;
    return this;
  }

  add(slot: number, weight: number, group: number): void {
    if (weight > 0) this.values[2 * slot] += weight * this.#groupWeights[group];
    else this.values[2 * slot + 1] -= weight * this.#groupWeights[group];
  }
}

/** The places of an entry's integers. */
export const enum Field {
  /** The entry before it for the same item, or -1. */
  EARLIER,
  SOURCE,
  GROUP,
  ANCHOR,
  KEY,
  FEATURE,
  COUNT,
}

/** Every path of every source, kept as numbers until it is known which are shown. */
export class PathLog implements PathSink {
  isItemised = true;
  /** By entry, times its group's weight. */
  weights = new Float64Array(0);
  fields = new Int32Array(0);
  /** By slot: its last entry, or -1. */
  latest = new Int32Array(0);
  #size = 0;
  #source = 0;
  #groupWeights: Float64Array = ONES;

  reset(slots: number, isItemised: boolean): this {
    if (this.#size < KEPT_ENTRIES && this.weights.length > 2 * KEPT_ENTRIES) {
      this.weights = new Float64Array(0);
      this.fields = new Int32Array(0);
    }
    this.latest = withRoomFor(this.latest, slots).fill(-1, 0, slots);
    this.isItemised = isItemised;
    this.#size = 0;
    return this;
  }

  /** The paths that come next are this source's. */
  from(source: number, groupWeights: Float64Array = ONES): this {
    this.#source = source;
    this.#groupWeights = groupWeights;
    return this;
  }

  add(slot: number, weight: number, group: number, anchor: Node, key: number, feature: Feature): void {
    if (weight === 0) return;
    const entry = this.#size++;
    if (entry >= this.weights.length) this.#grow();
    const { fields } = this;
    const at = Field.COUNT * entry;
    this.weights[entry] = weight * this.#groupWeights[group];
    fields[at + Field.EARLIER] = this.latest[slot];
    fields[at + Field.SOURCE] = this.#source;
    fields[at + Field.GROUP] = group;
    fields[at + Field.ANCHOR] = anchor;
    fields[at + Field.KEY] = key;
    fields[at + Field.FEATURE] = feature;
    this.latest[slot] = entry;
  }

  #grow(): void {
    this.weights = withRoomFor(this.weights, this.#size);
    this.fields = withRoomFor(this.fields, Field.COUNT * this.weights.length);
  }
}

/** The items that any source has nominated. The sums are those of the source that is being asked. */
class Nominees extends Accumulator {
  /** By slot: what the sources so far have given. */
  totals = new Float64Array(0);
  /** By slot: the item's segment. */
  flags = new Int32Array(0);

  override reset(range: number): this {
    this.totals = withRoomFor(this.totals, range);
    this.flags = withRoomFor(this.flags, range);
    return super.reset(range);
  }
}

/** What ranking works in. It never waits, so one serves every request. */
export class Scratch {
  readonly targets = new Slots();
  readonly anchors = new Slots();
  readonly nominees = new Nominees();
  readonly totals = new Totals();
  readonly log = new PathLog();
}
