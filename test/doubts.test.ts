import { describe, expect, it } from 'vitest';
import { semrec } from './support/cli.js';
import { exported, importFiles, openEngine } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { AS_PRODUCTS, eventsOf, files, imported, itemIds, interactionsOf, timesOf } from './support/imports.js';

const CATALOGUE = { 'p.csv': 'sku,name,price\nCF-1,House,9\nCF-2,Huila,12' };

describe('an import in doubt', () => {
  it.each([
    [
      'orders for a catalogue',
      { 'a.csv': 'Id,Order date,Email,Thing\n1,2026-03-01,ann@mail.example,Tee' },
      AS_PRODUCTS,
      /looks like orders.*ann@mail.*--as items/,
      { as: 'users', columns: { user: 'Email' } },
    ],
    [
      'listings for feedback',
      files('listings-read-as-feedback.csv'),
      {},
      /catalogue or feedback.*Oak shelf.*--as/,
      AS_PRODUCTS,
    ],
    [
      'ids of another kind',
      { 'a.csv': 'user,item,product name\na,4711,Tee' },
      {},
      /ids such as "4711", and the catalogue such as "CF-\d".*--force/,
      { force: true },
    ],
    [
      'times under an odd name',
      { 'a.csv': 'user,item,when\na,CF-1,2026-03-01' },
      {},
      /"when" has times such as "2026-03-01".*--at-column/,
      { columns: { at: 'when' } },
    ],
    [
      'kinds under an odd name',
      { 'a.csv': 'user,item,what\na,CF-1,view\na,CF-2,purchase' },
      {},
      /"what" has kinds of event.*--kind-column/,
      { columns: { kind: '' } },
    ],
    [
      'a last row cut short',
      files('cut-off.csv'),
      AS_PRODUCTS,
      /:3: .*"CF-2,Colombia Hu" looks cut short.*--short-rows/,
      { shortRows: true },
    ],
    [
      'a row cut short among whole ones',
      { 'a.csv': 'sku,name,price\nCF-1,Hou\nCF-2,Huila,12\n' },
      AS_PRODUCTS,
      /:2: .*cut short/,
      { shortRows: true },
    ],
    ['a header alone', { 'a.csv': 'user,item\n' }, {}, /found no facts, rows or events.*--force/, { force: true }],
    ['an empty list', { 'a.json': '[]' }, {}, /found no facts/, { force: true }],
    [
      'ratings of 0',
      files('zero-means-unrated.csv'),
      { force: true },
      /:2: 0 could be the worst rating.*--unrated/,
      { unrated: 'RATING' },
    ],
    [
      'other ids for the same things',
      { 'a.csv': 'ref,sku,name\n1,CF-1,House\n2,CF-2,Huila' },
      AS_PRODUCTS,
      /could each be the id/,
      { columns: { item: 'sku' } },
    ],
    [
      'a dated file that replaces nothing',
      { 'p-0302.csv': 'sku,name,price\nCF-1,House,9' },
      { ...AS_PRODUCTS, replace: true },
      /replaces nothing.*--source "p.csv"/,
      { source: 'p.csv', force: true },
    ],
  ])('of %s writes nothing, and names a flag that settles it', async (_, contents, options, message, settling) => {
    const { engine } = await imported(CATALOGUE, AS_PRODUCTS);
    const before = await exported(engine);
    await expect(importFiles(engine, contents, options)).rejects.toThrow(message);
    expect(await exported(engine)).toBe(before);
    await importFiles(engine, contents, { ...options, ...settling });
    expect(await exported(engine)).not.toBe(before);
  });

  it('refuses ids that a spreadsheet has destroyed', () =>
    expect(imported(files('excel-exponent-ids.csv'))).rejects.toThrow(':2: the id "9.78031E+12" has lost its digits'));

  it('shows only the first lines that it would skip', async () => {
    const [file] = filesWith({ 'a.csv': `user,item\n${',1\n'.repeat(500)}a,1` });
    const { stdout } = await semrec('import', file, '--dry-run', '--skip-invalid', '--data', scratch());
    expect([stdout.match(/user is missing/g).length, stdout]).toEqual([
      20,
      expect.stringContaining('It would skip 500, among them'),
    ]);
  });
});

describe('an import that leaves no doubt', () => {
  it('reads times and kinds under their usual names', async () => {
    const { engine } = await imported(files('event-time-unread.csv'));
    expect([eventsOf(engine, '5'), timesOf(engine, '5')[2]]).toEqual([
      ['1 CART', '1 CONSUME', '1 VIEW'],
      '2026-03-01T00:00:20.000Z',
    ]);
  });

  it('takes listings for the catalogue that the flag says, and ratings with titles for none', async () => {
    const ratings = 'user_id,item_id,title,rating\n7,1,Oak shelf,5\n8,2,Desk lamp,4';
    const { engine } = await imported({ ...files('listings-read-as-feedback.csv'), 'r.csv': ratings }, AS_PRODUCTS);
    expect([itemIds(engine), engine.item('1').number('price'), eventsOf(engine, '7')]).toEqual([
      ['1', '2', '3', '4'],
      40,
      ['1 RATING 5'],
    ]);
  });

  it('reads 0 as used on request, passes over an empty rating, and takes a rare 0 for a rating', async () => {
    const { engine } = await imported(files('zero-means-unrated.csv'), { unrated: 'CONSUME' });
    expect([eventsOf(engine, '1'), eventsOf(engine, '4')]).toEqual([
      ['000111222X CONSUME', '000111223X CONSUME'],
      ['000111225X RATING 8'],
    ]);
    const other = await imported({ 'r.csv': 'user,item,rating\na,1,0\na,2,1\na,3,\na,4,5' });
    expect([eventsOf(other.engine, 'a'), other.notes]).toEqual([
      ['1 RATING 0', '2 RATING 1', '4 RATING 5'],
      expect.stringContaining('without a rating (1)'),
    ]);
  });

  it('matches 101.0 with 101, and leaves versions alone', async () => {
    const { engine } = await imported(files('float-ids.csv', 'float-ids.catalogue.csv'), AS_PRODUCTS);
    await importFiles(
      engine,
      { 'v.csv': 'id,name\n1.0,First\n1.5,Second', 'f.csv': 'id,name\n105.0,Rug', 'e.csv': 'user,item\n7,1.0' },
      AS_PRODUCTS,
    );
    expect([eventsOf(engine, '7'), engine.item('105').label()]).toEqual([
      ['1.0 LIKE', '101 RATING 5', '102 RATING 4'],
      'Rug',
    ]);
  });

  it('knows one user by an accent in either Unicode form', async () => {
    const { engine } = await imported({ 'e.csv': 'user,item\nzo\u00eb,A\nzoe\u0308,B' });
    await engine.execute({ type: 'recordFeedback', feedback: [{ user: 'zoe\u0308', item: 'C', kind: 'LIKE' }] });
    expect([engine.graph.users.size, eventsOf(engine, 'zoe\u0308')]).toEqual([1, ['A LIKE', 'B LIKE', 'C LIKE']]);
  });

  it('takes the order of day and month from a later row', async () => {
    const { engine } = await imported({ 'e.csv': 'user,item,date\na,A,01/02/2026\na,B,02/13/2026' });
    expect(timesOf(engine, 'a')[0]).toBe('2026-01-02T00:00:00.000Z');
  });
});

describe("tomorrow's file", () => {
  it('is read with the flags of today, beside the catalogue of the same source', async () => {
    const data = scratch();
    const run = (contents, ...flags) =>
      semrec('import', ...filesWith(contents), '--source', 'shop', '--data', data, ...flags);
    const events = (row) => ({ 'e.csv': Buffer.from(`wer;was;wann;wie\n${row}`, 'latin1') });
    const flags =
      '--user-column wer --item-column was --at-column wann --kind-column wie --kind-word gekauft=CONSUME --date-order dmy --encoding latin1';
    await run(CATALOGUE, '--item-class', 'schema:Product', '--encoding', 'latin1');
    await run(events('zoë;CF-1;01/02/2026;gekauft'), ...flags.split(' '));
    expect([
      (await run(events('zoë;CF-3;03/02/2026;gekauft\nzoë;CF-2;04/02/2026;gekauft'))).stderr,
      (await run({ 'p.csv': 'sku,name,price\nCF-3,Kiln,4' })).stderr,
    ]).toEqual(['', '']);
    const engine = await openEngine(data);
    expect([interactionsOf(engine, 'zoë').length, timesOf(engine, 'zoë')[1], itemIds(engine).length]).toEqual([
      3,
      '2026-02-03T00:00:00.000Z',
      3,
    ]);
  });

  it('is read with the flags that came after a dry run', async () => {
    const data = scratch();
    const run = (word, ...flags) =>
      semrec('import', ...filesWith({ 'e.csv': `user,item,event\na,1,${word}` }), '--data', data, ...flags);
    await run('view', '--dry-run');
    await run('share', '--kind-word', 'share=LIKE');
    expect((await run('share')).stderr).toBe('');
  });

  it('has the dates and decimals that today has shown', async () => {
    const { engine } = await imported({ 'p.csv': 'id;price;sold\n1;1,5;13/02/2026' }, AS_PRODUCTS);
    await importFiles(engine, { 'p.csv': 'id;price;sold\n1;1.200;01/02/2026' });
    expect([engine.item('1').number('price'), engine.item('1').text('sold')]).toEqual([1200, '2026-02-01']);
  });

  it('says where --replace finds nothing to replace', async () =>
    expect((await imported(CATALOGUE, { ...AS_PRODUCTS, replace: true })).notes).toContain(
      '--replace replaces nothing',
    ));

  it('does not double every product under another id column', async () => {
    const contents = { 'p.csv': 'id,sku,name\n1,A,Tee\n2,B,Pot' };
    const { engine } = await imported(contents, { ...AS_PRODUCTS, columns: { item: 'id' } });
    await expect(importFiles(engine, contents, { columns: { item: 'sku' } })).rejects.toThrow(
      'already there under other ids: "A" is "1"',
    );
    await importFiles(engine, contents, { columns: { item: 'sku' }, replace: true, force: true });
    expect(itemIds(engine)).toEqual(['A', 'B']);
  });

  it('takes no user for the item of the same number', async () => {
    const { engine } = await imported({ 'p.csv': 'id,year\n1,1999' }, AS_PRODUCTS);
    await importFiles(engine, { 'u.csv': 'id,age\n1,30' }, { as: 'users' });
    expect(engine.user('1').number('age')).toBe(30);
  });

  it('gives back the prices that a sale overrode, once the sale is over', async () => {
    const { engine } = await imported(CATALOGUE, AS_PRODUCTS);
    const sale = (name, rows, more = {}) =>
      importFiles(engine, { [name]: `sku,price\n${rows}` }, { ...AS_PRODUCTS, ...more });
    const prices = (one = engine) => ['CF-1', 'CF-2'].flatMap((id) => one.item(id).values('price'));
    await sale('sale.csv', 'CF-1,7\nCF-2,10');
    await sale('flash.csv', 'CF-1,5');
    await sale('sale.csv', 'CF-1,6', { replace: true, force: true });
    expect(prices()).toEqual([6, 12]);
    const { engine: copy } = await imported({ 'all.nq': await exported(engine) });
    for (const one of [engine, copy]) {
      await one.removeSource('flash.csv');
      expect(prices(one)).toEqual([6, 12]);
      await one.removeSource('sale.csv');
      expect([prices(one), await exported(one)]).toEqual([[9, 12], expect.not.stringContaining('overridden')]);
    }
  });

  it('ends PRIVATE where its mapping began it, and not where the admin did', async () => {
    const engine = await openEngine();
    const withRole = (role) =>
      importFiles(engine, CATALOGUE, {
        findMapping: async (_, family) =>
          family === 'entities' ? { as: 'items', id: ['sku'], columns: { price: { role } } } : undefined,
      });
    const role = () => engine.settings.roles.find(({ property }) => property.endsWith('price')).role;
    await withRole('PRIVATE');
    await withRole('FILTER');
    expect(role()).toBe('FILTER');
    await engine.execute({ type: 'updateSettings', settings: { roles: [{ property: 'price', role: 'PRIVATE' }] } });
    expect([(await withRole('DISPLAY')).notes.join(), role()]).toEqual([
      expect.stringContaining('stays PRIVATE'),
      'PRIVATE',
    ]);
  });
});
