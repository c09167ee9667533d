import { describe, expect, it, vi } from 'vitest';
import { log } from '../src/common/log.js';
import { newVisitorId } from '../src/knowledge/definitions/visitor.js';
import { engineWith, importFiles, openEngine, ranked } from './support/engine.js';
import { FILMS } from './support/films.js';
import { clientOf, serve } from './support/http.js';
import { outfitter } from './support/outfitter.js';
import { range } from './support/property.js';
import { callsOf, orders, RECORD, shopOf } from './support/shop.js';
import { ACCESS, FEED_KEY, tokenOf } from './support/tokens.js';

// Cases in which two features meet. lists.property.test.ts looks for more of them.

const idsOf = ({ nodes }) => nodes.map(({ item }) => item.id);

describe('what is bought together', () => {
  it('is empty for an item that is in no order, also for a user', async () => {
    const { ask } = await serve(await outfitter());
    const { item } = await ask('{ item(id: "p45") { boughtTogether(user: "c1") { nodes { item { id } } } } }');
    expect(idsOf(item.boughtTogether)).toEqual([]);
  });

  it.each(['untrained', 'trained'])('is weighed against orders of one item too, %s', async (state) => {
    const engine = await openEngine();
    const pairs = range(40).flatMap((n) => ['tent', 'pegs'].map((item) => `${n},c${n},${item},1,2026-01-01`));
    const singles = range(250).map((n) => `s${n},d${n},other${n},1,2026-01-01`);
    await importFiles(engine, { 'orders.csv': orders(...pairs, ...singles) });
    if (state === 'trained') await engine.trainer.train();
    const { nodes } = engine.boughtTogether(engine.item('tent'), {});
    expect(nodes.map((node) => `${node.item.id}: ${node.reasons(1)[0].sentence()}`)).toEqual([
      'pegs: Often bought with tent.',
    ]);
  });
});

describe('a scenario', () => {
  it('keeps its pin among rows, and the earlier row yields', async () => {
    const engine = await outfitter();
    const [best, ...next] = ranked(engine, { first: 4 });
    await engine.setScenario({ name: 'top', holdout: 0, arguments: { first: 3 } });
    await engine.setScenario({ name: 'home', holdout: 0, arguments: { first: 3 }, pins: [{ item: best, place: 2 }] });
    const [top, home] = engine.rows({ scenarios: ['top', 'home'] }).map(({ list }) => idsOf(list));
    expect([top, home[1]]).toEqual([next, best]);
  });

  it.each([
    [{ boosts: [{ where: {}, weight: 1 }] }, 'boosts[0]: `where` is empty'],
    [{ boosts: [{ where: { all: [{ not: {} }] }, weight: 1 }] }, 'boosts[0]: `where` is empty'],
    [{ arguments: { prefer: [{ where: {}, weight: 1 }] } }, 'arguments: prefer[0]: `where` is empty'],
    [
      { caps: [{ property: 'dbo:director', values: ['Ridley Scot'], share: 0.5 }] },
      'no item has the dbo:director "Ridley Scot". Did you mean "Ridley Scott"?',
    ],
    [{ caps: [{ property: 'dbo:director', values: [], share: 0.5 }] }, 'caps[0]: `values` is empty'],
    [
      { arguments: { first: 6 }, pins: [{ item: 'alien', place: 20 }] },
      'pins[0]: place 20 is beyond the end of the list, which has 6',
    ],
    [
      { variants: [{ name: 'short', share: 0.5, arguments: { first: 2 } }], pins: [{ item: 'alien', place: 3 }] },
      'which has 2',
    ],
    [{ pins: [{ item: 'alien', place: 1001 }] }, 'which has 1000'],
  ])('is refused with %j', async (slip, message) => {
    const { refusal } = await serve(await engineWith(FILMS));
    const save = 'mutation ($scenario: ScenarioInput!) { setScenario(scenario: $scenario) { name } }';
    expect(await refusal(save, { scenario: { name: 'home', ...slip } })).toContain(message);
  });
});

describe('a trend', () => {
  const TRENDING = '{ recommendations(strategy: TRENDING) { nodes { item { id } score reasons { sentence } } } }';
  const DAY_MS = 86_400_000;
  const view = (user, item, daysAgo = 0) => ({
    user,
    item,
    kind: 'VIEW',
    at: new Date(Date.now() - daysAgo * DAY_MS).toISOString(),
  });

  /** For four weeks everybody looks at `steady`, and in the last days some look at three more. */
  async function site(age) {
    const shop = await shopOf(await openEngine());
    const steady = range(28).map((day) => view(`u${day % 14}`, 'steady', age + day + 0.5));
    await shop.record(...steady, ...range(15).map((n) => view(`u${n}`, `new${n % 3}`, age + 1 + n / 4)));
    return shop;
  }

  it.each([0, 400])('is not changed by one visitor’s many views, where the data is %i days old', async (age) => {
    const { ask, record } = await site(age);
    const before = await ask(TRENDING);
    expect(idsOf(before.recommendations)).toEqual(['new0', 'new1', 'new2']);
    const visitor = newVisitorId();
    for (const count of [500, 5000]) {
      await record(...range(count).map((n) => view(visitor, n % 50 ? 'new1' : `other${n}`, n / 1e6)));
      expect(await ask(TRENDING)).toEqual(before);
    }
  });

  it('needs a group of account holders, or one of visitors', async () => {
    const { ask, record } = await site(0);
    const sentence = async () =>
      (await ask(TRENDING)).recommendations.nodes.find(({ item }) => item.id === 'secret')?.reasons[0].sentence;
    await record(...['u1', newVisitorId(), newVisitorId()].map((user) => view(user, 'secret')));
    expect(await sentence()).toBeUndefined();
    await record(view(newVisitorId(), 'secret'));
    expect(await sentence()).toBe('On the rise: 3 people chose this lately.');
  });

  it('counts the two kinds apart in a person’s own list too', async () => {
    const { engine, record } = await site(0);
    const { timelines } = engine.graph.interactions;
    await record(...['u1', newVisitorId(), newVisitorId()].map((user) => view(user, 'secret')));
    const countOf = (item) => timelines.fansSince(engine.item(item).node, 0);
    expect([countOf('secret'), countOf('new0')]).toEqual([0, 5]);
  });
});

describe('the prospects of an item', () => {
  const PAGE = `query ($where: Constraint, $after: String, $first: Int!) {
    item(id: "aliens") { prospects(where: $where, after: $after, first: $first) { cursor user { id } recommendation { score } } }
  }`;
  async function audience(size) {
    const fans = range(size).map(
      (n) =>
        `user:u${n} did:LIKE item:alien ${n % 5 ? '' : ', item:dune'} ; ex:consent ${n % 3 > 0} ; ex:region "${n % 2 ? 'north' : 'south'}" .`,
    );
    const api = await serve(await engineWith(FILMS.replace(/user:ada[^]*/, fans.join('\n'))));
    const all = async (first, where?) => {
      const found = [];
      for (let page; !page || page.length === first; found.push(...page))
        page = (await api.ask(PAGE, { first, where, after: found.at(-1)?.cursor })).item.prospects;
      return found;
    };
    return { ...api, all };
  }
  const usersOf = (prospects) => prospects.map(({ user }) => Number(user.id.slice(1))).sort((a, b) => a - b);

  it.each([134, 600])('come in pages that have each of %i users once, the best first', async (size) => {
    const { all } = await audience(size);
    const found = await all(100);
    expect(usersOf(found)).toEqual(range(size));
    expect(await all(1000)).toEqual(found);
    const scores = found.map(({ recommendation }) => recommendation.score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });

  it('are filtered by the users’ own facts', async () => {
    const { all, refusal } = await audience(134);
    const where = {
      all: [{ property: 'ex:consent', oneOf: [true] }, { not: { property: 'ex:region', oneOf: ['south'] } }],
    };
    expect(usersOf(await all(20, where))).toEqual(range(134).filter((n) => n % 3 > 0 && n % 2));
    expect(await refusal(PAGE, { first: 1, where: { property: 'ex:consnt', oneOf: [true] } })).toMatch(
      /^NOT_FOUND.*consent/,
    );
    expect(await refusal(PAGE, { first: 1, where: { not: { property: 'ex:consent', oneOf: ['no'] } } })).toContain(
      'is true or false, and never "no"',
    );
    expect(await refusal(PAGE, { first: 1, after: 'nonsense' })).toMatch(/^BAD_USER_INPUT: after/);
  });
});

it.each([
  [
    'query ($n: Int = 2) { recommendations { nodes { reasons(first: $n) { sentence } } } }',
    /^Argument "first" of non-null type "Int!" must not be null/,
  ],
  [
    'query ($n: Int = 2) { items(first: $n) { totalCount } }',
    /^Argument "first" of non-null type "Int!" must not be null/,
  ],
  [
    'query ($n: Float = 1) { recommendations(prefer: { where: { contains: "a" }, weight: $n }) { listId } }',
    /^Argument "prefer" has invalid value/,
  ],
  ['query ($n: Boolean = true) { items { totalCount @include(if: $n) } }', /^Argument "if" of non-null type/],
  ['query ($n: Boolean = true) { items @include(if: $n) { totalCount } }', /^Argument "if" of non-null type/],
  [
    `mutation ($n: Boolean = true) { a: deleteUser(id: "ada") @skip(if: $n) { added } b: deleteUser(id: "ada") { added } }`,
    /^Argument "if" of non-null type/,
  ],
])('gives graphql-js’s own message for a null in %s', async (query, message) => {
  const admin = await serve(await engineWith(FILMS), ACCESS);
  const logged = vi.spyOn(log, 'error');
  // A query is compiled once it has been run a few times.
  for (const { post } of [admin, clientOf(admin.url, await tokenOf('ada'))])
    for (let run = 0; run < 6; run++) {
      const [error] = (await post(query, { n: null })).errors;
      expect([error.message, error.extensions.code]).toEqual([expect.stringMatching(message), 'BAD_USER_INPUT']);
    }
  expect(logged).not.toHaveBeenCalled();
});

describe('a draft', () => {
  const CATALOGUE = 'sku,name,status,expires\na,Axe,live,\nb,Bow,draft,\nc,Cap,live,2020-01-01';
  const AS_PRODUCTS = { itemClass: 'schema:Product' };
  const OVERRULING = '<urn:semrec:property:status> <urn:semrec:vocab:holdsBack> false .';
  async function shop() {
    const admin = await shopOf(await openEngine(), ACCESS);
    await admin.upload('p.csv', CATALOGUE, AS_PRODUCTS);
    const [anyone, feed, ada] = [null, FEED_KEY, await tokenOf('ada')].map((key) => callsOf(clientOf(admin.url, key)));
    return { admin, anyone, feed, ada };
  }

  it('is held back when it comes through addFacts, and explain says by what', async () => {
    const { admin, anyone } = await shop();
    await admin.engine.execute({
      type: 'addFacts',
      turtle: '<urn:semrec:item:a> <urn:semrec:property:published> false .',
    });
    expect(await anyone.offered()).toEqual([]);
    expect(admin.engine.explain('a', {}).exclusions).toEqual(['Held back by its "published".']);
  });

  it('is not opened by the feed key', async () => {
    const { anyone, feed } = await shop();
    await expect(
      feed.upload('q.csv', 'sku,name,status\nd,Drum,draft', { ...AS_PRODUCTS, offerDespite: ['status'] }),
    ).rejects.toThrow(/feed key cannot/);
    await expect(feed.upload('q.ttl', OVERRULING)).rejects.toThrow(/feed key cannot/);
    const facts = '{ property: "semrec:holdsBack", values: [false] }';
    await expect(
      feed.write(`upsertItems(items: { id: "<urn:semrec:property:status>", facts: ${facts} })`),
    ).rejects.toThrow(/with addFacts/);
    expect(await anyone.offered()).toEqual(['a']);
  });

  it('is held back again, whichever source has overruled that', async () => {
    const { admin, anyone } = await shop();
    expect((await admin.upload('q.ttl', OVERRULING)).notes.join()).toContain('that this import puts on offer: 1.');
    expect(await anyone.offered()).toEqual(['a', 'b']);
    await admin.upload('q.csv', 'sku,name\nd,Drum', { ...AS_PRODUCTS, holdBackBy: ['status'] });
    expect(await anyone.offered()).toEqual(['a', 'd']);
  });

  it('is counted by a preview that would put it on offer', async () => {
    const { admin } = await shop();
    const releasedBy = async (text) => {
      const file = { name: 'p.csv', base64: btoa(text), replace: true, force: true, ...AS_PRODUCTS };
      return (await admin.ask('query ($file: Upload!) { preview(file: $file) { released } }', { file })).preview
        .released;
    };
    const files = [CATALOGUE, CATALOGUE.replace('draft', 'live'), 'sku,name\na,Axe\nb,Bow\nc,Cap', 'sku,name\na,Axe'];
    for (const [n, text] of files.entries()) expect(await releasedBy(text)).toBe([0, 1, 2, 0][n]);
  });

  it('takes no feedback from a user, whereas an expired item does', async () => {
    const { ada } = await shop();
    const outcomeFor = async (item) =>
      (await ada.post(RECORD, { feedback: { user: 'ada', item } })).errors?.[0].message;
    expect([await outcomeFor('b'), await outcomeFor('c')]).toEqual(['feedback[0]: there is no item "b"', undefined]);
  });

  it('that is a pinned variant does not pin its product', async () => {
    const engine = await engineWith(
      `${FILMS} item:signed schema:isVariantOf item:emma ; ex:published false . item:plain schema:isVariantOf item:emma .`,
    );
    for (const item of ['signed', 'plain'])
      await engine.setScenario({ name: item, holdout: 0, arguments: { first: 1 }, pins: [{ item, place: 1 }] });
    expect(['signed', 'plain'].flatMap((scenario) => ranked(engine, { scenario, first: 1 }))).toEqual([
      'amelie',
      'emma',
    ]);
  });
});
