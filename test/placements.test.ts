import { describe, expect, it } from 'vitest';
import { semrec } from './support/cli.js';
import { engineWith, importFiles, openEngine, ranked } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { range } from './support/property.js';
import { bookshop, daysAgo, firstReasonOf, idsOf } from './support/store.js';

const record = (engine, feedback) => engine.execute({ type: 'recordFeedback', feedback });
const save = (engine, scenario) => engine.setScenario({ holdout: 0, arguments: {}, ...scenario });

describe('TRENDING', () => {
  const buyers = (item, count, days, who = 'p') =>
    range(count).map((n) => ({ user: `${who}${n}`, item, kind: 'CONSUME', at: Date.parse(daysAgo(days)) }));

  it('has what rises against its own past, and no steady best seller, without training', async () => {
    const engine = await bookshop();
    await record(
      engine,
      [0, 8, 15, 22, 29].flatMap((days) => [...buyers('cafe', 30, days), ...buyers('bad', 2, days)]),
    );
    expect(ranked(engine, { strategy: 'TRENDING' })).toEqual([]);
    await record(engine, [...buyers('bad', 8, 1, 'q'), ...buyers('lathe', 4, 2, 'q'), ...buyers('duchess', 2, 1, 'q')]);
    const list = engine.recommend({ strategy: 'TRENDING' });
    expect(idsOf(list)).toEqual(['bad', 'lathe']);
    expect(firstReasonOf(list)).toBe('On the rise: 10 people chose this lately.');
  });

  it('is empty where feedback has no times', async () =>
    expect(ranked(await engineWith('ex:a a ex:Item . user:b did:LIKE ex:a .'), { strategy: 'TRENDING' })).toEqual([]));
});

describe('NEW', () => {
  it("has the newest by the catalogue's dates, in the order that suits the person", async () => {
    const engine = await bookshop();
    expect(ranked(engine, { strategy: 'NEW' }).sort()).toEqual(['darkness', 'dispossessed']);
    await engine.execute({
      type: 'upsertItems',
      items: [{ id: 'god', label: 'God Emperor', facts: [{ property: 'author', values: ['Frank Herbert'] }] }],
    });
    expect(ranked(engine, { strategy: 'NEW', user: 'u0' })).toEqual(['god', 'darkness', 'dispossessed']);
    expect(ranked(engine, { strategy: 'NEW', user: 'ann' }).at(-1)).toBe('god');
    expect(firstReasonOf(engine.recommend({ strategy: 'NEW' }))).toBe('One of the newest here.');
    expect(engine.explain('dune', { strategy: 'NEW' }).exclusions).toEqual(['Not among the newest.']);
  });

  it('has what a later import brought, where the catalogue has no dates, also after a restart', async () => {
    const folder = scratch();
    const first = await openEngine(folder);
    const load = (ids) =>
      importFiles(
        first,
        { 'c.csv': ['id,title', ...ids.map((id) => `${id},Thing ${id}`)].join('\n') },
        { itemClasses: ['schema:Product'] },
      );
    await load(['a', 'b', 'c']);
    expect(ranked(first, { strategy: 'NEW' })).toEqual([]);
    await load(['a', 'b', 'c', 'd']);
    await first.close();
    expect(ranked(await openEngine(folder), { strategy: 'NEW' })).toEqual(['d']);
  });

  it('can be had as a constraint relative to now', async () => {
    const engine = await bookshop();
    const since = (min) => ranked(engine, { where: { property: ['added'], min } }).sort();
    expect(since('now-30d')).toEqual(['darkness', 'dispossessed']);
    expect(since('now - 96h')).toEqual(['dispossessed']);
    expect(since('now+1w')).toEqual([]);
    expect(() => since('now-30 days')).toThrow(/nor a date such as 2026-03-14 or now-30d/);
  });
});

it('leaves what a user has had out of similar items, which lean to their taste', async () => {
  const engine = await bookshop();
  const { ask } = await serve(engine);
  const similar = async (user?) =>
    idsOf(
      (
        await ask(
          'query ($user: ID) { item(id: "lathe") { similarItems(user: $user, first: 20) { nodes { item { id } } } } }',
          { user },
        )
      ).item.similarItems,
    );
  await record(engine, [
    { user: 'ann', item: 'bad', kind: 'LIKE' },
    { user: 'bob', item: 'dune', kind: 'LIKE' },
  ]);
  expect(await similar()).toEqual(expect.arrayContaining(['earthsea', 'gambit']));
  expect((await similar('ann')).filter((id) => /earthsea|gambit|lathe|^bad$/.test(id))).toEqual([]);
  expect((await similar('ann')).slice(0, 2).sort()).toEqual(['darkness', 'dispossessed']);
});

it('offers what was viewed and not bought, where the request says which feedback counts', async () => {
  const engine = await bookshop();
  await record(engine, [
    { user: 'ann', item: 'earthsea', kind: 'LIKE' },
    { user: 'ann', item: 'cafe', kind: 'CART' },
    { user: 'ann', item: 'bad', kind: 'DISLIKE' },
  ]);
  const own = (leaveOut?) =>
    ranked(engine, { user: 'ann', leaveOut })
      .filter((id) => /^(earthsea|gambit|cafe|bad)$/.test(id))
      .sort();
  expect(own()).toEqual([]);
  expect(own(['CONSUME'])).toEqual(['cafe', 'gambit']);
  expect(own(['CONSUME', 'CART'])).toEqual(['gambit']);
  expect(own([])).toEqual(['cafe', 'earthsea', 'gambit']);
  const { recommendation } = engine.explain('cafe', { user: 'ann', leaveOut: ['CONSUME'] });
  expect(recommendation.reasons(1)[0].sentence()).toBe('You put this in your cart earlier.');
});

describe('rows', () => {
  async function page() {
    const engine = await bookshop();
    await save(engine, { name: 'because', row: 'LIKE_OWN_ITEM', arguments: { first: 1 } });
    await save(engine, { name: 'more', row: 'MORE_OF_OWN_FACT' });
    await save(engine, {
      name: 'similar',
      row: 'SIMILAR_ITEMS',
      arguments: { first: 2 },
      title: [{ text: 'After {anchor}' }, { text: 'Nach {anchor}', language: 'de' }],
    });
    await save(engine, { name: 'home', arguments: { first: 20 } });
    const { url } = await serve(engine, { public: true });
    const rowsOf = async (variables, key?) =>
      (
        await clientOf(url, key).ask(
          `query ($user: ID, $recent: [ID!], $item: ID, $scenarios: [String!]!, $language: String) {
            rows(user: $user, recent: $recent, item: $item, scenarios: $scenarios) { title(language: $language) list { nodes { item { id } } } } }`,
          variables,
        )
      ).rows.map(({ title, list }) => [title, idsOf(list)]);
    return { engine, rowsOf };
  }

  it('choose their own anchors and titles, and have no item twice', async () => {
    const { rowsOf } = await page();
    const scenarios = ['because', 'more', 'because', 'home'];
    const rows = await rowsOf({ user: 'ann', scenarios });
    expect(rows.map(([title]) => title)).toEqual([
      'Because you read A Wizard of Earthsea',
      'More by Ursula K. Le Guin',
      "Because you viewed The Queen's Gambit",
      'For you',
    ]);
    expect([...rows[0][1], ...rows[1][1]].sort()).toEqual(['darkness', 'dispossessed', 'lathe']);
    const all = rows.flatMap(([, ids]) => ids);
    expect([all.length, new Set(all).size]).toEqual([10, 10]);
    expect((await rowsOf({ user: 'ann', scenarios, language: 'de' })).slice(0, 2).map(([title]) => title)).toEqual([
      'Weil du „A Wizard of Earthsea“ gelesen hast',
      'Mehr von Ursula K. Le Guin',
    ]);
  });

  it('are empty for somebody without a history, and follow the clicks of a visitor', async () => {
    const { rowsOf } = await page();
    expect((await rowsOf({ scenarios: ['because', 'more'] }, null)).map(([, ids]) => ids)).toEqual([[], []]);
    expect(await rowsOf({ recent: ['bad', 'dune'], scenarios: ['more', 'because'] }, null)).toMatchObject([
      ['More by Frank Herbert', expect.arrayContaining(['messiah', 'children'])],
      ['Because you viewed Dune', [expect.any(String)]],
    ]);
  });

  it("fill an item's page, under the admin's titles", async () => {
    const { rowsOf } = await page();
    const [[title, ids], [, others]] = await rowsOf({
      item: 'dune',
      scenarios: ['similar', 'home'],
      language: 'de-AT',
    });
    expect([title, ids.sort()]).toEqual(['Nach Dune', ['children', 'messiah']]);
    expect(others).not.toContain('dune');
    await expect(rowsOf({ scenarios: ['similar'] })).rejects.toThrow(/is for an item's page/);
    await expect(rowsOf({ scenarios: ['hom'] })).rejects.toThrow(/Did you mean "home"/);
  });

  it('name no fact that is closed to the reader', async () => {
    const { engine, rowsOf } = await page();
    await engine.execute({ type: 'updateSettings', settings: { unpublish: ['author'] } });
    expect(JSON.stringify(await rowsOf({ recent: ['dune'], scenarios: ['more'] }, null))).not.toMatch(/Herbert/);
  });
});

it.each([
  [
    'columns',
    'ex:image_url "https://x.example/a.png" ; ex:link "/a" ; ex:price 20 ; ex:salePrice 15 ; ex:currency "EUR"',
    ['https://x.example/a.png', '/a', 15, 'EUR'],
  ],
  ['no sale', 'ex:price 20 ; ex:salePrice 0', [null, null, 20, null]],
  [
    'schema.org',
    'schema:image [ schema:contentUrl <https://x.example/a.png> ] ; schema:url <https://x.example/a> ; schema:offers [ schema:price 9 ; schema:priceCurrency "USD" ], [ schema:price 7 ]',
    ['https://x.example/a.png', 'https://x.example/a', 7, 'USD'],
  ],
  [
    'variants',
    'schema:hasVariant ex:s, ex:m . ex:s ex:price 12 ; ex:image "s.png" . ex:m ex:price 14 ; ex:salePrice 11',
    ['s.png', null, 11, null],
  ],
  [
    'scripts and costs',
    'ex:url " JavaScript:alert(1)" ; ex:image "data:text/html,x" ; ex:costPrice 3',
    [null, null, null, null],
  ],
])('draws a card from %s', async (_, facts, expected) => {
  const { url } = await serve(await engineWith(`ex:a a ex:Item ; ${facts} .`), { public: true });
  const { item } = await clientOf(url, null).ask('{ item(id: "ex:a") { image url price currency } }');
  expect(Object.values(item)).toEqual(expected);
});

it('adds ready scenarios with one command, and writes lists with the facts that a mail needs', async () => {
  const data = scratch();
  const run = (...args) => semrec(...args, '--data', data);
  const [products, orders, own] = filesWith({
    'products.csv': 'sku,name,brand,Image URL,price,cost\n1,Tent,Bivvy,t.png,90,4\n2,Stove,Bivvy,s.png,30,5\n',
    'orders.csv': 'customer,sku,kind\nann,1,CONSUME\n',
    'own.json': '{ "name": "home", "arguments": { "first": 3 } }',
  });
  await run('import', products, orders, '--item-class', 'schema:Product');
  await run('scenarios', 'set', own);
  expect((await run('scenarios', 'add', 'shop')).stdout).toMatch(
    /^Added because, .*, email\.\nKept your own home\.\n$/,
  );
  expect((await run('scenarios', 'add', 'media')).stdout).toMatch(/^Added again\./);
  const listed = (await run('scenarios')).stdout;
  expect(JSON.parse(listed).find(({ name }) => name === 'home').arguments).toEqual({ first: 3 });
  const [all] = filesWith({ 'all.json': listed });
  expect((await run('scenarios', 'set', all)).stdout).toBe(
    'Saved 0 scenarios.\nLeft 12 scenarios that you did not edit; --force saves the whole file.\n',
  );
  expect((await run('scenarios', 'set', all, '--force')).stdout).toBe('Saved 12 scenarios.\n');

  const mail = (...flags) => run('recommend', '--all', '--scenario', 'email', '--reasons', '0', ...flags);
  expect((await mail('--property', 'image', '--property', 'price', '--property', 'brand')).stdout).toMatch(
    /score,image,price,brand\nann,1,2,Stove,[\d.]+,s.png,30,Bivvy\n$/,
  );
  expect(JSON.parse((await mail('--property', 'price', '--format', 'jsonl')).stdout).items[0].properties).toEqual({
    price: 30,
  });
  expect((await mail('--property', 'cost')).stderr).toMatch(/users may not read "cost"/);
});
