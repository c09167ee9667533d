import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';

import { running, semrec } from './support/cli.js';
import { sortedLines, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, KEY } from './support/http.js';

const [films, orders, broken, offScale] = filesWith({
  'films.ttl': turtle(FILMS),
  'orders.csv': 'buyer,sku,n\nzoe,gladiator,2',
  'broken.nt': `${Array.from({ length: 20_000 }, (_, n) => `<urn:a:${n}> <urn:b> <urn:c> .\n`).join('')}oops`,
  'off-scale.csv': `user,item,rating\n${'u,i,9\n'.repeat(300_000)}`,
});
const ORDER_FLAGS = ['--user-column', 'buyer', '--value-column', 'n', '--kind', 'consume'];

describe.each(['alone', 'through the running server'])('a command, %s,', (mode) => {
  it('imports, recommends, refuses a broken file, and exports what an import restores', async () => {
    const data = scratch();
    const copy = scratch();
    if (mode !== 'alone') await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY });

    const unclassed = await semrec('import', films, '--data', data, '--item-class', 'ex:Flim');
    expect(unclassed.stdout).toMatch(
      /ex:Flim has no instances[^]*There are no items[^]*example.org\/Film \(5 instances\)/,
    );
    const imported = await semrec(
      'import',
      films,
      orders,
      '--data',
      data,
      '--item-class',
      'ex:Film',
      '--item-class',
      'ex:Book',
      ...ORDER_FLAGS,
    );
    expect(imported.stdout).toMatch(
      /^Added 0 facts and 1 feedback event\.\nUsers and the public can read: .*\nOnly the admin can read: .*classic.*\nThe knowledge base has 7 items, 4 users/,
    );

    const advice = await semrec('recommend', 'zoe', '--data', data, '--strategy', 'content');
    expect(advice.stdout).toMatch(
      /^1\. Alien \(alien\): [\d.]+\n +\+[\d.]+ {2}Directed by Ridley Scott, like Gladiator, which you watched\.\n$/,
    );

    const dump = (await semrec('export', '--data', data)).stdout;
    expect(await semrec('import', broken, '--data', data)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^semrec: .*broken.nt:20001: /),
    });
    expect(await semrec('export', '--data', data, '--source', 'broken.nt')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no source'),
    });
    expect((await semrec('export', '--data', data)).stdout).toBe(dump);

    await semrec('import', ...filesWith({ 'dump.nq': dump }), '--data', copy);
    expect(sortedLines((await semrec('export', '--data', copy)).stdout)).toEqual(sortedLines(dump));
    expect(await semrec('recommend', 'ada', '--json', '--data', copy)).toEqual(
      await semrec('recommend', 'ada', '--json', '--data', data),
    );
  });
});

describe('recommend', () => {
  async function shop() {
    const data = scratch();
    const files = filesWith({
      'products.csv':
        'sku,name,brand,supplier\n1,Tent,Bivvy,Acme\n2,Stove,Bivvy,Other\n3,Torch,Lumen,Acme\n4,Pot,Moka,Third\n5,Mat,Fell,Acme\n',
      'orders.csv': 'customer,sku,kind\nann,1,CONSUME\nann,5,LIKE\n',
    });
    await semrec('import', ...files, '--item-class', 'schema:Product', '--data', data);
    const run = async (...args) => (await semrec(...args, '--data', data)).stdout;
    return { run, recommend: (...args) => run('recommend', ...args) };
  }

  it('prints reasons that add up to the score, and on request the paths that add up to each', async () => {
    const { recommend } = await shop();
    const figuresIn = (text, pattern) => Array.from(text.matchAll(pattern), ([, figure]) => Number(figure));
    const REASON = /^ {4}([+-][\d.]+)/gm;
    const PATH = /^ {12}([+-][\d.]+)/gm;
    const flags = ['ann', '--where', '{"property": "brand", "oneOf": "Bivvy"}'];
    const plain = await recommend(...flags);
    expect(plain).toMatch(/^1\. Stove .*\n.* From Bivvy, like Tent, which you bought\.\n/);
    expect(figuresIn(plain, PATH)).toEqual([]);
    const [score] = figuresIn(plain, /: ([\d.]+)$/gm);
    expect(sum(figuresIn(plain, REASON))).toBeCloseTo(score, 2);
    expect(await recommend(...flags, '--reasons', '0')).toMatch(/\n +\+[\d.]+ {2}and \d+ more\n$/);
    const proved = await recommend(...flags, '--paths', '2');
    expect(proved).toContain('You bought Tent, also from Bivvy.');
    expect(sum(figuresIn(proved, PATH))).toBeCloseTo(score, 2);
  });

  it('takes every argument of a list as a flag, for one user and for all alike', async () => {
    const { recommend } = await shop();
    const flags = [
      '--exclude',
      '2',
      '--include-seen',
      '--distinct-by',
      'brand',
      '--prefer',
      '{"where": {"property": "brand", "oneOf": "Moka"}, "weight": 50}',
      '--json',
    ];
    const ids = JSON.parse(await recommend('ann', ...flags)).map(({ item }) => item.id);
    expect([ids[0], ids.toSorted()]).toEqual(['4', ['1', '3', '4', '5']]);
    expect(JSON.parse(await recommend('--all', ...flags)).items.map(({ id }) => id)).toEqual(ids);
    expect(await recommend('--likes', '1')).toContain('From Bivvy, like Tent, which you liked.');
  });

  it('names a fact, in one list or in all, only once it is published', async () => {
    const { run, recommend } = await shop();
    expect(await recommend('ann', '--paths', '3')).not.toMatch(/acme|supplier/i);
    for (const format of ['csv', 'jsonl']) {
      const lists = await recommend('--all', '--format', format, '--paths', '3');
      expect(lists).toMatch(/Torch/);
      expect(lists).toMatch(/From Bivvy/);
      expect(lists).not.toMatch(/acme|supplier/i);
    }
    await run('publish', 'supplier');
    expect(await recommend('ann')).toContain('Acme');
    expect(await recommend('--all', '--paths', '1')).toMatch(/^user,rank,item,label,score,reason 1\n[^]*Acme/);

    for (const flags of [[], ['--paths', '1', '--reasons', '1']]) {
      const single = JSON.parse(await recommend('ann', '--json', ...flags));
      const { items } = JSON.parse(await recommend('--all', '--json', ...flags));
      expect(items).toEqual(single.map(({ item, score, reasons, paths }) => ({ ...item, score, reasons, paths })));
      expect(items[0].paths[0].sentence).toMatch(/\.$/);
    }
  });
});

it("hears the server's refusal in the middle of a long upload", async () => {
  const data = scratch();
  const { url } = await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY });
  await clientOf(url).ask('mutation { updateSettings(settings: { ratingScale: { min: 1, max: 5 } }) { sources } }');
  expect(await semrec('import', offScale, '--data', data)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('off-scale.csv: the rating 9 is off the scale'),
  });
});

it('serves on loopback with a private key that lasts, and keeps an acknowledged write through a kill', async () => {
  const data = join(scratch(), 'new');
  const first = await running(['serve', '--data', data]);
  const key = readFileSync(join(data, 'admin.key'), 'utf8').trim();
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(first.greeting).not.toContain(key);
  expect(['.', 'admin.key', 'server.json'].map((name) => statSync(join(data, name)).mode & 0o077)).toEqual([0, 0, 0]);
  await clientOf(first.url, key).ask('mutation { upsertItems(items: [{ id: "1" }]) { added } }');
  await first.stop('SIGKILL');

  const second = await running(['serve', '--data', data]);
  expect(await clientOf(second.url, key).ask('{ item(id: "1") { id } }')).toEqual({ item: { id: '1' } });
  expect(await semrec('serve', '--data', data)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use by another semrec process'),
  });
  expect(await second.stop()).toBe(0);
});

it("serves the demo, with a link whose key runs GraphiQL's examples and the README's query", async () => {
  const { greeting, url } = await running(['demo']);
  const { ask } = clientOf(url, /#key=(\S+)/.exec(greeting)[1]);
  const [, query, answer] = /```graphql\n([^]*?)```\s*```json\n([^]*?)```/.exec(readFileSync('README.md', 'utf8'));
  const withAnyFigures = (_key, value) => (typeof value === 'number' ? expect.any(Number) : value);
  expect(await ask(query), 'scripts/renew-readme.js renews it').toEqual(JSON.parse(answer, withAnyFigures));

  expect((await ask('{ items { totalCount } }')).items.totalCount).toBeGreaterThan(140);
  for (const asker of ['user: "ada"', 'user: "theo", domain: "cars"', 'likes: "dbr:Stripe_(company)"']) {
    const { nodes } = (await ask(`{ recommendations(${asker}) { nodes { evidence { kind } } } }`)).recommendations;
    expect(
      nodes.flatMap(({ evidence }) => evidence),
      asker,
    ).toContainEqual({ kind: 'SIMILAR_TASTE' });
  }
});

it('keeps the demo out of real data, and creates no folder just to read it', async () => {
  const data = scratch();
  await semrec('import', films, '--data', data);
  expect((await semrec('demo', '--data', data, '--port', '0')).stderr).toContain('holds other data');
  expect((await semrec('export', '--data', join(data, 'typo'))).stderr).toContain('There is no knowledge base');
  expect(existsSync(join(data, 'typo'))).toBe(false);
});

it('says what is wrong with a rule, a setting or an id, in the terms of whoever wrote it', async () => {
  const data = scratch();
  const [rule, settings] = filesWith({
    'slip.swrl': 'slip: genre(?a, Wstern) ^ genre(?b, Drama) -> semrec:suggests(?a, ?b)',
    'settings.json': '{ "sentences": [{ "shape": "REPEAT", "template": "Again." }] }',
  });
  await semrec('import', films, '--data', data, '--item-class', 'ex:Film');
  expect((await semrec('import', rule, '--data', data)).stdout).toMatch(
    /matches nothing yet: no fact has .*(genre|Wstern)/,
  );
  expect((await semrec('settings', settings, '--data', data)).stderr).toMatch(
    /^(\w+: )?sentences\[0\]\.shape: Value "REPEAT"/,
  );
  expect((await semrec('recommend', '--cart', 'nothing', '--data', data)).stderr).toMatch(/There is no item .nothing./);
  expect((await semrec('recommend', '--strategy', 'again', '--data', data)).stderr).toMatch(/so name one/);
});
