import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { encodedList } from '../src/common/opaque.js';
import { paceOf } from '../src/learn/training/pace.js';
import { engineWith, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { orders, RECORD, shopOf } from './support/shop.js';

const HOUR = 3_600_000;
const inHours = (hours) => new Date(Date.now() + hours * HOUR).toISOString();
const emptyShop = async (folder?) => shopOf(await openEngine(folder));
const purchase = (user, item, order, more = {}) => ({ user, item, order, kind: 'CONSUME', ...more });

describe('a time in the future', () => {
  const opinionOf = async ({ ask }, user) =>
    (await ask(`{ explain(user: "${user}", item: "aliens", strategy: CONTENT) { recommendation { score } } }`)).explain
      .recommendation.score;

  it.each([
    ['in 9999', '9999-01-01T00:00:00Z'],
    ['an hour ahead', inHours(1)],
  ])('does not let a like %s beat a later dislike, sent again or through a restart', async (_, at) => {
    const data = scratch();
    const shop = await emptyShop(data);
    await shop.upload('films.ttl', turtle(FILMS), { itemClass: 'https://example.org/Film' });
    const like = async () => [
      (await shop.record({ user: 'sent', item: 'alien', at })).added,
      (await shop.upload('likes.csv', `user,item,at\nfiled,alien,${at}`)).addedFeedback,
    ];
    expect(await like()).toEqual([1, 1]);
    expect(await opinionOf(shop, 'sent')).toBeGreaterThan(0);
    await shop.record(...['sent', 'filed'].map((user) => ({ user, item: 'alien', kind: 'DISLIKE' })));
    expect(await like()).toEqual([0, 0]);
    await shop.engine.close();
    const restarted = await emptyShop(data);
    for (const user of ['sent', 'filed']) expect(await opinionOf(restarted, user)).toBeLessThan(0);
    await restarted.ask('mutation { check }');
  });

  it('leaves trends as they were', async () => {
    const { engine, upload, record, ask } = await emptyShop();
    const random = seeded('news');
    const reads = Array.from({ length: 2400 }, (_, n) => {
      const story = `${Math.floor(n / 40)}-${Math.floor(4 * random())}`;
      return `u${Math.floor(100 * random())},${story},VIEW,${inHours(n - 3000)}`;
    });
    const { notes } = await upload('reads.csv', ['user,item,kind,at', ...reads, 'u1,0-0,LIKE,2099-01-01'].join('\n'));
    expect(notes).toContain('Events dated over a day ahead, which count as having no time: 1.');
    const trend = () => [paceOf(engine.graph), engine.graph.interactions.timelines.present];
    const before = trend();
    const at = '2099-01-01T00:00:00Z';
    await record(...Array.from({ length: 300 }, (_, n) => ({ user: `v${n}`, item: '0-0', at })));
    expect(before[0]).toBeGreaterThan(0);
    expect(before[1]).toBeLessThan(Date.now());
    expect(trend()).toEqual(before);
    await ask('mutation { check }');
  });

  it('counts as unknown in an event that the first release stored', async () => {
    const data = scratch();
    const before = await openEngine(data);
    const [subject, object, graph] = ['user:ann', 'item:tea', 'source:_mutations'].map((name) => `urn:semrec:${name}`);
    const predicate = 'urn:semrec:feedback:LIKE?at=2099-01-01T00:00:00.000Z';
    await before.writer.record.commit({ remove: [], add: [{ subject, predicate, object, graph, generation: 0 }] });
    await before.close();
    const { ask, write, exported } = await emptyShop(data);
    expect((await ask('{ user(id: "ann") { feedback { nodes { at } } } }')).user.feedback.nodes).toEqual([
      { at: null },
    ]);
    await write('removeFeedback(user: "ann", item: "tea")');
    expect(await exported()).not.toContain('2099');
  });
});

it('refuses an event id that another user has, in one request or in two', async () => {
  const { record, refusal, history } = await emptyShop();
  const event = (user, id) => ({ user, item: 'tea', id });
  await record(event('ann', 'e1'));
  for (const feedback of [
    [event('bob', 'e2'), event('bob', 'e1')],
    [event('bob', 'e2'), event('cy', 'e2')],
  ])
    expect(await refusal(RECORD, { feedback })).toMatch(
      /^BAD_USER_INPUT: feedback\[1\]: The event id "e\d" already belongs/,
    );
  expect([await history('ann'), await history('bob')]).toEqual([['LIKE tea'], undefined]);
});

describe('a list', () => {
  const listOf = async ({ ask }, user = null) =>
    (
      await ask('query ($user: ID) { recommendations(user: $user, candidates: ["aliens", "dune"]) { listId } }', {
        user,
      })
    ).recommendations.listId;
  const credited = async ({ ask }) =>
    (await ask('{ report { purchases } }')).report.reduce((sum, row) => sum + row.purchases, 0);

  it('is credited only for its items and its user, who may have been merged since', async () => {
    const shop = await shopOf(await engineWith(FILMS));
    const list = await listOf(shop, 'ada');
    const creditAfter = async (user, item, id) => (
      await shop.record({ user, item, kind: 'CONSUME', list: id }),
      credited(shop)
    );
    expect(await creditAfter('ada', 'emma', list)).toBe(0);
    expect(await creditAfter('zoe', 'dune', list)).toBe(0);
    expect(await shop.history('zoe')).toEqual(['CONSUME dune']);
    expect(await creditAfter('ada', 'dune', list)).toBe(1);
    await shop.write('mergeUsers(from: "ada", into: "ann")');
    expect(await creditAfter('ann', 'aliens', list)).toBe(2);
    expect(await creditAfter('zoe', 'aliens', await listOf(shop))).toBe(3);
    // Anybody could write an id of the first release's form.
    expect(await creditAfter('zoe', 'emma', encodedList(['', 0, 'AAAAAAAA']))).toBe(3);
  });

  it('keeps its credit when the export repeats the purchase', async () => {
    const shop = await shopOf(await engineWith(FILMS));
    await shop.record(purchase('ada', 'dune', '1', { list: await listOf(shop, 'ada') }));
    await shop.upload('orders.csv', orders('1,ada,dune,1,2026-01-01'));
    expect(await credited(shop)).toBe(1);
  });
});

describe('a purchase counts once', () => {
  it('through the API and then an export, or the other way round', async () => {
    const { record, upload, history, ask } = await emptyShop();
    await record(purchase('ann', 'tea', '1'), purchase('ann', 'jam', '1', { id: 'e1' }));
    await record(purchase('ann', 'oil', null, { at: '2026-01-01T00:00:00Z' }));
    const file = orders(
      ...['tea', 'jam', 'oil', 'rye'].map((item) => `1,ann,${item},1,2026-01-01`),
      '2,ann,tea,1,2026-01-01',
    );
    await upload('orders.csv', file);
    await record(purchase('ann', 'rye', '1'), purchase('ann', 'jam', null, { id: 'e1' }));
    await upload('again.csv', file);
    expect(await history('ann')).toEqual(['jam', 'oil', 'rye', 'tea', 'tea'].map((item) => `CONSUME ${item}`));
    await ask('mutation { check }');
  });

  /** As the first release stored a line of an order. */
  const stored = (user, id) =>
    `<urn:semrec:user:${user}> <urn:semrec:feedback:CONSUME?value=1&at=2026-01-01T00:00:00.000Z&id=${encodeURIComponent(id)}> <urn:semrec:item:tea> .\n`;

  it.each([
    ['now', 'orders.csv', orders('A/1,guest7,tea,1,2026-01-01')],
    ['by the first release', 'orders.nt', stored('guest7', 'A/1/guest7/tea/CONSUME')],
  ])('after a merge, under either name, where it was imported %s', async (_, name, text) => {
    const { write, record, upload, history, exported, ask } = await emptyShop();
    await upload(name, text);
    await write('mergeUsers(from: "guest7", into: "ann")');
    for (const user of ['guest7', 'ann']) {
      await upload(`${user}.csv`, orders(`A/1,${user},tea,1,2026-01-01`, `A/2,${user},jam,1,2026-01-02`));
      await record(purchase(user, 'tea', 'A/1'));
      expect([await history('ann'), await history('guest7')]).toEqual([['CONSUME jam', 'CONSUME tea'], undefined]);
    }
    expect(await exported()).not.toMatch(/user:guest7|%2Fguest7/);
    await ask('mutation { check }');
  });

  it('where the first release stored it, merged or not, and ids that only look alike stay apart', async () => {
    const { record, upload, history } = await emptyShop();
    await upload('orders.nt', stored('ann', '1/ann/tea/CONSUME') + stored('ann', '2/guest7/tea/CONSUME'));
    await upload('orders.csv', orders('1,ann,tea,1,2026-01-01', '2,ann,tea,1,2026-01-01'));
    await record(purchase('ann', 'tea', '1'), purchase('ann', 'tea', '2', { id: 'e2' }));
    expect(await history('ann')).toHaveLength(2);
    for (const id of ['shop/1/tea/CONSUME', 'shop/2/tea/CONSUME']) await record(purchase('bob', 'tea', null, { id }));
    expect(await history('bob')).toHaveLength(2);
  });
});
