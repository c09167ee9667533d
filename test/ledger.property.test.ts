import { expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { importFiles, openEngine } from './support/engine.js';
import { scratch } from './support/folders.js';
import { AS_PRODUCTS } from './support/imports.js';
import { CATALOGUE, keptBy, revenueOf } from './support/orders.js';
import { range, runsOr, SEED } from './support/property.js';

const PRICES = { tee: 15, mug: 9, pot: 20 };
const SKUS = ['tee-s', 'tee-m', 'mug', 'pot'];
const HOUR = 3_600_000;
const productOf = (sku) => sku.split('-')[0];
const unitsOf = (lines, product) =>
  sum(lines.filter(({ sku }) => productOf(sku) === product).map(({ units }) => units));

/** What each person has kept, and the revenue, from what the server has been told of each order. */
function model(orders) {
  const kept = new Map();
  let revenue = 0;
  for (const { customer, told, liveReturns, exportedReturns } of orders) {
    const version = told.export ?? told.backend ?? told.browser;
    if (!version || version.isCancelled) continue;
    const isKnown = customer.hasSignedIn || Object.values(told).some(({ as }) => as === customer.id);
    for (const [product, price] of Object.entries(PRICES)) {
      const returned = Math.max(unitsOf(liveReturns, product), unitsOf([...exportedReturns], product));
      const units = Math.max(0, unitsOf(version.lines, product) - returned);
      const key = `${isKnown ? customer.id : customer.visitor} ${product}`;
      if (units > 0) kept.set(key, (kept.get(key) ?? 0) + units);
      if (version !== told.browser) revenue += price * units;
    }
  }
  return [Array.from(kept, (entry) => entry.join(' ')).sort(), revenue];
}

/** A small shop, whose page, backend and exports each tell the server some of what happens. */
class Story {
  folder = scratch();
  orders = [];
  /** What can be sent again, and the exports that are yet to be imported. */
  sent = [];
  exports = [];
  start = Date.now() - HOUR / 2;
  customers = range(3).map((n) => ({ id: `c${n}`, visitor: `visitor-0000000${n}-0000-0000-0000-000000000000` }));

  constructor(private random) {}

  pick(list) {
    return list[Math.floor(this.random() * list.length)];
  }

  async open() {
    this.engine = await openEngine(this.folder, { snapshotFrom: this.pick([0, Infinity]) });
    this.engine.warmUp();
  }

  /** Whoever has signed in has only their account's token. */
  async send(customer, as, events, isOwn) {
    const deliver = () => {
      const user = isOwn && customer.hasSignedIn ? customer.id : as;
      const feedback = events.map((event) => ({ ...event, user }));
      return this.engine.execute({
        type: 'recordFeedback',
        feedback,
        author: isOwn ? `urn:semrec:user:${user}` : undefined,
      });
    };
    this.sent.push(deliver);
    await deliver();
  }

  async place() {
    const customer = this.pick(this.customers);
    const skus = new Set(range(3).map(() => this.pick(SKUS)));
    const lines = Array.from(skus, (sku) => ({ sku, units: this.pick([1, 1, 2, 3]) }));
    const number = String(1001 + this.orders.length);
    const at = this.start + 1000 * this.orders.length;
    const order = { number, customer, at, lines, returns: [], told: {}, liveReturns: [], exportedReturns: new Set() };
    this.orders.push(order);
    for (const side of this.pick([[], ['browser'], ['backend'], ['browser', 'backend'], ['backend', 'browser']])) {
      // A backend that knows no account has a browser that knows none either.
      const isVisitor = this.random() < 0.5 && !(side === 'backend' && order.told.browser?.as === customer.id);
      const as = isVisitor || order.told.backend?.as === customer.visitor ? customer.visitor : customer.id;
      const nameOf = this.pick([productOf, (sku) => sku]);
      const events = lines.map(({ sku, units }) => ({
        item: nameOf(sku),
        kind: 'CONSUME',
        order: number,
        value: units,
        at,
        ...(side === 'backend' ? { id: `${number} ${sku}`, amount: units * PRICES[productOf(sku)] } : { amount: 1e6 }),
      }));
      order.told[side] = { as, lines };
      await this.send(customer, as, events, side === 'browser');
    }
  }

  async sendBack() {
    const order = this.pick(this.orders.filter(({ told }) => told.export ?? told.backend));
    if (!order) return;
    const back = { sku: this.pick(order.lines).sku, units: 1, at: order.at + HOUR / 4 + order.returns.length };
    order.returns = [...order.returns, back];
    if (this.random() < 0.3) return;
    order.liveReturns.push(back);
    const item = this.pick([back.sku, productOf(back.sku)]);
    const event = { item, kind: 'RETURN', order: order.number, id: `return ${order.number} ${back.at}` };
    await this.send(order.customer, (order.told.backend ?? order.told.export).as, [event], false);
  }

  amend() {
    const order = this.pick(this.orders) ?? { lines: [] };
    if (this.random() < 0.5) order.isCancelled = !order.isCancelled;
    else order.lines = order.lines.map(({ sku }) => ({ sku, units: this.pick([1, 2, 3]) }));
  }

  export() {
    this.exports.push(this.orders.filter(() => this.random() < 0.7).map((order) => ({ ...order, order })));
  }

  async import() {
    const files = {};
    for (let count = this.pick([1, 1, 2]); count > 0 && this.exports.length > 0; count--) {
      const [copies] = this.exports.splice(Math.floor(this.random() * this.exports.length), 1);
      const rows = copies.flatMap(({ order, number, customer, at, lines, returns, isCancelled }) => {
        order.told.export = { as: customer.id, lines, isCancelled };
        for (const back of returns) order.exportedReturns.add(back);
        const rowOf = (sku, units, time, status) =>
          [number, customer.id, new Date(time).toISOString(), sku, units, PRICES[productOf(sku)], status].join();
        return [
          ...lines.map(({ sku, units }) => rowOf(sku, units, at, isCancelled ? 'cancelled' : 'paid')),
          ...returns.map((back) => rowOf(back.sku, -1, back.at, 'paid')),
        ];
      });
      const name = `${this.pick(['orders', `day-${this.sent.length}`])}-${count}.csv`;
      if (rows.length > 0) files[name] = ['order_id,customer_id,date,sku,quantity,price,status', ...rows].join('\n');
    }
    if (Object.keys(files).length > 0) await importFiles(this.engine, files, { force: true });
  }

  async signIn() {
    const customer = this.pick(this.customers);
    customer.hasSignedIn = true;
    await this.engine.execute({ type: 'mergeUsers', from: customer.visitor, into: customer.id });
  }

  retry() {
    return this.pick(this.sent)?.();
  }

  async restart() {
    await this.engine.close();
    await this.open();
  }
}

const STEPS = 'place place place sendBack sendBack amend export export import import signIn retry retry restart'.split(
  ' ',
);

it.each(range(runsOr(12)))('what a shop has sold is what a plain model says, in story %d', async (n) => {
  const story = new Story(seeded(`shop ${SEED} ${n}`));
  await story.open();
  await importFiles(story.engine, CATALOGUE, AS_PRODUCTS);
  const steps = [];
  while (steps.push(story.pick(STEPS)) < 50) {
    await story[steps.at(-1)]();
    const { engine } = story;
    const [kept, revenue] = model(story.orders);
    expect([keptBy(engine), revenueOf(engine)], steps.join(' ')).toEqual([kept, revenue]);
    // The counts that ranking reads are kept up to date one write at a time.
    expect(Object.keys(PRICES).map((item) => engine.graph.interactions.fans(engine.item(item).node))).toEqual(
      Object.keys(PRICES).map((item) => kept.filter((line) => line.split(' ')[1] === item).length),
    );
  }
});
