import { seeded } from '../../src/common/linalg/random.js';
import { READY_SCENARIOS } from '../../src/knowledge/definitions/ready-scenarios.js';
import { importFiles, openEngine } from './engine.js';
import { range } from './property.js';

// A small shop as plain data, so that a test can say what its lists may hold without asking the engine.

const random = seeded('outfitter');
const below = (count) => Math.floor(count * random());
const DAY_MS = 86_400_000;

export const KINDS = ['tent', 'stove', 'boots', 'lamp'];
export const BRANDS = ['Acme', 'Bolt', 'Crag'];

/** The last eight are in no order. */
export const PRODUCTS = range(48).map((n) => ({
  id: `p${n}`,
  name: `${KINDS[n % 4]} ${n}`,
  category: KINDS[n % 4],
  brand: BRANDS[n % 3],
  price: 10 + below(90),
  cost_price: 1 + below(9),
  in_stock: n % 11 !== 5,
  created: new Date(Date.now() - 2 * n * DAY_MS).toISOString().slice(0, 10),
}));
export const HIDDEN = ['p7', 'p20'];
export const CUSTOMERS = range(30).map((n) => `c${n}`);

/** Most have one of four sets that go together. */
export const ORDERS = range(150).map((n) => {
  const set = 3 * below(4);
  const items = n % 5 === 0 ? [below(40)] : [set, set + 1, ...(random() < 0.5 ? [set + 2] : []), below(40)];
  return {
    id: `o${n}`,
    user: CUSTOMERS[below(30)],
    items: [...new Set(items)].map((item) => `p${item}`),
    date: new Date(Date.now() - (1 + below(30)) * DAY_MS).toISOString(),
  };
});

const cheap = { property: ['cost_price'], max: 5 };
const pin = (item, place) => ({ item, place });

export const SCENARIOS = [
  ...READY_SCENARIOS.shop,
  ...READY_SCENARIOS.media.map((ready) => ({ ...ready, name: `media ${ready.name}` })),
  { name: 'pinned', arguments: { first: 6 }, pins: [pin('p0', 2), pin('p3', 1), pin('p7', 3), pin('p44', 6)] },
  { name: 'pinned too', arguments: { first: 4, diversity: 0.5, surprises: 1 }, pins: [pin('p6', 4), pin('p0', 1)] },
  { name: 'pinned similar', row: 'SIMILAR_ITEMS', arguments: { first: 3 }, pins: [pin('p9', 2)] },
  { name: 'lean', arguments: { where: cheap, exclude: ['p1'], includeSeen: true }, pins: [pin('p4', 1), pin('p1', 2)] },
  { name: 'varied', arguments: { first: 6, distinctBy: ['category'], prefer: [{ where: cheap, weight: 2 }] } },
  {
    name: 'capped',
    arguments: { first: 6 },
    caps: [{ property: 'brand', share: 0.34 }],
    boosts: [{ where: cheap, weight: 3 }],
  },
  { name: 'rising pairs', row: 'BOUGHT_TOGETHER', arguments: { strategy: 'CONTENT' } },
  { name: 'held out', arguments: { first: 5, exclude: ['p0'] }, holdout: 1 },
];

const table = (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');

export async function outfitter() {
  const engine = await openEngine();
  const lines = ORDERS.flatMap(({ id, user, items, date }) =>
    items.map((sku) => ({ order_id: id, customer_id: user, sku, date })),
  );
  await importFiles(
    engine,
    { 'products.csv': table(PRODUCTS), 'orders.csv': table(lines) },
    { itemClasses: ['schema:Product'] },
  );
  const policies = [{ name: 'in stock', where: { property: ['in_stock'], oneOf: [true] } }];
  await engine.execute({ type: 'updateSettings', settings: { policies } });
  for (const scenario of SCENARIOS) await engine.setScenario({ holdout: 0, ...scenario });
  for (const id of HIDDEN) await engine.execute({ type: 'hideItem', id });
  return engine;
}
