import { describe, expect, it } from 'vitest';
import { createClient } from '../client/index.js';
import { sum } from '../src/common/collections.js';
import { importFiles, openEngine } from './support/engine.js';
import { clientOf, serve } from './support/http.js';
import { AS_PRODUCTS, eventsOf, files, imported, interactionsOf, jsonLines, timesOf } from './support/imports.js';
import { CATALOGUE, keptBy, revenueOf } from './support/orders.js';
import { ACCESS, BACKEND_KEY, tokenOf } from './support/tokens.js';

const TODAY = new Date().toISOString().slice(0, 10);
const RECORD = 'mutation ($f: [FeedbackInput!]!) { recordFeedback(feedback: $f) { added } }';

async function shop() {
  const engine = await openEngine();
  await importFiles(engine, CATALOGUE, AS_PRODUCTS);
  const { url } = await serve(engine, ACCESS);
  const senderWith =
    (key, user) =>
    (...events) =>
      clientOf(url, key).ask(RECORD, { f: events.map((event) => ({ user, kind: 'CONSUME', order: '1', ...event })) });
  return {
    engine,
    url,
    backend: senderWith(BACKEND_KEY, 'ann'),
    browserOf: async (user) => senderWith(await tokenOf(user), user),
    async visitor() {
      const { user, token } = (await clientOf(url, null).ask('mutation { newVisitor { user token } }')).newVisitor;
      return { user, send: senderWith(token, user) };
    },
    exported: (name, ...lines) =>
      importFiles(engine, { [name]: ['order_id,customer_id,date,sku,quantity,price,status', ...lines].join('\n') }),
    fansOf: (item) => engine.graph.interactions.fans(engine.item(item).node),
  };
}

describe('an order counts once', () => {
  it('under its product and under its variant, and its refund undoes both', async () => {
    const { engine, backend, exported } = await shop();
    await backend({ item: 'tee', amount: 15 });
    await exported('monday.csv', `1,ann,${TODAY},tee-s,1,15,paid`);
    expect([eventsOf(engine, 'ann'), keptBy(engine), revenueOf(engine)]).toEqual([
      ['tee-s CONSUME 1'],
      ['ann tee 1'],
      15,
    ]);
    await exported('tuesday.csv', `1,ann,${TODAY},tee-s,1,15,refunded`);
    expect([interactionsOf(engine, 'ann'), revenueOf(engine)]).toEqual([[], 0]);
    expect(engine.recommend({ user: 'ann' }).basis().history).toBe(0);
  });

  it.each([true, false])('from a visitor and from their account (the page first: %s)', async (isPageFirst) => {
    const { engine, visitor, exported, fansOf } = await shop();
    const { user, send } = await visitor();
    const steps = [() => send({ item: 'tee', amount: 999 }), () => exported('o.csv', `1,ann,${TODAY},tee-s,2,15,paid`)];
    for (const step of isPageFirst ? steps : steps.reverse()) await step();
    expect([keptBy(engine), fansOf('tee'), revenueOf(engine), eventsOf(engine, user)]).toEqual([
      ['ann tee 2'],
      1,
      30,
      [],
    ]);
    await engine.removeSource('o.csv');
    expect([keptBy(engine), fansOf('tee'), revenueOf(engine)]).toEqual([[`${user} tee 1`], 1, 0]);
  });

  it('in the totals of the lists, and goes whole when its event is removed', async () => {
    const { engine, backend, browserOf } = await shop();
    const list = engine.recommend({ user: 'ann' }).listId();
    await (
      await browserOf('ann')
    )({ item: 'tee', list });
    await backend({ item: 'tee-s', list });
    expect(await engine.outcomes.report()).toMatchObject([{ purchases: 1 }]);
    const [{ id }] = engine.user('ann').feedback({ first: 9 }).nodes;
    await engine.execute({ type: 'removeEvent', user: 'ann', id });
    expect(keptBy(engine)).toEqual([]);
  });

  it("as 1001 and as Shopify's #1001, for what was paid after its discount", async () => {
    const { engine, backend } = await shop();
    await backend({ item: 'tee', order: '1001', amount: 20 });
    const header = 'Name,Email,Created at,Discount Amount,Lineitem quantity,Lineitem price,Lineitem sku';
    await importFiles(engine, { 'o.csv': `${header}\n#1001,ann,${TODAY},25,1,40,tee-s\n#1001,ann,${TODAY},,2,5,mug` });
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 2', 'ann tee 1'], 25]);
    expect(
      engine
        .user('ann')
        .feedback({ first: 9 })
        .nodes.map(({ order }) => order),
    ).toEqual(['#1001', '#1001']);
  });

  it('as the backend told it, whatever a tracker says', async () => {
    const { engine, backend } = await shop();
    await backend({ item: 'mug', amount: 9 });
    const properties = { order_id: '1', products: [{ product_id: 'mug', quantity: 500, price: 9 }] };
    await importFiles(engine, { 's.jsonl': jsonLines({ event: 'Order Completed', userId: 'ann', properties }) });
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 1'], 9]);
  });

  it('from an account, and from a guest in the export', async () => {
    const { engine, browserOf, exported } = await shop();
    await (
      await browserOf('ann')
    )({ item: 'mug' });
    await exported('o.csv', `1,,${TODAY},mug,1,9,paid`);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 1'], 9]);
  });

  it('but two accounts may each have an order 1', async () => {
    const { engine, backend, exported } = await shop();
    await backend({ item: 'mug' });
    await exported('o.csv', `1,bob,${TODAY},mug,1,9,paid`);
    expect(keptBy(engine)).toEqual(['ann mug 1', 'bob mug 1']);
  });

  it('with all its lines of one item, with or without their ids, and however often it is sent', async () => {
    const { engine, url, backend } = await shop();
    const events = createClient({ url: `${url}/graphql`, key: BACKEND_KEY }).events();
    for (const amount of [10, 30]) events.track({ user: 'bob', item: 'mug', kind: 'CONSUME', order: '2', amount });
    await events.flush();
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['bob mug 2'], 40]);
    const lines = [10, 30].map((amount) => ({ item: 'mug', amount, id: `line of ${amount}` }));
    for (let tries = 0; tries < 2; tries++) await backend(...lines, ...lines);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 2', 'bob mug 2'], 80]);
  });

  it('where a tracker reports it again, and is of the person who signed in', async () => {
    const { engine } = await imported(files('ga4-nested.jsonl'), { skipInvalid: true });
    expect([eventsOf(engine, 'u1'), revenueOf(engine)]).toEqual([
      ['A CART 1', 'A CONSUME 1', 'A VIEW', 'B CONSUME 2'],
      30,
    ]);
    expect(engine.user('123456789.1796119200')).toBeUndefined();
  });
});

describe('returns', () => {
  it('add up where they have different ids or times, and a retry does not', async () => {
    const { engine, backend } = await shop();
    await backend({ item: 'mug', value: 4, amount: 36 });
    const returns = [{ id: 'r1' }, { id: 'r2', amount: 5 }, {}].map((one) => ({ item: 'mug', kind: 'RETURN', ...one }));
    for (const one of [...returns, ...returns]) await backend(one);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 1'], 36 - 9 - 5 - 9]);
    await backend({ item: 'mug', kind: 'RETURN', id: 'r3' });
    expect([keptBy(engine), revenueOf(engine)]).toEqual([[], 9 - 5]);
  });

  it('take back the price of their own variant', async () => {
    const { engine, backend } = await shop();
    await backend({ item: 'tee-s', amount: 50 }, { item: 'tee-m', amount: 10 }, { item: 'tee-s', kind: 'RETURN' });
    expect(revenueOf(engine)).toBe(10);
  });

  it('in a file of their own leave the other lines alone', async () => {
    const { engine, exported } = await shop();
    await exported('orders.csv', `1,ann,${TODAY},mug,1,9,paid`, `1,ann,${TODAY},pot,1,20,paid`);
    await exported('returns.csv', `1,ann,${TODAY},mug,1,9,returned`);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann pot 1'], 20]);
  });

  it.each(['1', 'credit-note-7'])('count once where an export has them too, under the order %s', async (order) => {
    const { engine, backend, exported } = await shop();
    await backend({ item: 'tee', value: 2, amount: 30 }, { item: 'tee', kind: 'RETURN', id: 'r1' });
    await exported('o.csv', `${order},ann,${TODAY},tee-s,-1,15,`);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann tee 1'], 15]);
  });

  it.each(['1', 'credit-note-7'])(
    'of the order %s, dated by the day, undo a purchase of that evening',
    async (order) => {
      const { engine, backend, exported } = await shop();
      await backend({ item: 'mug', at: '2026-03-02T18:21:00Z', amount: 9 });
      await exported('o.csv', `${order},ann,2026-03-02,mug,-1,9,`);
      expect([interactionsOf(engine, 'ann'), revenueOf(engine)]).toEqual([[], 0]);
    },
  );

  it('of money alone leave the units', async () => {
    const { engine } = await imported(files('segment.jsonl'));
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['u1 A 1', 'u1 B 2'], 25]);
    const header =
      'Name,Email,Financial Status,Created at,Lineitem quantity,Lineitem price,Lineitem sku,Refunded Amount';
    const shopify = await openEngine();
    for (const [status, refunded, revenue] of [
      ['partially_refunded', 4, 20],
      ['partially_refunded', 10, 14],
      ['refunded', 24, 0],
    ]) {
      const lines = [`#1,a,${status},2026-03-02,1,15.00,tee,${refunded}`, '#1,a,,2026-03-02,1,9.00,mug,'];
      await importFiles(shopify, { [`${refunded}.csv`]: [header, ...lines].join('\n') });
      expect([keptBy(shopify).length, revenueOf(shopify)]).toEqual([revenue > 0 ? 2 : 0, revenue]);
    }
  });
});

describe('a later export', () => {
  const states = (status) => `order_id,customer_id,date,sku,status\n1,ann,2026-03-02,mug,${status}`;

  it('brings a failed order back, in one import or in two', async () => {
    const days = { 'monday.csv': states('failed'), 'tuesday.csv': states('paid') };
    const { engine } = await imported({ 'monday.csv': days['monday.csv'] });
    expect(keptBy(engine)).toEqual([]);
    await importFiles(engine, { 'tuesday.csv': days['tuesday.csv'] });
    expect([keptBy(engine), keptBy((await imported(days)).engine)]).toEqual([['ann mug 1'], ['ann mug 1']]);
  });

  it('undoes no cancellation unless it has states, and no return from a file without', async () => {
    const { engine } = await imported({ 'shop.csv': states('cancelled') });
    await importFiles(engine, { 'tracker.csv': 'order_id,customer_id,date,sku\n1,ann,2026-03-02,mug' });
    expect(keptBy(engine)).toEqual([]);
    await importFiles(engine, {
      'returns.csv': 'order_id,customer_id,date,sku,quantity\n1,ann,2026-03-02T12:00Z,mug,-1',
    });
    await importFiles(engine, { 'shop.csv': states('paid') });
    expect(keptBy(engine)).toEqual([]);
  });

  it('drops the lines that the order no longer has, and adds a part that shares none', async () => {
    const { engine, backend, exported } = await shop();
    await backend({ item: 'tee-s', amount: 15 }, { item: 'mug', amount: 9 });
    await exported('monday.csv', `1,ann,${TODAY},tee-m,1,15,paid`);
    expect([eventsOf(engine, 'ann'), revenueOf(engine)]).toEqual([['tee-m CONSUME 1'], 15]);
    await exported('kitchen.csv', `1,ann,${TODAY},pot,1,$20.00,paid`);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann pot 1', 'ann tee 1'], 35]);
  });

  it('is not undone by a retry', async () => {
    const { engine, backend, exported } = await shop();
    const send = () => backend({ item: 'mug', id: 'a', amount: 9 }, { item: 'pot', id: 'b', amount: 20 });
    await send();
    await exported('o.csv', `1,ann,${TODAY},mug,2,9,paid`);
    await send();
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 2'], 18]);
  });

  it('keeps the time of day and the price that it lacks', async () => {
    const { engine, backend } = await shop();
    await backend({ item: 'mug', value: 2, amount: 18, at: '2026-03-02T18:21:00Z' });
    await importFiles(engine, { 'o.csv': 'order_id,customer_id,date,sku,quantity\n1,ann,2026-03-02,mug,1' });
    expect([timesOf(engine, 'ann'), revenueOf(engine)]).toEqual([['2026-03-02T18:21:00.000Z'], 9]);
  });

  it('says how many sums it could not read, and keeps their purchases', async () => {
    const { engine, notes } = await imported({ 'o.csv': 'order_id,customer_id,sku,price\n1,ann,mug,on request' });
    expect([keptBy(engine), notes]).toEqual([['ann mug 1'], expect.stringContaining('add nothing to revenue: 1')]);
  });
});

describe("a browser's word", () => {
  it('neither makes money, nor changes or refunds what was confirmed', async () => {
    const { engine, backend, browserOf, exported } = await shop();
    const browser = await browserOf('ann');
    await backend({ item: 'mug', amount: 9 });
    await browser({ item: 'mug', value: 5, amount: 1e9 }, { item: 'pot', order: '2', amount: 1e9 });
    await exported('o.csv', `2,ann,${TODAY},pot,1,,paid`);
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann mug 1', 'ann pot 1'], 9]);
    await browser({ item: 'mug', kind: 'RETURN', amount: 9 });
    expect([keptBy(engine), revenueOf(engine)]).toEqual([['ann pot 1'], 9]);
  });

  it('does not undo a confirmed return, or tear up the order of a guest', async () => {
    const { engine, url, browserOf, exported } = await shop();
    await exported(
      'o.csv',
      `1,ann,${TODAY},tee,1,15,Payment failed`,
      `2,,${TODAY},mug,1,9,paid`,
      `2,,${TODAY},pot,1,20,paid`,
    );
    const { id } = engine
      .user('ann')
      .feedback({ first: 9 })
      .nodes.find(({ kind }) => kind === 'RETURN');
    const removal = `mutation { removeEvent(user: "ann", id: "${id}") { removed } }`;
    expect(await clientOf(url, await tokenOf('ann')).refusal(removal)).toMatch(/^FORBIDDEN: Only a key can undo/);
    await (
      await browserOf('eve')
    )({ item: 'mug', order: '2' });
    expect([eventsOf(engine, 'urn:semrec:guest:2'), revenueOf(engine)]).toEqual([
      ['mug CONSUME 1', 'pot CONSUME 1'],
      29,
    ]);
  });

  it("does not find out what is in somebody else's order, or take it", async () => {
    const { engine, visitor, browserOf, exported } = await shop();
    await exported('o.csv', '1,ann,2026-03-02,mug,1,9,paid', `2,bob,${TODAY},mug,1,9,paid`);
    const [late, guessing] = [await visitor(), await visitor()];
    await late.send({ item: 'mug' });
    await guessing.send({ item: 'mug', order: '2' }, { item: 'pot', order: '2' });
    await (
      await browserOf('eve')
    )({ item: 'mug', order: '2' });
    expect([late.user, guessing.user, 'ann', 'bob'].map((user) => eventsOf(engine, user).length)).toEqual([1, 2, 1, 1]);
  });
});

describe('one person', () => {
  const DEVICE = '5f0c1e7a-93b4-4c2d-8a61-0d9e7b3c4f21';
  const viewed = (anonymousId, product_id, userId?) => ({
    event: 'Product Viewed',
    anonymousId,
    userId,
    properties: { product_id },
    timestamp: '2026-03-02T10:00:00Z',
  });

  it("is an anonymous id and the user whom Segment's identify names", async () => {
    const { engine, notes } = await imported(files('segment.jsonl'));
    expect([eventsOf(engine, 'u1'), engine.user('an1')]).toEqual([expect.arrayContaining(['A VIEW']), undefined]);
    expect(notes).toContain('anonymous ids that were joined to their users: 1');
  });

  it.each([
    [DEVICE, ['A VIEW', 'B VIEW', 'C VIEW']],
    ['an1', ['A VIEW', 'B VIEW']],
  ])('is joined across files under the id %s', async (device, events) => {
    const { engine } = await imported({ '1.jsonl': jsonLines(viewed(device, 'A')) });
    await importFiles(engine, { '2.jsonl': jsonLines(viewed(device, 'B', 'ann')) });
    await importFiles(engine, { '3.jsonl': jsonLines(viewed(device, 'C')) });
    expect(eventsOf(engine, 'ann')).toEqual(events);
  });

  it('is not two who share a device, nor an account that a browser has named as its own id', async () => {
    const { engine } = await imported({ 'likes.csv': 'user,item\nann,A' });
    const rows = [
      viewed(DEVICE, 'A'),
      viewed(DEVICE, 'B', 'bob'),
      viewed(DEVICE, 'C', 'cy'),
      viewed('ann', 'D', 'eve'),
    ];
    await importFiles(engine, { 'events.jsonl': jsonLines(...rows) });
    expect([DEVICE, 'bob', 'cy', 'ann', 'eve'].map((user) => eventsOf(engine, user))).toEqual([
      ['A VIEW'],
      ['B VIEW'],
      ['C VIEW'],
      ['A LIKE'],
      ['D VIEW'],
    ]);
  });

  it('is whoever gave Shopify one phone number', async () => {
    const { engine } = await imported(files('shopify-phones.csv'));
    expect(interactionsOf(engine, '+33600000001')).toEqual(['Mug CONSUME 1', 'T-M CONSUME 1']);
    expect(revenueOf(engine)).toBe(sum([15, 9, 2, 15, 15, 15]));
  });
});
