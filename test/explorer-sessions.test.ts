import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { exportJWK, generateKeyPair } from 'jose';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createClient } from '../client/index.js';
import { examplesFor } from '../explorer/graphiql/examples.js';
import { startServer } from '../src/serve/http/server.js';
import {
  BROWSER,
  eventually,
  follow,
  open,
  pageAt,
  pick,
  press,
  settled,
  titles,
  violations,
} from './support/browser.js';
import { engineWith, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { clientOf, KEY, serve } from './support/http.js';
import { ACCESS, tokenOf } from './support/tokens.js';
import { answer, site } from './support/web.js';

const REFUSED = { expected: /status of 401/ };
const AWAY = { expected: /ERR_FAILED|ERR_CONNECTION|ERR_EMPTY_RESPONSE/ };
const isWrite = (route) => route.request().postDataJSON().query.trimStart().startsWith('mutation');
const onWrites = (page, handle) =>
  page.route('**/graphql', (route) => (isWrite(route) ? handle(route) : route.continue()));
const eventsOf = (engine, user) => engine.user(user).feedback({ first: 9 }).totalCount;
const feedbackOn = (page) => page.getByRole('region', { name: 'Feedback' }).getByRole('listitem').allTextContents();

async function signIn(page, key) {
  await page.getByLabel('Admin key').fill(key);
  await page.keyboard.press('Enter');
}

describe.runIf(BROWSER)('a write from the explorer', () => {
  it('that is slow shows as pending, and is sent once', async () => {
    const engine = await engineWith(FILMS);
    const page = await open(engine, 'user=ada');
    const held = [];
    await onWrites(page, (route) => held.push(route));
    const like = page.getByRole('button', { name: 'Like Aliens', exact: true });
    await like.dblclick();
    await like.press('Enter');
    expect(await like.getAttribute('aria-busy')).toBe('true');
    await eventually(() => held.length).toBe(1);
    await held[0].continue();
    await eventually(() => titles(page)).not.toContain('Aliens');
    expect([held.length, eventsOf(engine, 'ada')]).toEqual([1, 2]);
  });

  it('that fails is rolled back, and says so where it was pressed', async () => {
    const page = await open(await engineWith(FILMS), 'user=ada', AWAY);
    await pick(page, 'Add an interest', 'romance');
    const slider = page.getByRole('slider', { name: 'Interest in romance' });
    await slider.waitFor();
    await onWrites(page, (route) => route.abort());
    await slider.press('Home');
    await page.locator('.interest').getByRole('alert').waitFor();
    await eventually(() => slider.inputValue()).toBe('1');

    await press(page, 'Like Aliens');
    await page
      .locator('.card', { has: page.getByRole('heading', { name: 'Aliens' }) })
      .getByRole('alert')
      .waitFor();
    await press(page, 'Why Gladiator?');
    await press(page.getByRole('dialog'), /Ridley Scott/);
    await press(page, 'Not because of Ridley Scott');
    await page.getByRole('dialog').getByText('That did not go through').waitFor();
  });

  it('goes through again after a restart of the server, from which the page recovers by itself', async () => {
    const engine = await engineWith(FILMS);
    const options = { host: '127.0.0.1', keys: [KEY] };
    const server = await startServer(engine, { ...options, port: 0 });
    const page = await pageAt(`${server.url}/#key=${KEY}&user=ada`, AWAY);
    await eventually(() => feedbackOn(page)).toEqual(['Alien liked×']);
    await server.close();
    await follow(page, 'ben');
    await page.getByText('The server cannot be reached.').first().waitFor();
    expect(await feedbackOn(page)).toEqual([]);
    await serve(engine, { port: Number(new URL(server.url).port) });
    await eventually(async () => (await feedbackOn(page)).length).toBe(2);
    await press(page, 'Like Aliens');
    await eventually(() => eventsOf(engine, 'ben')).toBe(3);
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it('cannot make a user of a misspelt address', async () => {
    const page = await open(await engineWith(FILMS), 'user=nobody');
    await page.getByText('There is no user “nobody”.').waitFor();
    expect(await titles(page)).toEqual([]);
  });
});

describe.runIf(BROWSER)('a session of the explorer', () => {
  it('refuses a wrong key, takes one in quotes, and keeps a linked one out of the address', async () => {
    const { url } = await serve(await engineWith(FILMS));
    const page = await pageAt(url, REFUSED);
    await signIn(page, 'wrong');
    await page.getByText('That key was not accepted.').waitFor();
    await signIn(page, `“${KEY}”`);
    await eventually(() => titles(page)).toContain('Amélie');
    await press(page, 'Sign out');
    await page.goto(`${url}/#key=${KEY}&user=ada`);
    await eventually(async () => (await titles(page))[0]).toBe('Aliens');
    expect(page.url()).toBe(`${url}/#user=ada`);
  });

  it('leaves nothing of a visitor or of another token, and has none of the admin’s controls for them', async () => {
    const { url } = await serve(await engineWith(FILMS), ACCESS);
    const page = await pageAt(url);
    await press(page, 'Look as the public');
    await pick(page, 'Add a like', 'Alien');
    await page.locator('.card', { hasText: 'Alien, which you liked' }).first().waitFor();
    await press(page, 'Sign out');
    await press(page, 'Look as the public');
    await eventually(() => titles(page)).toContain('Amélie');
    expect(await feedbackOn(page)).toEqual([]);

    await page.goto(`${url}/#key=${await tokenOf('ada')}`);
    await eventually(() => feedbackOn(page)).toEqual(['Alien liked×']);
    await page.goto(`${url}/#key=${await tokenOf('cy')}`);
    await eventually(() => feedbackOn(page)).toEqual(['Amélie liked×']);
    await press(page, /^Why .*\?/);
    await page.getByRole('dialog').locator('.node').first().waitFor();
    expect(await page.getByRole('link', { name: 'Admin' }).or(page.getByLabel('Pick a user')).count()).toBe(0);
  });

  it('works with a token that a JWKS address vouches for, and ends quietly with an expired one', async () => {
    const { publicKey, privateKey: key } = await generateKeyPair('ES256');
    const provider = await site({
      '/jwks': answer(JSON.stringify({ keys: [await exportJWK(publicKey)] }), { 'content-type': 'application/json' }),
    });
    const engine = await engineWith(FILMS);
    const { url } = await serve(engine, { jwksUrl: `${provider.url}/jwks`, jwtIssuer: 'us', jwtAudience: 'shop' });
    const signed = (claims?) => tokenOf('ada', { iss: 'us', aud: 'shop', ...claims }, { alg: 'ES256', key });
    const page = await pageAt(`${url}/#key=${await signed()}`, REFUSED);
    await press(page, 'Like Aliens');
    await eventually(() => eventsOf(engine, 'ada')).toBe(2);
    await settled(page);

    let requests = 0;
    page.on('request', () => requests++);
    await page.goto(`${url}/#key=${await signed({ exp: 1 })}`);
    await page.getByText('Your token has expired. Sign in again.').waitFor();
    expect(requests).toBeLessThan(5);
  });

  it('works under a path prefix, with an upload and GraphiQL', async () => {
    const { url } = await serve(await engineWith(FILMS));
    const proxy = createServer((request, response) => {
      if (!request.url.startsWith('/tools/semrec/')) return response.writeHead(404).end();
      const { method, headers } = request;
      const passed = send(url + request.url.slice('/tools/semrec'.length), { method, headers }, (answered) =>
        answered.pipe(response.writeHead(answered.statusCode, answered.headers)),
      );
      request.pipe(passed);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void (proxy.close(), proxy.closeAllConnections()));
    const home = `http://127.0.0.1:${proxy.address().port}/tools/semrec/`;
    const page = await pageAt(`${home}#key=${KEY}&page=Import`);
    await page
      .getByLabel('File', { exact: true })
      .setInputFiles({ name: 'likes.csv', mimeType: 'text/csv', buffer: Buffer.from('user,item\nzoe,dune') });
    await page.getByText('It adds 1 new user.').waitFor();
    await page.goto(`${home}graphiql/`);
    await page.getByRole('button', { name: /^Execute query/ }).click();
    await page.locator('.result-window', { hasText: 'Aliens' }).waitFor();
    await follow(page, 'Explorer');
    await eventually(() => titles(page)).toContain('Aliens');
  });

  it('is GraphiQL’s too, and leaves no key in the browser after Sign out', async () => {
    const { url } = await serve(await engineWith(FILMS), ACCESS);
    const page = await pageAt(`${url}/graphiql`);
    await page.getByText('You are asking as the public.').waitFor();
    await page.getByLabel('Key or token').fill(KEY);
    await press(page, 'Use it');
    await page.getByText('Your key is sent with every query.').waitFor();
    await page.getByRole('button', { name: /^Execute query/ }).click();
    await page.locator('.result-window', { hasText: 'Aliens' }).waitFor();
    expect(await violations(page)).toEqual([]);
    await follow(page, 'Explorer');
    await press(page, 'Sign out');
    await page.getByLabel('Admin key').waitFor();
    expect(await page.evaluate('[sessionStorage.length, localStorage.length]')).toEqual([0, 0]);
  });
});

describe("GraphiQL's examples", () => {
  it.each([
    ['the admin', async () => KEY, 6],
    ['a user', () => tokenOf('ada'), 6],
    ['the public', async () => '', 5],
  ])('run for %s, and write nothing', async (_, keyOf, count) => {
    const engine = await engineWith(FILMS);
    const { url } = await serve(engine, ACCESS);
    const [key, stored] = [await keyOf(), engine.graph.tables.statementCount];
    const examples = await examplesFor(createClient({ url: `${url}/graphql`, key }), key !== '');
    expect(examples).toHaveLength(count);
    for (const example of examples)
      expect(JSON.stringify(await clientOf(url, key).ask(example))).toContain('"label":"');
    expect(engine.graph.tables.statementCount).toBe(stored);
  });

  it('run on an empty server', async () => {
    const { url, ask } = await serve(await openEngine());
    const [example, ...others] = await examplesFor(createClient({ url: `${url}/graphql`, key: KEY }), true);
    expect([(await ask(example)).items.totalCount, others]).toEqual([0, []]);
  });
});
