import { describe, expect, it } from 'vitest';
import {
  configure,
  engineWith,
  importFiles,
  openEngine,
  ranked,
  scores,
  sentences,
  short,
  turtle,
} from './support/engine.js';
import { serve } from './support/http.js';

const likes = (table) =>
  Object.entries(table)
    .map(
      ([user, items]) =>
        `user:${user} did:LIKE ${items
          .split(' ')
          .map((item) => `item:${item}`)
          .join()} .`,
    )
    .join('\n');

/** Groups of two keep these worlds small enough to judge by eye. */
async function inPairs(engine) {
  await engine.execute({ type: 'updateSettings', settings: { minGroupSize: 2 } });
  return engine;
}
const engineOf = async (body, options = {}) => inPairs(await engineWith(body, options));
const personal = (engine, request) =>
  engine
    .recommend({ first: 99, ...request })
    .nodes.filter((node) => node.evidence.some(({ kind }) => kind !== 'POPULAR'))
    .map(({ item }) => item.id);

describe.each(['untrained', 'trained'])('behaviour, %s,', (state) => {
  const ready = async (body) => {
    const engine = await engineOf(body);
    if (state === 'trained') await engine.trainer.train();
    return engine;
  };
  const LISTENERS = likes({ solo: 'rare secret hit', a: 'hit pair other', b: 'hit pair', c: 'secret other' });

  it('passes through a group, never a name', async () => {
    const engine = await ready(`${LISTENERS} user:me did:LIKE item:hit .`);
    const [path] = engine.explain('pair', { user: 'me', strategy: 'COLLABORATIVE' }).recommendation.paths(9);
    expect(path.sentence()).toBe('You liked hit, and 2 people who tried it chose this.');
    expect(path.steps.map(({ to, origin }) => [to.label(), origin])).toEqual([
      ['hit', 'STATED'],
      ['2 people', 'LEARNED'],
      ['pair', 'LEARNED'],
    ]);
  });

  it("does not replay a single listener's list, however the likes are combined", async () => {
    const engine = await ready(`${LISTENERS} user:me did:LIKE item:rare .`);
    for (const strategy of ['AUTO', 'COLLABORATIVE', 'RESOURCE_CONTEXT']) {
      expect(personal(engine, { user: 'me', strategy, includeSeen: true })).toEqual([]);
      expect(personal(engine, { user: 'me', likes: ['other'], strategy })).not.toContain('secret');
    }
  });

  it('makes no link of the asker and one other person, at the usual group size', async () => {
    const engine = await engineWith(likes({ me: 'x y', only: 'x y' }), {});
    if (state === 'trained') await engine.trainer.train();
    expect(personal(engine, { user: 'me', includeSeen: true })).toEqual([]);
    expect(personal(engine, { likes: ['x'] })).toEqual([]);
  });

  it('drops a link once feedback behind it is taken back', async () => {
    const engine = await ready(likes({ me: 'x y', only: 'x y' }));
    await engine.execute({ type: 'removeFeedback', user: 'me', item: 'y' });
    expect(personal(engine, { user: 'me' })).toEqual([]);
  });

  it('obeys a larger group size at once', async () => {
    const engine = await ready(LISTENERS);
    expect(personal(engine, { likes: ['hit'] })).toEqual(['pair']);
    await engine.execute({ type: 'updateSettings', settings: { minGroupSize: 3 } });
    expect(personal(engine, { likes: ['hit'] })).toEqual([]);
    await expect(engine.execute({ type: 'updateSettings', settings: { minGroupSize: 1 } })).rejects.toThrow(
      'from 2 to 100',
    );
  });

  it('counts new feedback at once, also that of others', async () => {
    const engine = await ready(LISTENERS);
    await engine.execute({
      type: 'recordFeedback',
      feedback: ['a', 'b'].map((user) => ({ user, item: 'fresh', kind: 'LIKE' })),
    });
    expect(personal(engine, { likes: ['pair'] })).toContain('fresh');
  });
});

it('counts a dislike against what the same people chose', async () => {
  const engine = await engineOf(likes({ a: 'x y', b: 'x y', c: 'x y z', d: 'z' }));
  await engine.trainer.train();
  const paths = engine
    .explain('y', { dislikes: ['x'] })
    .recommendation.paths(9)
    .filter(({ kind }) => kind === 'SIMILAR_TASTE');
  expect(paths.map((path) => [path.sentence(), Math.sign(path.contribution)])).toEqual([
    ['You disliked x, and this appeals to the same people.', -1],
  ]);
});

it('says "but" after a low rating', async () => {
  const engine = await engineOf(
    `${likes({ a: 'x y', b: 'x y' })} user:me <urn:semrec:feedback:RATING?value=1> item:x .`,
  );
  await engine.trainer.train();
  expect(sentences(engine, 'y', { user: 'me' })).toEqual([
    'Already chosen by 2 people.',
    'You gave a rating of 1 to x, but 2 people who tried it chose this.',
  ]);
});

it('recommends to a newcomer what people with the same attributes, interests or age chose', async () => {
  const engine = await engineOf(`${likes({ a: 'x', b: 'x', c: 'y', d: 'y', e: 'z', f: 'z', g: 'w' })}
    ${likes({ h: 'h', i: 'i' })} ${['h', 'i'].map((id) => `user:${id} ex:town "Cork" ; foaf:age 35 ; foaf:topic_interest ex:Maps .`).join(' ')}
    user:a ex:town "Cork" . user:b ex:town "Cork" . user:c foaf:age 31 . user:d foaf:age 38 . user:g ex:job "vet" .
    user:e foaf:topic_interest ex:Maps . user:f wi:preference [ wi:topic ex:Maps ] . user:me ex:town "Cork" ; foaf:age 35 ; ex:job "vet" .
    ex:Maps skos:broader ex:Geography .`);
  await configure(engine, { attributes: ['ex:town', 'age'].map((property) => ({ property, use: 'NAMED' })) });
  const request = { user: 'me', interests: [{ topic: 'ex:Maps', weight: 1 }], strategy: 'DEMOGRAPHIC' };
  expect(ranked(engine, request).sort()).toEqual(['x', 'y', 'z']);
  expect(
    ['x', 'y', 'z'].map((item) => sentences(engine, item, request).find((text) => text.includes('share'))),
  ).toEqual([
    '2 people who share your town (Cork) chose this.',
    '2 people who share your age (about 36) chose this.',
    '2 people who share your interest in Maps chose this.',
  ]);
});

it('recommends what some of enough friends chose, where knowing is mutual and following is not', async () => {
  const engine = await engineOf(`${likes({ a: 'x y', b: 'x z', c: 'c', d: 'd', fan1: 'w', fan2: 'w' })}
    user:me schema:follows user:a ; foaf:knows user:c , user:d . user:b foaf:knows user:me .
    user:fan1 schema:follows user:me . user:fan2 schema:follows user:me .`);
  expect(personal(engine, { user: 'me' })).toEqual(['x']);
  expect(sentences(engine, 'x', { user: 'me' })).toContain('Popular with people you know.');
});

describe('resource contexts', () => {
  const crowd = (api, count) => Array.from({ length: count }, (_, n) => `ex:${api}${n} ex:uses ex:${api} .`).join('\n');
  const made = (person, ...apis) =>
    `ex:${person} a ex:Developer , owl:Thing ; foaf:made ex:by-${person} . ex:by-${person} ex:uses ${apis.map((api) => `ex:${api}`).join()} .`;

  async function mashups() {
    const engine = await openEngine();
    const body = [
      ...['social', 'feed', 'maps', 'mail', 'pay'].map((api) => `ex:${api} a ex:Api .`),
      crowd('social', 414),
      crowd('feed', 795),
      made('me', 'social', 'feed'),
      made('stranger', 'pay'),
      made('s1', 'social', 'maps'),
      made('s2', 'social', 'maps'),
      made('f1', 'feed', 'mail'),
      made('f2', 'feed', 'mail'),
    ];
    await importFiles(
      engine,
      { 'a.ttl': turtle(body.join('\n')) },
      { itemClasses: ['ex:Api'], userClasses: ['ex:Developer'] },
    );
    return inPairs(engine);
  }

  it('need only the two classes, and count a resource of degree 418 for more than one of 799, and owl:Thing for nothing', async () => {
    const engine = await mashups();
    const { user } = await (
      await serve(engine)
    ).ask('{ user(id: "ex:me") { similarUsers { user { id } similarity shared { id } } } }');
    expect(
      user.similarUsers.map(({ user: { id }, shared }) => [short(id), shared.map((one) => short(one.id))]),
    ).toEqual([
      ['s1', ['social']],
      ['s2', ['social']],
      ['f1', ['feed']],
      ['f2', ['feed']],
    ]);
    const [s1, , f1] = user.similarUsers.map(({ similarity }) => similarity);
    expect(
      scores(engine, { user: 'ex:me', strategy: 'RESOURCE_CONTEXT', candidates: ['ex:maps', 'ex:mail', 'ex:pay'] }),
    ).toEqual({
      maps: expect.closeTo((2 * s1) / 4, 8),
      mail: expect.closeTo((2 * f1) / 4, 8),
    });
  });

  it("do not let one person's like stand out", async () => {
    const engine = await engineOf(
      `${likes({ m: 'x h z', n: 'x h' })} item:h ex:related item:y , item:z . item:y a ex:Item . item:z a ex:Item .`,
      { itemClasses: ['ex:Item'] },
    );
    const { y, z } = scores(engine, { likes: ['x'], strategy: 'RESOURCE_CONTEXT' });
    expect([y > 0, z]).toEqual([true, y]);
  });

  it('reach as far as the setting says', async () => {
    const engine = await mashups();
    await engine.execute({ type: 'updateSettings', settings: { contextDistance: 1 } });
    expect(engine.similarUsers(engine.user('ex:me'), 9)).toEqual([]);
  });
});
