import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { engineWith, importFiles, openEngine, ranked, scores } from './support/engine.js';
import { serve } from './support/http.js';
import { range } from './support/property.js';

const dayOf = (day) => new Date(Date.UTC(2025, 0, 1 + day)).toISOString();
const LENGTH = 40;

/** Two shelves of films. People stay on one, start anywhere, and go on from each film to the next. */
async function cinema({ isTimed = true } = {}) {
  const random = seeded('cinema');
  const films = ['a', 'b'].flatMap((shelf) => range(LENGTH).map((n) => `${shelf}${n},Film ${shelf}${n}`));
  const views = range(240).flatMap((user) => {
    const start = Math.floor(LENGTH * random());
    const time = (n) => (isTimed ? `,${dayOf(Math.floor(300 * seeded(`${user}`)()) + n)}` : '');
    return range(6).map((n) => `u${user},${'ab'[user % 2]}${(start + n) % LENGTH},CONSUME${time(n)}`);
  });
  const engine = await openEngine();
  await importFiles(
    engine,
    {
      'films.csv': ['id,title', ...films].join('\n'),
      'views.csv': [`user,item,kind${isTimed ? ',at' : ''}`, ...views].join('\n'),
    },
    { itemClasses: ['schema:Movie'] },
  );
  await engine.trainer.train();
  const watch = (user, items) =>
    engine.execute({
      type: 'recordFeedback',
      feedback: items.map((item, n) => ({ user, item, kind: 'CONSUME', at: Date.parse(dayOf(400 + n)) })),
    });
  return { engine, watch };
}

describe('where feedback has times', () => {
  it('offers what follows the newest item, in either order of the same history, and says so', async () => {
    const { engine, watch } = await cinema();
    await watch('ann', ['a5', 'a20']);
    await watch('bob', ['a20', 'a5']);
    expect([ranked(engine, { user: 'ann' })[0], ranked(engine, { user: 'bob' })[0]]).toEqual(['a21', 'a6']);
    const { a21, a19 } = scores(engine, { user: 'ann' });
    expect(a21).toBeGreaterThan(a19 + 1);

    const [reason] = engine.recommend({ user: 'ann' }).nodes[0].reasons(1);
    expect(reason.sentence()).toBe('People who watched Film a20 went on to watch this.');
    expect(reason.sentence('de')).toBe('Wer „Film a20“ gesehen hat, hat danach oft dies gesehen.');
  });

  it('does not say of a book that people went on to watch it', async () => {
    const { engine, watch } = await cinema();
    await engine.execute({ type: 'removeFacts', turtle: '<urn:semrec:item:a21> a schema:Movie .' });
    await importFiles(engine, { 'books.csv': 'id,title\na21,Film a21' }, { itemClasses: ['schema:Book'] });
    await watch('ann', ['a5', 'a20']);
    const [reason] = engine.explain('a21', { user: 'ann' }).recommendation.reasons(1);
    expect(reason.sentence()).toBe('People who watched Film a20 went on to choose this.');
  });

  it("takes a visitor's clicks as `recent`, leaves them out of the list, and stores nothing", async () => {
    const { engine } = await cinema();
    const { ask } = await serve(engine);
    const before = engine.graph.statementCount;
    const listAfter = async (recent) =>
      (
        await ask(
          'query ($recent: [ID!]) { recommendations(recent: $recent, includeSeen: true) { nodes { item { id } } } }',
          { recent },
        )
      ).recommendations.nodes.map(({ item }) => item.id);
    expect((await listAfter(['b3', 'b30']))[0]).toBe('b31');
    const list = await listAfter(['b30', 'unknown', 'b3']);
    expect(list[0]).toBe('b4');
    expect(list.filter((id) => id === 'b3' || id === 'b30')).toEqual([]);
    expect(engine.graph.statementCount).toBe(before);
  });

  it("lets a long-standing customer's taste survive a stray click", async () => {
    const { engine, watch } = await cinema();
    await watch(
      'ann',
      range(12).map((n) => `a${n}`),
    );
    const top = ranked(engine, { user: 'ann', recent: ['b7'], first: 5 });
    expect(top[0]).toBe('a12');
    expect(top.filter((id) => id.startsWith('a')).length).toBeGreaterThanOrEqual(3);
  });

  it('measures the next item with `evaluate`', async () => {
    const { engine } = await cinema();
    const { results } = await engine.evaluate({ split: 'next-item', k: 1, users: 60, seed: '1', strategies: ['AUTO'] });
    expect(results.map(({ strategy }) => strategy)).toEqual(['AUTO', 'POPULAR']);
    expect(results[0].recall).toBeGreaterThan(0.9);
    expect(results[1].recall).toBeLessThan(0.2);
  });
});

it('learns no order from feedback without times', async () => {
  const { engine } = await cinema({ isTimed: false });
  const { nodes } = engine.recommend({ recent: ['a5', 'a20'] });
  expect(nodes[0].item.id).toMatch(/^a/);
  expect(nodes.flatMap(({ evidence }) => evidence.map(({ kind }) => kind))).not.toContain('SEQUENCE');
  expect(ranked(engine, { recent: ['a20', 'a5'] })).toEqual(ranked(engine, { recent: ['a5', 'a20'] }));
  await expect(engine.evaluate({ split: 'next-item', k: 1, users: 9, seed: '1' })).rejects.toThrow(
    /needs users with feedback at several times/,
  );
});

describe('after episode 3 comes episode 4, where the sequence is stated', () => {
  const episodes = (factsOf) =>
    range(7)
      .map((n) => `ex:e${n} a ex:Film ; rdfs:label "Episode ${n}" ; ${factsOf(n)} .`)
      .join('\n');

  it.each([
    ['by a link to the next', (n) => `schema:nextItem ex:e${n + 1}`],
    ['by a link to the one before', (n) => `dbo:previousWork ex:e${n - 1}`],
    ['by numbers', (n) => `schema:partOfSeries ex:show ; schema:episodeNumber ${n}`],
    [
      'by numbers within seasons',
      (n) => `schema:partOfSeries ex:show ; schema:seasonNumber ${1 + (n >> 2)} ; schema:episodeNumber ${1 + (n % 4)}`,
    ],
  ])('%s', async (_, factsOf) => {
    const engine = await engineWith(episodes(factsOf));
    const { nodes } = engine.recommend({ likes: ['ex:e3'] });
    expect(nodes[0].item.label()).toBe('Episode 4');
    expect(nodes[0].score).toBeGreaterThan(nodes[1].score);
    expect(nodes[0].reasons(1)[0].sentence()).toMatch(
      /^(The sequel to|The follow-up to|Comes next after) Episode 3, which you liked\.$/,
    );
  });
});
