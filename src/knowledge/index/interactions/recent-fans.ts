import { memo, topK } from '../../../common/collections.js';
import type { Dictionary, Node } from '../tables/dictionary.js';
import type { Population } from './minimum-support.js';

const LEADERS = 200;

/** Who has chosen each item lately. */
export class RecentFans {
  /** By item: the account holders, and then the visitors. */
  readonly #fans = new Map<Node, readonly Set<Node>[]>();
  #leaders?: { readonly minGroupSize: number; readonly items: Node[] };

  constructor(
    private readonly terms: Dictionary,
    private readonly population: Population,
  ) {}

  /** Each of the two kinds counts only where it is a group of its own. */
  count(item: Node, minGroupSize: number): number {
    let count = 0;
    for (const { size } of this.#fans.get(item) ?? []) if (size >= minGroupSize) count += size;
    return count;
  }

  /** The items with the most. */
  leaders(minGroupSize: number): readonly Node[] {
    if (this.#leaders?.minGroupSize !== minGroupSize) {
      const order = (a: Node, b: Node) =>
        this.count(b, minGroupSize) - this.count(a, minGroupSize) || this.terms.compare(a, b);
      this.#leaders = { minGroupSize, items: topK([...this.#fans.keys()], LEADERS, order) };
    }
    return this.#leaders.items;
  }

  set(user: Node, item: Node, isFan: boolean): void {
    const kind = Number(this.population.isVisitor(user));
    if (isFan === (this.#fans.get(item)?.[kind].has(user) ?? false)) return;
    const kinds = memo(this.#fans, item, () => [new Set<Node>(), new Set<Node>()]);
    if (isFan) kinds[kind].add(user);
    else if (kinds[kind].delete(user) && kinds.every(({ size }) => size === 0)) this.#fans.delete(item);
    this.#leaders = undefined;
  }
}
