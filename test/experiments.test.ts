import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { DAY_MS } from '../src/common/time.js';
import { decodedList, encodedList } from '../src/common/opaque.js';
import { Audience } from '../src/knowledge/definitions/audience.js';
import { readListId } from '../src/knowledge/definitions/list-id.js';
import { running, semrec } from './support/cli.js';
import { exported, importFiles, openEngine } from './support/engine.js';
import { scratch } from './support/folders.js';
import { clientOf, KEY, serve } from './support/http.js';
import { range, SEED } from './support/property.js';
import { bookshop, idsOf } from './support/store.js';
import { ACCESS, BACKEND_KEY } from './support/tokens.js';

const SCENARIO = {
  name: 'home',
  holdout: 0.2,
  arguments: { first: 3 },
  variants: [{ name: 'fresh', share: 0.4, arguments: { strategy: 'NEW' } }],
};
const usersOf = ({ variants }) => Object.fromEntries(variants.map(({ name, users }) => [name, users]));

it('gives each user one variant for good, whatever the request says, and keeps it when the holdout grows', async () => {
  const engine = await bookshop();
  const variantsOf = () =>
    range(500).map((n) => engine.recommend({ user: `p${n}`, scenario: 'home', strategy: 'CONTENT' }).basis().strategy);
  await engine.setScenario(SCENARIO);
  const before = variantsOf();
  for (const [strategy, share] of Object.entries({ POPULAR: 0.2, NEW: 0.4, CONTENT: 0.4 }))
    expect(Math.abs(before.filter((one) => one === strategy).length / 500 - share)).toBeLessThan(0.06);
  await engine.setScenario({ ...SCENARIO, holdout: 0.3 });
  expect(new Set(variantsOf().flatMap((now, n) => (now === before[n] ? [] : `${before[n]} ${now}`)))).toEqual(
    new Set(['CONTENT POPULAR']),
  );
});

it('reports users, rates, revenue and reasons for any days, and counts a user and a retry once', async () => {
  let now = Date.parse('2026-03-01T12:00Z');
  const engine = await bookshop({ clock: () => now });
  await engine.setScenario({
    ...SCENARIO,
    holdout: 0,
    variants: [{ name: 'short', share: 0.5, arguments: { first: 2 } }],
  });
  const { ask } = await serve(engine);
  const truth = { default: { users: 0, buyers: 0 }, short: { users: 0, buyers: 0 } };
  for (const day of [0, 1]) {
    const feedback = [];
    for (const n of range(400)) {
      const list = engine.recommend({ user: `p${n}`, scenario: 'home', includeSeen: true });
      const [item, name] = [idsOf(list)[0], list.nodes.length === 2 ? 'short' : 'default'];
      const event = { user: `p${n}`, item, list: list.listId(), at: new Date(now + DAY_MS / 2).toISOString() };
      const buys = n % (name === 'short' ? 2 : 10) === 0;
      if (day === 0) Object.assign(truth[name], { users: truth[name].users + 1, buyers: truth[name].buyers + buys });
      if (buys)
        feedback.push(
          { ...event, kind: 'VIEW', id: `v${day}-${n}` },
          { ...event, kind: 'CONSUME', order: `o${day}`, amount: 10 },
        );
    }
    now += DAY_MS;
    for (let tries = 0; tries < 2; tries++)
      await ask('mutation ($f: [FeedbackInput!]!) { recordFeedback(feedback: $f) { added } }', { f: feedback });
  }
  const report = async (span = '') =>
    (
      await ask(`{ experiment(scenario: "home" ${span}) { control reasons { shown clicks }
        variants { name users lists revenue purchaseRate { value low high verdict } revenuePerUser { value verdict } } } }`)
    ).experiment;
  const { control, variants, reasons } = await report();
  expect(control).toBe('default');
  expect(variants).toMatchObject(
    Object.entries(truth).map(([name, { users, buyers }]) => ({
      name,
      users,
      lists: 2 * users,
      revenue: 20 * buyers,
      purchaseRate: { value: buyers / users, verdict: name === 'short' ? 'BETTER' : null },
      revenuePerUser: { value: (20 * buyers) / users },
    })),
  );
  expect(sum(reasons.map(({ shown }) => shown))).toBe(2 * (3 * truth.default.users + 2 * truth.short.users));
  expect(sum(reasons.map(({ clicks }) => clicks))).toBe(2 * (truth.default.buyers + truth.short.buyers));
  expect((await report('until: "2026-03-02"')).variants[1]).toMatchObject({
    lists: 2 * truth.short.users,
    revenue: 10 * truth.short.buyers,
  });
  expect((await report('from: "2026-03-03"')).variants[1]).toMatchObject({
    users: 0,
    purchaseRate: { verdict: 'TOO_EARLY' },
  });
  expect((await report('control: "short"')).variants[0].purchaseRate.verdict).toBe('WORSE');
});

it('survives a restart, prints its report, and forgets a deleted user and the counts of old days', async () => {
  const folder = scratch();
  let now = Date.now();
  const first = await openEngine(folder);
  await importFiles(first, { 'likes.csv': 'user,item\nann,a\nbob,b' });
  await first.setScenario({ name: 'home', holdout: 0, arguments: {} });
  const show = (engine, user) => engine.recommend({ user, scenario: 'home' }).listId();
  show(first, 'bob');
  await first.execute({
    type: 'recordFeedback',
    feedback: [{ user: 'ann', item: 'b', kind: 'CONSUME', amount: 7.5, list: show(first, 'ann') }],
  });
  await first.close();
  expect((await semrec('report', 'home', '--from', 'now-1d', '--data', folder)).stdout).toMatch(
    /^Phase 1, since .*\ndefault \(the control\): 2 users, 2 lists\n.*0\.0%\n.*50\.0%\n.*3\.75\n/,
  );

  const second = await openEngine(folder, { clock: () => now });
  show(second, 'ann');
  await second.execute({ type: 'deleteUser', id: 'ann' });
  expect(usersOf(await second.outcomes.experiment({ scenario: 'home' }))).toEqual({ default: 1 });
  now += 402 * DAY_MS;
  show(second, 'cy');
  expect(usersOf(await second.outcomes.experiment({ scenario: 'home' }))).toEqual({ default: 2 });
  expect((await exported(second)).match(/setting:exposures/g)).toHaveLength(1);
});

it.each([1, 2000, 2001, 30_000, 400_000])('counts %d people over several days in bounded room', (count) => {
  const random = seeded(`audience ${SEED}`);
  const days = range(3).map(() => new Audience());
  const hashes = new Set(range(count).map(() => Math.floor(2 ** 32 * random())));
  for (const hash of hashes) for (const day of [hash % 3, hash % 2]) days[day].add(hash);
  const all = new Audience();
  for (const day of days) all.join(Audience.from(JSON.parse(JSON.stringify(day))));
  expect(Math.abs(all.size / hashes.size - 1)).toBeLessThanOrEqual(4 * all.relativeError);
  expect(all.relativeError === 0).toBe(count <= 2000);
  expect(JSON.stringify(all).length).toBeLessThan(12_000);
});

const HALVES = { name: 'home', holdout: 0, arguments: {}, variants: [{ name: 'same', share: 0.5, arguments: {} }] };
const RECORD = 'mutation ($f: [FeedbackInput!]!) { recordFeedback(feedback: $f) { added } }';
const LIST = 'query ($user: ID) { recommendations(user: $user, scenario: "home") { listId nodes { item { id } } } }';
const people = (count) => range(count).map((n) => `p${n}`);
const visitorOf = (n) => `visitor-${String(n).padStart(8, '0')}-0000-0000-0000-000000000000`;
const totalOf = ({ variants }, count) => sum(variants.map((variant) => variant[count]));

/** A scenario in a shop whose clock moves a second with every look at it. */
async function trial(scenario = HALVES) {
  const clock = { now: Date.now() - 200 * DAY_MS };
  const engine = await openEngine(scratch(), { clock: () => (clock.now += 1000) });
  await importFiles(engine, { 'likes.csv': 'user,item\nann,a\nbob,b' });
  await engine.setScenario(scenario);
  const show = (user) => engine.recommend({ user, scenario: 'home', includeSeen: true }).listId();
  return {
    engine,
    clock,
    show,
    variantOf: (user) => readListId(show(user)).variant,
    record: (feedback) =>
      engine.execute({
        type: 'recordFeedback',
        feedback: feedback.map((one) => ({ item: 'a', kind: 'CONSUME', ...one })),
      }),
    report: (request = {}) => engine.outcomes.experiment({ scenario: 'home', ...request }),
  };
}

describe('revenue', () => {
  it('is not what a visitor claims, and a list id that was made or changed by hand is not credited', async () => {
    const { engine, report } = await trial();
    const { url } = await serve(engine, ACCESS);
    const { user, token } = (await clientOf(url, null).ask('mutation { newVisitor { user token } }')).newVisitor;
    const { listId } = (await clientOf(url, token).ask(LIST, { user })).recommendations;
    const fields = decodedList(listId);
    const forged = [
      encodedList(['home', 0, '', 0, 0, 'same', fields[6], 0, fields[8]]),
      encodedList(fields.with(4, '')),
    ];
    for (const [n, list] of forged.entries())
      await clientOf(url, token).ask(RECORD, {
        f: [{ user, item: 'a', kind: 'CONSUME', order: `${n}`, amount: 1e9, list }],
      });
    const { variants, notes } = await report();
    expect(variants.filter(({ users }) => users > 0)).toMatchObject([
      { purchases: 2, revenue: 0, cited: { purchases: 0 } },
    ]);
    expect(notes).toEqual([expect.stringContaining('leaves out 2 purchases that only a browser has reported')]);
    expect(await engine.outcomes.report()).toMatchObject([{ lists: 1, purchases: 0 }]);

    // The backend confirms one of the orders under the customer's own id.
    await clientOf(url, BACKEND_KEY).ask(RECORD, {
      f: [{ user: 'ann', item: 'a', kind: 'CONSUME', order: '0', amount: 12 }],
    });
    expect([totalOf(await report(), 'purchases'), totalOf(await report(), 'revenue')]).toEqual([2, 12]);
  });

  it("is neither lowered by a user's return, nor raised by their claim on an old order", async () => {
    const { engine, clock, show, record, report } = await trial();
    await record([{ user: 'ann', order: 'old', amount: 900, at: clock.now - 30 * DAY_MS }]);
    const list = show('ann');
    await record([{ user: 'ann', item: 'b', order: 'new', amount: 20 }]);
    const feedback = [
      { user: 'ann', item: 'a', kind: 'CONSUME', order: 'old', list },
      { user: 'ann', item: 'b', kind: 'RETURN', order: 'new' },
    ];
    await engine.execute({ type: 'recordFeedback', feedback, author: 'urn:semrec:user:ann' });
    expect([totalOf(await report(), 'purchases'), totalOf(await report(), 'revenue')]).toEqual([1, 20]);
  });

  it('is without what was returned or cancelled', async () => {
    const { engine, clock, show, record, report } = await trial();
    const list = show('ann');
    await record([900, 70].map((amount) => ({ user: 'ann', order: String(amount), amount, list })));
    expect(totalOf(await report(), 'revenue')).toBe(970);
    await record([{ user: 'ann', kind: 'RETURN', order: '900' }]);
    const day = new Date(clock.now).toISOString().slice(0, 10);
    await importFiles(engine, { 'o.csv': `order_id,customer_id,date,sku,status\n70,ann,${day},a,cancelled` });
    for (const variant of (await report()).variants)
      expect(variant).toMatchObject({ revenue: 0, purchaseRate: { value: 0 }, cited: { revenue: 0 } });
  });

  it('counts one huge order up to a cap, and says so', async () => {
    const { show, record, report } = await trial({ ...HALVES, variants: [] });
    people(40).forEach(show);
    await record(people(20).map((user, n) => ({ user, order: user, amount: n === 0 ? 20_000 : 50 })));
    expect(await report()).toMatchObject({
      variants: [{ revenue: 20_950, revenuePerUser: { value: (250 + 19 * 50) / 40 } }],
      revenueCap: 250,
      notes: [expect.stringMatching(/^1 person spent far more.* 250\.00\.$/)],
    });
  });
});

it('counts all that people did after their first list, so that moving purchases about wins nothing', async () => {
  const { show, variantOf, record, report } = await trial();
  const users = people(1000);
  await record(users.slice(0, 50).map((user) => ({ user, order: 'before', amount: 99 })));
  const bought = users.filter((_, n) => n % 4 === 0);
  users.forEach(show);
  await record(
    bought.map((user) => ({
      user,
      order: user,
      amount: 10,
      list: variantOf(user) === 'same' ? show(user) : undefined,
    })),
  );
  const result = await report();
  const [control, same] = result.variants;
  expect([totalOf(result, 'revenue'), control.cited.revenue, same.cited.revenue]).toEqual([2500, 0, same.revenue]);
  expect(same.purchaseRate).toMatchObject({
    verdict: 'TOO_EARLY',
    missing: expect.stringMatching(/could still be chance.* day/),
  });
  expect(Math.sign(same.purchaseRate.low) + Math.sign(same.purchaseRate.high)).toBe(0);
  expect(result.notes).toEqual([expect.stringContaining('allow for what people had bought before')]);
});

describe('a phase', () => {
  it('begins with each change of variants or shares, and with no other edit', async () => {
    const { engine, show, record, report } = await trial({ ...HALVES, variants: [] });
    const users = people(600);
    await record(users.slice(0, 200).map((user) => ({ user, kind: 'VIEW', list: show(user) })));
    users.forEach(show);
    await engine.setScenario(HALVES);
    await record(users.filter((_, n) => n % 5 === 0).map((user) => ({ user, kind: 'VIEW', list: show(user) })));
    users.forEach(show);
    await engine.setScenario({ ...HALVES, title: [{ text: 'For you' }] });

    const [earlier, current] = [await report({ phase: 1 }), await report()];
    expect([earlier, current].map((one) => [one.phase.number, totalOf(one, 'users'), totalOf(one, 'clicks')])).toEqual([
      [1, 600, 200],
      [2, 600, 120],
    ]);
    expect(current.phases).toEqual([earlier.phase, { number: 2, from: earlier.phase.until }]);
    expect(current.variants[1].clickRate.verdict).toBe('TOO_EARLY');
    await expect(report({ phase: 3 })).rejects.toThrow('there is no phase 3. The scenario has 1, 2.');
  });

  it('is gone with its scenario, so that another of that name starts empty', async () => {
    const { engine, show, record, report } = await trial();
    const list = show('ann');
    await record([{ user: 'ann', amount: 5, list }]);
    await engine.execute({ type: 'removeScenario', name: 'home' });
    expect(await exported(engine)).not.toMatch(/setting:(participants|phases|exposures)/);
    await engine.setScenario(HALVES);
    await record([{ user: 'ann', kind: 'VIEW', list }]);
    const empty = await report();
    expect(['users', 'lists', 'clicks', 'revenue'].map((count) => totalOf(empty, count))).toEqual([0, 0, 0, 0]);
    expect(await engine.outcomes.report()).toEqual([]);
  });
});

it('withholds the verdict where a variant has lost some of its users', async () => {
  const { engine, show, report } = await trial({
    ...HALVES,
    variants: [{ name: 'broken', share: 0.5, arguments: { first: 1 } }],
  });
  const isBroken = (user) => engine.recommend({ user, scenario: 'home' }).nodes.length === 1;
  people(2000)
    .filter((user, n) => !(isBroken(user) && n % 4 === 0))
    .forEach(show);
  const { mismatch, variants } = await report();
  expect(mismatch).toMatch(/broken has 4[\d.]+% of the people and should have 50%.*sample ratio mismatch/);
  expect(variants[1].purchaseRate).toEqual({ value: 0 });
});

describe('no rate is bent by', () => {
  it('a crash', async () => {
    const folder = scratch();
    const engine = await openEngine(folder);
    await importFiles(engine, { 'likes.csv': 'user,item\nann,a' });
    await engine.setScenario({ ...HALVES, variants: [] });
    await engine.close();
    const server = await running(['serve', '--data', folder], { SEMREC_ADMIN_KEY: KEY });
    const { ask } = clientOf(server.url);
    for (const [n, user] of people(40).entries()) {
      const list = (await ask(LIST, { user })).recommendations.listId;
      if (n < 10) await ask(RECORD, { f: [{ user, item: 'a', kind: 'CONSUME', list }] });
    }
    await server.stop('SIGKILL');
    expect((await (await openEngine(folder)).outcomes.experiment({ scenario: 'home' })).variants).toMatchObject([
      { users: 40, purchaseRate: { value: 0.25 }, cited: { purchases: 10 } },
    ]);
  });

  it('signing in, after which people keep the variant that they met first', async () => {
    const { engine, show, variantOf, record, report } = await trial();
    const visitors = range(600).map(visitorOf);
    const variants = visitors.map(variantOf);
    await record(visitors.map((user) => ({ user, kind: 'VIEW', list: show(user) })));
    const steps = visitors.map((from, n) => ({ command: { type: 'mergeUsers', from, into: `p${n % 150}` } }));
    await engine.writes.execute({ type: 'together', steps });
    expect(people(150).map(variantOf)).toEqual(variants.slice(0, 150));
    const result = await report();
    expect([totalOf(result, 'users'), ...result.variants.map(({ clickRate }) => clickRate.value)]).toEqual([150, 1, 1]);
  });

  it('another node, whose list ids hold wherever the secret is the same', async () => {
    const [one, other] = [await trial(), await trial()];
    const credited = () => other.engine.outcomes.withoutForgedLists([{ list: one.show('ann') }])[0].list !== undefined;
    expect(credited()).toBe(false);
    for (const { engine } of [one, other]) engine.outcomes.signWith([KEY]);
    expect(credited()).toBe(true);
  });

  it('a deletion, and whoever comes back is counted', async () => {
    const { engine, show, record, report } = await trial({ ...HALVES, variants: [] });
    people(4).forEach(show);
    await record(people(2).map((user) => ({ user })));
    for (const id of ['p1', 'p2']) await engine.execute({ type: 'deleteUser', id });
    expect((await report()).variants).toMatchObject([{ users: 2, purchaseRate: { value: 0.5 } }]);
    show('p1');
    expect((await report()).variants).toMatchObject([{ users: 3, purchases: 1 }]);
  });

  it('the expiry of visitors', async () => {
    const { engine, clock, show, report } = await trial({ ...HALVES, variants: [] });
    for (const user of ['ann', visitorOf(1), visitorOf(2)]) show(user);
    for (const user of ['ann', visitorOf(1)]) {
      const feedback = [{ user, item: 'a', kind: 'VIEW' }];
      await engine.execute({ type: 'recordFeedback', feedback, author: `urn:semrec:user:${user}` });
    }
    expect((await report()).variants).toMatchObject([{ users: 3, clicks: 2 }]);
    clock.now += 92 * DAY_MS;
    await engine.writes.expireVisitors();
    expect((await report()).variants).toMatchObject([{ users: 1, clickRate: { value: 1 } }]);
  });
});
