import { cpSync, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { createClient } from '../client/index.js';
import { examplesFor } from '../explorer/graphiql/examples.js';
import { topK } from '../src/common/collections.js';
import { stablyRounded } from '../src/common/precision.js';
import { topByWeight } from '../src/knowledge/index/tables/top-by-weight.js';
import { Engine } from '../src/serve/engine/engine.js';

import { RecordStore } from '../src/knowledge/store/record.js';
import { running, semrec } from './support/cli.js';
import { engineWith, importFiles, openEngine, ranked, scores, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY } from './support/http.js';
import { runsOr } from './support/property.js';

const repeated = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');

describe('choosing the best few equals sorting', () => {
  const weights = fc.array(
    fc.oneof(fc.constantFrom(0, -1, 1, 0.5, 1e-300, 1e300), fc.double({ min: 1e-9, max: 9, noNaN: true })),
    { maxLength: 200, size: 'max' },
  );
  const forAll = (check) => fc.assert(fc.property(weights, fc.nat(60), check), { numRuns: runsOr(400) });

  it('by weight', () =>
    forAll((all, count) => {
      const expected = all
        .map((weight, node) => ({ node, weight: stablyRounded(weight) }))
        .filter(({ weight }) => weight > 0);
      expect(topByWeight({ terms: { compare: (a, b) => a - b } }, [...all.keys()], (node) => all[node], count)).toEqual(
        expected.sort((a, b) => b.weight - a.weight || a.node - b.node).slice(0, count),
      );
    }));

  it('by any order', () =>
    forAll(
      (all, count) =>
        void expect(topK(all, count, (a, b) => a - b)).toEqual(all.toSorted((a, b) => a - b).slice(0, count)),
    ));
});

describe('a snapshot', () => {
  async function closedWith(change = async () => undefined, folder = scratch()) {
    const engine = await Engine.open(folder, { snapshotFrom: 0 });
    await importFiles(engine, { 'films.ttl': turtle(FILMS) }, { itemClasses: ['ex:Film'] });
    engine.warmUp();
    await change(engine);
    const expected = scores(engine, { user: 'ada' });
    await engine.close();
    return { folder, expected, file: join(folder, 'snapshot.bin') };
  }

  async function reopened(folder) {
    const scan = vi.spyOn(RecordStore.prototype, 'scan');
    const engine = await openEngine(folder);
    const wasRebuilt = scan.mock.calls.length > 0;
    scan.mockRestore();
    return { wasRebuilt, scores: scores(engine, { user: 'ada' }) };
  }

  it('spares reading the record', async () => {
    const { folder, expected } = await closedWith();
    expect(await reopened(folder)).toEqual({ wasRebuilt: false, scores: expected });
  });

  const flip = (share) => (file) => {
    const bytes = readFileSync(file);
    bytes[Math.floor(share * (bytes.length - 1))] ^= 1;
    writeFileSync(file, bytes);
  };
  it.each([
    ['empty', (file) => truncateSync(file)],
    ['cut short', (file) => truncateSync(file, readFileSync(file).length - 1)],
    ...[0, 0.05, 0.5, 1].map((share) => [`changed at ${share} of its length`, flip(share)]),
  ])('is rebuilt when it is %s', async (_, damage) => {
    const { folder, expected, file } = await closedWith();
    damage(file);
    expect(await reopened(folder)).toEqual({ wasRebuilt: true, scores: expected });
  });

  it('is rebuilt when the record has moved on', async () => {
    const { folder, file } = await closedWith();
    const old = join(scratch(), 'old');
    cpSync(file, old);
    const like = (engine) =>
      engine.execute({ type: 'recordFeedback', feedback: [{ user: 'ada', item: 'titanic', kind: 'LIKE' }] });
    const { expected } = await closedWith(like, folder);
    cpSync(old, file);
    expect(await reopened(folder)).toEqual({ wasRebuilt: true, scores: expected });
  });

  it('has nothing of a deleted user', async () => {
    const { folder, file } = await closedWith((engine) =>
      engine.execute({
        type: 'upsertUsers',
        users: [{ id: 'zebedee', label: 'Quentin', facts: [{ property: 'town', values: ['Ulm'] }] }],
      }),
    );
    expect(readFileSync(file, 'latin1')).toMatch(/zebedee/);
    await closedWith(async (engine) => {
      await engine.execute({ type: 'deleteUser', id: 'zebedee' });
      expect(existsSync(file)).toBe(false);
    }, folder);
    expect(readFileSync(file, 'latin1')).not.toMatch(/zebedee|quentin|Ulm/i);
  });
});

it('answers from the old data or the new, and never from a mixture, while a large import replaces a source', async () => {
  const catalogue = (name, count) => ({
    'a.ttl': turtle(repeated(count, (n) => `item:${name}${n} a ex:Item ; ex:maker ex:m${n % 50} .`)),
  });
  const engine = await openEngine();
  await importFiles(engine, catalogue('old', 300), { itemClasses: ['ex:Item'] });
  await engine.execute({ type: 'recordFeedback', feedback: [{ user: 'ada', item: 'new7', kind: 'LIKE' }] });
  engine.warmUp();
  const seen = new Set();
  const look = () => seen.add(`${engine.items({ first: 1 }).totalCount} ${ranked(engine, { user: 'ada', first: 1 })}`);
  const looking = setInterval(look, 1);
  await importFiles(engine, catalogue('new', 11_000), { replace: true, force: true }).finally(() =>
    clearInterval(looking),
  );
  look();
  expect([...seen]).toEqual(['300 old0', '11000 new10007']);
});

it('keeps sums exact and seen items out for a very long history and a very large category', async () => {
  const engine = await engineWith(`
    ${repeated(12_000, (n) => `item:${n} a ex:Item ; dct:subject ex:all .`)}
    ${repeated(3000, (n) => `user:ada <urn:semrec:feedback:LIKE?at=${new Date(1e12 + 1000 * n).toISOString()}> item:${n} .`)}
    item:other a ex:Item . item:0 ex:maker ex:early . item:11000 ex:maker ex:early . item:2999 ex:maker ex:late . item:11001 ex:maker ex:late .
    user:ben did:LIKE item:3 , item:11999 . user:cy foaf:topic_interest ex:all .`);
  for (const strategy of ['AUTO', 'CONTENT']) {
    const { nodes } = engine.recommend({ user: 'ada', first: 20, strategy });
    expect(nodes).toHaveLength(20);
    expect(nodes.filter(({ item }) => Number(item.id) < 3000)).toEqual([]);
    const [early, late] = ['11000', '11001'].map(
      (item) => engine.explain(item, { user: 'ada', strategy }).recommendation,
    );
    // One path from each of the newest 2,500 likes, and one through the maker of the last.
    expect([early.pathCount, late.pathCount]).toEqual([2500, 2501]);
    expect(late.evidence[0].contribution).toBeCloseTo(late.score, 6);
  }
  expect(ranked(engine, { user: 'cy', first: 1 })).toEqual(['3']);
  expect(engine.explain('9999', { user: 'cy' })).toMatchObject({
    exclusions: [expect.stringContaining('A list ends after 1000')],
  });
});

it('gives the same answers and errors once a query is compiled', async () => {
  const { greeting, url } = await running(['demo']);
  const [, key] = /#key=(\S+)/.exec(greeting);
  const { post } = clientOf(url, key);
  const paged =
    'query ($first: Int!, $all: Boolean! = false) { items(first: $first) { nodes { id label @include(if: $all) } } }';
  const requests = [
    ...(await examplesFor(createClient({ url: `${url}/graphql`, key }), true)).map((query) => [query]),
    ...[{ first: 2 }, { first: 2, all: true }, { first: -1 }, { first: 'two' }, {}].map((variables) => [
      paged,
      variables,
    ]),
  ];
  const round = () => Promise.all(requests.map((request) => post(...request)));
  const first = await round();
  expect(first.slice(-3).map(({ errors }) => errors[0].extensions.code)).toEqual(Array(3).fill('BAD_USER_INPUT'));
  for (let n = 0; n < 5; n++) expect(await round()).toEqual(first);
});

it.each(['alone', 'through the running server'])("writes every user's list, %s", async (mode) => {
  const data = scratch();
  const files = filesWith({
    'all.ttl': turtle(`${community({ users: 250 }).join('\n')} item:0 rdfs:label "=1+1, \\"so\\"" .`),
  });
  await semrec('import', ...files, '--item-class', 'ex:Item', '--data', data);
  if (mode !== 'alone') await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' });
  const all = (...flags) => semrec('recommend', '--all', '--first', '2', '--data', data, ...flags);

  const lists = (await all('--format', 'jsonl')).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lists.map(({ user }) => user)).toEqual(Array.from({ length: 250 }, (_, n) => String(n)).sort());
  const single = JSON.parse((await semrec('recommend', '99', '--first', '2', '--json', '--data', data)).stdout);
  expect(lists.at(-1).items).toEqual(
    single.map(({ item, score, reasons, paths }) => ({ ...item, score, reasons, paths })),
  );

  const rows = parse((await all('--paths', '1', '--where', '{"property": "ex:maker", "oneOf": "ex:m0"}')).stdout, {
    columns: true,
  });
  expect(rows).toHaveLength(500);
  expect(rows.filter(({ item }) => item % 8 !== 0)).toEqual([]);
  expect(rows.find(({ item }) => item === '0')).toMatchObject({
    label: `'=1+1, "so"`,
    'reason 1': expect.stringMatching(/\.$/),
  });
  expect(await all('--where', '{"propety": "x"}')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('propety'),
  });
});
