// Serves the shop's page, with semrec under /recs. docs/storefront.md builds it step by step.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import express from 'express';
import { createApi, Engine, READY_SCENARIOS, readFiles } from 'semrec';
import { inventOrders } from './orders.js';
import { pictureOf } from './pictures.js';

const SHOP = 'examples/shop';
const folder = process.env.SHOP_DATA ?? mkdtempSync(join(tmpdir(), 'semrec-shop-'));
const engine = await Engine.open(join(folder, 'data'));

const itemClasses = ['schema:Product'];
writeFileSync(join(folder, 'orders.csv'), inventOrders());
await engine.import(await readFiles([`${SHOP}/products.csv`, join(folder, 'orders.csv')], { itemClasses }), {
  itemClasses,
});
await engine.trainer.train();

for (const ready of READY_SCENARIOS.shop) await engine.setScenario({ holdout: 0, ...ready });
await engine.setScenario({
  ...READY_SCENARIOS.shop[0],
  holdout: 0,
  variants: [{ name: 'varied', share: 0.5, arguments: { diversity: 0.6 } }],
  pins: [{ item: 'jacket-down', place: 3, reason: [{ text: 'Our pick for cold days.' }] }],
  caps: [{ property: 'brand', share: 0.25 }],
});

const key = process.env.SEMREC_ADMIN_KEY ?? randomBytes(16).toString('hex');
const api = await createApi(engine, { keys: [key], public: true });
const [script] = buildSync({
  entryPoints: [`${SHOP}/page/app.ts`],
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles;

const app = express();
app.use('/recs', api.handler);
// Only a backend's word is revenue. A real one says it once the payment is through, for the customer of its session.
app.post('/orders', express.json(), async (request, response) => {
  const { user, order, items } = request.body as { user: string; order: string; items: string[] };
  if (!user.startsWith('visitor-')) return void response.sendStatus(403);
  const lineOf = (item: string) => ({ user, item, kind: 'CONSUME' as const, order, amount: engine.item(item)?.price });
  await engine.execute({ type: 'recordFeedback', feedback: items.map(lineOf) });
  response.sendStatus(204);
});
app.get('/app.js', (_request, response) => response.type('js').send(script.text));
app.get('/pictures/:shape/:hue', ({ params }, response) =>
  response.type('svg').send(pictureOf(params.shape, Number(params.hue))),
);
app.use(express.static(`${SHOP}/page`));

const server = app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1', () => {
  const { port } = server.address() as { port: number };
  console.log(`The shop is at http://127.0.0.1:${port}/ and its explorer at /recs/, with the admin key ${key}`);
});
