import { expect, it, onTestFinished, vi } from 'vitest';
import { generateProducts, ITEM_CLASS, LINKS } from '../bench/generate.js';
import { worstCases } from '../bench/worst-cases.js';
import { readFiles } from '../src/ingest/importing/files.js';
import { engineWith, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { ACCESS, tokenOf } from './support/tokens.js';

/** Each look at the clock finds it this much later, so that only the number of looks decides, on any machine. */
function slowClock(milliseconds) {
  let now = performance.now();
  performance.now = () => (now += milliseconds);
  onTestFinished(() => void Reflect.deleteProperty(performance, 'now'));
}

async function clientsOf(engine) {
  const admin = await serve(engine, { ...ACCESS, rateLimit: 1e9, threads: 1 });
  return { admin, anybody: clientOf(admin.url, null) };
}

async function products(size) {
  const engine = await openEngine();
  await engine.import(await readFiles([generateProducts(scratch(), size)], {}), { itemClasses: [ITEM_CLASS] });
  return clientsOf(engine);
}

const ids = (count) => Array.from({ length: count }, (_, n) => String(n));
const ONE_REFUSAL = { errors: [{ message: expect.any(String), extensions: { code: 'LIMIT_EXCEEDED' } }] };

it('ends each kind of overlong request with one error, compiled or not, and answers as before afterwards', async () => {
  const { admin, anybody } = await products({ items: 1000, links: 5 });
  const feedback = ids(900).map((item) => ({ user: 'ada', item }));
  await admin.ask('mutation ($feedback: [FeedbackInput!]!) { recordFeedback(feedback: $feedback) { added } }', {
    feedback,
  });
  const ada = clientOf(admin.url, await tokenOf('ada'));
  const ordinary = '{ recommendations(likes: ["1"]) { nodes { item { id } score paths { sentence } } } }';
  const before = await anybody.ask(ordinary);
  const cases = worstCases({ items: ids(1000), links: LINKS });
  const history = ids(20).map((n) => `a${n}: recommendations(user: "ada") { nodes { paths { sentence } } }`);

  slowClock(100);
  for (const name of [
    'Links nested six deep',
    '1,000 likes under 19 aliases',
    '20 searches',
    '20 searches with typos',
    'Cards of cards',
    '20 paths',
    '99 times contains',
    '100 paths for each of 100 items',
    'Similar items of similar items',
    'An error in every field',
  ])
    for (let run = 0; run < 5; run++)
      expect(await anybody.post(cases[name].query, cases[name].variables), name).toEqual(ONE_REFUSAL);
  expect(await ada.post(`{ ${history.join(' ')} }`)).toEqual(ONE_REFUSAL);
  await admin.ask(
    'mutation { setScenario(scenario: { name: "row", arguments: { first: 40 }, caps: { property: "schema:color", share: 0.1 } }) { name } }',
  );
  const page = `rows(user: "ada", scenarios: ${JSON.stringify(ids(20).map(() => 'row'))}) { list { nodes { score } } }`;
  expect(await ada.post(`{ ${page} }`)).toEqual(ONE_REFUSAL);
  Reflect.deleteProperty(performance, 'now');
  expect(await anybody.ask(ordinary)).toEqual(before);
  expect((await admin.ask(cases['20 searches'].query)).a19).toHaveLength(20);
});

it('refuses chains that lead to too many values', async () => {
  const { anybody } = await products({ items: 1500, links: 12 });
  const cases = worstCases({ items: ids(1), links: LINKS });
  for (const name of ['90 chains of four steps', 'Facets on 20 chains'])
    expect((await anybody.post(cases[name].query, cases[name].variables)).errors, name).toMatchObject([
      { extensions: { code: 'LIMIT_EXCEEDED' } },
    ]);
});

it('bounds the length of an answer', async () => {
  const { anybody } = await clientsOf(await engineWith(`item:1 a ex:Item; rdfs:label "${'long '.repeat(100_000)}" .`));
  const labels = (count) => `{ item(id: "1") { ${ids(count).map((n) => `a${n}: label`)} } }`;
  expect((await anybody.ask(labels(2))).item.a1).toHaveLength(500_000);
  expect(await anybody.refusal(labels(10))).toBe('LIMIT_EXCEEDED: An answer can be at most 4 MB.');
});

it('goes on with an index where an ended request stopped, whatever was written since', async () => {
  const { admin, anybody } = await products({ items: 6000, links: 0 });
  const query = `{ items(where: { property: "schema:price", min: 10 }, orderBy: [{ property: "rdfs:label" }], first: 1) {
    totalCount nodes { label } facets(properties: [["schema:price"], ["schema:color"]], first: 1) { max valueCount values { count } } } }`;
  slowClock(100);
  expect(await anybody.post(query)).toEqual(ONE_REFUSAL);
  await admin.ask(`mutation { upsertItems(items: [
    { id: "0", label: "A first", facts: [{ property: "schema:price", values: [9000] }] }]) { added } }`);
  Reflect.deleteProperty(performance, 'now');
  expect((await anybody.ask(query)).items).toEqual({
    totalCount: 5991,
    nodes: [{ label: 'A first' }],
    facets: [
      { max: 9000, valueCount: 5991, values: [{ count: 1 }] },
      { max: null, valueCount: 12, values: [{ count: 500 }] },
    ],
  });
});

it('counts the lists of an answer that has errors, and none of a request that was ended', async () => {
  const { admin, anybody } = await clientsOf(await engineWith(FILMS));
  const failing = '{ recommendations { listId } item(id: "alien") { similarItems(diversity: 2) { listId } } }';
  for (let run = 0; run < 11; run++) expect(await admin.refusal(failing)).toMatch(/diversity/);
  expect((await admin.ask('{ report { lists } }')).report).toEqual([{ lists: 11 }]);

  slowClock(300);
  const lists = ids(20).map((n) => `a${n}: recommendations { listId }`);
  expect(await anybody.post(`{ ${lists.join(' ')} }`)).toEqual(ONE_REFUSAL);
  expect((await admin.ask('{ report { lists } }')).report).toEqual([{ lists: 11 }]);
});

it('finds no item by the place of a hidden one', async () => {
  const { admin } = await clientsOf(
    await engineWith(`item:show a ex:Item; schema:location item:hall . item:hall a ex:Item; schema:geo "48.85 2.35" .`),
  );
  const near = '{ items(where: { near: { latitude: 48.85, longitude: 2.35, kilometres: 1 } }) { nodes { id } } }';
  expect((await admin.ask(near)).items.nodes).toContainEqual({ id: 'show' });
  await admin.ask('mutation { hideItem(id: "hall") { added } }');
  expect((await admin.ask(near)).items.nodes).toEqual([]);
});

it('leads no filter or facet to a withdrawn item or through one, from the moment that it goes', async () => {
  const { admin } = await clientsOf(
    await engineWith(`
      item:a a ex:Item; schema:isRelatedTo item:b, item:c; schema:color "Red" .
      item:b a ex:Item; schema:color "Blue"; schema:size "Huge" .
      item:c a ex:Item; schema:color "Green" .`),
  );
  const reached = async () => {
    const { items } = await admin.ask(`{ items { facets(properties: [
      ["schema:isRelatedTo"], ["schema:isRelatedTo", "schema:color"]]) { values { label } } } }`);
    return items.facets.flatMap(({ values }) => values.map(({ label }) => label)).join(' ');
  };
  const misread = '{ items(where: { property: "schema:size", min: 1 }) { totalCount } }';
  expect([await reached(), await admin.refusal(misread)]).toEqual(['b c Blue Green', expect.stringContaining('Huge')]);
  await admin.ask('mutation { hideItem(id: "b") { added } }');
  expect(await reached()).toBe('c Green');
  expect(JSON.stringify(await admin.post(misread))).not.toContain('Huge');

  await admin.ask('mutation { showItem(id: "b") { added } hideItem(id: "c", at: "2999-01-01T00:00:00Z") { added } }');
  expect(await reached()).toBe('b c Blue Green');
  vi.setSystemTime('3000-01-01');
  onTestFinished(() => void vi.useRealTimers());
  expect(await reached()).toBe('b Blue');
  await admin.ask('mutation { deleteItem(id: "b") { added } }');
  expect(await reached()).toBe('');
});
