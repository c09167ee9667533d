import { describe, expect, it, vi } from 'vitest';
import { log } from '../src/common/log.js';
import { newVisitorId } from '../src/model/visitor.js';
import { engineWith, importFiles, openEngine, ranked } from './support/engine.js';
import { FILMS } from './support/films.js';
import { clientOf, serve } from './support/http.js';
import { outfitter } from './support/outfitter.js';
import { range } from './support/property.js';
import { orders, shopOf } from './support/shop.js';
import { ACCESS, tokenOf } from './support/tokens.js';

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
    const recent = engine.graph.interactions.fansSince(0);
    await record(...['u1', newVisitorId(), newVisitorId()].map((user) => view(user, 'secret')));
    const countOf = (item) => recent.count(engine.item(item).node, 3);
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

it('holds back a draft that comes through addFacts', async () => {
  const engine = await engineWith(FILMS);
  await engine.execute({ type: 'addFacts', turtle: '<urn:semrec:item:aliens> ex:published false .' });
  const { url } = await serve(engine, ACCESS);
  expect(ranked(engine, { user: 'ada' })).not.toContain('aliens');
  expect(await clientOf(url, null).ask('{ item(id: "aliens") { id } }')).toEqual({ item: null });
});
