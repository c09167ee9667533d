import { LRUCache } from 'lru-cache';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import { topByWeight } from '../tables/top-by-weight.js';
import type { GroupChoices, Population } from './minimum-support.js';

/** What the people of one item chose beside it, the largest sum first. Each link has a whole group behind it. */
export interface CountedLinks {
  readonly targets: readonly Node[];
  readonly sums: readonly number[];
  readonly people: readonly number[];
  /** How many of the item's people were asked. */
  readonly asked: number;
}

export function strongestChoices(
  tables: Statements,
  { keys, size, sums, index, people }: GroupChoices,
  count: number,
): Omit<CountedLinks, 'asked'> {
  const strongest = topByWeight(tables, keys.subarray(0, size), (_, slot) => sums[slot], count);
  return {
    targets: strongest.map(({ node }) => node),
    sums: strongest.map(({ weight }) => weight),
    people: strongest.map(({ node }) => people[index[node] - 1]),
  };
}

/** Each thread keeps this many. */
const KEPT_LINKS = 200_000;
const LINKS_OF_OVERHEAD = 20;

/**
 * Links are counted when a request first needs them, and a write drops those that it has a bearing on. So they always
 * equal a recount, and a write costs little however many links it changes.
 */
export class LinkCache<Links extends CountedLinks> {
  readonly #rows = new LRUCache<Node, Links>({
    maxSize: KEPT_LINKS,
    sizeCalculation: ({ targets }) => LINKS_OF_OVERHEAD + targets.length,
  });
  #minGroupSize = 0;

  constructor(private readonly population: Population) {}

  get(item: Node): Links | undefined {
    if (this.#minGroupSize !== this.population.minGroupSize) this.#rows.clear();
    this.#minGroupSize = this.population.minGroupSize;
    return this.#rows.get(item);
  }

  set(item: Node, links: Links): void {
    this.#rows.set(item, links);
  }

  drop(items: Int32Array): void {
    if (this.#rows.size > 0) for (const item of items) this.#rows.delete(item);
  }
}
