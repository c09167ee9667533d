import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { promisify } from 'node:util';
import { composeServices } from '@theguild/federation-composition';
import { build } from 'esbuild';
import { parse } from 'graphql';
import { auditServer } from 'graphql-http';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ClientError, createClient } from '../client/index.js';
import { BROWSER, eventually, pageAt, press, titles } from './support/browser.js';
import { semrec } from './support/cli.js';
import { engineWith, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, KEY, serve } from './support/http.js';

const run = promisify(execFile);
const withKey = (url, init) => fetch(url, { ...init, headers: { ...init?.headers, authorization: `Bearer ${KEY}` } });

beforeAll(async () => {
  await run('npx', ['graphql-codegen', '--silent'], { cwd: 'examples/apollo-client' });
  await run('npx', ['tsc', '-p', 'examples']).catch(({ stdout }) => expect.fail(stdout));
});

describe('the examples', () => {
  it.each(['sdk', 'apollo-client'])('compile, and %s gets a list with reasons', async (name) => {
    const { url, ask } = await serve(await engineWith(FILMS));
    const { stdout } = await run(process.execPath, [`examples/build/${name}/main.js`], {
      env: { SEMREC_URL: `${url}/graphql`, SEMREC_KEY: KEY },
    });
    expect(stdout).toMatch(/^Aliens: .* Alien, which you liked\.\n.*\n.*\n$/);
    expect((await ask('{ report { clicks } }')).report).toEqual(name === 'sdk' ? [{ clicks: 1 }] : []);
  });

  it.each(['express', 'fastify'])('compile, and %s serves the API and the explorer under a path', async (name) => {
    const data = scratch();
    await semrec('import', ...filesWith({ 'films.ttl': turtle(FILMS) }), '--item-class', 'ex:Film', '--data', data);
    const app = spawn(process.execPath, [`examples/build/${name}/main.js`], {
      env: { SEMREC_DATA: data, SEMREC_ADMIN_KEY: KEY, PORT: '0' },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => (app.kill(), once(app, 'exit')));
    const url = `http://127.0.0.1:${JSON.parse(await once(app.stdout, 'data')).port}`;
    expect(await clientOf(`${url}/recs`).ask('{ item(id: "alien") { label } }')).toEqual({ item: { label: 'Alien' } });
    expect(await clientOf(`${url}/recs`, 'wrong').refusal('{ __typename }')).toMatch(/^UNAUTHENTICATED/);
    expect((await (await fetch(`${url}/bestsellers`)).json())[0]).toBe('Amélie');
    const page = await fetch(`${url}/recs`);
    expect(page.url).toBe(`${url}/recs/`);
    expect((await fetch(new URL(/src="(.*?)"/.exec(await page.text())[1], page.url))).status).toBe(200);
  });
});

describe.skipIf(!BROWSER)('the example shop', () => {
  it(
    'is shopped through with a visitor’s token, and the report has the clicks and the purchase',
    { timeout: 120_000 },
    async () => {
      const app = spawn(process.execPath, ['examples/build/shop/main.js'], {
        env: { SHOP_DATA: scratch(), SEMREC_ADMIN_KEY: KEY, PORT: '0' },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      onTestFinished(() => (app.kill(), once(app, 'exit')));
      const [url] = /http\S+/.exec(await once(app.stdout, 'data'));
      const page = await pageAt(url);
      const row = (title) => page.locator('section', { has: page.getByRole('heading', { name: title }) });
      const totalsOf = async (scenario) => {
        const { experiment } = await createClient({ url: `${url}recs/graphql`, key: KEY }).experiment({ scenario });
        const total = (name) =>
          experiment.variants.reduce((all, variant) => all + (variant.cited[name] ?? variant[name]), 0);
        return {
          ...Object.fromEntries(['users', 'clicks', 'purchases', 'revenue'].map((name) => [name, total(name)])),
          clicked: experiment.reasons.filter(({ clicks }) => clicks).map(({ kind }) => kind),
        };
      };

      await row('For you').getByText('Our pick for cold days.').click();
      await row('More like Down Jacket').waitFor();
      await page.getByRole('searchbox').fill('dome tnet');
      await page.keyboard.press('Enter');
      await row('Results for').getByRole('heading', { name: 'Dome Tent for Two' }).click();
      await row('Goes with Dome Tent for Two').getByText('Alloy Pegs').waitFor();
      await press(page, 'Add to cart');
      await row('Goes with your cart')
        .getByText('Often bought with Dome Tent for Two, which is in your cart.')
        .first()
        .waitFor();
      await press(page, 'Buy for €249.00');
      await row('Because you bought Dome Tent for Two').waitFor();
      const labels = await titles(page);
      expect(new Set(labels).size).toBe(labels.length);
      expect(await totalsOf('home')).toEqual({ users: 1, clicks: 1, purchases: 0, revenue: 0, clicked: ['FEATURED'] });
      expect(await totalsOf('search')).toMatchObject({ users: 1, clicks: 1, purchases: 1, revenue: 249 });

      // The click does not lead anywhere, so only the closing of the page sends it this soon.
      await row('Trending')
        .locator('.card')
        .first()
        .evaluate((card) => {
          card.removeAttribute('href');
          card.click();
          card.ownerDocument.location.assign('about:blank');
        });
      await eventually(() => totalsOf('trending')).toMatchObject({ clicks: 1 });
    },
  );
});

describe('the client', () => {
  it('brings nothing but itself into a browser', async () => {
    const { metafile } = await build({
      stdin: { contents: "export * from 'semrec/client'", resolveDir: '.' },
      bundle: true,
      // It is loaded only for a document that is a syntax tree.
      external: ['graphql/language/printer.js'],
      write: false,
      metafile: true,
    });
    expect(Object.keys(metafile.inputs).filter((path) => !path.startsWith('dist/client/'))).toEqual(['<stdin>']);
  });

  it("throws the server's message, code and status", async () => {
    const url = `${(await serve(await engineWith(FILMS))).url}/graphql`;
    const refusal = await createClient({ url, key: async () => KEY })
      .explain({ item: 'nope' })
      .catch((error) => error);
    expect(refusal).toBeInstanceOf(ClientError);
    expect(refusal).toMatchObject({ code: 'NOT_FOUND', status: 200, message: 'item: there is no item "nope"' });
    await expect(createClient({ url, key: 'wrong' }).items()).rejects.toMatchObject({
      code: 'UNAUTHENTICATED',
      status: 401,
    });
    const proxy = async () => new Response('<h1>Bad gateway', { status: 502 });
    await expect(createClient({ url, fetch: proxy }).items()).rejects.toMatchObject({
      code: 'HTTP_ERROR',
      status: 502,
    });
  });
});

it('passes every MUST of the GraphQL over HTTP audit', async () => {
  const { url } = await serve(await engineWith(FILMS));
  const musts = (await auditServer({ url: `${url}/graphql`, fetchFn: withKey })).filter(({ name }) =>
    name.startsWith('MUST'),
  );
  expect(musts.length).toBeGreaterThan(10);
  expect(musts.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
});

it('learns a persisted query, and then answers its hash by GET', async () => {
  const { url } = await serve(await engineWith(FILMS));
  const query = '{ item(id: "alien") { label } }';
  const extensions = JSON.stringify({
    persistedQuery: { version: 1, sha256Hash: createHash('sha256').update(query).digest('hex') },
  });
  const get = async (parameters) => (await withKey(`${url}/graphql?${new URLSearchParams(parameters)}`)).json();
  expect((await get({ extensions })).errors[0].extensions.code).toBe('PERSISTED_QUERY_NOT_FOUND');
  await get({ extensions, query });
  expect(await get({ extensions })).toEqual({ data: { item: { label: 'Alien' } } });
});

it('composes with another subgraph, and resolves its entities', async () => {
  const { ask } = await serve(await engineWith(FILMS), { subgraph: true });
  const shop = `extend schema @link(url: "https://specs.apollo.dev/federation/v2.0", import: ["@key"])
    type Query { basket: [Item!]! me: User } type Item @key(fields: "id") { id: ID! price: Int } type User @key(fields: "id") { id: ID! }`;
  const { errors, supergraphSdl } = composeServices([
    { name: 'semrec', typeDefs: parse((await ask('{ _service { sdl } }'))._service.sdl) },
    { name: 'shop', typeDefs: parse(shop) },
  ]);
  expect(errors).toBeUndefined();
  expect(supergraphSdl).toMatch(/type Item @join__type\(graph: SEMREC, key: "id"\)/);
  const references = [
    { __typename: 'Item', id: 'alien' },
    { __typename: 'User', id: 'ada' },
    { __typename: 'Item', id: 'nope' },
  ];
  const entities =
    'query ($references: [_Any!]!) { _entities(representations: $references) { ... on Item { label } ... on User { recommendations(first: 1) { nodes { item { id } } } } } }';
  expect((await ask(entities, { references }))._entities).toEqual([
    { label: 'Alien' },
    { recommendations: { nodes: [{ item: { id: 'aliens' } }] } },
    null,
  ]);
});
