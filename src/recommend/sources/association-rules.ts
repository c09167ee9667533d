import { evenSample, memo } from '../../common/collections.js';
import { GroupChoices } from '../../knowledge/index/interactions/minimum-support.js';
import { hasOrders, ordersOf, type Basket } from '../../knowledge/index/interactions/purchases.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import {
  fitLinks,
  linkTable,
  linkWalk,
  loadLinks,
  strongestLinks,
  type Link,
  type LinkTable,
  type Start,
} from './item-links.js';
import type { Source } from './source.js';

const LINKS_AN_ITEM = 60;
/** A rule counts as if there were this many more buyers, who bought nothing with it. */
const SHRINKAGE = 10;
/** How many of an item's buyers are asked in training, and of all new items of a cart in a request. */
const BUYERS = { anItem: 5000, aRequest: 300 };

/** Two items must share orders this many times as often as by chance, so that a best seller goes with nothing. */
const LEAST_LIFT = 1.05;
/** Enough to tell the best sellers. */
const SAMPLED_PEOPLE = 300;

/** A large order says less about any two of its items. */
const worthOf = ({ items }: Basket) => 1 / Math.sqrt(Math.max(1, items.size - 1));

/** What some orders are worth: those of several items, and all of them. */
class Worth {
  ofSeveral = 0;
  ofAll = 0;

  add(order: Basket): void {
    this.ofAll += worthOf(order);
    if (order.items.size > 1) this.ofSeveral += worthOf(order);
  }
}

/**
 * From a sample: how much of some orders chance would give another item. It is reckoned among the orders of several
 * items and among all, and the lower counts, so that a shop of mostly single orders has its pairs too.
 */
function chanceIn(graph: UserItemGraph): (orders: Worth, other: Node) => number {
  const total = new Worth();
  const byItem = new Map<Node, Worth>();
  for (const order of evenSample(graph.users.sorted, SAMPLED_PEOPLE).flatMap((user) => ordersOf(graph, user))) {
    total.add(order);
    for (const item of order.items) memo(byItem, item, () => new Worth()).add(order);
  }
  return (orders, other) => {
    const worth = byItem.get(other);
    if (!worth?.ofSeveral) return 0;
    return Math.min((orders.ofSeveral * worth.ofSeveral) / total.ofSeveral, (orders.ofAll * worth.ofAll) / total.ofAll);
  };
}

/** What each of an item's buyers had in the same orders, and what all those orders are worth. */
function companionsOf(graph: UserItemGraph, item: Node, mostBuyers: number) {
  const { interactions } = graph;
  const audience = interactions.byItem.targetsOf(item);
  const share = mostBuyers / audience.length;
  const byBuyer = new Map<Node, Map<Node, number>>();
  const orders = new Worth();
  for (const buyer of audience) {
    if (interactions.sampleKeyOf(buyer) >= share) continue;
    const companions = new Map<Node, number>();
    for (const order of ordersOf(graph, buyer)) {
      if (!order.items.has(item)) continue;
      const worth = worthOf(order);
      orders.add(order);
      for (const other of order.items) companions.set(other, (companions.get(other) ?? 0) + worth);
    }
    if (companions.delete(item) && companions.size > 0) byBuyer.set(buyer, companions);
  }
  return { byBuyer, orders };
}

/** Gives a function that finds an item's rules. */
function ruleFinder(graph: UserItemGraph, choices: GroupChoices, mostBuyers: number): (item: Node) => Link[] {
  let chance: ReturnType<typeof chanceIn> | undefined;
  return (item) => {
    const { byBuyer, orders } = companionsOf(graph, item, mostBuyers);
    if (byBuyer.size < graph.interactions.minGroupSize) return [];
    const byChance = (chance ??= chanceIn(graph));
    const { sums } = choices.ofLists(graph.interactions, byBuyer, graph.terms.size);
    const weightOf = (other: Node, slot: number) =>
      (sums[slot] - LEAST_LIFT * byChance(orders, other)) / (byBuyer.size + SHRINKAGE);
    return strongestLinks(graph, choices, weightOf, LINKS_AN_ITEM);
  };
}

/**
 * Item in the cart → the people who ordered both together → item: association rules (Agrawal, Imieliński and Swami
 * 1993), by their confidence beyond chance. Training only saves it time.
 */
export const associationRules: Source<LinkTable> = {
  name: 'associationRules',
  kind: 'BOUGHT_TOGETHER',
  fit(training) {
    const { graph } = training;
    return hasOrders(graph) ? fitLinks(training, ruleFinder(graph, new GroupChoices(), BUYERS.anItem)) : undefined;
  },
  load: loadLinks,
  walk(context, links) {
    const { graph, profile, workspace } = context;
    if (profile.cart.length === 0 || !hasOrders(graph)) return undefined;
    const cart = [...new Set(profile.cart)].filter((item) => profile.seeds.has(item));
    const fresh = cart.filter((item) => !links || context.rowOf(item) < 0);
    const live = linkTable(fresh.map(ruleFinder(graph, workspace.choices, BUYERS.aRequest / fresh.length)));
    const starts = cart.map((item): Start => {
      const row = fresh.indexOf(item);
      const place = links && row < 0 ? { table: links, row: context.rowOf(item) } : { table: live, row };
      return { anchor: item, weight: 1, group: 0, ...place };
    });
    return linkWalk(context, starts, { claim: 'boughtTogether', shape: 'BOUGHT_TOGETHER', relation: 'orderedItWith' });
  },
};
