import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { DAY_MS } from '../src/common/time.js';
import { newVisitorId } from '../src/knowledge/definitions/visitor.js';
import { Cluster } from '../src/serve/cluster/cluster.js';
import { bytesIn } from './support/disk.js';
import { exported, importFiles, openEngine } from './support/engine.js';
import { scratch } from './support/folders.js';
import { NATS_SERVER, natsServer } from './support/nats.js';
import { range } from './support/property.js';

if (!NATS_SERVER) console.warn('Skipping the tests of departures in a cluster: there is no nats-server on PATH.');
afterEach(() => vi.useRealTimers());

const eventually = (read) => vi.waitFor(read, { timeout: 60_000, interval: 100 });
const views = (user, count) => ({
  type: 'recordFeedback',
  feedback: range(count).map((n) => ({ user, item: 'tea', kind: 'VIEW', id: `${user} ${n}` })),
});

/** Two nodes in this process. `prepare` fills the founder's folder. */
async function founded(prepare?) {
  const { port, stop } = await natsServer(scratch(), '');
  onTestFinished(stop);
  const nats = [`127.0.0.1:${port}`];
  const folders = [scratch(), scratch()];
  await prepare?.(folders[0]);
  const nodes = [];
  for (const folder of folders) {
    const engine = await openEngine(folder);
    const cluster = await Cluster.join(engine, { nats, natsReplicas: 1 });
    onTestFinished(() => cluster.close());
    nodes.push(engine);
  }
  return { nats, folders, nodes };
}

describe.runIf(NATS_SERVER)('in a cluster', () => {
  it("a deleted user leaves each node's disk and the log, while writes go on", async () => {
    const { nats, folders, nodes } = await founded();
    await nodes[0].execute(views('qzxjvk', 600));
    await nodes[1].writes.log.catchUp();
    expect(await nodes[1].execute({ type: 'deleteUser', id: 'qzxjvk' })).toMatchObject({ removed: 600 });
    const { position } = nodes[1].writer.journal.logPosition;
    const connection = await connect({ servers: nats });
    onTestFinished(() => connection.close());
    const { streams } = await jetstreamManager(connection);
    let count = 0;
    await eventually(async () => {
      await nodes[++count % 2].execute(views(`u${count}`, 1));
      expect((await streams.info('semrec')).state.first_seq).toBeGreaterThan(position);
      expect(folders.map(bytesIn).join()).not.toContain('qzxjvk');
    });
    await Promise.all(nodes.map(({ writes }) => writes.log.catchUp()));
    expect(nodes.map(({ graph }) => graph.users.size)).toEqual([count, count]);
    expect(await exported(nodes[0])).toBe(await exported(nodes[1]));
  });

  it('the node in charge expires visitors for all', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    const user = newVisitorId();
    const { nodes } = await founded(async (folder) => {
      const engine = await openEngine(folder, { clock: () => Date.now() - 100 * DAY_MS });
      await importFiles(engine, { 'a.csv': 'user,item\nann,tea' });
      await engine.execute({ ...views(user, 300), author: `urn:semrec:user:${user}` });
      await engine.close();
    });
    await eventually(() => expect(nodes[0].writes.log.isInCharge()).toBe(true));
    const runs = nodes.map(({ writes }) => vi.spyOn(writes, 'expireVisitors'));
    expect(nodes[1].user(user)).toBeDefined();
    vi.advanceTimersByTime(900_000);
    await eventually(() => expect(nodes.map(({ graph }) => graph.users.size)).toEqual([1, 1]));
    expect(runs.map(({ mock }) => mock.calls.length > 0)).toEqual([true, false]);
    expect(await exported(nodes[0])).toBe(await exported(nodes[1]));
  });
});
