import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { generateProducts, ITEM_CLASS } from '../bench/generate.js';
import { seeded } from '../src/common/linalg/random.js';
import { readFiles } from '../src/ingest/importing/files.js';
import { Engine } from '../src/serve/engine/engine.js';
import { engineWith, importFiles, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY, serve } from './support/http.js';
import { range, runsOr, SEED } from './support/property.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const THREADS = 3;
const LISTS = `query ($user: ID) { recommendations(user: $user) {
  nodes { item { id label } score reasons { sentence contribution basedOn { id } } paths { sentence } } } }`;

/** With its threads, in the order in which they were started. */
async function serveOnThreads(engine, options = {}) {
  const workers = [];
  const note = (worker) => workers.push(worker);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const admin = await serve(engine, { ...ACCESS, rateLimit: 1e9, threads: THREADS, ...options });
  const metric = async (pattern) => {
    const response = await fetch(`${admin.url}/metrics`, { headers: { authorization: `Bearer ${KEY}` } });
    return Number(new RegExp(`^semrec_${pattern} (.+)$`, 'm').exec(await response.text())?.[1]);
  };
  return { admin, anybody: clientOf(admin.url, null), workers, metric };
}

/** So many at once that every thread gets some. */
const everywhere = (ask) => Promise.all(range(4 * THREADS).map(ask));

describe.each([1, THREADS])('on %i threads', (threads) => {
  it('a reader sees no refused or partial write, and misses no acknowledged one', async () => {
    const engine = await engineWith(FILMS);
    const { admin, anybody } = await serveOnThreads(engine, { threads });
    const random = seeded(`${SEED}`);
    const writers = ['a', 'b', 'c'];
    const acknowledged = Object.fromEntries(writers.map((name) => [name, 0]));
    const setting = (id, label) =>
      `upsertItems(items: [{ id: "${id}", class: "ex:Film", label: "${label}" }]) { added }`;
    const halves = (name, label) => `left: ${setting(`${name}-left`, label)} right: ${setting(`${name}-right`, label)}`;
    const padding = (count, n) => range(count).map((k) => `ex:pad${k} ex:round ${n} .`);
    const reimport = (name, n, size) =>
      importFiles(
        engine,
        {
          'more.ttl': turtle(
            [
              `item:${name}-left a ex:Film; rdfs:label "${n}" . item:${name}-right a ex:Film; rdfs:label "${n}" .`,
              ...padding(size, n),
            ].join('\n'),
          ),
        },
        { replace: true, force: true },
      );
    const WAYS = {
      a: (n) => admin.ask(`mutation { ${halves('a', n)} }`),
      // A change of roles builds every index anew.
      b: (n) =>
        admin.ask(`mutation { ${halves('b', n)}
          ${random() < 0.2 ? `updateSettings(settings: { roles: [{ property: "ex:p${n}", role: FILTER }] }) { minGroupSize }` : ''} }`),
      c: (n) => reimport('c', n, n === 5 ? 21_000 : Math.floor(400 * random())),
    };

    async function write(name) {
      for (let n = 1; n <= runsOr(20); n++) {
        // Signing a token waits for another thread, in the middle of the trial.
        const refused = await admin.post(`mutation { ${halves(name, 'refused')} newVisitor { user }
          recordFeedback(feedback: [{ user: "ghost", item: "alien" }]) { added } addFacts(turtle: "not Turtle") { added } }`);
        expect(refused.errors[0].path).toEqual(['addFacts']);
        await WAYS[name](n);
        acknowledged[name] = n;
        if (random() < 0.5) await read(anybody);
      }
    }

    let reads = 0;
    async function read(client) {
      const least = { ...acknowledged };
      const fields = writers.map(
        (name) => `${name}0: item(id: "${name}-left") { label } ${name}1: item(id: "${name}-right") { label }`,
      );
      const seen = await client.ask(`{ ${fields.join(' ')} ${client === admin ? 'user(id: "ghost") { id }' : ''} }`);
      for (const name of writers) {
        expect(seen[`${name}0`]).toEqual(seen[`${name}1`]);
        expect(Number(seen[`${name}0`]?.label ?? 0)).toBeGreaterThanOrEqual(least[name]);
      }
      expect(seen.user ?? null).toBeNull();
      reads++;
    }

    let isWriting = true;
    const keepReading = async (client) => {
      while (isWriting) await read(client);
    };
    await Promise.all([
      Promise.all(writers.map(write)).finally(() => (isWriting = false)),
      ...[admin, anybody, admin, anybody, admin].map(keepReading),
    ]);
    expect(reads).toBeGreaterThan(100);
  });
});

it('gives the answers of one thread after any kind of write, a training and a new base', async () => {
  const engine = await engineWith(community().join('\n'));
  const { admin } = await serveOnThreads(engine);
  const alone = await serve(engine, { threads: 1 });
  const likes = (users, items) =>
    range(users).flatMap((user) =>
      range(items).map((n) => ({ user: `new${user}`, item: `${(user + 7 * n) % 120}`, kind: 'LIKE' })),
    );
  const STEPS = {
    'a like': { type: 'recordFeedback', feedback: [{ user: '1', item: '77', kind: 'LIKE' }] },
    'a rating': { type: 'recordFeedback', feedback: [{ user: '2', item: '5', kind: 'RATING', value: 9 }] },
    'a hidden item': { type: 'hideItem', id: '9' },
    'a rule': { type: 'setRules', name: 'r', swrl: 'ex:Item(?x) -> ex:Thing(?x)' },
    'another rule': { type: 'setRules', name: 'r', swrl: 'ex:Item(?x) -> ex:Stuff(?x)' },
    'an erasure': { type: 'deleteUser', id: '3' },
    'a setting': { type: 'updateSettings', settings: { minGroupSize: 2 } },
    'a training': () => admin.ask('mutation { train { state } }'),
    'many events': async () => {
      for (const user of range(3))
        await engine.execute({ type: 'recordFeedback', feedback: likes(100 * (user + 1), 60) });
    },
    'one more like': { type: 'recordFeedback', feedback: [{ user: '0', item: '78', kind: 'LIKE' }] },
  };
  const rest =
    '{ item(id: "1") { allFacts { predicate { id } to { id } source } } items(search: "1") { totalCount } users { totalCount } }';
  for (const [name, step] of Object.entries(STEPS)) {
    await (typeof step === 'function' ? step() : engine.execute(step));
    const askAll = (client) =>
      Promise.all([everywhere((n) => client.ask(LISTS, { user: `${n % 4}` })), everywhere(() => client.ask(rest))]);
    expect(await askAll(admin), name).toEqual(await askAll(alone));
  }
});

it('replaces a thread that dies, and the new one has every write', async () => {
  const { admin, workers, metric } = await serveOnThreads(await engineWith(FILMS));
  const relabel = (label) =>
    admin.ask(`mutation { upsertItems(items: [{ id: "alien", label: "${label}" }]) { added } }`);
  const labels = async () =>
    new Set(await everywhere(async () => (await admin.ask('{ item(id: "alien") { label } }')).item.label));
  await relabel('Before');
  await Promise.all(workers.map((worker) => worker.terminate()));
  await relabel('Meanwhile');
  expect(await labels()).toEqual(new Set(['Meanwhile']));
  await expect.poll(() => metric('threads'), { timeout: 60_000 }).toBe(THREADS);
  await relabel('After');
  expect([await labels(), await metric('threads_replaced')]).toEqual([new Set(['After']), THREADS]);
});

const similar = (inner) => `similarItems(first: 1000) { nodes { item { ${inner} } } }`;
const ENDLESS = `items(first: 1000) { nodes { ${similar(similar('id'))} } }`;

async function productsOnTwoThreads() {
  const engine = await openEngine();
  await engine.import(await readFiles([generateProducts(scratch(), { items: 1500, links: 5 })], {}), {
    itemClasses: [ITEM_CLASS],
  });
  return serveOnThreads(engine, { threads: 2 });
}

it.each(['', 'training { state }'])(
  'answers others while a query holds a thread, and fails only that query when the thread dies %s',
  async (beside) => {
    const { admin, workers } = await productsOnTwoThreads();
    let isOver = false;
    const endless = admin.refusal(`{ ${ENDLESS} ${beside} }`).finally(() => (isOver = true));
    for (const id of range(30))
      expect(await admin.ask(`{ item(id: "${id}") { id } }`)).toEqual({ item: { id: `${id}` } });
    expect(isOver).toBe(false);
    await Promise.all(workers.map((worker) => worker.terminate()));
    expect(await endless).toMatch(/^UNAVAILABLE/);
  },
);

it('does not begin a query whose caller has gone', async () => {
  const { admin, workers, metric } = await productsOnTwoThreads();
  const leaving = new AbortController();
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${KEY}` };
  const body = JSON.stringify({ query: `{ ${ENDLESS} }` });
  const asked = range(6).map(() =>
    fetch(`${admin.url}/graphql`, { method: 'POST', headers, body, signal: leaving.signal }),
  );
  await expect.poll(() => metric('queries_waiting'), { timeout: 60_000 }).toBe(4);
  leaving.abort();
  await Promise.allSettled(asked);
  await Promise.all(workers.map((worker) => worker.terminate()));
  expect(await admin.ask('{ item(id: "1") { id } }')).toEqual({ item: { id: '1' } });
  expect(await metric('request_seconds_count{route="/graphql",role="admin",status="499"}')).toBe(4);
});

it('answers a query that needs both the writer and a reader as one thread does', async () => {
  const engine = await engineWith(FILMS);
  const [{ admin }, alone] = [await serveOnThreads(engine), await serve(engine, { threads: 1 })];
  const query = `query ($id: ID!, $first: Int!, $skips: Boolean!) {
      a: item(id: $id) { id } training @skip(if: $skips) { state } ...More b: settings { minGroupSize }
      ... on Query { __typename items(first: $first) { totalCount } } }
    fragment More on Query { scenarios { name } c: item(id: $id) { label } }`;
  const answerOf = async (client, ...request) => {
    const response = await client.send(...request);
    return [response.status, await response.text()];
  };
  const usual = { id: 'alien', first: 1, skips: false };
  for (const request of [
    ...[{}, { skips: true }, { first: -1 }, { id: null }, {}, {}].map((odd) => [query, { ...usual, ...odd }]),
    ['{ item(id: "alien") { id } experiment(scenario: "none") { scenario } }'],
  ])
    expect(await answerOf(admin, ...request)).toEqual(await answerOf(alone, ...request));
  expect(Object.keys(await admin.ask(query, usual)).join(' ')).toBe('a training scenarios c b __typename items');
});

it('soon gives the same trends on every thread, whenever each last counted', async () => {
  const engine = await engineWith(FILMS);
  const { admin } = await serveOnThreads(engine);
  const choose = (item, people) =>
    engine.execute({
      type: 'recordFeedback',
      feedback: range(people).map((n) => ({ user: `${item}${n}`, item, kind: 'VIEW', at: 1.7e12 })),
    });
  const rising = async () =>
    (await admin.ask('{ recommendations(strategy: TRENDING) { nodes { item { id } } } }')).recommendations.nodes
      .map(({ item }) => item.id)
      .join();
  await choose('alien', 400);
  expect(await rising()).toBe('alien');
  await choose('titanic', 3);
  await expect.poll(async () => new Set(await everywhere(rising))).toEqual(new Set(['alien,titanic']));
});

it('counts requests, lists and rates exactly', async () => {
  const { admin, anybody, metric } = await serveOnThreads(await engineWith(FILMS), { rateLimit: 25 });
  const ask = (client, count) => Promise.all(range(count).map(() => client.post('{ recommendations { listId } }')));
  await ask(admin, 60);
  const answered = (await ask(anybody, 40)).filter(({ data }) => data).length;
  // A slow query counts as several, and on a busy machine any may be slow.
  expect(answered).toBeLessThanOrEqual(25);
  expect(answered).toBeGreaterThan(0);
  for (const { report } of await everywhere(() => admin.ask('{ report { lists } }')))
    expect(report).toEqual([{ lists: 60 + answered }]);
  const count = (role, status) => metric(`request_seconds_count{route="/graphql",role="${role}",status="${status}"}`);
  expect([await count('public', 200), await count('none', 429)]).toEqual([answered, 40 - answered]);
  expect(await ask(clientOf(admin.url, await tokenOf('ada')), 1)).toMatchObject([{ data: {} }]);
});

it('keeps a query of the public off the writer’s thread, whatever else it asks for', async () => {
  const engine = await engineWith(FILMS);
  const { anybody } = await serveOnThreads(engine);
  const here = vi.spyOn(Engine.prototype, 'item');
  onTestFinished(() => here.mockRestore());
  expect(await anybody.refusal('{ item(id: "alien") { id } training { state } }')).toMatch(/^FORBIDDEN/);
  expect(here).not.toHaveBeenCalled();
});
