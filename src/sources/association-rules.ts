import { evenSample, sum } from '../common/collections.js';
import { GroupChoices } from '../graph/interactions/minimum-support.js';
import { hasOrders, ordersOf, type Basket } from '../graph/interactions/purchases.js';
import type { UserItemGraph } from '../graph/readers.js';
import type { Node } from '../graph/tables/dictionary.js';
import { charge } from '../scheduling/metering.js';
import {
  fitLinks,
  linkTable,
  linkWalk,
  loadLinks,
  strongestLinks,
  type Link,
  type LinkTable,
  type LoadedLinks,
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

/** By item: the share of orders that have it, from a sample, those of one item too. It is what chance would put beside any other. */
function sharesOfOrders(graph: UserItemGraph): Map<Node, number> {
  const baskets = evenSample(graph.users.sorted, SAMPLED_PEOPLE).flatMap((user) => ordersOf(graph, user));
  const all = sum(baskets.map(worthOf));
  const shares = new Map<Node, number>();
  for (const basket of baskets) {
    charge(60 * basket.items.size);
    for (const item of basket.items) shares.set(item, (shares.get(item) ?? 0) + worthOf(basket) / all);
  }
  return shares;
}

/** What each of an item's buyers had in the same orders, and what all those orders are worth. */
function companionsOf(graph: UserItemGraph, item: Node, mostBuyers: number) {
  const { interactions } = graph;
  const audience = interactions.byItem.targetsOf(item);
  const share = mostBuyers / audience.length;
  const byBuyer = new Map<Node, Map<Node, number>>();
  let orders = 0;
  for (const buyer of audience) {
    if (interactions.sampleKeyOf(buyer) >= share) continue;
    const companions = new Map<Node, number>();
    for (const basket of ordersOf(graph, buyer)) {
      charge(20);
      if (!basket.items.has(item)) continue;
      charge(60 * basket.items.size);
      const worth = worthOf(basket);
      orders += worth;
      for (const other of basket.items) companions.set(other, (companions.get(other) ?? 0) + worth);
    }
    if (companions.delete(item) && companions.size > 0) byBuyer.set(buyer, companions);
  }
  return { byBuyer, orders };
}

/** Gives a function that finds an item's rules. */
function ruleFinder(graph: UserItemGraph, choices: GroupChoices, mostBuyers: number): (item: Node) => Link[] {
  let shares: Map<Node, number> | undefined;
  return (item) => {
    const { byBuyer, orders } = companionsOf(graph, item, mostBuyers);
    if (byBuyer.size < graph.interactions.minGroupSize) return [];
    const byChance = (shares ??= sharesOfOrders(graph));
    const { sums } = choices.ofLists(graph.interactions, byBuyer, graph.terms.size);
    const weightOf = (other: Node, slot: number) =>
      (sums[slot] - LEAST_LIFT * orders * (byChance.get(other) ?? 0)) / (byBuyer.size + SHRINKAGE);
    return strongestLinks(graph, choices, weightOf, LINKS_AN_ITEM);
  };
}

/**
 * Item in the cart → the people who ordered both together → item: association rules (Agrawal, Imieliński and Swami
 * 1993), by their confidence beyond chance. Training only saves it time.
 */
export const associationRules: Source<LinkTable, LoadedLinks> = {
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
    const fresh = cart.filter((item) => (links?.items.rowOf(item) ?? -1) < 0);
    const live = linkTable(fresh.map(ruleFinder(graph, workspace.choices, BUYERS.aRequest / fresh.length)));
    const starts = cart.map((item): Start => {
      const row = fresh.indexOf(item);
      const place = links && row < 0 ? { table: links.table, row: links.items.rowOf(item) } : { table: live, row };
      return { anchor: item, weight: 1, group: 0, ...place };
    });
    return linkWalk(context, starts, { claim: 'boughtTogether', shape: 'BOUGHT_TOGETHER', relation: 'orderedItWith' });
  },
};
