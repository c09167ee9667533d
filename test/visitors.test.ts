import { afterEach, describe, expect, it, vi } from 'vitest';
import { DAY_MS } from '../src/common/time.js';
import { newVisitorId } from '../src/knowledge/definitions/visitor.js';
import { exported, importFiles, openEngine, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { clientOf } from './support/http.js';
import { range } from './support/property.js';
import { callsOf, RECORD, shopOf } from './support/shop.js';
import { ACCESS, tokenOf } from './support/tokens.js';

afterEach(() => vi.useRealTimers());

async function site() {
  vi.useFakeTimers({ toFake: ['Date'] });
  const engine = await openEngine();
  await importFiles(engine, { 'data.ttl': turtle(FILMS) }, { itemClasses: ['ex:Film', 'ex:Book'] });
  const shop = await shopOf(engine, ACCESS);
  async function newVisitor() {
    const { user, token } = (await clientOf(shop.url, null).ask('mutation { newVisitor { user token } }')).newVisitor;
    return { user, token, ...callsOf(clientOf(shop.url, token)) };
  }
  const wait = (days) => (vi.setSystemTime(Date.now() + days * DAY_MS), engine.writes.expireVisitors());
  return { ...shop, newVisitor, wait };
}

const views = (user, count, first = 0) =>
  range(count).map((n) => ({ user, item: 'dune', kind: 'VIEW', id: `e${first + n}` }));
const setInterests = ({ user, ask }, count) =>
  ask('mutation ($user: ID!, $all: [InterestInput!]!) { setInterests(user: $user, interests: $all) { added } }', {
    user,
    all: range(count).map((n) => ({ topic: 'dune', context: `c${n}` })),
  });

describe("a user's own token", () => {
  it('stores no long text, where the admin may', async () => {
    const { newVisitor, record } = await site();
    const { user, refusal } = await newVisitor();
    const long = 'é'.repeat(65);
    for (const name of ['id', 'order', 'context'])
      expect(await refusal(RECORD, { feedback: [{ user, item: 'dune', [name]: long }] })).toBe(
        `LIMIT_EXCEEDED: feedback[0]: A user's ${name} can have at most 128 bytes.`,
      );
    for (const call of [
      `setInterests(user: "${user}", interests: [{ topic: "dune", context: "${long}" }])`,
      `upsertUsers(users: [{ id: "${user}", label: "${long.repeat(4)}" }])`,
    ])
      expect(await refusal(`mutation { ${call} { added } }`)).toMatch(/^LIMIT_EXCEEDED: .* bytes/);
    expect(await record({ user, item: 'dune', context: long })).toMatchObject({ added: 1 });
  });

  it('stores a quota of events, which neither a race nor removing gets round', async () => {
    const { engine, newVisitor, record } = await site();
    const visitor = await newVisitor();
    const { user } = visitor;
    const raced = await Promise.allSettled(range(3).map((n) => visitor.record(...views(user, 1000, 1000 * n))));
    expect(raced.flatMap(({ reason }) => reason?.message ?? [])).toEqual([
      expect.stringMatching(/at most 2000 events/),
    ]);
    const [{ id, eventId }, other] = engine.user(user).feedback({ first: 2 }).nodes;
    await visitor.record({ user, item: 'dune', kind: 'VIEW', id: other.eventId.split(' ')[1] });
    expect(await visitor.write(`removeEvent(user: "${user}", id: "${id}")`)).toMatchObject({ removed: 1 });
    await expect(visitor.record({ user, item: 'dune', id: eventId })).rejects.toThrow('at most 2000 events');
    expect(await record({ user, item: 'emma' })).toMatchObject({ added: 1 });
  });

  it('stores a quota of interests, rejections and attributes', async () => {
    const { user, ask, write } = await (await site()).newVisitor();
    await setInterests({ user, ask }, 500);
    for (const call of [
      `rejectReason(user: "${user}", because: "dune")`,
      `upsertUsers(users: [{ id: "${user}", label: "V" }])`,
    ])
      await expect(write(call)).rejects.toThrow('at most 500 interests, rejections and attributes');
    await write(`removeInterest(user: "${user}", topic: "dune", context: "c0")`);
    await write(`rejectReason(user: "${user}", because: "dune")`);
  });

  it('cannot pass the quota by merging, while an account has room for a full visitor', async () => {
    const { url, newVisitor, record } = await site();
    const [full, other] = [await newVisitor(), await newVisitor()];
    await record(...views(full.user, 2000));
    const merge = ({ write }, into) =>
      write(`mergeUsers(from: "${full.user}", into: "${into}", visitorToken: "${full.token}")`);
    await expect(merge(other, other.user)).rejects.toThrow('at most 2000 events');
    expect(await merge(callsOf(clientOf(url, await tokenOf('ada'))), 'ada')).toMatchObject({ added: 2000 });
  });
});

describe('an abandoned visitor', () => {
  it('goes after 90 days, and leaves nothing, not even a marker', async () => {
    const { engine, newVisitor, wait } = await site();
    const before = await exported(engine);
    const [busy, brief, merged] = [await newVisitor(), await newVisitor(), await newVisitor()];
    await busy.record(...views(busy.user, 700).map((event) => ({ ...event, at: '2001-01-01T00:00:00Z' })));
    await setInterests(busy, 2);
    await brief.record({ user: brief.user, item: 'dune' });
    await brief.write(`removeFeedback(user: "${brief.user}", item: "dune")`);
    await brief.write(`mergeUsers(from: "${merged.user}", into: "${brief.user}", visitorToken: "${merged.token}")`);
    await wait(89);
    expect(engine.user(busy.user).feedback({ first: 1 }).totalCount).toBe(700);
    await wait(3);
    expect(await exported(engine)).toBe(before);
    expect(engine.graph.tables.bookkeeping.section('erased').size).toBe(0);
  });

  it('is not one for whom a backend still records, and keeps what a file says', async () => {
    const { record, upload, history, wait } = await site();
    const [idle, active, imported] = range(3).map(newVisitorId);
    await record(...[idle, active, imported, 'account'].map((user) => ({ user, item: 'dune' })));
    await upload('views.csv', `user,item,kind\n${imported},emma,VIEW`);
    await wait(0);
    await wait(60);
    await record({ user: active, item: 'emma' });
    await wait(60);
    expect(await Promise.all([idle, active, imported, 'account'].map(history))).toEqual([
      undefined,
      ['LIKE dune', 'LIKE emma'],
      ['VIEW emma'],
      ['LIKE dune'],
    ]);
  });

  it('goes by itself', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'Date'] });
    const engine = await openEngine();
    const user = newVisitorId();
    const feedback = [{ user, item: 'tea', kind: 'VIEW' }];
    await engine.execute({ type: 'recordFeedback', feedback, author: `urn:semrec:user:${user}` });
    vi.setSystemTime(Date.now() + 92 * DAY_MS);
    vi.advanceTimersByTime(3_600_000);
    await vi.waitFor(() => expect(engine.user(user)).toBeUndefined());
  });
});
