import { expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { trendOf } from '../src/learn/training/trend.js';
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
});

it('finds no trend where old stories are read as much as new ones', async () =>
  expect(trendOf((await newsSite((_, random) => Math.floor(60 * random() ** 2))).graph)).toBeUndefined());
