// Times constraints against Oxigraph on the same facts, both in this process, at a table's own size and at ten times that.
// Usage: node bench/constraints.js CARS.csv   (with the columns of "Australian Vehicle Prices")
import { parse } from 'csv-parse/sync';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Store } from 'oxigraph';
import { clientOf, command, KEY, median, milliseconds } from './product.js';

process.env.NODE_ENV = 'production';
const [{ Engine }, { startServer }] = await Promise.all([
  import('../dist/src/serve/engine/engine.js'),
  import('../dist/src/serve/http/server.js'),
]);

const [header, ...rows] = parse(readFileSync(process.argv[2]));
const [PRICE, KILOMETRES] = ['Price', 'Kilometres'].map((name) => header.indexOf(name));
const BRANDS = ['Toyota', 'Mazda', 'Ford', 'Kia', 'Hyundai'];
const BODIES = ['SUV', 'Hatchback', 'Sedan'];

/** Copies differ a little, so that there are ten times as many values too. */
function tableOf(copies) {
  const varied = (cell, column, copy) =>
    [PRICE, KILOMETRES].includes(column) && /^\d+$/.test(cell) ? Number(cell) + copy : cell;
  const all = Array.from({ length: copies }, (_, copy) =>
    rows.map((row, n) => [`${copy}-${n}`, ...row.map((cell, column) => varied(cell, column, copy))]),
  );
  return [['id', ...header], ...all.flat()]
    .map((row) => row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join())
    .join('\n');
}

const five = (n) => [
  { property: ['Brand'], oneOf: [BRANDS[n % 5]] },
  { property: ['BodyType'], oneOf: [BODIES[n % 3]] },
  { property: ['Seats'], min: 4 + (n % 2) },
  { property: ['Kilometres'], max: 60_000 + 3000 * n },
  { property: ['Price'], max: 25_000 + 500 * n },
];
const eight = (n) => [
  ...five(n).slice(0, 4),
  { property: ['Price'], max: 6000 + 100 * n },
  { property: ['Year'], min: 2020 },
  { property: ['Transmission'], oneOf: ['Manual'] },
  { property: ['FuelType'], oneOf: ['Diesel'] },
];

/** The quickest form for Oxigraph: constants in the patterns, though that makes it mind letter case. */
function inSparql(tests) {
  const patterns = tests.map(({ property, oneOf, min, max }, n) => {
    const start = `?car <urn:semrec:property:${property}>`;
    return oneOf
      ? `${start} "${oneOf[0]}" .`
      : `${start} ?v${n} FILTER (?v${n} ${min === undefined ? `<= ${max}` : `>= ${min}`})`;
  });
  return `SELECT ?car { ${patterns.join(' ')} } ORDER BY ?car`;
}

const GRAPHQL = 'query ($where: Constraint) { items(where: $where, first: 10) { totalCount nodes { id } } }';
const explained = ({ nodes }) => nodes.map((node) => node.paths(3).map((path) => path.sentence()));
const inProcess = (engine) => ({
  'five constraints': (n) => engine.items({ where: { all: five(n) }, first: 10 }).totalCount,
  'with an order': (n) => engine.items({ where: { all: five(n) }, orderBy: [{ property: 'Price' }], first: 10 }),
  'with three facets': (n) =>
    engine
      .items({ where: { all: five(n) }, first: 0 })
      .narrowing.facets({ properties: [['Brand'], ['Seats'], ['Price']], first: 20, ignoreOwn: true }),
  'as recommendations': (n) => engine.recommend({ where: { all: five(n) }, first: 10 }),
  'for one like, explained': (n) => explained(engine.recommend({ where: { all: five(n) }, likes: ['0-7'], first: 10 })),
  'as a preference, explained': (n) =>
    explained(engine.recommend({ prefer: [{ where: { all: five(n) }, weight: 1 }], first: 10 })),
  'relaxations for eight': (n) =>
    engine.recommend({ where: { all: eight(n) }, first: 10 }).narrowing.relaxations(5)[0].token,
});
const RUNS = 30;

/** The first rounds only warm up. */
async function timeOf(work) {
  const times = [];
  for (let n = 0; n < 10 * RUNS; n++) times[n % RUNS] = await milliseconds(() => work(n % RUNS));
  return median(times);
}

for (const copies of [1, 10]) {
  const folder = mkdtempSync(join(tmpdir(), 'semrec-bench-'));
  const data = join(folder, 'data');
  writeFileSync(join(folder, 'cars.csv'), tableOf(copies));
  const importing = await milliseconds(() =>
    command('import', join(folder, 'cars.csv'), '--item-class', 'schema:Car', '--data', data),
  );
  const engine = await Engine.open(data);
  const oxigraph = new Store();
  const times = {};
  for await (const quads of engine.export('cars.csv')) oxigraph.load(quads, { format: 'application/n-quads' });
  const theirs = (n) =>
    oxigraph
      .query(inSparql(five(n)), { results_format: 'tsv' })
      .trim()
      .split('\n').length - 1;
  const ours = inProcess(engine);
  engine.warmUp();
  const first = await milliseconds(() => ours['five constraints'](0));
  for (let n = 0; n < RUNS; n++) if (ours['five constraints'](n) !== theirs(n)) throw new Error('The two disagree.');
  for (const [name, work] of Object.entries({ Oxigraph: theirs, ...ours })) times[name] = await timeOf(work);
  const server = await startServer(engine, { host: '127.0.0.1', port: 0, keys: [KEY] });
  const client = clientOf(`${server.url}/graphql`);
  times['five constraints over HTTP'] = await timeOf((n) => client.ask(GRAPHQL, { where: { all: five(n) } }));
  client.close();
  await server.close();
  await engine.close();
  rmSync(folder, { recursive: true });

  console.log(
    `${copies * rows.length} rows: import ${(importing / 1000).toFixed(1)} s, first query ${first.toFixed(0)} ms`,
  );
  for (const [name, time] of Object.entries(times))
    console.log(
      `  ${name}: ${time.toFixed(2)} ms, ${(times.Oxigraph / time).toFixed(1)} times as fast as Oxigraph, ${(time / times['five constraints']).toFixed(1)} queries`,
    );
}
