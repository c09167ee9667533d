import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Engine } from '../src/serve/engine/engine.js';
import { running, semrec } from './support/cli.js';
import { exported, openEngine, turtle } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { runsOr } from './support/property.js';
import { ACCESS } from './support/tokens.js';

const SHOP = 'id,name,price,cost_price\n1,Mug,10,6\n2,Cup,90,7\n';
const PREVIEW = `query ($file: Upload!) {
  preview(file: $file) { mapping publicProperties publicColumns removed changes { newItems newUsers } } }`;

async function shop() {
  const admin = await serve(await openEngine(), ACCESS);
  const fileOf = (text, options) => ({ file: { name: 'shop.csv', base64: btoa(text), ...options } });
  const preview = async (text, options) => (await admin.ask(PREVIEW, fileOf(text, options))).preview;
  async function importing(text, options) {
    const plan = await preview(text, options);
    await admin.ask('mutation ($file: Upload!) { importFile(file: $file) { addedFacts } }', fileOf(text, options));
    return plan;
  }
  const reading = (client) => async (property) =>
    (await client.ask(`{ items { nodes { number(property: "${property}") } } }`)).items.nodes.map(
      ({ number }) => number,
    );
  const anyone = clientOf(admin.url, null);
  return { admin, anyone, preview, importing, stored: reading(admin), open: reading(anyone) };
}

const mapped = (columns) => ({ as: 'ITEMS', mapping: { id: 'id', columns } });

describe('a column that was public by mistake', () => {
  it('is gone once it is not read, also from the rows that the file no longer has', async () => {
    const { importing, stored, open } = await shop();
    await importing(SHOP, mapped({ cost_price: { published: true } }));
    expect(await open('cost_price')).toEqual([6, 7]);
    const plan = await importing(
      SHOP.replace('2,Cup,90,7\n', ''),
      mapped({ cost_price: { type: 'ignore', published: true } }),
    );
    expect([plan.removed, plan.publicProperties]).toEqual([2, ['id', 'name', 'price']]);
    expect(await stored('cost_price')).toEqual([null, null]);
    await importing(SHOP, { as: 'ITEMS', source: 'other' });
    expect(await open('cost_price')).toEqual([null, null]);
  });

  it('leaves nothing under a property that it is no longer mapped to', async () => {
    const { importing, open } = await shop();
    await importing(SHOP, mapped({ cost_price: { property: 'listPrice' } }));
    await importing(SHOP, mapped({ cost_price: {} }));
    expect(await open('listPrice')).toEqual([null, null]);
  });

  it('is said to stay public where another source has it', async () => {
    const { importing } = await shop();
    await importing(SHOP, mapped({ cost_price: { published: true } }));
    const plan = await importing(SHOP, { ...mapped({ cost_price: { type: 'ignore' } }), source: 'other' });
    expect(plan.publicProperties).toContain('cost_price');
  });
});

it('keeps a column closed that goes from the admin alone to filters, until it is published', async () => {
  const { importing, open } = await shop();
  await importing(SHOP, mapped({ price: { role: 'PRIVATE' } }));
  expect((await importing(SHOP, mapped({ price: { role: 'FILTER' } }))).publicColumns).toEqual(['id', 'name']);
  expect(await open('price')).toEqual([null, null]);
  await importing(SHOP, { publish: ['price'] });
  expect(await open('price')).toEqual([10, 90]);
});

it('makes no items of users whose mapping was drafted for items', async () => {
  const { admin, anyone, preview, importing } = await shop();
  const people = 'id,name,email,city\nu1,Ada,ada@example.org,Ulm\nu2,Ben,ben@example.org,Jena\n';
  const { mapping } = await preview(people, { itemClass: 'schema:Product' });
  expect((await importing(people, { mapping, as: 'USERS' })).changes).toEqual({ newItems: 0, newUsers: 2 });
  expect(await anyone.ask('{ items { totalCount } }')).toEqual({ items: { totalCount: 0 } });
  expect(await admin.ask('{ users { totalCount } settings { userClasses } }')).toEqual({
    users: { totalCount: 2 },
    settings: { userClasses: [] },
  });
});

it('shows the same plan in a dry run with no folder, on the folder and through its server', async () => {
  const data = ['--data', scratch()];
  const [first, second] = filesWith({ 'a.csv': SHOP, 'b.csv': `${SHOP}3,Jug,30,8\n` });
  const run = async (file, ...flags) =>
    (await semrec('import', file, '--as', 'items', '--source', 'shop', '--unpublish', 'price', ...flags, ...data))
      .stdout;
  const planIn = (text) => text.match(/\d+ facts and 0 feedback events?|.* can read: .*/g).slice(0, 3);
  expect(planIn(await run(first, '--dry-run'))).toEqual(planIn(await run(first)));
  const local = await run(second, '--dry-run');
  await running(['serve', ...data]);
  expect(await run(second, '--dry-run')).toBe(local);
  expect(planIn(await run(second))).toEqual(planIn(local));
  expect(local).toContain('Only the admin can read: cost_price, price.');
});

describe('over any sequence of imports', () => {
  const COLUMNS = ['price', 'cost', 'active'];
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const some = (values) => fc.subarray(values, { maxLength: 1 });
  const rows = fc.uniqueArray(
    fc.record({ id: fc.constantFrom('a', 'b', 'c', 'd'), price: fc.nat(2), cost: fc.nat(2), active: fc.nat(1) }),
    { selector: ({ id }) => id, minLength: 1 },
  );
  const column = fc.record({
    type: maybe('number', 'ignore'),
    role: maybe('FEATURE', 'FILTER', 'PRIVATE'),
    published: maybe(true, false),
  });
  const csv = (names, all) => [names, ...all.map((row) => names.map((name) => row[name]))].join('\n');
  const table = fc
    .tuple(rows, fc.subarray(COLUMNS), fc.option(fc.dictionary(fc.constantFrom(...COLUMNS), column)), fc.nat(4))
    .map(([all, names, columns, n]) => ({
      name: 'a.csv',
      text: csv(['id', ...names], all),
      as: n > 0 ? 'items' : 'users',
      itemClass: n > 2 ? 'schema:Product' : undefined,
      mapping: columns ? { id: 'id', columns } : undefined,
    }));
  const rdf = fc.tuple(rows, maybe('schema:Product')).map(([all, itemClass]) => {
    const facts = (row) => COLUMNS.map((name) => `<urn:semrec:property:${name}> ${row[name]}`).join(' ; ');
    const text = turtle(all.map((row) => `item:${row.id} a schema:Product ; ${facts(row)} .`).join('\n'));
    return { name: 'a.ttl', text, itemClass };
  });
  const feedback = rows.map((all) => ({
    name: 'b.csv',
    as: 'feedback',
    text: csv(
      ['user', 'item'],
      all.map(({ id, price }) => ({ user: `u${price}`, item: id })),
    ),
  }));
  const choices = fc.record({
    source: fc.constantFrom('one', 'two'),
    replace: fc.boolean(),
    force: fc.constantFrom(true, true, false),
    publish: some(['cost']),
    unpublish: some(['price']),
    offerDespite: fc.constantFrom([], [], [], ['active']),
  });
  const upload = fc
    .tuple(fc.oneof(table, table, rdf, feedback), choices)
    .map(([{ text, ...file }, chosen]) => ({ ...file, ...chosen, base64: btoa(text) }));

  const idsOf = ({ graph }, set) => set.bits.array().map((node) => graph.terms.term(node));
  const stateOf = async (engine) => ({
    items: idsOf(engine, engine.graph.items),
    users: idsOf(engine, engine.graph.users),
    open: engine.settings.publicProperties,
    closed: engine.settings.unpublishedProperties,
    lines: (await exported(engine))
      .split('\n')
      .filter((line) => line && !line.includes('source:_settings'))
      .sort(),
  });
  const beyond = (all, others) => all.filter((one) => !others.includes(one));

  it('a preview changes nothing, and says what the import then does', async () => {
    const seen = { refusals: 0, openings: 0, holds: 0, removals: 0 };
    async function check(engine, file) {
      const before = await stateOf(engine);
      const plan = await engine.uploads.preview(file).catch((error) => error);
      expect(await stateOf(engine)).toEqual(before);
      const summary = await engine.importUpload(file).catch((error) => error);
      if (plan instanceof Error || summary instanceof Error) return (seen.refusals++, expect(summary).toEqual(plan));
      const after = await stateOf(engine);

      const { addedFacts, addedFeedback, removed, changes, heldBack, publicProperties, unpublishedProperties } = plan;
      expect(summary).toMatchObject({ addedFacts, addedFeedback, removed, changes, heldBack, publicProperties });
      // What a source sets aside or gets back is in no count.
      if (![before, after].some(({ lines }) => lines.some((line) => /overridden|"false"/.test(line))))
        expect([addedFacts + addedFeedback, removed]).toEqual(
          [beyond(after.lines, before.lines), beyond(before.lines, after.lines)].map(({ length }) => length),
        );
      expect([changes.newItems, changes.newUsers]).toEqual(
        [beyond(after.items, before.items), beyond(after.users, before.users)].map(({ length }) => length),
      );
      expect([beyond(publicProperties, after.open), beyond(unpublishedProperties, after.closed)]).toEqual([[], []]);
      const opened = after.open.filter((property) => before.closed.includes(property));
      expect(beyond(opened, publicProperties)).toEqual([]);

      const { withdrawn, terms } = engine.graph;
      const described = new Set(atob(file.base64).match(/(?<=^|item:)[a-d]\b/gm));
      const held = after.items.filter((iri) => withdrawn.holdsOn(terms.find(iri)).length > 0);
      const planned = heldBack.find(({ isOverruled }) => !isOverruled)?.count ?? 0;
      if (file.as !== 'users' && !file.itemClass)
        expect(planned).toBe(held.filter((iri) => described.has(iri.at(-1))).length);
      seen.openings += opened.length;
      seen.holds += planned;
      seen.removals += removed;
    }
    await fc.assert(
      fc.asyncProperty(fc.array(upload, { minLength: 2, maxLength: 6 }), async (uploads) => {
        const engine = await Engine.open(scratch());
        try {
          for (const file of uploads) await check(engine, file);
        } finally {
          await engine.close();
        }
      }),
      { numRuns: runsOr(60) },
    );
    expect(Object.values(seen)).not.toContain(0);
  });
});
