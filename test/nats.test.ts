import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { running } from './support/cli.js';
import { scratch } from './support/folders.js';
import { clientOf, KEY } from './support/http.js';
import { NATS_SERVER, natsServer } from './support/nats.js';

if (!NATS_SERVER)
  console.warn('Skipping the tests of NATS accounts and certificates: there is no nats-server on PATH.');

const MEGABYTE = 2 ** 20;
const LIKE = 'mutation { recordFeedback(feedback: [{ user: "ada", item: "1" }]) { added } }';

async function portOf(configuration) {
  const { port, stop } = await natsServer(scratch(), configuration);
  onTestFinished(stop);
  return port;
}

async function node(url, flags = [], env = {}) {
  const args = ['serve', '--data', scratch(), '--nats', url, '--nats-replicas', '1', ...flags];
  return clientOf((await running(args, { SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false', ...env })).url);
}

describe.runIf(NATS_SERVER)('a NATS account that requires max_bytes', () => {
  async function account(limits) {
    const port = await portOf(
      `accounts { shop { jetstream { max_bytes_required: true, ${limits} }, users: [{ user: u, password: p }] } }`,
    );
    async function streams() {
      const connection = await connect({ servers: `127.0.0.1:${port}`, user: 'u', pass: 'p' });
      const all = await (await jetstreamManager(connection)).streams.list().next();
      await connection.close();
      return Object.fromEntries(all.map((stream) => [stream.config.name, stream]));
    }
    return { url: `nats://u:p@127.0.0.1:${port}`, streams };
  }

  it('is joined without an option, within its limits', async () => {
    const { url, streams } = await account('max_file: 64MB, disk_max_stream_bytes: 16MB');
    await (await node(url)).ask(LIKE);
    expect(await (await node(url)).ask('{ users { totalCount } }')).toEqual({ users: { totalCount: 1 } });
    expect(await streams()).toMatchObject({
      semrec: { config: { max_bytes: 8 * MEGABYTE } },
      OBJ_semrec: { config: { max_bytes: 16 * MEGABYTE } },
    });
  });

  it('says so where it has less room than is asked for', async () => {
    const { url } = await account('max_file: 8MB');
    await expect(node(url, ['--nats-megabytes', '100'])).rejects.toThrow(/NATS has no room.*--nats-megabytes/);
  });

  it('refuses a write that the log has no room for, drops no earlier one, and trims the log once it is half full', async () => {
    const { url, streams } = await account('max_file: 8MB');
    const { ask, refusal } = await node(url, ['--nats-megabytes', '1']);
    const upsert = 'mutation ($label: String!) { upsertItems(items: [{ id: "1", label: $label }]) { added } }';
    await ask(upsert, { label: 'a'.repeat(100_000) });
    expect(await refusal(upsert, { label: 'b'.repeat(200_000) })).toMatch(/^STORE_UNWRITABLE: .* in NATS are full/);
    expect((await streams()).semrec.state).toMatchObject({ first_seq: 1, messages: 1 });

    await ask(upsert, { label: 'c'.repeat(50_000) });
    await expect.poll(async () => (await streams()).semrec.state.messages, { timeout: 60_000, interval: 200 }).toBe(0);
    await ask(upsert, { label: 'b'.repeat(200_000) });
  });
});

it.runIf(NATS_SERVER)("takes writes of about NATS's max_payload and over it", async () => {
  const url = `nats://127.0.0.1:${await portOf('max_payload: 256KB')}`;
  const [{ ask }, other] = [await node(url), await node(url)];
  const upsert = 'mutation ($label: String!) { upsertItems(items: [{ id: "1", label: $label }]) { added } }';
  for (const length of [130_000, 250_000, 344_000]) await ask(upsert, { label: 'a'.repeat(length) });
  const lengthThere = async () => (await other.ask('{ item(id: "1") { label } }')).item?.label.length;
  await expect.poll(lengthThere, { timeout: 30_000 }).toBe(344_000);
});

describe.runIf(NATS_SERVER)('a NATS server that verifies its clients', () => {
  const folder = scratch();
  const path = (name) => join(folder, name);
  const trusting = { NODE_EXTRA_CA_CERTS: path('authority.pem') };
  const as = (name, key = name) => ['--nats-cert', path(`${name}.pem`), '--nats-key', path(`${key}.key`)];
  const urlOfServer = async () =>
    `tls://localhost:${await portOf(
      `tls { cert_file: "${path('server.pem')}", key_file: "${path('server.key')}", ca_file: "${path('authority.pem')}", verify: true, timeout: 20 }`,
    )}`;

  beforeAll(() => {
    const signed = '-CA authority.pem -CAkey authority.key -addext subjectAltName=DNS:localhost';
    for (const [name, more] of Object.entries({ authority: '', stranger: '', server: signed, client: signed })) {
      const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`;
      execFileSync('openssl', command.trim().split(' '), { cwd: folder, stdio: 'ignore' });
    }
  });

  it('is joined with a client certificate', async () => {
    const { ask } = await node(await urlOfServer(), as('client'), trusting);
    expect(await ask(LIKE)).toEqual({ recordFeedback: { added: 1 } });
  });

  it.each([
    ['no certificate', [], trusting, /asks for a client certificate. Give --nats-cert/],
    ['one that it does not know', as('stranger'), trusting, /refuses the client certificate in .*stranger.pem/],
    ["another's key", as('client', 'stranger'), trusting, /must be a certificate and its key/],
    ['no trust in its authority', as('client'), {}, /is not trusted.*NODE_EXTRA_CA_CERTS/],
  ])('names the cause where there is %s', async (_, flags, env, message) => {
    await expect(node(await urlOfServer(), flags, env)).rejects.toThrow(message);
  });
});
