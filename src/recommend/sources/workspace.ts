import { withRoomFor } from '../../common/collections.js';
import { GroupChoices } from '../../knowledge/index/interactions/minimum-support.js';
import { PathPrefixes } from './path-prefixes.js';
import { ContextComparison } from './resource-contexts.js';

/** The arrays that walks work in, lent to one call at a time. Whoever takes one resets it first. */
export class Workspace {
  readonly facts = new PathPrefixes();
  readonly words = new PathPrefixes();
  readonly choices = new GroupChoices();
  readonly contexts = new ContextComparison();
  /** What `findHits` last found. */
  hits = new Int32Array(0);
  #numbers = new Float64Array(0);
  #integers = new Int32Array(0);

  /** That many zeros at the start of an array, good until the next call. */
  zeros(count: number): Float64Array {
    return (this.#numbers = withRoomFor(this.#numbers, count)).fill(0, 0, count);
  }

  /** An array with room for that many, good until the next call. */
  integers(count: number): Int32Array {
    return (this.#integers = withRoomFor(this.#integers, count));
  }

  /** Finds the places from `start` to `end` whose key has a slot in `index`, and tells how many there are. */
  findHits(keys: Int32Array, start: number, end: number, index: Int32Array): number {
    if (end - start >= this.hits.length) this.hits = withRoomFor(this.hits, end - start);
    const { hits } = this;
    let count = 0;
    // Which ones hit cannot be predicted, so they are counted without a branch.
    for (let n = start; n < end; n++) {
      hits[count] = n;
      count += +(index[keys[n]] > 0);
    }
    return count;
  }
}
