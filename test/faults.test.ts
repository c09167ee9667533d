import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { ClassicLevel } from 'classic-level';
import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { Engine } from '../src/serve/engine/engine.js';
import { running, semrec } from './support/cli.js';
import { bytesIn } from './support/disk.js';
import { exported, importFiles, openEngine, ranked, sortedLines, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY, serve } from './support/http.js';
import { site } from './support/web.js';

const ENV = { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' };
const ROUNDS = Number(process.env.KILLS ?? 4);
const repeated = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const like = (user, ...items) =>
  `mutation { recordFeedback(feedback: [${items.map((item) => `{ user: "${user}", item: "${item}" }`)}]) { added } }`;

async function folderWith(body = FILMS, options = {}) {
  const folder = scratch();
  const engine = await Engine.open(folder, options);
  await importFiles(engine, { 'data.ttl': turtle(body) }, { itemClasses: ['ex:Item', 'ex:Film'] });
  await engine.close();
  return folder;
}

it(
  'loses no acknowledged write and leaves no half change, when killed during mutations, imports, enrichment and training',
  async () => {
    const random = seeded(process.env.SEED ?? 'kills');
    const web = await site({
      '*': (_request, response, url) =>
        response.setHeader('content-type', 'text/turtle').end(repeated(5, (n) => `<${url}> <urn:p:${n}> "v" .`)),
    });
    const data = await folderWith(community().join('\n'));
    const acknowledged = { users: [], sources: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const server = await running(['serve', '--data', data, '--allow-fetch', web.host, '--no-public-fetch'], ENV);
      const { ask } = clientOf(server.url);
      const untilKilled = async (step) => {
        for (
          let n = 0;
          await step(`${round}-${n}`).then(
            () => true,
            (error) => expect(error).toBeInstanceOf(TypeError) && false,
          );
          n++
        );
      };
      const loads = [
        untilKilled((name) => ask(like(`w${name}`, 1, 2, 3)).then(() => acknowledged.users.push(`w${name}`))),
        untilKilled((name) => {
          const base64 = Buffer.from(repeated(2500, (n) => `<urn:s:${name}:${n}> <urn:p:from> "${name}" .`)).toString(
            'base64',
          );
          return ask('mutation ($file: Upload!) { importFile(file: $file) { addedFacts } }', {
            file: { name: `${name}.nt`, base64 },
          }).then(() => acknowledged.sources.push(`${name}.nt`));
        }),
        untilKilled((name) => ask(`mutation { enrich(ids: ["${web.url}/${name}"], depth: 0) { fetched } }`)),
        untilKilled(() => ask('mutation { train(wait: true) { state } }')),
      ];
      await sleep(300 + 2500 * random());
      await server.stop('SIGKILL');
      await Promise.all(loads);
    }

    const engine = await openEngine(data);
    const lines = sortedLines(await exported(engine));
    const countsBy = (pattern) =>
      lines.reduce(
        (counts, line) =>
          ((key) => (key ? counts.set(key, (counts.get(key) ?? 0) + 1) : counts))(pattern.exec(line)?.[1]),
        new Map(),
      );
    const [users, sources, documents] = [
      /^<urn:semrec:user:(w[^>]+)>/,
      /^<urn:s:.*<urn:semrec:source:(.*)> \.$/,
      /^<(http:[^>]+)> <urn:p:\d>.*_web/,
    ].map(countsBy);
    expect([...users.keys()]).toEqual(expect.arrayContaining(acknowledged.users));
    expect([...sources.keys()]).toEqual(expect.arrayContaining(acknowledged.sources));
    expect([users, sources, documents].map((counts) => [...new Set(counts.values())])).toEqual([[3], [2500], [5]]);
    expect(engine.trainer.status.state).not.toBe('FAILED');
    const dated = engine.graph.tables.bookkeeping.section('imported').size;
    expect(await engine.writes.check()).toBe(lines.length + dated);
  },
  60_000 + 15_000 * ROUNDS,
);

describe('a full disk', () => {
  it('is seen coming: writes are refused, and reads go on', async () => {
    const { ask, refusal } = await serve(await openEngine(await folderWith(), { reserveMegabytes: 2 ** 40 }));
    expect(await refusal(like('ada', 'dune'))).toMatch(/^STORE_UNWRITABLE: The disk has under/);
    expect(await ask('{ user(id: "ada") { feedback { totalCount } } }')).toEqual({
      user: { feedback: { totalCount: 1 } },
    });
  });

  it('that fails a write loses nothing that was acknowledged, and reads go on', async () => {
    const data = await folderWith();
    // No file of this process can grow past 64 kB.
    const server = await running(['serve', '--data', data], ENV, ['bash', '-c', 'ulimit -f 64 && exec "$@"', '-']);
    const { ask, post } = clientOf(server.url);
    let count = 0;
    let errors;
    while (!({ errors } = await post(like(`w${count}`, 'alien', 'dune'))).errors) count++;
    expect(errors[0].extensions.code).toBe('STORE_UNWRITABLE');
    expect((await post(like('late', 'alien'))).errors[0].message).toMatch(/restart the server/);
    expect((await ask('{ users { totalCount } }')).users.totalCount).toBe(3 + count);
    await server.stop();
    expect(count).toBeGreaterThan(50);
    expect((await openEngine(data)).graph.users.size).toBe(3 + count);
  });

  it('that holds the log stops nothing', async () => {
    const args = ['serve', '--data', await folderWith(), '--log-level', 'debug'];
    const server = await running(args, ENV, ['bash', '-c', 'exec "$@" 2>/dev/full', '-']);
    for (const item of ['dune', 'emma'])
      expect(await clientOf(server.url).ask(like('zoe', item))).toMatchObject({ recordFeedback: { added: 1 } });
    expect(await server.stop()).toBe(0);
  });
});

const CAN_MOUNT = spawnSync('unshare', ['-Urm', 'mount', '-t', 'tmpfs', 'tmpfs', scratch()]).status === 0;
if (!CAN_MOUNT) console.warn('Skipping the tests of a start on a full disk: `unshare` cannot mount a tmpfs here.');

describe.runIf(CAN_MOUNT)('a start on a disk without a free byte', () => {
  /** Serves a copy of `source` from a full disk that only the server has mounted. */
  async function onFullDisk(source, env = ENV) {
    const disk = scratch();
    const fill = `mount -t tmpfs -o size=1m tmpfs ${disk} && cp -a ${source} ${disk}/data && ! cat /dev/zero >${disk}/filler 2>&-`;
    const server = await running(['serve', '--data', `${disk}/data`], env, [
      ...['unshare', '-Urm', 'bash', '-c'],
      `${fill} && exec "$@"`,
      '-',
    ]);
    return { ...server, disk: `/proc/${server.child.pid}/root${disk}` };
  }

  it('reads all that was written before a crash, acknowledges no write, and harms nothing', async () => {
    const data = await folderWith();
    const crashed = await running(['serve', '--data', data], ENV);
    await clientOf(crashed.url).ask(like('zoe', 'dune'));
    await crashed.stop('SIGKILL');

    const { url, log, disk, stop } = await onFullDisk(data);
    const { ask, refusal } = clientOf(url);
    expect(await ask('{ users { totalCount } }')).toEqual({ users: { totalCount: 4 } });
    expect(log()).toMatch(/The disk is full, so the record is open for reading only/);
    expect(await refusal(like('late', 'dune'))).toMatch(/^STORE_UNWRITABLE/);
    await expect(Engine.open(join(disk, 'data'))).rejects.toMatchObject({ code: 'STORE_LOCKED' });

    const copy = scratch();
    const { dev, ino } = statSync(join(disk, 'data', 'record'));
    const links = () => readdirSync('/dev/shm').filter((name) => name.startsWith(`semrec-links-${dev}-${ino}-`));
    cpSync(join(disk, 'data'), copy, { recursive: true });
    expect(links()).toHaveLength(1);
    expect(await stop()).toBe(0);
    expect(links()).toEqual([]);
    expect((await openEngine(copy)).graph.users.size).toBe(4);
  });

  it('asks for a restart once there is room, rather than take a write that it would lose', async () => {
    const { url, disk, stop } = await onFullDisk(await folderWith(), { ...ENV, SEMREC_RESERVE_MEGABYTES: '0' });
    rmSync(join(disk, 'filler'));
    const { ask, refusal } = clientOf(url);
    expect(await refusal(like('late', 'dune'))).toMatch(/^STORE_UNWRITABLE.*restart the server/);
    expect(await ask('{ users { totalCount } }')).toEqual({ users: { totalCount: 3 } });
    await stop();
  });

  it('asks for an admin key where it cannot store one', async () => {
    await expect(onFullDisk(await folderWith(), {})).rejects.toThrow(/no space left.*Give one in SEMREC_ADMIN_KEY/);
  });
});

describe('damage', () => {
  it('to the model is mended by training again', async () => {
    const data = await folderWith();
    await semrec('train', '--data', data);
    writeFileSync(join(data, 'model.bin'), 'rubbish');
    const { ask } = clientOf((await running(['serve', '--data', data], { SEMREC_ADMIN_KEY: KEY })).url);
    expect(
      (await ask('{ recommendations(user: "ada", first: 1) { nodes { item { id } } } }')).recommendations.nodes,
    ).toEqual([{ item: { id: 'aliens' } }]);
    await expect
      .poll(async () => (await ask('{ training { state } }')).training.state, { timeout: 60_000, interval: 250 })
      .toBe('READY');
  });

  async function changeOneKey(record) {
    const level = new ClassicLevel(record);
    const [key, value] = (await level.iterator().all()).find(([text]) => text.includes('Ridley'));
    await level.batch().del(key).put(key.replace('Ridley', 'Ridlez'), value).write();
    await level.close();
  }
  const manifestIn = (record) =>
    join(
      record,
      readdirSync(record).find((name) => name.startsWith('MANIFEST')),
    );
  it.each([
    ['a changed byte', changeOneKey],
    ['a lost CURRENT', (record) => rmSync(join(record, 'CURRENT'))],
    ['a spoilt manifest', (record) => writeFileSync(manifestIn(record), readFileSync(manifestIn(record)).reverse())],
  ])('to the record, such as %s, is refused with the remedy', async (_, damage) => {
    const data = await folderWith();
    await damage(join(data, 'record'));
    for (const command of ['serve', 'check'])
      expect(await semrec(command, '--data', data)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('semrec restore'),
      });
  });

  it('to the middle of the log that a crash left is refused, though LevelDB passes over it', async () => {
    const data = await folderWith();
    const server = await running(['serve', '--data', data], ENV);
    for (let n = 0; n < 400; n++) await clientOf(server.url).ask(like(`w${n}`, 'emma'));
    await server.stop('SIGKILL');
    const log = join(
      data,
      'record',
      readdirSync(join(data, 'record')).find((name) => name.endsWith('.log')),
    );
    writeFileSync(log, readFileSync(log).fill(7, 40_000, 40_008));
    expect((await semrec('check', '--data', data)).stderr).toMatch(
      /some writes are missing from its log.*semrec restore/,
    );
  });

  it('is found by a check even where a snapshot spares reading the record', async () => {
    const data = await folderWith(FILMS, { snapshotFrom: 0 });
    const level = new ClassicLevel(join(data, 'record'));
    await level.del((await level.keys().all()).find((key) => key.includes('Ridley')));
    await level.close();
    expect((await semrec('check', '--data', data)).stderr).toMatch(/the disk has lost something/);
  });
});

describe('a backup', () => {
  it('is of one moment while writes go on, and restores to the same answers', async () => {
    const data = await folderWith();
    const copy = scratch();
    const file = join(scratch(), 'backup.nq.gz');
    const { ask } = clientOf((await running(['serve', '--data', data], ENV)).url);
    let isBackingUp = true;
    const writing = (async () => {
      for (let n = 0; isBackingUp; n++) await ask(like(`w${n}`, 'emma', 'dune'));
    })();
    expect((await semrec('backup', file, '--data', data)).stdout).toMatch(/^Wrote [\d,]+ statements/);
    isBackingUp = false;
    await writing;
    expect(statSync(file).mode & 0o077).toBe(0);
    expect((await semrec('check', file)).stdout).toMatch(/is whole/);
    expect((await semrec('restore', file, '--data', copy)).stdout).toMatch(/^Restored and checked/);
    expect((await semrec('restore', file, '--data', copy)).stderr).toMatch(/is not empty/);

    const restored = await openEngine(copy);
    const byUser = restored
      .users({ first: 1000, search: 'w' })
      .nodes.map((user) => user.feedback({ first: 9 }).totalCount);
    expect(new Set(byUser)).toEqual(new Set([2]));
    expect(sortedLines(await exported(restored))).toEqual(
      sortedLines(String(gunzipSync(readFileSync(file)))).filter(
        (line) => !/^(#|<urn:semrec:setting:imported>)/.test(line),
      ),
    );
    expect(ranked(restored, { user: 'ada', first: 1 })).toEqual(['aliens']);
  });

  it('restores unusual schemes and literals', async () => {
    const data = await folderWith();
    const file = join(scratch(), 'backup.nq.gz');
    const engine = await Engine.open(data);
    await engine.execute({ type: 'upsertItems', items: [{ id: '<spotify:track:1>' }] });
    const text = {
      '@id': 'urn:a',
      'urn:b': { '@value': 'x', '@type': 'http://www.w3.org/1999/02/22-rdf-syntax-ns#langString' },
    };
    await importFiles(engine, { 'a.jsonld': JSON.stringify(text) });
    const interests = [{ topic: `urn:semrec:value:${encodeURIComponent('"x"@version')}`, weight: 1 }];
    await expect(engine.execute({ type: 'setInterests', user: 'ada', interests })).rejects.toThrow(
      'not the id of a plain value',
    );
    await engine.close();
    await semrec('backup', file, '--data', data);
    expect((await semrec('restore', file, '--data', scratch())).stdout).toMatch(/^Restored and checked/);
  });

  it('is refused where it is cut short or changed', async () => {
    const file = join(scratch(), 'backup.nq.gz');
    await semrec('backup', file, '--data', await folderWith());
    const bytes = readFileSync(file);
    const spoilt = filesWith({
      'a.nq.gz': bytes.subarray(0, -9),
      'b.nq.gz': Buffer.from(bytes).fill(7, 200, 204),
      'c.nq.gz': gzipSync(gunzipSync(bytes).subarray(0, -30)),
    });
    for (const path of spoilt) {
      const data = join(scratch(), 'new');
      expect((await semrec('restore', path, '--data', data)).stderr).toMatch(/is damaged|is cut short/);
      expect(existsSync(data)).toBe(false);
    }
  });
});

describe('compaction', () => {
  it('is refused while an export is under way, which stays whole', async () => {
    const engine = await openEngine(await folderWith());
    const pieces = engine.export();
    await pieces.next();
    await expect(engine.writes.compact()).rejects.toThrow('An export or a backup is under way');
    await pieces.return();
    await expect(engine.writes.compact()).resolves.toBeUndefined();
  });

  it('leaves nothing of a deleted user in the folder, and the server goes on', async () => {
    const data = await folderWith(`${FILMS} user:qzxjvk foaf:name "Wqpfyh" ; did:LIKE item:alien .`, {
      snapshotFrom: 0,
    });
    const { ask } = clientOf((await running(['serve', '--data', data], ENV)).url);
    expect(bytesIn(data)).toMatch(/qzxjvk|Wqpfyh/);
    await ask('mutation { deleteUser(id: "qzxjvk") { removed } }');
    expect((await semrec('compact', '--data', data)).stdout).toBe('The record is compacted.\n');
    expect(bytesIn(data)).not.toMatch(/qzxjvk|Wqpfyh/);
    await ask(like('ada', 'dune'));
    expect((await semrec('check', '--data', data)).stdout).toMatch(/is whole/);
  });

  it.each([
    ['before the swap', (data) => cpSync(join(data, 'record'), join(data, 'record.next'), { recursive: true })],
    ['in the middle of it', (data) => renameSync(join(data, 'record'), join(data, 'record.next'))],
  ])('survives a crash %s', async (_, crash) => {
    const data = await folderWith();
    crash(data);
    expect((await semrec('recommend', 'ada', '--data', data)).stdout).toMatch(/^1\. Aliens/);
    expect(readdirSync(data)).toEqual(['record']);
  });
});

it('applies a write once when it is sent again with its key, through a restart', async () => {
  const data = await folderWith();
  const view = (item) =>
    `mutation { recordFeedback(feedback: [{ user: "zoe", item: "${item}", kind: VIEW }]) { added } }`;
  for (const items of [
    ['alien', 'alien'],
    ['alien', 'dune'],
  ]) {
    const server = await running(['serve', '--data', data], ENV);
    for (const item of items)
      expect(await clientOf(server.url, KEY, { 'idempotency-key': 'k1' }).ask(view(item))).toEqual({
        recordFeedback: { added: 1 },
      });
    await server.stop('SIGKILL');
  }
  expect(
    (await openEngine(data))
      .user('zoe')
      .feedback({ first: 9 })
      .nodes.map(({ item }) => item.id),
  ).toEqual(['dune', 'alien']);
});

it.each(readdirSync('test/formats'))('opens a folder of %s whole', async (name) => {
  const data = scratch();
  cpSync(join('test/formats', name, 'record'), join(data, 'record'), { recursive: true });
  const engine = await openEngine(data);
  expect(sortedLines(await exported({ export: () => engine.backup() }))).toEqual(
    sortedLines(readFileSync(join('test/formats', name, 'export.nq'), 'utf8')),
  );
  expect(ranked(engine, { user: 'ada', first: 1 })).toEqual(['aliens']);
  expect(engine.item('alien').values('long')).toEqual([true]);
});

it('trains after a restart for a deletion that came before it', async () => {
  const data = await folderWith();
  const before = await Engine.open(data);
  await before.trainer.train();
  const { trainedAt } = before.trainer.status.model;
  await before.execute({ type: 'deleteUser', id: 'ben' });
  await before.close();
  const { trainer } = await openEngine(data);
  trainer.retrainWhenDue(expect.fail);
  await expect.poll(() => trainer.status.model.trainedAt, { timeout: 60_000 }).not.toEqual(trainedAt);
});

describe('operations', () => {
  it('logs JSON without secrets or ids, counts requests, and finishes one that is under way when told to stop', async () => {
    const server = await running(['serve', '--data', await folderWith(), '--log-level', 'debug'], ENV);
    const { ask } = clientOf(server.url);
    await ask('{ user(id: "ada") { id } }');
    await clientOf(server.url, 'a-wrong-key').post('{ __typename }');
    const metrics = await (
      await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${KEY}` } })
    ).text();
    for (const line of [
      'semrec_request_seconds_count{route="/graphql",role="admin",status="200"} 1',
      'semrec_users 3',
      'process_resident_memory_bytes',
    ])
      expect(metrics).toContain(line);
    for (const path of ['/health', '/health/live']) expect((await fetch(server.url + path)).status).toBe(200);

    const training = ask('mutation { train(wait: true) { state } }');
    await expect.poll(async () => (await ask('{ training { state } }')).training.state).not.toBe('UNTRAINED');
    expect(await Promise.all([training, server.stop()])).toEqual([{ train: { state: 'READY' } }, 0]);
    const lines = server
      .log()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(expect.objectContaining({ level: 'debug', route: '/graphql', status: 401 }));
    expect(server.log()).not.toMatch(new RegExp(`${KEY}|a-wrong-key|"ada`));
  });

  it.each([
    [{ SEMREC_PUBLIC: 'no' }, /SEMREC_PUBLIC must be true or false/],
    [{ SEMREC_RATE_LIMIT: '0' }, /whole number from 1/],
    [{ SEMREC_JWT_SECRET: 'short' }, /at least 32/],
    [{ SEMREC_ADMIN_KEY: 'fifteen-letters' }, /The admin key needs at least 16/],
    [{ SEMREC_NATS: '127.0.0.1:1', SEMREC_ADMIN_KEY: '' }, /the same SEMREC_ADMIN_KEY/],
  ])('refuses to start with %o', async (env, message) => {
    await expect(running(['serve', '--data', scratch()], env)).rejects.toThrow(message);
  });

  it('stays closed to the public where the variable says false', async () => {
    const { url } = await running(['serve', '--data', scratch()], { SEMREC_PUBLIC: 'false' });
    expect(await clientOf(url, null).refusal('{ __typename }')).toMatch(/^UNAUTHENTICATED/);
  });
});
