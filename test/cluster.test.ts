import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { describe, expect, it, onTestFinished } from 'vitest';
import { running, semrec } from './support/cli.js';
import { turtle } from './support/engine.js';
import { bytesIn } from './support/disk.js';
import { filesWith, scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY } from './support/http.js';
import { NATS_SERVER, natsCluster } from './support/nats.js';

if (!NATS_SERVER) console.warn('Skipping the tests of the cluster: there is no nats-server on PATH.');

const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
const view = (user) => `mutation { recordFeedback(feedback: [{ user: "${user}", item: "1", kind: VIEW }]) { added } }`;
const LIST =
  '{ recommendations(user: "7") { nodes { item { id } score paths { sentence } } } training { model { trainedAt } } }';

async function founded(flags = [], env = {}) {
  const nats = await natsCluster(scratch());
  onTestFinished(nats.stop);
  const folders = [scratch(), scratch(), scratch()];
  await semrec(
    'import',
    ...filesWith({ 'all.ttl': turtle(community({ users: 30 }).join('\n')) }),
    '--item-class',
    'ex:Item',
    '--data',
    folders[0],
  );
  const nodes = [];
  const start = async (n, data = folders[n]) =>
    (nodes[n] = await running(['serve', '--data', data, '--nats', nats.urls.join(), ...flags], {
      SEMREC_ADMIN_KEY: KEY,
      SEMREC_AUTO_TRAIN: 'false',
      ...env,
    }));
  await start(0);
  await Promise.all([1, 2].map((n) => start(n)));

  const exportOf = async ({ url }) =>
    (await fetch(`${url}/admin/export`, { headers: { authorization: `Bearer ${KEY}` } })).text();
  async function agreedExport() {
    await eventually(async () => new Set(await Promise.all(nodes.map(exportOf))).size).toBe(1);
    await eventually(
      async () =>
        new Set(await Promise.all(nodes.map(async ({ url }) => JSON.stringify(await clientOf(url).ask(LIST))))).size,
    ).toBe(1);
    return exportOf(nodes[0]);
  }
  async function stream() {
    const connection = await connect({ servers: nats.urls });
    return jetstreamManager(connection)
      .then((manager) => manager.streams.info('semrec'))
      .finally(() => connection.close());
  }
  return { nats, nodes, folders, start, agreedExport, stream };
}

describe.runIf(NATS_SERVER)('a cluster', { timeout: 300_000 }, () => {
  it('counts the users of an experiment once, whichever nodes served them', async () => {
    const clients = (await founded()).nodes.map(({ url }) => clientOf(url));
    const REPORT = '{ experiment(scenario: "home") { variants { users lists revenue } } }';
    await clients[0].ask('mutation { setScenario(scenario: { name: "home" }) { name } }');
    for (const [n, { ask }] of clients.entries()) {
      await eventually(async () => (await ask('{ scenarios { name } }')).scenarios).toHaveLength(1);
      for (const user of ['everywhere', `only-${n}`]) {
        const { listId, nodes } = (
          await ask(`{ recommendations(user: "${user}", scenario: "home") { listId nodes { item { id } } } }`)
        ).recommendations;
        await clients[(n + 1) % 3].ask(
          `mutation { recordFeedback(feedback: { user: "${user}", item: "${nodes[0].item.id}", kind: CONSUME, amount: 2, list: "${listId}" }) { added } }`,
        );
      }
    }
    await eventually(() => Promise.all(clients.map(({ ask }) => ask(REPORT)))).toEqual(
      clients.map(() => ({ experiment: { variants: [{ users: 4, lists: 6, revenue: 12 }] } })),
    );
  });

  it('loses no acknowledged write and applies none twice, when each NATS server and each node is killed in turn under load', async () => {
    const { nats, nodes, start, agreedExport, stream } = await founded();
    await clientOf(nodes[1].url).ask('mutation { train(wait: true) { state } }');
    const acknowledged = [];
    let isLoading = true;
    const loads = [0, 1, 2].map(async (first) => {
      for (let n = 0; isLoading; n++) {
        const user = `w${first}-${n}`;
        // As a client would: the same write with the same key, to one node after another.
        for (
          let node = first;
          !(await clientOf(nodes[node % 3].url, KEY, { 'idempotency-key': user })
            .ask(view(user))
            .catch(() => undefined));
          node++
        )
          await sleep(20);
        acknowledged.push(user);
        await sleep(10);
      }
    });
    const makesProgress = (count = acknowledged.length) =>
      eventually(() => acknowledged.length).toBeGreaterThan(count + 30);

    for (const n of [0, 1, 2]) {
      await makesProgress();
      await Promise.all([nats.kill(n), nodes[n].stop('SIGKILL')]);
      await makesProgress();
      nats.start(n);
      await start(n);
      await eventually(() =>
        stream().then(
          ({ cluster }) => cluster.replicas.filter(({ current }) => current).length,
          () => 0,
        ),
      ).toBe(2);
    }
    isLoading = false;
    await Promise.all(loads);
    const viewers = Array.from((await agreedExport()).matchAll(/^<urn:semrec:user:(w[^>]+)>/gm), ([, user]) => user);
    expect(viewers.sort()).toEqual(acknowledged.sort());
    expect((await clientOf(nodes[0].url).ask(LIST)).training.model).not.toBeNull();
  });

  it('refuses writes clearly without a quorum, goes on reading, and recovers', async () => {
    const { nats, nodes, agreedExport } = await founded();
    const { ask, refusal } = clientOf(nodes[0].url, KEY, { 'idempotency-key': 'once' });
    const before = await ask(LIST);
    await Promise.all([nats.kill(0), nats.kill(1)]);
    expect(await refusal(view('zoe'))).toMatch(/^UNAVAILABLE: The cluster has no quorum/);
    expect(await ask(LIST)).toEqual(before);
    expect((await fetch(`${nodes[0].url}/health`)).status).toBe(200);
    nats.start(0);
    await eventually(() => ask(view('zoe')).catch(String)).toEqual({ recordFeedback: { added: 1 } });
    expect((await agreedExport()).match(/user:zoe/g)).toHaveLength(1);
  });

  it('carries imports, large writes and refusals, lets a reader wait for a write, and starts a lagging node from a copy', async () => {
    const { nodes, folders, start, agreedExport, stream } = await founded(['--trim-after', '20'], {
      SEMREC_AUTO_TRAIN: 'true',
    });
    const [first, second] = nodes.map(({ url }) => clientOf(url));
    await nodes[2].stop();
    expect((await semrec('import', ...filesWith({ 'a.csv': 'user,item\nx,1' }), '--data', folders[2])).stderr).toMatch(
      /belongs to a cluster/,
    );

    const facts = Array.from({ length: 25_000 }, (_, n) => `<urn:thing:${n}> <urn:number> "${n}" .\n`);
    expect((await semrec('import', ...filesWith({ 'many.nt': facts.join('') }), '--data', folders[1])).stdout).toMatch(
      /^Added 25,000 facts/,
    );
    const large = { turtle: `<urn:large> <urn:text> "${'x'.repeat(900_000)}" , "${'y'.repeat(900_000)}" .` };
    expect(await first.ask('mutation ($turtle: String!) { addFacts(turtle: $turtle) { added } }', large)).toEqual({
      addFacts: { added: 2 },
    });
    expect(await second.refusal('mutation { addFacts(turtle: "oops") { added } }')).toMatch(
      /^BAD_USER_INPUT: turtle, line 1/,
    );
    const { errors } = await second.post('mutation ($file: Upload!) { importFile(file: $file) { addedFacts } }', {
      file: { name: 'empty.ttl', base64: btoa('# Nothing') },
    });
    expect(errors[0].extensions.remedies).toEqual([{ option: 'force' }]);
    await first.ask('mutation { upsertUsers(users: [{ id: "3", label: "Wqpfyh" }]) { added } }');
    const both = (id) =>
      `mutation { a: upsertItems(items: [{ id: "${id}" }]) { added } b: hideItem(id: "fresh") { added } }`;
    expect(await second.refusal(both('refused'))).toMatch(/^NOT_FOUND/);
    for (const { url } of nodes.slice(0, 2))
      expect(await clientOf(url, KEY, { 'idempotency-key': 'both' }).ask(both('fresh'))).toEqual({
        a: { added: 1 },
        b: { added: 1 },
      });
    await first.ask('mutation { deleteUser(id: "3") { removed } }');

    for (let n = 0; n < 25; n++) {
      const position = (await first.send(view(`w${n}`))).headers.get('semrec-position');
      expect(
        await clientOf(nodes[1].url, KEY, { 'semrec-after': position }).ask(`{ user(id: "w${n}") { id } }`),
      ).toEqual({ user: { id: `w${n}` } });
    }
    expect(await clientOf(nodes[1].url, KEY, { 'semrec-after': '999999' }).refusal('{ __typename }')).toMatch(
      /^UNAVAILABLE/,
    );

    // The erasure may have had the log trimmed early, and the next trimming then waits for more writes.
    await eventually(async () => (await first.send(view('late')), (await stream()).state.first_seq)).toBeGreaterThan(
      20,
    );
    await start(2);
    expect(nodes[2].log()).toContain('Started from a copy of the record');
    await eventually(async () => (await clientOf(nodes[2].url).ask(LIST)).training.model).not.toBeNull();
    const text = await agreedExport();
    expect([text.includes('urn:thing:24999'), text.includes('user:3>')]).toEqual([true, false]);
    expect([text.includes('item:fresh'), text.includes('item:refused')]).toEqual([true, false]);
    for (const folder of folders) await eventually(() => bytesIn(folder).includes('Wqpfyh')).toBe(false);

    const other = scratch();
    await semrec('import', ...filesWith({ 'a.csv': 'user,item\nx,1' }), '--data', other);
    await expect(start(3, other)).rejects.toThrow(/holds other data than the cluster/);
  });
});
