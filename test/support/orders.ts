import { turtle } from './engine.js';

export const CATALOGUE = {
  'catalogue.ttl': turtle(`
    item:tee a schema:Product . item:mug a schema:Product . item:pot a schema:Product .
    item:tee-s schema:isVariantOf item:tee . item:tee-m schema:isVariantOf item:tee .`),
};

const purchasesIn = ({ graph }) =>
  graph.users.sorted.flatMap((user) => graph.ledger.purchasesOf(user).map((purchase) => ({ user, purchase })));

/** As `user item units`, over all their orders. */
export function keptBy(engine) {
  const { ids } = engine.graph;
  const units = new Map();
  for (const { user, purchase } of purchasesIn(engine)) {
    const key = `${ids.idOf(user, 'user')} ${ids.idOf(purchase.item)}`;
    if (purchase.kept > 0) units.set(key, (units.get(key) ?? 0) + purchase.kept);
  }
  return Array.from(units, (entry) => entry.join(' ')).sort();
}

export const revenueOf = (engine) =>
  Number(
    purchasesIn(engine)
      .reduce((total, { purchase }) => total + purchase.revenue, 0)
      .toFixed(6),
  );
