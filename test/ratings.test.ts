import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { onScale, RATING_STRATEGIES } from '../src/recommend/ratings/predictor.js';
import { semrec } from './support/cli.js';
import { engineWith, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { serve } from './support/http.js';
import { runsOr } from './support/property.js';

const rating = (user, item, value) => `user:${user} <urn:semrec:feedback:RATING?value=${value}> item:${item} .`;

/** Two camps, each of which loves one genre and hates the other, so that no bias tells anything. */
function camps() {
  const random = seeded('camps');
  const lines = Array.from({ length: 40 }, (_, n) => `item:${n} a ex:Item ; ex:genre ex:g${n % 2} .`);
  for (let user = 0; user < 60; user++) {
    lines.push(`user:${user} ex:camp ex:c${user % 2} .`);
    for (let item = 0; item < 40; item++)
      if (random() < 0.5) lines.push(rating(user, item, (user % 2 === item % 2 ? 4 : 1) + Math.round(random())));
  }
  return lines.join('\n');
}

const PREDICTION = `query ($user: ID!, $item: ID!, $strategy: Strategy!) {
  user(id: $user) { predictedRating(item: $item, strategy: $strategy) { value baseline pathCount paths(first: 1000) { contribution sentence steps { from { id } to { id } } } } } }`;

describe('a predicted rating', () => {
  it('is its baseline plus its paths under every strategy, before and after training, and each method sees the camps', async () => {
    const engine = await engineWith(camps());
    const { ask } = await serve(engine);
    for (const isTrained of [false, true]) {
      if (isTrained) await engine.trainer.train();
      for (const strategy of RATING_STRATEGIES) {
        for (const [user, item] of [
          ['0', '2'],
          ['1', '2'],
          ['7', '13'],
          ['8', '13'],
        ]) {
          const { value, baseline, pathCount, paths } = (await ask(PREDICTION, { user, item, strategy })).user
            .predictedRating;
          expect(paths).toHaveLength(pathCount);
          expect(paths.reduce((total, { contribution }) => total + contribution, baseline)).toBeCloseTo(value, 8);
          expect(Math.abs(value - 3)).toBeLessThanOrEqual(2);
          expect(Math.sign(value - baseline), strategy).toBe(
            strategy === 'POPULAR' ? 0 : user % 2 === item % 2 ? 1 : -1,
          );
          for (const { steps } of paths)
            expect([`urn:semrec:user:${user}`, ...steps.map(({ to }) => to.id)]).toEqual([
              ...steps.map(({ from }) => from.id),
              item,
            ]);
        }
      }
    }
  }, 60_000);

  it("rests neither on the user's own rating of the item, nor on that of a single other", async () => {
    const predicted = async (...lines) => {
      const engine = await engineWith(
        [FILMS, rating('cy', 'titanic', 3), rating('ada', 'dune', 4), ...lines].join('\n'),
      );
      return engine.predictRating(engine.user('ada'), 'gladiator').value;
    };
    // The mean of all ratings stays the same.
    const swapped = (user) =>
      [
        [1, 5],
        [5, 1],
      ].map(([a, b]) => predicted(rating(user, 'gladiator', a), rating('dan', 'emma', b)));
    for (const user of ['ada', 'ben']) {
      const [low, high] = await Promise.all(swapped(user));
      expect(low).toBeCloseTo(high, 8);
    }
  });

  it('is null without ratings, and refused for an unknown item or a strategy that has none', async () => {
    const engine = await engineWith(FILMS);
    const { ask, refusal } = await serve(engine);
    expect(await ask(PREDICTION, { user: 'ada', item: 'dune', strategy: 'AUTO' })).toEqual({
      user: { predictedRating: null },
    });
    await engine.execute({
      type: 'recordFeedback',
      feedback: [{ user: 'ben', item: 'dune', kind: 'RATING', value: 4 }],
    });
    expect(await refusal(PREDICTION, { user: 'ada', item: 'dnue', strategy: 'AUTO' })).toMatch(/^NOT_FOUND/);
    expect(await refusal(PREDICTION, { user: 'ada', item: 'dune', strategy: 'RESOURCE_CONTEXT' })).toMatch(
      /predicts no ratings/,
    );
  });

  it('keeps its order when it leans towards whole ratings', () => {
    const value = fc.double({ min: 0, max: 6, noNaN: true });
    fc.assert(
      fc.property(value, value, fc.double({ min: 0, max: 1, noNaN: true }), (a, b, pull) => {
        const [low, high] = [Math.min(a, b), Math.max(a, b)].map((one) => onScale(one, { min: 1, max: 5 }, 1, pull));
        return 1 <= low && low <= high + 1e-12 && high <= 5;
      }),
      { numRuns: runsOr(100) },
    );
  });
});

it('evaluates errors under Given-N, by profile size, and with and without rules', async () => {
  const data = scratch();
  const report = join(scratch(), 'report.json');
  const [world, rules] = filesWith({
    'camps.ttl': turtle(camps()),
    'advice.swrl':
      'camp(?u, c0) ^ genre(?i, g0) -> semrec:likes(?u, ?i)\ncamp(?u, c0) ^ genre(?i, g1) -> semrec:dislikes(?u, ?i)',
  });
  await semrec('import', world, '--item-class', 'ex:Item', '--data', data);
  const evaluated = async (flags) => {
    const { stdout, stderr } = await semrec(
      'evaluate',
      '--only',
      'ratings',
      '--json',
      report,
      '--data',
      data,
      ...flags,
    );
    expect(stderr).toBe('');
    const figures = JSON.parse(readFileSync(report, 'utf8'));
    return {
      stdout,
      figures,
      maes: figures.map(({ errors }) => Object.fromEntries(errors.map(({ strategy, mae }) => [strategy, mae]))),
    };
  };

  const given = await evaluated(['--given', '1', '--train-users', '30', '--test-users', '20', '--rules', rules]);
  expect(given.stdout).toMatch(
    /^Given 1, 30 training users, with .*advice.swrl: \d+ ratings\nPredicted ratings +MAE +RMSE\nAUTO /,
  );
  expect(given.figures[0].errors[0].bySize).toMatchObject([{ from: 1, to: 5, count: given.figures[0].ratings }]);
  const [withRules, without] = given.maes;
  expect(withRules.CONTENT).toBeLessThan(without.CONTENT - 0.1);
  expect(withRules.BIASES).toBe(without.BIASES);

  const random = await evaluated([]);
  expect(random.stdout).toMatch(/MAE by profile size .*11-20/);
  expect(random.maes[0].AUTO).toBeLessThan(0.5 * random.maes[0].BIASES);
}, 60_000);
