import { withRoomFor } from '../../../common/collections.js';
import { atOnce, type Work } from '../../../common/scheduling/pacing.js';
import { isShared, sharedLike } from '../../../common/scheduling/shared-memory.js';
import type { Archive, Shareable } from './archive.js';
import { IntColumn } from './column.js';

const BYTES_AN_ENTRY = Int32Array.BYTES_PER_ELEMENT + Float64Array.BYTES_PER_ELEMENT;
const ENTRIES_A_STEP = 50_000;

/**
 * Weighted neighbours for each key, side by side in two arrays, which hot loops read from `start` to `end`. A list
 * that outgrows its place moves to one twice as large, so that at most half of the space is abandoned.
 *
 * Threads share the two arrays, with their spare room. A thread that changes a shared list first moves it to a place
 * that it has claimed for itself there, so reading costs the same whether or not anything is shared.
 */
export class Adjacency implements Shareable {
  targets: Int32Array = new Int32Array(0);
  weights: Float64Array = new Float64Array(0);
  #start = new IntColumn();
  readonly #length = new IntColumn();
  /** Zero for a list that other threads may be reading. */
  #capacity = new IntColumn();
  /** Its one number is where the spare room begins. */
  #used: Int32Array = new Int32Array(1);
  #sharedEntries = 0;
  #ownEntries = 0;

  get bytes(): number {
    return this.targets.byteLength + this.weights.byteLength + 3 * Int32Array.BYTES_PER_ELEMENT * this.#start.extent;
  }

  get sharedBytes(): number {
    return BYTES_AN_ENTRY * this.#sharedEntries;
  }

  get ownBytes(): number {
    return BYTES_AN_ENTRY * this.#ownEntries;
  }

  start(key: number): number {
    return this.#start.get(key);
  }

  end(key: number): number {
    return this.#start.get(key) + this.#length.get(key);
  }

  count(key: number): number {
    return this.#length.get(key);
  }

  /** A view, good until the next change. */
  targetsOf(key: number): Int32Array {
    return this.targets.subarray(this.start(key), this.end(key));
  }

  has(key: number, target: number): boolean {
    for (let n = this.start(key), end = this.end(key); n < end; n++) if (this.targets[n] === target) return true;
    return false;
  }

  /** All neighbours, or those among some. */
  toMap(key: number, among?: ReadonlySet<number>): Map<number, number> {
    const neighbours = new Map<number, number>();
    for (let n = this.start(key), end = this.end(key); n < end; n++)
      if (!among || among.has(this.targets[n])) neighbours.set(this.targets[n], this.weights[n]);
    return neighbours;
  }

  add(key: number, target: number, weight: number): void {
    const length = this.#length.get(key);
    this.reserve(key, length + 1);
    const place = this.end(key);
    this.targets[place] = target;
    this.weights[place] = weight;
    this.#length.set(key, length + 1);
  }

  remove(key: number, target: number): void {
    this.reserve(key, this.count(key));
    const place = this.targets.indexOf(target, this.start(key));
    const last = this.end(key) - 1;
    this.targets[place] = this.targets[last];
    this.weights[place] = this.weights[last];
    this.#length.set(key, this.#length.get(key) - 1);
  }

  /** The first place in a sorted list at which `isPast` holds, or its end. */
  firstWhere(key: number, isPast: (place: number) => boolean): number {
    let low = this.start(key);
    for (let high = this.end(key); low < high;) {
      const middle = (low + high) >>> 1;
      if (isPast(middle)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** In a list that is sorted by weight: the first place with at least this one. */
  firstFrom(key: number, weight: number): number {
    const { weights } = this;
    return this.firstWhere(key, (place) => weights[place] >= weight);
  }

  /** Unlike `add` and `remove`, these two keep the order of the others. */
  insertAt(key: number, place: number, target: number, weight: number): void {
    const offset = place - this.start(key);
    this.add(key, target, weight);
    const [start, end] = [this.start(key) + offset, this.end(key) - 1];
    this.targets.copyWithin(start + 1, start, end)[start] = target;
    this.weights.copyWithin(start + 1, start, end)[start] = weight;
  }

  removeAt(key: number, place: number): void {
    const offset = place - this.start(key);
    this.reserve(key, this.count(key));
    const [start, end] = [this.start(key) + offset, this.end(key)];
    this.targets.copyWithin(start, start + 1, end);
    this.weights.copyWithin(start, start + 1, end);
    this.#length.set(key, this.count(key) - 1);
  }

  /** The least first. Equal ones keep their order. */
  sortByWeight(key: number): void {
    if (this.count(key) < 2) return;
    this.reserve(key, this.count(key));
    const [start, end] = [this.start(key), this.end(key)];
    const [targets, weights] = [this.targets.slice(start, end), this.weights.slice(start, end)];
    [...weights.keys()]
      .sort((a, b) => weights[a] - weights[b])
      .forEach((from, n) => {
        this.targets[start + n] = targets[from];
        this.weights[start + n] = weights[from];
      });
  }

  reserve(key: number, capacity: number): void {
    const present = this.#capacity.get(key);
    if (capacity <= present) return;
    const count = this.count(key);
    this.#move(key, Math.max(capacity, present > 0 ? 2 * present : count + (count >> 3)));
  }

  /** Gives up the room that each list has to grow. For when it has just been filled. */
  compact(): void {
    atOnce(this.#repack((like, length) => withRoomFor(like.subarray(0, 0) as typeof like, length)));
  }

  *share(): Work {
    yield* this.#repack((like, length) => sharedLike(like, 2 * length));
    yield* this.#start.share();
    yield* this.#length.share();
  }

  transfer(archive: Archive): void {
    if (archive.isForFile) this.compact();
    archive.keepAll(this.#start, this.#length);
    this.targets = archive.keep(this.targets);
    this.weights = archive.keep(this.weights);
    this.#used = archive.keep(this.#used);
    this.#capacity = new IntColumn();
    if (archive.isReading) this.#account(this.#used[0]);
  }

  /** Copies the lists into new arrays without gaps. Room that nothing has written to there costs no memory. */
  *#repack(allocate: <T extends Int32Array | Float64Array>(like: T, length: number) => T): Work {
    const [formerStarts, starts, copiedFrom] = [this.#start, new IntColumn(), new IntColumn()];
    let total = 0;
    for (let key = 0; key < this.#length.extent; key++) total += this.count(key);
    let targets = allocate(this.targets, total);
    let weights = allocate(this.weights, total);
    let used = 0;
    const copy = (key: number) => {
      const start = this.start(key);
      const end = this.end(key);
      if (used + end - start > targets.length) {
        const [smallTargets, smallWeights] = [targets, weights];
        (targets = allocate(targets, used + end - start)).set(smallTargets);
        (weights = allocate(weights, used + end - start)).set(smallWeights);
      }
      starts.set(key, used);
      for (let n = start; n < end; n++, used++) {
        targets[used] = this.targets[n];
        weights[used] = this.weights[n];
      }
      // If it is changed from now on, it moves, and so is found below.
      this.#capacity.set(key, 0);
      copiedFrom.set(key, start + 1);
    };
    for (let key = 0, pauseAt = ENTRIES_A_STEP; key < this.#length.extent; key++) {
      if (this.count(key) > 0) copy(key);
      if (used < pauseAt) continue;
      pauseAt = used + ENTRIES_A_STEP;
      yield;
      // Another run of this work has finished first.
      if (this.#start !== formerStarts) return;
    }
    for (let key = 0; key < this.#length.extent; key++)
      if (this.count(key) > 0 && copiedFrom.get(key) !== this.start(key) + 1) copy(key);
    this.targets = targets;
    this.weights = weights;
    this.#start = starts;
    this.#capacity = new IntColumn();
    this.#used = (isShared(targets) ? sharedLike(this.#used) : new Int32Array(1)).fill(used);
    this.#account(used);
  }

  #account(entries: number): void {
    this.#sharedEntries = isShared(this.targets) ? entries : 0;
    this.#ownEntries = entries - this.#sharedEntries;
  }

  #move(key: number, capacity: number): void {
    const start = this.start(key);
    const end = this.end(key);
    const place = Atomics.add(this.#used, 0, capacity);
    this.#ownEntries += capacity;
    if (place + capacity > this.targets.length) {
      // From here on they are this thread's alone, until they are shared again.
      this.targets = withRoomFor(this.targets, place + capacity);
      this.weights = withRoomFor(this.weights, place + capacity);
      this.#used = Int32Array.of(place + capacity);
      this.#account(place + capacity);
    }
    this.targets.copyWithin(place, start, end);
    this.weights.copyWithin(place, start, end);
    this.#start.set(key, place);
    this.#capacity.set(key, capacity);
  }
}

/** Weighted links between two kinds of thing, readable from either side. */
export class Links {
  readonly forward = new Adjacency();
  readonly backward = new Adjacency();

  /** Makes these the only links from `key`, or the only ones to the targets `among`. Gives those that there were. */
  replace(key: number, wanted: ReadonlyMap<number, number>, among?: ReadonlySet<number>): Map<number, number> {
    const present = this.forward.toMap(key, among);
    for (const [target, weight] of present) {
      if (wanted.get(target) === weight) continue;
      this.forward.remove(key, target);
      this.backward.remove(target, key);
    }
    this.forward.reserve(key, wanted.size);
    for (const [target, weight] of wanted) {
      if (present.get(target) === weight) continue;
      this.forward.add(key, target, weight);
      this.backward.add(target, key, weight);
    }
    return present;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.forward, this.backward);
  }
}
