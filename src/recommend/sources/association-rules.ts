import { hasOrders } from '../../knowledge/index/interactions/purchases.js';
import { linkWalk, weighedLinks } from './item-links.js';
import type { Source } from './source.js';

/** A rule counts as if there were this many more buyers, who bought nothing with it. */
const SHRINKAGE = 10;
/** Two items must share orders this many times as often as by chance, so that a best seller goes with nothing. */
const LEAST_LIFT = 1.05;

/**
 * Item in the cart → the people who ordered both together → item: association rules (Agrawal, Imieliński and Swami
 * 1993), by their confidence beyond chance.
 */
export const associationRules: Source = {
  name: 'associationRules',
  kind: 'BOUGHT_TOGETHER',
  walk(context) {
    const { graph, profile, workspace } = context;
    if (profile.cart.length === 0 || !hasOrders(graph)) return undefined;
    const { baskets } = graph.interactions;
    const cart = [...new Set(profile.cart)].filter((item) => profile.seeds.has(item));
    const table = weighedLinks(
      cart.map((item) => baskets.companionsOf(item, workspace.choices)),
      (other, sum, { orders, asked }) => (sum - LEAST_LIFT * baskets.byChance(orders, other)) / (asked + SHRINKAGE),
    );
    const starts = cart.map((anchor, row) => ({ anchor, weight: 1, group: 0, table, row }));
    return linkWalk(context, starts, { claim: 'boughtTogether', shape: 'BOUGHT_TOGETHER', relation: 'orderedItWith' });
  },
};
