import { afterEach, describe, expect, it, vi } from 'vitest';
import { DAY_MS } from '../src/common/time.js';
import { semrec } from './support/cli.js';
import { engineWith, exported, importFiles, openEngine, turtle } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { AS_PRODUCTS, files, imported, itemIds } from './support/imports.js';
import { ACCESS } from './support/tokens.js';

afterEach(() => vi.useRealTimers());

const inDays = (days) => new Date(Date.now() + days * DAY_MS).toISOString();
const table = (column, open, held) => `id,name,${column}\nopen,Open story,${open}\nheld,Secret story,${held}\n`;
const upsert = (engine, id, facts) =>
  engine.execute({
    type: 'upsertItems',
    items: [
      { id, label: id, facts: Object.entries(facts).map(([property, value]) => ({ property, values: [value] })) },
    ],
  });

async function publicOf(engine) {
  const anyone = clientOf((await serve(engine, ACCESS)).url, null);
  return async () =>
    JSON.stringify(
      await anyone.ask(`{ item(id: "held") { label } items { nodes { label } } resources(search: "secret") { label }
        found: items(search: "secret") { nodes { label } } recommendations { nodes { item { label } } } }`),
    );
}

const HOLDS = [
  ['published', true, false],
  ['published', 't', 'f'],
  ['is_active', 1, 0],
  ['Archived', 'N', 'Y'],
  ['discontinued', 0, 1],
  ['status', 'active', 'Draft'],
  ['visibility', 'public', 'private'],
  ['deleted_at', '0000-00-00 00:00:00', '2020-01-03 18:31:36.453139+00'],
  ['validThrough', inDays(0).slice(0, 10), inDays(-1).slice(0, 10)],
  ['datePublished', inDays(-5), inDays(5)],
];

const WAYS = {
  'a table': (engine, name, open, held) => importFiles(engine, { 'a.csv': table(name, open, held) }, AS_PRODUCTS),
  RDF: (engine, name, open, held) => {
    const item = (id, label, value) =>
      `item:${id} a ex:Post ; rdfs:label "${label}" ; schema:${name} ${JSON.stringify(value)} .`;
    const text = turtle(item('open', 'Open story', open) + item('held', 'Secret story', held));
    return importFiles(engine, { 'a.ttl': text }, { itemClasses: ['ex:Post'] });
  },
  upsertItems: (engine, property, open, held) =>
    engine.execute({
      type: 'upsertItems',
      items: [
        { id: 'open', label: 'Open story', facts: [{ property, values: [open] }] },
        { id: 'held', label: 'Secret story', facts: [{ property, values: [held] }] },
      ],
    }),
};

describe.each(Object.entries(WAYS))('what comes by %s', (_way, write) => {
  it.each(HOLDS)('is neither offered, readable nor found with %s = %s, but %s', async (name, open, held) => {
    const engine = await openEngine();
    await write(engine, name, open, held);
    const seen = await (await publicOf(engine))();
    expect([seen.includes('Open story'), seen.includes('Secret'), itemIds(engine)]).toEqual([true, false, ['open']]);
    expect(engine.item('held').label()).toBe('Secret story');
  });

  it('appears, and later expires, by the clock alone', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const engine = await openEngine();
    await write(engine, 'datePublished', inDays(-1), inDays(5));
    await upsert(engine, 'open', { expires: inDays(7) });
    const seen = await publicOf(engine);
    const after = async (days) => {
      vi.setSystemTime(Date.now() + days * DAY_MS);
      return [itemIds(engine), (await seen()).includes('Secret')];
    };
    expect([await after(4), await after(2), await after(2)]).toEqual([
      [['open'], false],
      [['held', 'open'], true],
      [['held'], true],
    ]);
  });
});

it.each([
  ['wordpress.xml', { columns: { item: 'wp:post_id' } }, ['1', '5'], '3 by wp:status (drafts or unpublished)'],
  ['prestashop.csv', {}, ['1', '2'], '1 by Active (0/1) (withdrawn)'],
  ['db-products.csv', { columns: { item: 'productID' } }, ['1', '2'], '1 by discontinued (withdrawn)'],
])('says how many rows of %s are held back, and why', async (name, options, offered, report) => {
  const { engine, notes } = await imported(files(name), { ...AS_PRODUCTS, ...options });
  expect(itemIds(engine)).toEqual(offered);
  expect(notes).toContain(`Items that are held back, and so neither offered nor readable: ${report}.`);
});

it.each([
  ['a year', 'schema:Book', table('published', 1999, 0)],
  ['a year ahead', 'schema:Product', table('published', 1999, 2999)],
  ['an announced film', 'schema:Movie', table('datePublished', inDays(-9), inDays(9))],
  ['a release date', 'schema:Product', table('release_date', inDays(-9), inDays(9))],
  ['a series that has ended', 'schema:TVSeries', table('status', 'Ended', 'Canceled')],
  ['an empty cell', 'schema:Product', table('published,deleted_at', 'true,', ',')],
  ['the draught of a boat', 'schema:Product', table('draft', 2.5, 1)],
])('holds nothing back for %s', async (_what, itemClass, text) => {
  expect(itemIds((await imported({ 'a.csv': text }, { itemClasses: [itemClass] })).engine)).toEqual(['held', 'open']);
});

it('stops at a spreadsheet’s count of days, by which nothing would ever expire', async () => {
  await expect(imported({ 'a.csv': table('valid_until', 46500, 43917) }, AS_PRODUCTS)).rejects.toThrow('counts days');
});

it('takes an upserted 0 among stored years for no "no"', async () => {
  const { engine } = await imported({ 'a.csv': table('published', 1999, 1850) }, AS_PRODUCTS);
  await upsert(engine, 'held', { published: 0 });
  expect(itemIds(engine)).toEqual(['held', 'open']);
});

it('holds back neither a user nor what merely describes an item', async () => {
  const engine =
    await engineWith(`item:1 a ex:Item ; ex:active true ; ex:brand ex:acme . item:2 a ex:Item ; ex:active false .
    ex:acme rdfs:label "Acme" ; ex:active false . user:ada ex:active false ; did:LIKE item:1 .`);
  expect(engine.graph.withdrawn.bits.array().map((node) => engine.graph.ids.idOf(node))).toEqual(['2']);
});

it('releases an item with the last thing that holds it, whichever source says so', async () => {
  const { engine } = await imported({ 'a.csv': table('published,discontinued', 'true,0', 'false,1') }, AS_PRODUCTS);
  await importFiles(engine, { 'stock.csv': 'id,discontinued\nheld,0\n' }, { as: 'items' });
  expect(itemIds(engine)).toEqual(['open']);
  await expect(engine.execute({ type: 'showItem', id: 'held' })).rejects.toThrow('held back by its "published"');
  await upsert(engine, 'held', { published: true });
  expect(itemIds(engine)).toEqual(['held', 'open']);
});

it('lets the date of a scheduled post decide, and not its status', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const text = table('post_status,post_date', `publish,${inDays(-1)}`, `future,${inDays(1)}`);
  const { engine } = await imported({ 'a.csv': text }, AS_PRODUCTS);
  expect(itemIds(engine)).toEqual(['open']);
  vi.setSystemTime(Date.now() + 2 * DAY_MS);
  expect(itemIds(engine)).toEqual(['held', 'open']);
});

it('keeps drafts back where their column is not read', async () => {
  const findMapping = async () => ({ as: 'items', id: ['id'], columns: { status: { type: 'ignore' } } });
  const { engine } = await imported({ 'a.csv': table('status', 'active', 'draft') }, { as: 'items', findMapping });
  expect(itemIds(engine)).toEqual(['open']);
});

it('releases no draft by ceasing to read its column, but by its next row', async () => {
  const { engine } = await imported({ 'a.csv': table('status', 'active', 'draft') }, { as: 'items' });
  const findMapping = async () => ({ as: 'items', id: ['id'], columns: { status: { type: 'ignore' } } });
  await importFiles(engine, { 'a.csv': 'id,status\nopen,active\n' }, { findMapping });
  expect(itemIds(engine)).toEqual(['open']);
  await importFiles(engine, { 'a.csv': 'id,status\nheld,active\n' });
  expect(itemIds(engine)).toEqual(['held', 'open']);
});

it('carries holds in an export, and finds none in data that was stored without them', async () => {
  const { engine } = await imported({ 'a.csv': table('published', true, false) }, AS_PRODUCTS);
  const text = await exported(engine);
  expect(itemIds((await imported({ 'all.nq': text })).engine)).toEqual(['open']);
  const { engine: older } = await imported({ 'all.nq': text.replace(/.*holdsBack.*\n/, '') });
  await upsert(older, 'new', { published: false });
  expect(itemIds(older)).toEqual(['held', 'open']);
  await importFiles(older, { 'a.csv': table('published', true, false) });
  expect(itemIds(older)).toEqual(['open']);
});

describe('the admin', () => {
  it('overrules a property for good, until they take that back', async () => {
    const engine = await openEngine();
    const offeredAfter = async (options) => {
      await importFiles(engine, { 'a.csv': table('Active', 1, 0) }, { ...AS_PRODUCTS, replace: true, ...options });
      return itemIds(engine).length;
    };
    expect(await offeredAfter({ offerDespite: ['active'] })).toBe(2);
    expect(await offeredAfter({})).toBe(2);
    expect(await offeredAfter({ holdBackBy: ['Active'] })).toBe(1);
    await expect(offeredAfter({ offerDespite: ['Activ'] })).rejects.toThrow('Did you mean "Active"');
    await engine.execute({ type: 'addFacts', turtle: '<urn:semrec:property:active> semrec:holdsBack false .' });
    expect(itemIds(engine).length).toBe(2);
  });

  it('does so on the command line too', async () => {
    const [file] = filesWith({ 'a.csv': table('Active', 1, 0) });
    const { stdout } = await semrec('import', file, '--as', 'items', '--offer-despite', 'Active', '--data', scratch());
    expect(stdout).toContain('Items that you have chosen not to hold back: 1 by Active (withdrawn).');
  });
});
