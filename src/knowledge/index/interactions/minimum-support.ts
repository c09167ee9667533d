import { withRoomFor } from '../../../common/collections.js';
import { Accumulator, type Weighted } from '../tables/accumulator.js';

// Whatever rests on other people's behaviour is added up here, so that no one person's shows through. Account holders
// and visitors are counted apart, and each of the two takes part only with at least `minGroupSize` of its own.
// Otherwise visitors, of whom anybody can make any number, could fill a group around one account holder.

/** Each person's items with their weights, as `Adjacency` has them. */
export interface Lists {
  readonly targets: Int32Array;
  readonly weights: Float64Array;
  start(person: number): number;
  end(person: number): number;
}

export interface Population {
  readonly minGroupSize: number;
  isVisitor(person: number): boolean;
}

/** The account holders among these members and the visitors, each only where they are enough. Their order stays. */
export function supportedGroups<T>(
  population: Population,
  members: readonly T[],
  personOf: (member: T) => number,
): T[][] {
  return [false, true]
    .map((visitors) => members.filter((member) => population.isVisitor(personOf(member)) === visitors))
    .filter(({ length }) => length >= population.minGroupSize);
}

/** `Math.min` would branch, and which way cannot be predicted. */
const atMostOne = (share: number) => 0.5 * (1 + share - Math.abs(1 - share));

/** What a group of people chose, item by item, with no trace of who chose what. Good until it is next filled. */
export class GroupChoices extends Accumulator {
  /** By slot: how many stand behind the item. */
  people = new Int32Array(0);
  /** By slot: the largest `minGroupSize` under which its sum would be the same. */
  support = new Int32Array(0);
  /** For the members of one kind: each item's count, and beside it its total. All zero between calls. */
  #tallies = new Float64Array(0);
  #touched = new Int32Array(0);

  /** `lists` has items below `range`. A weight in it counts `gain` times, up to 1, and not at all unless it is positive. */
  of(population: Population, members: readonly Weighted[], lists: Lists, range: number, gain = 1): this {
    this.reset(range);
    this.people = withRoomFor(this.people, range);
    this.support = withRoomFor(this.support, range);
    this.#tallies = withRoomFor(this.#tallies, 2 * range);
    this.#touched = withRoomFor(this.#touched, range);
    for (const group of supportedGroups(population, members, ({ node }) => node))
      this.#keepSupported(this.#addUp(group, lists, gain), population.minGroupSize);
    return this;
  }

  /** The same, where each member's list is made for the occasion. `list` may add an item several times. */
  ofLists<T>(
    population: Population,
    members: ReadonlyMap<number, T>,
    range: number,
    list: (person: number, member: T, add: (item: number, weight: number) => void) => void,
  ): this {
    const targets: number[] = [];
    const weights: number[] = [];
    const starts = new Map<number, number>();
    const ends = new Map<number, number>();
    const add = (item: number, weight: number) => this.add(item, weight);
    let size = 0;
    for (const [person, member] of members) {
      this.reset(range);
      list(person, member, add);
      starts.set(person, size);
      for (let slot = 0; slot < this.size; slot++, size++) {
        targets[size] = this.keys[slot];
        weights[size] = this.sums[slot];
      }
      ends.set(person, size);
    }
    const lists = {
      targets: new Int32Array(targets),
      weights: new Float64Array(weights),
      start: (person: number) => starts.get(person) ?? 0,
      end: (person: number) => ends.get(person) ?? 0,
    };
    return this.of(
      population,
      Array.from(members.keys(), (node) => ({ node, weight: 1 })),
      lists,
      range,
    );
  }

  /** Tells how many items it touched. */
  #addUp(group: readonly Weighted[], lists: Lists, gain: number): number {
    const { targets, weights } = lists;
    const tallies = this.#tallies;
    const touched = this.#touched;
    let size = 0;
    for (const { node, weight } of group) {
      for (let n = lists.start(node), end = lists.end(node); n < end; n++) {
        const choice = gain * weights[n];
        if (choice <= 0) continue;
        const item = targets[n];
        // Whether an item is new cannot be predicted, so it is counted without a branch.
        touched[size] = item;
        size += +(tallies[2 * item]++ === 0);
        tallies[2 * item + 1] += weight * atMostOne(choice);
      }
    }
    return size;
  }

  #keepSupported(size: number, minGroupSize: number): void {
    const tallies = this.#tallies;
    const touched = this.#touched;
    let supported = 0;
    // The supported ones move to the front and the others are cleared, again without a branch.
    for (let n = 0; n < size; n++) {
      const item = (touched[supported] = touched[n]);
      const isSupported = +(tallies[2 * item] >= minGroupSize);
      supported += isSupported;
      tallies[2 * item] *= isSupported;
      tallies[2 * item + 1] *= isSupported;
    }
    for (let n = 0; n < supported; n++) {
      const item = touched[n];
      const count = tallies[2 * item];
      const isNew = !this.has(item);
      const slot = this.include(item);
      this.sums[slot] += tallies[2 * item + 1];
      this.people[slot] = isNew ? count : this.people[slot] + count;
      this.support[slot] = isNew ? count : Math.min(count, this.support[slot]);
      tallies[2 * item] = tallies[2 * item + 1] = 0;
    }
  }
}

/** As an outcome, a good rating is as much a choice as the best one, and a view is less of one. */
export const CHOICE_GAIN = 2;

/**
 * The supported ones of members who come heaviest first. Nobody counts for more than the last person needed, or an
 * asker could make one of them stand out.
 */
export const levelled = <T extends Weighted>(population: Population, members: readonly T[]): T[] =>
  supportedGroups(population, members, ({ node }) => node).flatMap((group) =>
    group.map((member, n) =>
      n < population.minGroupSize ? { ...member, weight: group[population.minGroupSize - 1].weight } : member,
    ),
  );
