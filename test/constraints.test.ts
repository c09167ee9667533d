import { describe, expect, it } from 'vitest';
import { engineWith, importFiles, openEngine, ranked, sentences } from './support/engine.js';
import { serve } from './support/http.js';

const CARS = `id,Name,Brand,Body type,Seats,Price,Listed,In stock,Latitude,Longitude
a,Clio,Renault,Hatchback,5,9990,2026-01-05,yes,48.8566,2.3522
b,Twizy,Renault,Micro,2,4990,2026-02-01,yes,45.764,4.8357
c,5008,Peugeot,SUV,7,15490,2026-03-01T10:00:00Z,yes,48.8049,2.1204
d,Model X,Tesla,SUV,7,52000,,yes,,
e,Koleos,renault,SUV,5,15490,,yes,,
f,Espace,Renault,SUV,7,8000,,no,,`;

async function dealer() {
  const engine = await openEngine();
  await importFiles(engine, { 'cars.csv': CARS }, { itemClasses: ['schema:Car'] });
  const api = await serve(engine);
  const ids = async (field, args) => {
    const { list } = await api.ask(
      `{ list: ${field}(${args}) { nodes { ${field === 'items' ? 'id' : 'item { id }'} } } }`,
    );
    return list.nodes.map((node) => (node.item ?? node).id).join('');
  };
  return { engine, api, ids };
}

const DECLARE = `mutation { updateSettings(settings: {
  requirements: [{ userProperty: "maxBudget", itemProperty: "price", relation: AT_MOST }, { userProperty: "minSeats", itemProperty: "seats", relation: AT_LEAST }, { userProperty: "body", itemProperty: "bodyType", relation: ONE_OF }]
  policies: [{ name: "in stock", where: { property: "in_stock", oneOf: [true] } }] }) { policies { where } } }`;
const BUYER = `mutation { upsertUsers(users: [{ id: "noor", facts: [{ property: "maxBudget", values: [15000] }, { property: "hasProfile", values: ["Family"] }, { property: "body", resources: ["suv", "van"] }] }]) { added }
  setRules(name: "cars", swrl: "Person(?u) ^ hasProfile(?u, family) -> minSeats(?u, 4)") { added } }`;

describe('where', () => {
  it.each([
    ['{ property: "BRAND", oneOf: ["RENAULT"], not: { property: "seats", max: 2 } }', 'aef'],
    ['{ property: "listed", min: "2026-02-01", max: "2026-03-01" }', 'bc'],
    ['{ property: "seats", oneOf: ["7"] }', 'cdf'],
    ['{ contains: "odel" }', 'd'],
    ['{ near: { latitude: 48.85, longitude: 2.35, kilometres: 18 } }', 'ac'],
    ['{ near: { latitude: 48.85, longitude: 2.35, kilometres: 17 } }', 'a'],
    ['{ within: "suv" }', 'cdef'],
  ])('finds by %s', async (where, expected) => {
    const { ids } = await dealer();
    expect([await ids('items', `where: ${where}`), await ids('recommendations', `where: ${where}`)]).toEqual([
      expected,
      expected,
    ]);
  });

  it.each([
    ['{ property: "prise", max: 5 }', 'NOT_FOUND: where: nothing has the property "prise". Did you mean "Price"?'],
    ['{ property: "schema:brand", exists: true }', 'Did you mean "Brand"?'],
    ['{ property: "brand", max: 5 }', '"brand" has no numbers, but values such as "Renault"'],
    ['{ property: "price", max: "cheap" }', '"cheap" is neither a number nor a date'],
    ['{ property: "price" }', '"price" needs a test'],
    ['{ max: 5 }', 'need a property'],
    ['{ property: "brand", within: "ex:none" }', 'there is no concept'],
    [`${'{ not: '.repeat(11)}{}${' }'.repeat(11)}`, 'LIMIT_EXCEEDED'],
  ])('refuses %s', async (where, message) => {
    const { api } = await dealer();
    expect(await api.refusal(`{ items(where: ${where}) { totalCount } }`)).toContain(message);
  });

  it('finds places through a chain, in any usual form, and follows their changes', async () => {
    const engine =
      await engineWith(`ex:a a ex:Item ; ex:shop ex:s . ex:s schema:geo ex:g . ex:g schema:latitude "10" ; schema:longitude 20 .
      ex:b a ex:Item ; ex:shop [ wdt:P625 "Point(20 10)" ] . ex:c a ex:Item ; ex:shop [ geo:lat 20 ; geo:long 10 ] .`);
    const where = { property: ['ex:shop'], near: { latitude: 10, longitude: 20, kilometres: 1 } };
    expect(ranked(engine, { where })).toEqual(['a', 'b']);
    await engine.execute({ type: 'removeFacts', turtle: 'ex:g schema:longitude 20 .' });
    expect(ranked(engine, { where })).toEqual(['b']);
  });

  it('fills pages, and lets preferences lift items, from far down a large catalogue', async () => {
    const engine = await openEngine();
    const rows = Array.from({ length: 5000 }, (_, n) => `${n},${n},c${n % 7}`);
    await importFiles(engine, { 'a.csv': ['id,size,colour', ...rows].join('\n') }, { itemClasses: ['schema:Car'] });
    for (const min of [2000, 4980]) {
      const found = ranked(engine, { likes: ['1'], where: { property: ['size'], min }, first: 20 });
      expect(found.filter((id) => id >= min)).toHaveLength(20);
    }
    const prefer = [
      { where: { property: ['size'], min: 4990 }, weight: 5 },
      { where: { property: ['colour'], oneOf: ['c1'] }, weight: 2 },
    ];
    expect(ranked(engine, { prefer, first: 3 })).toEqual(['4992', '4999', '4990']);
    expect(ranked(engine, { prefer: [{ where: { property: ['size'], max: 4998 }, weight: -1 }], first: 1 })).toEqual([
      '4999',
    ]);
  });

  it('applies to similar items, and orders and counts a list', async () => {
    const { api, ids } = await dealer();
    expect(
      await ids('items', 'orderBy: [{ property: "price", descending: true }, { property: "name" }], first: 4'),
    ).toBe('dcea');
    const { item } = await api.ask(
      '{ item(id: "c") { similarItems(where: { property: "price", min: 10000 }) { nodes { item { id } } } } }',
    );
    expect(item.similarItems.nodes.map((node) => node.item.id)).toEqual(['e', 'd']);
    const facets = (ignoreOwn) =>
      `facets(properties: ["brand", "price"], first: 1, ignoreOwn: ${ignoreOwn}) { label count min max valueCount values { value count } }`;
    const { items } = await api.ask(
      `{ items(where: { property: "Brand", oneOf: ["renault"] }) { own: ${facets(false)} all: ${facets(true)} } }`,
    );
    expect(items.own).toEqual([
      { label: 'brand', count: 4, min: null, max: null, valueCount: 1, values: [{ value: 'Renault', count: 4 }] },
      { label: 'price', count: 4, min: 4990, max: 15490, valueCount: 4, values: [{ value: 15490, count: 1 }] },
    ]);
    expect(items.all.map(({ valueCount }) => valueCount)).toEqual([3, 4]);
  });
});

it('makes a path of each preference that is met, and removes nothing', async () => {
  const { api, engine } = await dealer();
  const { recommendations } =
    await api.ask(`{ recommendations(prefer: [{ where: { property: "seats", min: 7 }, weight: 0.5 }, { where: { property: "brand", oneOf: ["renault"] }, weight: -0.3 }]) {
    nodes { item { id } score paths { kind contribution sentence steps { to { label } } } } } }`);
  expect(recommendations.nodes.map(({ item, score }) => [item.id, score])).toEqual(
    Object.entries({ c: 0.5, d: 0.5, f: 0.2, a: -0.3, b: -0.3, e: -0.3 }).map(([id, score]) => [
      id,
      expect.closeTo(score, 9),
    ]),
  );
  expect(recommendations.nodes[2].paths).toMatchObject([
    {
      kind: 'PREFERENCE',
      contribution: 0.5,
      sentence: 'As you prefer, seats is at least 7.',
      steps: [{ to: { label: '7' } }, { to: { label: 'Espace' } }],
    },
    { kind: 'PREFERENCE', sentence: 'Against your wish, brand is renault.' },
  ]);
  expect(sentences(engine, 'e', { likes: ['c'] })).toContain('You liked 5008, and this is close in price.');
});

describe('stored requirements', () => {
  it('hold in every request, say what an item fails, and relax by a token', async () => {
    const { api, ids } = await dealer();
    await api.ask(DECLARE);
    await api.ask(BUYER);
    expect([
      await ids('recommendations', 'user: "noor"'),
      await ids('items', 'first: 9'),
      await ids('items', 'ignorePolicies: true'),
    ]).toEqual(['', 'abcde', 'abcdef']);
    const why = async (item) =>
      (
        await api.ask(
          `{ explain(user: "noor", item: "${item}", where: { property: "price", min: 5000 }) { exclusions } }`,
        )
      ).explain.exclusions;
    expect([await why('b'), await why('f')]).toEqual([
      [
        'Fails the constraint that price is at least 5000: it is 4990.',
        'Fails the requirement "min seats" that seats is at least 4: it is 2.',
        'Fails the requirement "body" that body type is suv or van: it is Micro.',
      ],
      ['Fails the policy "in stock": it needs a yes for "in stock".'],
    ]);

    const { relaxations } = (
      await api.ask(
        '{ recommendations(user: "noor") { relaxations { changes { property min max sentence } matchCount token } } }',
      )
    ).recommendations;
    expect(
      relaxations.map(({ changes, matchCount }) => [changes.map(({ sentence }) => sentence).join(), matchCount]),
    ).toEqual([
      ['Raise the max budget to 15,490.', 2],
      ['Drop the condition that body type is suv or van.', 1],
      ['Drop the condition that price is at most 15,000.', 3],
    ]);
    expect(relaxations[0].changes).toMatchObject([{ property: ['price'], min: null, max: 15490 }]);
    expect(await ids('recommendations', `user: "noor", relax: "${relaxations[0].token}"`)).toBe('ce');
    expect(await api.refusal(`{ recommendations(relax: "${relaxations[0].token}") { nodes { score } } }`)).toContain(
      'for other constraints',
    );
    expect(
      await api.refusal(
        `{ recommendations(relax: "${Buffer.from('[[0]]').toString('base64url')}") { nodes { score } } }`,
      ),
    ).toContain('for other constraints');
  });

  it('are refused where they name an unknown property', async () => {
    const { api } = await dealer();
    expect(await api.refusal(DECLARE.replace('"in_stock"', '"in_stok"'))).toContain(
      'policies[0]: nothing has the property "in_stok". Did you mean "In stock"?',
    );
  });
});
