import { parse } from 'graphql';
import { describe, expect, it, vi } from 'vitest';
import { createClient } from '../client/index.js';
import { KEY, serve } from './support/http.js';
import { range } from './support/property.js';
import { bookshop } from './support/store.js';

async function shop(options?) {
  const engine = await bookshop();
  return { engine, url: `${(await serve(engine, { public: true, ...options })).url}/graphql` };
}

it("takes GraphQL Code Generator's documents, as a tree or as text", async () => {
  const { request } = createClient(await shop());
  const text = 'query ($id: ID!) { item(id: $id) { price } }';
  for (const document of [parse(text, { noLocation: true }), new String(text)])
    expect(await request(document, { id: 'dune' })).toEqual({ item: { price: 14 } });
});

describe('events', () => {
  it('go in batches, and count once although an answer was lost', async () => {
    const { engine, url } = await shop();
    let calls = 0;
    const losingFirst = async (...call) => {
      const response = await fetch(...call);
      if (++calls === 1) throw new TypeError('fetch failed');
      return response;
    };
    const events = createClient({ url, key: KEY, fetch: losingFirst }).events({ waitMs: 5 });
    const before = engine.graph.events.size;
    range(50).forEach(() => events.track({ user: 'cy', item: 'dune', kind: 'VIEW' }));
    await vi.waitFor(() => expect([calls, engine.graph.events.size - before]).toEqual([3, 50]), 10_000);
    expect([await events.flush(), engine.graph.events.size - before]).toEqual([true, 50]);
  });

  it('lose only the one that the server refuses, and say so', async () => {
    const { engine, url } = await shop();
    const { user, token } = (await createClient({ url }).newVisitor()).newVisitor;
    const dropped = [];
    const events = createClient({ url, key: token }).events({
      onDropped: ({ item }, { code }) => dropped.push([item, code]),
    });
    for (const item of ['dune', 'gone', 'cafe', 'bad']) events.track({ user, item, kind: 'VIEW' });
    expect([await events.flush(), await events.flush()]).toEqual([false, true]);
    expect(dropped).toEqual([['gone', 'NOT_FOUND']]);
    expect(engine.graph.interactions.byUser.count(engine.user(user).node)).toBe(3);
  });
});

it('lets only good answers to anonymous GET queries be kept, and only where the server says so', async () => {
  const headerOf = async (server, client, call) => {
    let headers;
    const noting = async (...request) => {
      const response = await fetch(...request);
      headers = response.headers;
      return response;
    };
    await call(createClient({ url: server.url, cacheable: true, fetch: noting, ...client })).catch(() => {});
    return `${headers.get('cache-control')}; ${headers.get('vary')}`;
  };
  const [caching, plain] = [await shop({ cacheSeconds: 30 }), await shop()];
  const list = (client) => client.recommendations({ recent: ['dune'] });
  expect(await headerOf(caching, {}, list)).toBe('public, max-age=30; authorization, accept');
  expect([
    await headerOf(plain, {}, list),
    await headerOf(caching, { key: KEY }, list),
    await headerOf(caching, {}, (client) => client.recommendations({ user: 'ann' })),
    await headerOf(caching, {}, (client) => client.newVisitor()),
  ]).toEqual(range(4).map(() => 'no-store; null'));
  const keyed = await fetch(`${caching.url}?query={__typename}`, {
    headers: { authorization: `Bearer ${KEY}`, 'content-type': 'application/json' },
  });
  expect([keyed.status, keyed.headers.get('cache-control')]).toEqual([200, 'no-store']);
});
