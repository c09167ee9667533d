import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { running, semrec } from './support/cli.js';
import { exported, importFiles, openEngine, ranked, sortedLines, turtle } from './support/engine.js';
import { filesWith, sample, scratch } from './support/folders.js';
import { clientOf, KEY } from './support/http.js';

const AS_CARS = { itemClasses: ['schema:Car'], source: 'cars' };

async function imported(contents, options = {}) {
  const engine = await openEngine();
  const { notes } = await importFiles(engine, typeof contents === 'string' ? { 'cars.csv': contents } : contents, {
    ...AS_CARS,
    ...options,
  });
  return { engine, notes: notes.join('\n') };
}

const factsOf = async ({ engine }) => sortedLines(await exported(engine, 'cars'));

it.each([
  ['Seats', [' 7 Seats', 'NA', '-', '1 seat'], [7, undefined, undefined, 1]],
  ['Price', ['15490', 'POA', '"$1,200"'], [15490, undefined, 1200]],
  ['Doors', ['4 Doors', '5 Doors', '2 Doors', '7 Seats'], [4, 5, 2, undefined]],
  ['Use', ['8.7 L / 100 km', '- / -', '10 L / 100 km'], [8.7, undefined, 10]],
  ['Agent', ['007', '12'], ['007', '12']],
  ['Postcode', ['2000', '3000'], ['2000', '3000']],
  ['Model', ['208', '308', '508', 'Partner'], ['208', '308', '508', 'Partner']],
  ['Drive', ['4WD', '2WD'], ['4WD', '2WD']],
  ['Engine', ['"4 cyl, 2 L"', '"6 cyl, 3 L"'], ['4 cyl, 2 L', '6 cyl, 3 L']],
  ['Extras', ['None', 'Roof'], ['None', 'Roof']],
  ['Year', ['2008.0', '-750.0', ''], [2008, -750, undefined]],
  ['Sold', ['01/02/2026', '13/02/2026'], ['2026-02-01', '2026-02-13']],
  ['Weight', ['１２．５', '3'], [12.5, 3]],
  ['Warranty', ['Yes', 'no', ''], [true, false, undefined]],
])('reads the column %s with %j', async (name, cells, expected) => {
  const { engine } = await imported([`id,${name}`, ...cells.map((cell, n) => `00${n},${cell}`)].join('\n'));
  expect(cells.map((_, n) => engine.item(`00${n}`).values(name.toUpperCase())[0])).toEqual(expected);
});

describe('a catalogue as people save it', () => {
  const CLEAN = 'Name,Litres,Price,Listed\nClio,1.5,9990,2026-01-05\n"Ami, blue",0.25,1200,2026-02-13';
  it.each([
    [
      'with semicolons and decimal commas',
      'Name;Litres;Price;Listed\r\nClio;1,5;9.990;05.01.2026\r\nAmi, blue;0,25;1.200;13.02.2026\r\n',
    ],
    [
      'with a title and empty rows',
      '\uFEFF"Stock, March",,,\n,,,\nName,Litres,Price,Listed\n\n"Ami, blue",0.25,1200,13 Feb 2026\n,,,\nClio,1.5,9990,"January 5, 2026"',
    ],
    [
      'with tabs and its columns in another order',
      'Stock\nPrice\tName\tListed\tLitres\n9 990\tClio\t1/5/2026\t1.5\n1 200\tAmi, blue\t2/13/2026\t.25',
    ],
    ['with an index', ',Name,Litres,Price,Listed\n0,Clio,1.5,9990,2026-01-05\n1,"Ami, blue",0.25,1200,2026-02-13'],
  ])('gives the same facts and ids %s', async (_, text) => {
    expect(await factsOf(await imported(text))).toEqual(await factsOf(await imported(CLEAN)));
  });

  it('gives the same as xlsx, and asks which of several sheets', async () => {
    const day = (date) => ({ value: new Date(date), type: Date, format: 'dd/mm/yyyy' });
    const data = [
      ['Stock'],
      [],
      ['Name', 'Litres', 'Price', 'Listed'],
      ['Clio', 1.5, 9990, day('2026-01-05')],
      ['Ami, blue', 0.25, 1200, day('2026-02-13')],
    ];
    const book = {
      'cars.xlsx': await writeXlsxFile([
        { sheet: 'Notes', data: [['x']] },
        { sheet: 'Cars', data },
      ]).toBuffer(),
    };
    await expect(imported(book)).rejects.toThrow('choose one of its sheets with --sheet: "Notes", "Cars"');
    expect(await factsOf(await imported(book, { sheet: 'cars' }))).toEqual(await factsOf(await imported(CLEAN)));
  });

  it.each([
    ['id,sku,name\n1,a,x\n2,b,y', 'cars.csv:1: "id", "sku" could each be the id'],
    ['id,name\n1,x\n2,y\n1,z', 'cars.csv:4: line 2 has the id "1" too, with other values'],
    ['id,name\n1,x\n,y', 'cars.csv:3: the id (id) is missing'],
    ['id,Price,price\n1,2,3', 'two columns are called "price"'],
    ['id;Price\n1;1.234', 'cars.csv:2: Price: "1.234" could be 1.234 or 1234'],
    ['id,Sold\n1,01/02/2026', 'could have its day or its month first'],
    ['id,Released\n1,46095', '"Released" has numbers such as 46095, which is how a spreadsheet counts days'],
    ['1,2,3\n4,5,6', 'it seems to have no header'],
    ['customer,thing,stars\na,x,5\na,y,3', 'no header names an item column'],
  ])('refuses %j', (text, message) => expect(imported(text)).rejects.toThrow(message));
});

it('never leaves an item with an old and a new value, whichever source wrote them', async () => {
  const { engine } = await imported('id,name,Price,Colour\n1,A,100,red\n2,B,200,blue');
  const state = () =>
    ['1', '2'].map((id) =>
      [engine.item(id).label(), ...engine.item(id).values('price'), ...engine.item(id).values('colour')].join(),
    );
  await engine.execute({ type: 'upsertItems', items: [{ id: '1', facts: [{ property: 'PRICE', values: [90] }] }] });
  expect(state()).toEqual(['A,90,red', 'B,200,blue']);
  await importFiles(
    engine,
    { 'a.csv': 'id,price\n1,70\n2,1', 'b.csv': 'ID,PRICE,Title\n1,80,A2\n2,POA,B' },
    { itemClasses: ['schema:Car'] },
  );
  expect(state()).toEqual(['A2,80,red', 'B,blue']);
  await importFiles(engine, { 'c.ttl': turtle('item:1 <urn:semrec:property:Price> 60 .') });
  expect(state()).toEqual(['A2,60,red', 'B,blue']);
  // The source's mapping stands in for the class, and keeps the types.
  await importFiles(
    engine,
    { 'cars.csv': 'id,name,Price,Colour\n2,B,n/a,7' },
    { source: 'cars', replace: true, force: true },
  );
  expect(engine.item('2').values('colour')).toEqual(['7']);
});

it('reads users, interests and feedback beside a catalogue', async () => {
  const { engine } = await imported(
    {
      'movies.csv': 'movieId,title,genre\n1,Alien,Horror\n2,Heat,Crime\n3,Saw,Horror',
      'ratings.csv': 'userId,movieId,rating\n7,1,5',
      'people.csv': 'user_id;name;age\n7;Ada;36\n8;Ben;NA',
      'topics.csv': 'user,topic,weight\n8,crime,0.5\n8,horror,-1\n8,crime,0.8',
    },
    { source: undefined },
  );
  expect([engine.user('7').label(), engine.user('7').number('Age'), engine.items({ first: 9 }).totalCount]).toEqual([
    'Ada',
    36,
    3,
  ]);
  expect(
    engine
      .user('8')
      .interests()
      .map(({ topic, weight }) => [topic.id, weight]),
  ).toEqual([
    ['crime', 0.8],
    ['horror', -1],
  ]);
  expect([ranked(engine, { user: '8' }), ranked(engine, { user: '7', first: 1 })]).toEqual([['2'], ['3']]);
});

it('writes a mapping in a dry run, whose edits later imports use, through a server too', async () => {
  const data = scratch();
  const [file] = filesWith({
    'books.csv':
      'book_id,work_id,title,authors,cost,next,shelf\n1,7,A,"Ann, Bo",5,2,x\n2,8,B,Bo,6,,x\n3,9,C,"Cy, Ann",7,,x',
  });
  const { stdout } = await semrec('import', file, '--item-class', 'schema:Book', '--dry-run', '--data', data);
  expect(stdout).toMatch(
    /cost +number, feature\n[^]*"book_id", "work_id" could each be the id[^]*"authors" looks like a list[^]*Nothing was imported/,
  );
  const path = /edit (.*\.json)\./.exec(stdout)[1];
  const mapping = JSON.parse(readFileSync(path, 'utf8'));
  const edit = (columns) =>
    writeFileSync(path, JSON.stringify({ ...mapping, id: 'book_id', columns: { ...mapping.columns, ...columns } }));
  edit({ cost: { type: 'money' } });
  expect((await semrec('import', file, '--data', data)).stderr).toContain('columns.cost.type: Invalid option');

  edit({
    authors: { type: 'resource', property: 'schema:author', split: ',' },
    cost: { type: 'number', property: 'schema:price', role: 'FILTER' },
    next: { type: 'item', published: true },
    shelf: { type: 'ignore' },
  });
  const { url } = await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY });
  expect((await semrec('import', file, '--data', data)).status).toBe(0);
  const answer = await clientOf(url)
    .ask(`{ item(id: "1") { number(property: "Cost") price: number(property: "schema:price") values(property: "shelf") resources(property: "next") { item { label } }
    similarItems(strategy: CONTENT) { nodes { paths { sentence } } } } }`);
  expect(answer.item).toMatchObject({ number: 5, price: 5, values: [], resources: [{ item: { label: 'B' } }] });
  expect(answer.item.similarItems.nodes.flatMap(({ paths }) => paths.map(({ sentence }) => sentence)).sort()).toEqual([
    'By Ann, like A.',
    'By Bo, like A.',
    'You are looking at A, whose next is B.',
  ]);
});

const cars = sample('cars/australian-vehicle-prices.csv');
it.skipIf(!cars)('reads a real, untidy list of cars', async () => {
  const { engine, notes } = await imported({ 'cars.csv': readFileSync(cars) });
  const count = (where) => engine.items({ where, first: 0 }).totalCount;
  expect([
    count({}),
    count({ property: ['seats'], oneOf: [7] }),
    count({ property: ['price'], exists: false }),
  ]).toEqual([16_733, 1791, 52]);
  expect(notes).toContain('"Price" holds numbers, so these are left absent: "POA" (50 times');
});
