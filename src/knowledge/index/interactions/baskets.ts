import { addTo, memo } from '../../../common/collections.js';
import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { Adjacency } from '../tables/adjacency.js';
import type { Archive } from '../tables/archive.js';
import { FloatColumn } from '../tables/column.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import { LinkCache, strongestChoices, type CountedLinks } from './counted-links.js';
import type { GroupChoices, Population } from './minimum-support.js';
import type { Purchase } from './order-line.js';

export type Line = Pick<Purchase, 'item' | 'order'>;

/** Of an item with more order lines, a sample of the buyers is asked. */
const ASKED_LINES = 3000;
const COMPANIONS_AN_ITEM = 120;
/** A larger order is a restocking, and tells nothing of what goes together. */
const MOST_ITEMS = 200;
/** Multiples of this add up exactly, so that totals do not depend on the order of the writes. */
const GRAIN = 2 ** -12;

/** A large order says less about any two of its items. */
const worthOf = (size: number) =>
  size > MOST_ITEMS ? 0 : GRAIN * Math.round(1 / Math.sqrt(Math.max(1, size - 1)) / GRAIN);

/** What some orders are worth: those of several items, and all of them. */
export interface Worth {
  readonly ofSeveral: number;
  readonly ofAll: number;
}

export interface Companions extends CountedLinks {
  /** The item's orders by those who were asked. */
  readonly orders: Worth;
}

/** Which items were bought together, and kept. */
export class Baskets {
  /** From each buyer to the items of their lines, with the orders for weights, and sorted by those. */
  readonly #byBuyer = new Adjacency();
  /** The same from each item, in no order. */
  readonly #byItem = new Adjacency();
  /** By item, for its orders. NONE has all orders. */
  readonly #worth = { ofSeveral: new FloatColumn(), ofAll: new FloatColumn() };
  readonly #companions: LinkCache<Companions>;

  constructor(
    private readonly tables: Statements,
    private readonly population: Population & { sampleKeyOf(person: Node): number },
  ) {
    this.#companions = new LinkCache(population);
  }

  *fill(people: Iterable<Node>, linesOf: (buyer: Node) => readonly Line[]): Work<this> {
    yield* forEach(people, (buyer) => this.refresh(buyer, linesOf(buyer)));
    this.#byItem.compact();
    return this;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#byBuyer, this.#byItem, this.#worth.ofSeveral, this.#worth.ofAll);
  }

  /** Makes these a buyer's lines: all of them, or those `among` some items. */
  refresh(buyer: Node, lines: readonly Line[], among?: ReadonlySet<Node>): void {
    const [byBuyer, byItem] = [this.#byBuyer, this.#byItem];
    const before: Line[] = [];
    for (let n = byBuyer.start(buyer), end = byBuyer.end(buyer); n < end; n++)
      if (among?.has(byBuyer.targets[n]) !== false)
        before.push({ item: byBuyer.targets[n], order: byBuyer.weights[n] });
    const [gone, come] = [without(before, lines), without(lines, before)];
    const orders = new Set([...gone, ...come].map(({ order }) => order));

    for (const order of orders) this.#count(buyer, order, -1);
    for (const { item, order } of gone) {
      byBuyer.removeAt(buyer, byBuyer.targets.indexOf(item, byBuyer.firstFrom(buyer, order)));
      let place = byItem.targets.indexOf(buyer, byItem.start(item));
      while (byItem.weights[place] !== order) place = byItem.targets.indexOf(buyer, place + 1);
      byItem.removeAt(item, place);
    }
    byBuyer.reserve(buyer, lines.length);
    for (const { item, order } of come.toSorted((a, b) => a.order - b.order)) {
      byBuyer.insertAt(buyer, byBuyer.firstFrom(buyer, order + 1), item, order);
      byItem.add(item, buyer, order);
    }
    for (const order of orders) this.#count(buyer, order, 1);
  }

  /**
   * How much of some orders chance would give an item. It is reckoned among the orders of several items and among all,
   * and the lower counts, so that a shop of mostly single orders has its pairs too.
   */
  byChance(orders: Worth, item: Node): number {
    const { ofSeveral, ofAll } = this.#worth;
    return Math.min(
      (orders.ofSeveral * ofSeveral.get(item)) / ofSeveral.get(NONE),
      (orders.ofAll * ofAll.get(item)) / ofAll.get(NONE),
    );
  }

  /** What an item's buyers had in the same orders. Those who had nothing else do not count as asked. */
  companionsOf(item: Node, choices: GroupChoices): Companions {
    return memo(this.#companions, item, () => {
      const byItem = this.#byItem;
      const share = ASKED_LINES / byItem.count(item);
      const orders = { ofSeveral: 0, ofAll: 0 };
      const baskets = new Map<Node, Int32Array[]>();
      for (let n = byItem.start(item), end = byItem.end(item); n < end; n++) {
        if (this.population.sampleKeyOf(byItem.targets[n]) >= share) continue;
        const basket = this.#itemsIn(byItem.targets[n], byItem.weights[n]);
        const worth = worthOf(basket.length);
        orders.ofAll += worth;
        if (basket.length === 1 || worth === 0) continue;
        orders.ofSeveral += worth;
        addTo(baskets, byItem.targets[n], basket);
      }
      choices.ofLists(this.population, baskets, this.tables.terms.size, (_, own, add) => {
        for (const basket of own) for (const other of basket) if (other !== item) add(other, worthOf(basket.length));
      });
      return { ...strongestChoices(this.tables, choices, COMPANIONS_AN_ITEM), asked: baskets.size, orders };
    });
  }

  #itemsIn(buyer: Node, order: Node): Int32Array {
    const lists = this.#byBuyer;
    return lists.targets.subarray(lists.firstFrom(buyer, order), lists.firstFrom(buyer, order + 1));
  }

  #count(buyer: Node, order: Node, sign: number): void {
    const items = this.#itemsIn(buyer, order);
    if (items.length === 0) return;
    this.#companions.drop(items);
    const change = sign * worthOf(items.length);
    for (const column of items.length > 1 ? Object.values(this.#worth) : [this.#worth.ofAll]) {
      column.set(NONE, column.get(NONE) + change);
      for (const item of items) column.set(item, column.get(item) + change);
    }
  }
}

function without(lines: readonly Line[], others: readonly Line[]): readonly Line[] {
  if (others.length === 0) return lines;
  const keyOf = ({ item, order }: Line) => `${item} ${order}`;
  const known = new Set(others.map(keyOf));
  return lines.filter((line) => !known.has(keyOf(line)));
}
