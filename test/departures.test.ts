import { createHash } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { Engine } from '../src/serve/engine/engine.js';
import { running, semrec } from './support/cli.js';
import { bytesIn } from './support/disk.js';
import { engineWith, importFiles, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY } from './support/http.js';
import { callsOf, orders, shopOf } from './support/shop.js';

const PERSON = 'user:qzxjvk foaf:name "Wqpfyh" ; did:LIKE item:alien .';
const TRACES = /qzxjvk|Wqpfyh/;
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 100 });

async function folderWith(body) {
  const folder = scratch();
  const engine = await Engine.open(folder, { snapshotFrom: 0 });
  await importFiles(engine, { 'data.ttl': turtle(body) });
  await engine.close();
  return folder;
}

describe('a deleted user', () => {
  it('leaves the disk by a clean stop, and after a crash while the next server runs', async () => {
    const start = (data) => running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' });
    const deletedBefore = async (signal) => {
      const data = await folderWith(FILMS + PERSON);
      const server = await start(data);
      await callsOf(clientOf(server.url)).write('deleteUser(id: "qzxjvk")');
      await server.stop(signal);
      return data;
    };
    const [stopped, crashed] = await Promise.all(['SIGTERM', 'SIGKILL'].map(deletedBefore));
    expect(bytesIn(stopped)).not.toMatch(TRACES);
    expect(bytesIn(crashed)).toMatch(TRACES);
    await start(crashed);
    await eventually(() => TRACES.test(bytesIn(crashed))).toBe(false);
  });

  it('leaves the disk while serving, in one compaction for many deletions, and again after an old file', async () => {
    const data = await folderWith(FILMS + PERSON);
    const { engine, write, upload } = await shopOf(await openEngine(data));
    const rewrites = vi.spyOn(engine.writer.record, 'rewrite');
    await Promise.all(['qzxjvk', 'a', 'b', 'c', 'd'].map((id) => write(`deleteUser(id: "${id}")`)));
    await eventually(() => TRACES.test(bytesIn(data))).toBe(false);
    expect(rewrites).toHaveBeenCalledTimes(1);
    expect(await upload('old.ttl', turtle(PERSON))).toMatchObject({ skipped: 2 });
    await engine.close();
    expect(bytesIn(data)).not.toMatch(TRACES);
  });

  it('leaves the disk again after a refused file that had them', async () => {
    const data = await folderWith(FILMS + PERSON);
    const { engine, ask, write, upload } = await shopOf(await openEngine(data));
    await write('deleteUser(id: "qzxjvk")');
    await ask('mutation { compact }');
    await expect(upload('data.ttl', turtle(PERSON), { replace: true })).rejects.toThrow('This would drop');
    expect(bytesIn(data)).toMatch(TRACES);
    await engine.close();
    expect(bytesIn(data)).not.toMatch(TRACES);
  });

  it('leaves the model too, where people are items', async () => {
    const fans = Array.from({ length: 12 }, (_, n) => `user:f${n} did:LIKE user:qzxjvk , item:${n % 3} .`);
    const data = await folderWith(`${fans.join('\n')} ${PERSON}`);
    const { engine, ask, write } = await shopOf(await openEngine(data));
    await ask('mutation { train(wait: true) { state } }');
    await write('deleteUser(id: "qzxjvk")');
    expect(readFileSync(join(data, 'model.bin'), 'latin1')).toMatch(TRACES);
    await engine.close();
    expect(bytesIn(data)).not.toMatch(TRACES);
  });

  it('takes their orders and reviews along, also from a later file, and leaves what is not theirs alone', async () => {
    const records = `ex:o1 a schema:Order ; schema:customer user:ben ; schema:description "secret" ; schema:seller ex:shop ;
        schema:orderedItem ex:line , item:emma ; schema:billingAddress ex:home .
      ex:line a schema:OrderItem ; ex:engraving "secret" . ex:home schema:streetAddress "secret" .
      ex:bill a schema:Invoice ; schema:referencesOrder ex:o1 ; schema:description "secret" .
      ex:o2 schema:customer user:guest ; schema:description "secret" .
      ex:r1 a schema:Review ; schema:author user:ben ; schema:reviewBody "secret" .
      ex:r2 a schema:Comment ; schema:author user:ada ; schema:parentItem ex:r1 ; schema:text "kept1" .
      ex:o3 a schema:Order ; schema:customer user:ada ; schema:seller user:ben ; schema:description "kept2" .
      ex:shop a schema:Store ; ex:customer user:ben ; schema:name "kept3" .
      item:emma schema:author user:ben ; schema:description "kept4" .`;
    const { write, upload, exported } = await shopOf(await engineWith(FILMS + records));
    await write('mergeUsers(from: "guest", into: "ben")');
    await write('deleteUser(id: "ben")');
    expect(await exported()).not.toMatch(/secret|user:ben|user:guest/);
    expect((await exported()).match(/kept\d/g)).toHaveLength(4);
    await upload('again.ttl', turtle(records));
    expect(await exported()).not.toMatch(/secret|user:ben|user:guest/);
  });

  it('cannot be guessed from an export, and stays deleted in a restored backup', async () => {
    const data = scratch();
    const file = orders('1,ann@example.org,tea,1,2026-01-01', '2,guest7,tea,1,2026-01-01', '3,bob,tea,1,2026-01-01');
    const { engine, write, upload, exported } = await shopOf(await openEngine(data));
    await upload('orders.csv', `${file}\n4,ann@example.org,jam,1,2026-01-01`);
    await write('removeFeedback(user: "ann@example.org", item: "jam")');
    await write('mergeUsers(from: "guest7", into: "ann@example.org")');
    await write('deleteUser(id: "ann@example.org")');
    expect(await exported()).not.toMatch(/example|guest7|[\da-f]{32}/);
    await engine.close();

    const backup = join(scratch(), 'backup.nq.gz');
    const copy = scratch();
    await semrec('backup', backup, '--data', data);
    expect((await semrec('restore', backup, '--data', copy)).stdout).toMatch(/^Restored/);
    const restored = await shopOf(await openEngine(copy));
    expect(await restored.upload('orders.csv', file)).toMatchObject({ addedFeedback: 0, skipped: 2 });
  });

  it('is still known in a folder of the first release, whose marker is no longer exported', async () => {
    const data = scratch();
    cpSync('test/formats/format-1/record', join(data, 'record'), { recursive: true });
    const { upload, exported } = await shopOf(await openEngine(data));
    expect(await upload('old.csv', 'user,item\ncy,alien')).toMatchObject({ addedFeedback: 0, skipped: 1 });
    expect(await exported()).not.toContain(createHash('sha256').update('urn:semrec:user:cy').digest('hex'));
  });

  it('does not come back by a late event, but by a new one', async () => {
    const { write, record, history } = await shopOf(await engineWith(FILMS));
    await write('deleteUser(id: "ben")');
    const late = ['2020-01-01T00:00:00Z', '2999-01-01T00:00:00Z'].map((at) => ({ user: 'ben', item: 'dune', at }));
    expect(await record(...late, { user: 'ada', item: 'dune' })).toEqual({ added: 1, removed: 0 });
    expect(await history('ben')).toBeUndefined();
    await record({ user: 'ben', item: 'emma' });
    expect(await history('ben')).toEqual(['LIKE emma']);
  });
});

describe('removed feedback', () => {
  it('stays removed through a restart, a merge and an overlapping export, while a later order counts', async () => {
    const data = scratch();
    const before = await shopOf(await openEngine(data, { clock: () => Date.parse('2026-02-01') }));
    const rows = (user) => [`1,${user},tea,1,2026-01-01`, `1,${user},jam,1,2026-01-01`];
    await before.upload('a.csv', orders(...rows('early')));
    await before.write('removeFeedback(user: "early", item: "tea")');
    await before.engine.close();
    const { write, upload, history } = await shopOf(await openEngine(data));
    expect((await upload('b.csv', orders(...rows('early')))).skipReasons).toEqual(['feedback that was removed: 1']);
    await write('mergeUsers(from: "early", into: "ann")');
    await upload('c.csv', orders(...rows('ann')));
    expect(await history('ann')).toEqual(['CONSUME jam']);
    await upload('d.csv', orders('2,ann,tea,1,2026-03-01'));
    expect(await history('ann')).toEqual(['CONSUME jam', 'CONSUME tea']);
  });

  it('is trained out of the model after a restart', async () => {
    const data = await folderWith(`${community({ users: 10 }).join('\n')} user:zoe did:LIKE item:1 .`);
    const before = await shopOf(await openEngine(data));
    const { trainedAt } = (await before.ask('mutation { train(wait: true) { model { trainedAt } } }')).train.model;
    await before.write('removeFeedback(user: "zoe", item: "1")');
    await before.engine.close();
    const { ask } = clientOf((await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY })).url);
    await eventually(async () => (await ask('{ training { model { trainedAt } } }')).training.model.trainedAt).not.toBe(
      trainedAt,
    );
  });
});

it("keeps a merged visitor's token from writing to the account", async () => {
  const { url, write, history } = await shopOf(await engineWith(FILMS), { public: true });
  const { user, token } = (await clientOf(url, null).ask('mutation { newVisitor { user token } }')).newVisitor;
  await write(`mergeUsers(from: "${user}", into: "ann")`);
  await callsOf(clientOf(url, token)).record({ user, item: 'dune' });
  expect([await history('ann'), await history(user)]).toEqual([undefined, ['LIKE dune']]);
});

it('keeps a deleted item out of the nightly catalogue and the stock feed, until it is upserted', async () => {
  const { write, upload, offered } = await shopOf(await openEngine());
  const catalogue = (options) =>
    upload('shop.csv', 'id,name,price\n1,Tea,2\n2,Banned poster,9\n3,Jam,3', {
      itemClass: 'schema:Product',
      ...options,
    });
  await catalogue();
  await write('deleteItem(id: "2")');
  for (const replace of [false, true]) {
    expect((await catalogue({ replace })).skipReasons).toEqual([expect.stringMatching(/^deleted items, such as "2"/)]);
    await write('upsertItems(items: [{ id: "2", facts: [{ property: "stock", values: [4] }] }])');
    expect(await offered()).toEqual(['1', '3']);
  }
  await write('upsertItems(items: [{ id: "2", label: "Poster" }])');
  expect((await catalogue({ replace: true })).skipped).toBe(0);
  expect(await offered()).toEqual(['1', '2', '3']);
});

it('removes a source with its mapping', async () => {
  const { ask, write, upload, refusal } = await shopOf(await openEngine());
  await upload('shop.csv', 'id,name\n1,Tea', { itemClass: 'schema:Product' });
  await ask('mutation { removeSource(name: "shop.csv") { removed } }');
  await write('upsertItems(items: [{ id: "2" }])');
  expect(await ask('{ settings { sources } mapping(source: "shop.csv") }')).toEqual({
    settings: { sources: ['_mutations', '_upserts'] },
    mapping: null,
  });
  expect(await refusal('mutation { removeSource(name: "shop.csv") { removed } }')).toMatch(/^NOT_FOUND/);
});

it('refuses to take a domain from a scenario, by removing it or by declaring the first', async () => {
  const { ask, write, record, refusal } = await shopOf(await openEngine());
  await record({ user: 'ann', item: 'tea' });
  const save = (domain) =>
    ask(`mutation { setScenario(scenario: { name: "home", arguments: { domain: "${domain}" } }) { name } }`);
  const declare = 'mutation { setDomain(domain: { id: "films", itemClasses: ["schema:Movie"] }) { id } }';
  await save('items');
  expect(await refusal(declare)).toMatch(/^BAD_USER_INPUT: the scenario "home" uses the domain "items"/);
  await write('removeScenario(name: "home")');
  await ask(declare);
  await save('films');
  expect(await refusal('mutation { removeDomain(id: "films") { removed } }')).toMatch(
    /the scenario "home" uses the domain "films"/,
  );
  await ask('mutation { removeScenario(name: "home") { removed } removeDomain(id: "films") { removed } }');
  expect((await ask('{ domains { id } }')).domains).toEqual([{ id: 'items' }]);
});
