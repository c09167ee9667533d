import { expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { paceOf } from '../src/learn/training/pace.js';
import { importFiles, openEngine, ranked, sentences } from './support/engine.js';

const DAY_MS = 86_400_000;

/** Sixty days of readers, who choose among four stories of the day that `dayOf` gives. */
async function newsSite(dayOf) {
  const random = seeded('news');
  const rows = ['user,item,kind,at'];
  for (let day = 0; day < 60; day++) {
    for (let n = 0; n < 40; n++) {
      const [user, story] = [100, 4].map((count) => Math.floor(count * random()));
      rows.push(
        `u${user},${dayOf(day, random)}-${story},VIEW,${new Date(1.7e12 + (day + random()) * DAY_MS).toISOString()}`,
      );
    }
  }
  const engine = await openEngine();
  await importFiles(engine, { 'reads.csv': rows.join('\n') });
  return engine;
}

it('learns that the latest stories matter, and follows new feedback at once', async () => {
  const engine = await newsSite((day) => day);
  await engine.trainer.train();
  for (const user of [undefined, 'u1'])
    for (const id of ranked(engine, { user, first: 3 })) expect(parseInt(id)).toBeGreaterThan(55);

  const feedback = Array.from({ length: 30 }, (_, n) => ({
    user: `u${n}`,
    item: 'scoop',
    kind: 'VIEW',
    at: 1.7e12 + 60 * DAY_MS,
  }));
  await engine.execute({ type: 'recordFeedback', feedback });
  await engine.execute({ type: 'deleteUser', id: 'u0' });
  const [first] = engine.recommend({ first: 1 }).nodes;
  expect(sentences(engine, first.item.id, {})).toEqual(['29 people chose this lately.', 'Popular with 29 people.']);
  expect(first.paths(9).reduce((total, { contribution }) => total + contribution, 0)).toBeCloseTo(first.score, 6);
  expect(sentences(engine, '20-0', {})).toEqual([expect.stringMatching(/^Popular with \d+ people/)]);
});

it('learns what follows a story that training never saw, and forgets it when a reader leaves', async () => {
  const engine = await newsSite((day) => day);
  await engine.trainer.train();
  const feedback = ['x', 'y', 'z'].flatMap((user) =>
    ['scoop', 'sequel'].map((item, n) => ({ user, item, kind: 'VIEW', at: 1.7e12 + 60 * DAY_MS + n })),
  );
  await engine.execute({ type: 'recordFeedback', feedback });
  const wentOn = () => sentences(engine, 'sequel', { recent: ['scoop'] }).filter((one) => one.includes('went on'));
  expect(ranked(engine, { recent: ['scoop'], first: 10 })).toContain('sequel');
  expect(wentOn()).toHaveLength(1);
  await engine.execute({ type: 'deleteUser', id: 'z' });
  expect(wentOn()).toEqual([]);
});

it('shows in a replay that it follows the news, where a split by time cannot', async () => {
  const engine = await newsSite((day) => day);
  const [replayed, frozen] = await Promise.all(
    ['replay', 'time'].map(async (split) => {
      const { results } = await engine.evaluate({ split, k: 10, users: 200, seed: '1', strategies: ['AUTO'] });
      return Object.fromEntries(results.map(({ strategy, ndcg }) => [strategy, ndcg]));
    }),
  );
  expect(replayed.AUTO).toBeGreaterThan(2 * Math.max(replayed.POPULAR, frozen.AUTO, 0.1));
  // A day's first readers choose among stories that nobody has read, so only a leak could find them all.
  expect(replayed.AUTO).toBeLessThan(0.7);
});

it('finds no trend where old stories are read as much as new ones', async () =>
  expect(paceOf((await newsSite((_, random) => Math.floor(60 * random() ** 2))).graph)).toBeUndefined());
