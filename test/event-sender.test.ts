import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../client/index.js';
import { createApi } from '../src/serve/http/api.js';
import { BROWSER, eventually, pageAt } from './support/browser.js';
import { KEY, serve } from './support/http.js';
import { range } from './support/property.js';
import { bookshop } from './support/store.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const NEVER = { waitMs: 3_600_000 };
const countOf = (engine, user) => engine.user(user)?.feedback({ first: 1 }).totalCount ?? 0;
const view = (user, more = {}) => ({ user, item: 'dune', kind: 'VIEW', ...more });

function storageWith(entries = new Map()) {
  return {
    get length() {
      return entries.size;
    },
    key: (n) => [...entries.keys()][n],
    getItem: (key) => entries.get(key),
    setItem: (key, value) => entries.set(key, value),
    removeItem: (key) => entries.delete(key),
  };
}

async function shop() {
  const engine = await bookshop();
  const url = `${(await serve(engine, ACCESS)).url}/graphql`;
  const line = { isUp: true, requests: 0 };
  const send = (...call) => (
    line.requests++,
    line.isUp ? fetch(...call) : Promise.reject(new TypeError('fetch failed'))
  );
  const sender = (key, options?) => createClient({ url, key, fetch: send }).events({ ...NEVER, ...options });
  return { engine, line, sender, url };
}

describe('tracked events', () => {
  it('add up where they are lines of one order', async () => {
    const { engine, sender } = await shop();
    const events = sender(KEY);
    for (const value of [1, 2]) events.track(view('cy', { kind: 'CONSUME', order: '9', value, amount: 5 * value }));
    await events.flush();
    expect(engine.user('cy').feedback({ first: 9 }).nodes).toMatchObject([{ value: 3 }]);
  });

  it('do not come back from a closed page once they are removed', async () => {
    const { engine, sender } = await shop();
    const token = await tokenOf('cy');
    const entries = new Map();
    const events = sender(token, { storage: storageWith(entries) });
    events.track(view('cy'));
    const leftBehind = storageWith(new Map(entries));
    await events.flush();
    await engine.execute({ type: 'removeEvent', user: 'cy', id: engine.user('cy').feedback({ first: 1 }).nodes[0].id });
    expect([await sender(token, { storage: leftBehind }).flush(), leftBehind.length, countOf(engine, 'cy')]).toEqual([
      true,
      0,
      0,
    ]);
  });

  it('of a visitor reach the account that they are merged into, once each, and no other', async () => {
    const { engine, sender, url } = await shop();
    const { user, token: visitorToken } = (await createClient({ url }).newVisitor()).newVisitor;
    let key = visitorToken;
    const events = sender(() => key);
    events.track(view(user, { id: 'sent twice' }));
    await events.flush();
    for (const id of ['sent twice', 'waiting']) events.track(view(user, { id }));
    key = await tokenOf('cy');
    expect(await events.flush()).toBe(false);
    await createClient({ url, key }).mergeUsers({ from: user, into: 'cy', visitorToken });
    expect([await events.flush(), countOf(engine, 'cy'), countOf(engine, user)]).toEqual([true, 2, 0]);
    const stranger = createClient({ url, key: await tokenOf('di') });
    await expect(stranger.recordFeedback({ feedback: view(user) })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  });

  it('cost one request a batch once the quota is full', async () => {
    const { engine, sender, line, url } = await shop();
    const { user, token } = (await createClient({ url }).newVisitor()).newVisitor;
    await engine.execute({ type: 'recordFeedback', feedback: range(2000).map((n) => view(user, { id: `e${n}` })) });
    const onDropped = vi.fn();
    const events = sender(token, { onDropped });
    range(40).forEach(() => events.track(view(user)));
    expect([await events.flush(), line.requests, onDropped.mock.calls.length]).toEqual([false, 1, 40]);
  });

  it('wait through an expired token, and flush says so', async () => {
    const { engine, line, sender } = await shop();
    let token = await tokenOf('cy', { exp: 1 });
    const onDropped = vi.fn();
    const events = sender(async () => token, { onDropped });
    range(40).forEach((n) => events.track(view('cy', { kind: 'CONSUME', order: `o${n}` })));
    expect([await events.flush(), line.requests]).toEqual([false, 1]);
    token = await tokenOf('cy');
    expect([await events.flush(), countOf(engine, 'cy'), onDropped.mock.calls]).toEqual([true, 40, []]);
  });

  it('wait through a key function that fails, and a server that is away', async () => {
    const { engine, line, sender } = await shop();
    const events = sender(vi.fn(async () => KEY).mockRejectedValueOnce(new Error('no session')));
    events.track(view('cy'));
    line.isUp = false;
    expect([await events.flush(), await events.flush()]).toEqual([false, false]);
    line.isUp = true;
    expect([await events.flush(), countOf(engine, 'cy')]).toEqual([true, 1]);
  });

  it('of several tabs all outlive them, and count once whoever sends them', async () => {
    const { engine, sender } = await shop();
    const storage = storageWith(new Map([['cart', 'kept']]));
    const tabs = range(2).map(() => sender(KEY, { storage }));
    for (const tab of [...tabs, ...tabs]) tab.track(view('cy'));
    expect([await sender(KEY, { storage }).flush(), countOf(engine, 'cy')]).toEqual([true, 4]);
    expect([await tabs[0].flush(), countOf(engine, 'cy'), storage.length]).toEqual([true, 4, 1]);
  });

  it('of somebody who has signed out hold up nobody, and go when they are back', async () => {
    const { engine, line, sender } = await shop();
    const storage = storageWith();
    const [cy, di] = await Promise.all(['cy', 'di'].map((user) => tokenOf(user)));
    sender(cy, { storage }).track(view('cy'));
    const events = sender(di, { storage });
    events.track(view('di'));
    expect([await events.flush(), countOf(engine, 'cy'), countOf(engine, 'di')]).toEqual([true, 0, 1]);
    line.requests = 0;
    events.track(view('di'));
    expect([await events.flush(), line.requests]).toEqual([true, 1]);
    expect([await sender(cy, { storage }).flush(), countOf(engine, 'cy'), storage.length]).toEqual([true, 1, 0]);
  });

  it('are not called delivered while the key is that of another user', async () => {
    const { engine, sender } = await shop();
    let token = await tokenOf('di');
    const events = sender(() => token);
    events.track(view('cy'));
    expect(await events.flush()).toBe(false);
    token = await tokenOf('cy');
    expect([await events.flush(), countOf(engine, 'cy')]).toEqual([true, 1]);
  });

  it('arrive although the storage refuses, or holds rubbish', async () => {
    const { engine, sender } = await shop();
    const refuse = () => {
      throw new Error('The quota has been exceeded.');
    };
    const rubbish = storageWith();
    sender(KEY, { storage: rubbish }).track(view('ed'));
    rubbish.setItem(rubbish.key(0), '{');
    for (const storage of [{ length: 1, key: refuse, setItem: refuse, removeItem: refuse }, rubbish]) {
      const events = sender(KEY, { storage });
      events.track(view('cy'));
      expect(await events.flush()).toBe(true);
    }
    expect(countOf(engine, 'cy')).toBe(2);
  });
});

describe.runIf(BROWSER)('in a browser', () => {
  /** A site that has the client, a slow source of tokens, and the API. It notes each request to the API. */
  async function site(options = {}) {
    const engine = await bookshop();
    const api = await createApi(engine, { keys: [KEY], ...ACCESS, ...options });
    const token = await tokenOf('cy');
    const server = createServer((request, response) => {
      const answer = (type, body) => response.writeHead(200, { 'content-type': type }).end(body);
      if (request.url.startsWith('/graphql')) api.handler(request, response);
      else if (request.url.endsWith('.js')) answer('text/javascript', readFileSync(`dist/client${request.url}`));
      else if (request.url === '/token') setTimeout(() => answer('text/plain', token), 50);
      else answer('text/html', '<link rel="icon" href="data:,">');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => (server.closeAllConnections(), server.close(), api.close()));
    return { engine, server, origin: `http://127.0.0.1:${server.address().port}` };
  }

  /** As text, since the test runner would rewrite the import of a function. */
  const start = (page, options = '') =>
    page.evaluate(`(async () => {
      const { createClient } = await import('/index.js');
      const key = () => (window.fetching = fetch('/token').then((answer) => answer.text()));
      window.events = createClient({ url: '/graphql', key }).events({ waitMs: 3600000, ${options} });
      await window.fetching;
    })()`);
  const track = (page, events) => page.evaluate((all) => all.forEach(window.events.track), events);

  it('a click arrives when the page is left, although the key function fetches its token', async () => {
    const { engine, origin } = await site();
    const page = await pageAt(origin);
    await start(page, 'storage: null');
    await track(page, [view('cy')]);
    await page.goto(`${origin}/next`);
    await eventually(() => countOf(engine, 'cy')).toBe(1);
  });

  it('100 events arrive when the page is closed, and what is over 64 kB at the next visit', async () => {
    const { engine, origin } = await site();
    const page = await pageAt(origin);
    const reopened = async () => {
      const next = await page.context().newPage();
      await next.goto(origin);
      await start(next);
      return next;
    };
    await start(page);
    await track(
      page,
      range(100).map(() => view('cy')),
    );
    await page.close({ runBeforeUnload: true });
    await eventually(() => countOf(engine, 'cy')).toBe(100);

    const second = await reopened();
    await track(
      second,
      range(400).map(() => view('cy', { context: 'x'.repeat(120) })),
    );
    await second.goto(`${origin}/next`);
    await eventually(() => countOf(engine, 'cy')).toBeGreaterThan(200);
    expect(countOf(engine, 'cy')).toBeLessThan(500);
    const third = await reopened();
    expect(await third.evaluate('events.flush().then((isDone) => [isDone, localStorage.length])')).toEqual([true, 0]);
    expect(countOf(engine, 'cy')).toBe(500);
  });

  it('a cacheable query to another origin has no preflight', async () => {
    const pages = await site();
    const { server, origin } = await site({ allowOrigin: [pages.origin], cacheSeconds: 30 });
    const methods = [];
    server.prependListener('request', ({ method }, response) => {
      methods.push(method);
      // As a node of a cluster does.
      response.setHeader('semrec-position', '7');
    });
    // The page of `pageAt` itself may not leave its origin.
    const page = await (await pageAt(pages.origin)).context().newPage();
    await page.goto(pages.origin);
    const labels = await page.evaluate(`import('/index.js').then(async ({ createClient }) => {
      const { item } = createClient({ url: '${origin}/graphql', cacheable: true });
      return [(await item({ id: 'dune' })).item.label, (await item({ id: 'bad' })).item.label];
    })`);
    expect([labels, methods]).toEqual([
      ['Dune', 'Breaking Bad'],
      ['GET', 'GET'],
    ]);
  });
});
