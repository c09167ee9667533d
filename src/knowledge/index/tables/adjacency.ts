import { withRoomFor } from '../../../common/collections.js';
import type { Archive } from './archive.js';
import { IntColumn } from './column.js';

/**
 * Weighted neighbours for each key, side by side in two shared arrays, which hot loops read from `start` to `end`.
 * A list that outgrows its place moves to one twice as large, so that at most half of the space is abandoned.
 */
export class Adjacency {
  targets = new Int32Array(0);
  weights = new Float64Array(0);
  readonly #start = new IntColumn();
  readonly #length = new IntColumn();
  readonly #capacity = new IntColumn();
  #used = 0;

  get bytes(): number {
    return this.targets.byteLength + this.weights.byteLength + 3 * Int32Array.BYTES_PER_ELEMENT * this.#start.extent;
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
    const place = this.targets.indexOf(target, this.start(key));
    const last = this.end(key) - 1;
    this.targets[place] = this.targets[last];
    this.weights[place] = this.weights[last];
    this.targets[last] = this.weights[last] = 0;
    this.#length.set(key, this.#length.get(key) - 1);
  }

  reserve(key: number, capacity: number): void {
    if (capacity > this.#capacity.get(key)) this.#move(key, Math.max(capacity, 2 * this.#capacity.get(key)));
  }

  /** Gives up all spare room. For when it has just been filled. */
  compact(): void {
    const { targets, weights } = this;
    this.#used = 0;
    for (let key = 0; key < this.#length.extent; key++) this.#used += this.count(key);
    // Room that nothing has written to costs no memory.
    this.targets = withRoomFor(new Int32Array(0), this.#used);
    this.weights = withRoomFor(new Float64Array(0), this.#used);
    for (let key = 0, place = 0; key < this.#length.extent; key++) {
      const start = this.start(key);
      const end = this.end(key);
      this.#start.set(key, place);
      this.#capacity.set(key, end - start);
      for (let n = start; n < end; n++, place++) {
        this.targets[place] = targets[n];
        this.weights[place] = weights[n];
      }
    }
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#start, this.#length, this.#capacity);
    this.targets = archive.keep(this.targets);
    this.weights = archive.keep(this.weights);
    this.#used = archive.keep(this.#used);
  }

  #move(key: number, capacity: number): void {
    const start = this.start(key);
    const end = this.end(key);
    const place = this.#used;
    this.#used += capacity;
    this.targets = withRoomFor(this.targets, this.#used).copyWithin(place, start, end);
    this.weights = withRoomFor(this.weights, this.#used).copyWithin(place, start, end);
    this.targets.fill(0, start, end);
    this.weights.fill(0, start, end);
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
