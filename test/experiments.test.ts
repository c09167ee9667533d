import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { DAY_MS } from '../src/common/time.js';
import { Audience } from '../src/knowledge/definitions/audience.js';
import { compare } from '../src/learn/experiments/comparison.js';
import { semrec } from './support/cli.js';
import { exported, importFiles, openEngine } from './support/engine.js';
import { scratch } from './support/folders.js';
import { serve } from './support/http.js';
import { range, SEED } from './support/property.js';
import { bookshop, idsOf } from './support/store.js';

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
  expect((await report('until: "2026-03-01"')).variants[1]).toMatchObject({
    lists: truth.short.users,
    revenue: 10 * truth.short.buyers,
  });
  expect((await report('from: "2026-03-03"')).variants[1]).toMatchObject({
    users: 0,
    purchaseRate: { verdict: 'TOO_EARLY' },
  });
  expect((await report('control: "short"')).variants[0].purchaseRate.verdict).toBe('WORSE');
});

it('survives a restart, prints its report, and forgets a deleted user and old days', async () => {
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
    /^default \(the control\): 2 users, 2 lists\n.*0\.0%\n.*50\.0%\n.*3\.75\n/,
  );

  const second = await openEngine(folder, { clock: () => now });
  show(second, 'ann');
  await second.execute({ type: 'deleteUser', id: 'ann' });
  expect(usersOf(await second.outcomes.experiment({ scenario: 'home' }))).toEqual({ default: 1 });
  now += 402 * DAY_MS;
  show(second, 'cy');
  expect(usersOf(await second.outcomes.experiment({ scenario: 'home' }))).toEqual({ default: 1 });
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

describe('in simulated experiments, with users who come back many times,', () => {
  const EXPERIMENTS = 400;
  /** Keen people both come back more and buy more, so that counting their visits as independent would be far off. */
  function visitorsOf(random, count, lift) {
    const audience = new Audience();
    const revenues = range(count).map(() => {
      audience.add(Math.floor(2 ** 32 * random()));
      const keenness = random() ** 3;
      let spent = 0;
      for (let visits = 1 + Math.floor(30 * keenness); visits > 0; visits--)
        if (random() < 0.04 * lift * keenness) spent += 5 - 20 * Math.log(1 - random());
      return spent;
    });
    const sampleOf = (values) => ({ users: audience.size, usersError: audience.relativeError, values });
    return { revenue: sampleOf(revenues.filter(Boolean)), purchase: sampleOf(revenues.filter(Boolean).map(() => 1)) };
  }
  /** Over all degrees of keenness. */
  function truthOf(lift) {
    const grid = range(20_000)
      .map((n) => ((n + 0.5) / 20_000) ** 3)
      .map((keenness) => [1 + Math.floor(30 * keenness), 0.04 * lift * keenness]);
    const mean = (of) => sum(grid.map(of)) / grid.length;
    return {
      revenue: mean(([visits, chance]) => 25 * visits * chance),
      purchase: mean(([visits, chance]) => 1 - (1 - chance) ** visits),
    };
  }

  it.each([
    [600, 1],
    [600, 1.3],
    [4000, 1],
    [4000, 1.3],
  ])('the interval of %d users holds a true lift of %d about 95%% of the time', (count, lift) => {
    const random = seeded(`experiments ${SEED} ${count} ${lift}`);
    const pairs = range(EXPERIMENTS).map(() => [lift, 1].map((one) => visitorsOf(random, count, one)));
    for (const measure of ['purchase', 'revenue']) {
      const truth = truthOf(lift)[measure] - truthOf(1)[measure];
      const results = pairs.map(([variant, control]) => compare(variant[measure], control[measure]));
      const shareOf = (holds) => results.filter(holds).length / EXPERIMENTS;
      const missed =
        lift === 1
          ? shareOf(({ verdict }) => /BETTER|WORSE/.test(verdict))
          : shareOf(({ low, high }) => truth < low || truth > high);

      expect(missed).toBeGreaterThan(0.015);
      expect(missed).toBeLessThan(0.085);
    }
  });

  it('a few users are too early to tell, however they differ', () => {
    const sample = (users, buyers) => ({ users, usersError: 0, values: range(buyers).map(() => 1) });
    expect(compare(sample(50, 40), sample(50, 2)).verdict).toBe('TOO_EARLY');
    expect(compare(sample(1000, 100), sample(1000, 100)).verdict).toBe('TOO_EARLY');
    expect(compare(sample(50_000, 5000), sample(50_000, 5000)).verdict).toBe('NO_DIFFERENCE');
  });
});
