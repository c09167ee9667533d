import { describe, expect, it } from 'vitest';
import { seeded } from '../src/common/linalg/random.js';
import { engineWith } from './support/engine.js';
import { clientOf, serve } from './support/http.js';
import { range } from './support/property.js';
import { RECORD } from './support/shop.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const named = (prefix, count) => range(count).map((n) => `${prefix}${n}`);
const catalogue = (items) => items.map((item) => `item:${item} a ex:Item .`).join('\n');
const likes = (user, items) => `user:${user} did:LIKE ${items.map((item) => `item:${item}`).join()} .`;
const rating = (user, item, value) => `user:${user} <urn:semrec:feedback:RATING?value=${value}> item:${item} .`;

async function siteWith(lines) {
  const admin = await serve(await engineWith(lines.join('\n')), ACCESS);
  const anybody = clientOf(admin.url, null);
  return {
    anybody,
    signedIn: async (user) => clientOf(admin.url, await tokenOf(user)),
    train: () => admin.ask('mutation { train(wait: true) { state } }'),
    async visitor(feedback) {
      const { user, token } = (await anybody.ask('mutation { newVisitor { user token } }')).newVisitor;
      const { ask } = clientOf(admin.url, token);
      await ask(RECORD, { feedback: feedback.map((one) => ({ user, at: '2024-01-01T00:00:00Z', ...one })) });
      return { user, ask };
    },
  };
}

const LIST = `{ nodes { item { id } score reasons(first: 9) { kind sentence contribution basedOn { id } }
  paths(first: 9) { sentence steps { to { label } } } } }`;
const listFor = async ({ ask }, args) =>
  (await ask(`{ recommendations(first: 30, ${args}) ${LIST} }`)).recommendations.nodes;
const personalIn = (nodes) =>
  nodes.filter(({ reasons }) => reasons.some(({ kind }) => kind !== 'POPULAR')).map(({ item }) => item.id);

describe("visitors learn nothing of one account holder's", () => {
  const HITS = named('hit', 3);
  const LEFT = named('left', 4);
  const RIGHT = named('right', 4);
  const ALL = ['rare', ...HITS, ...LEFT, ...RIGHT];
  const REQUESTS = [
    ...['AUTO', 'COLLABORATIVE', 'RESOURCE_CONTEXT', 'DEMOGRAPHIC'].map((strategy) => `strategy: ${strategy}`),
    'diversity: 0.9, includeSeen: true',
    'surprises: 2',
  ];

  /** Only Solo has "rare" and an interest in maps. Two worlds swap Solo's other choices with Ann's, so no count differs. */
  async function answersWhere(solos, anns, visitors, choices) {
    const site = await siteWith([
      catalogue(ALL),
      ...named('fan', 5).map((fan) => likes(fan, HITS)),
      likes('solo', ['rare', ...solos]),
      likes('ann', ['other', ...anns]),
      'item:other a ex:Item . item:atlas a ex:Item ; dct:subject ex:Maps . user:solo foaf:topic_interest ex:Maps .',
    ]);
    let last;
    for (let n = 0; n < visitors; n++) {
      last = await site.visitor(choices(n).map((item) => ({ item, kind: 'LIKE' })));
      await last.ask(`mutation { setInterests(user: "${last.user}", interests: [{ topic: "ex:Maps" }]) { added } }`);
    }
    const answers = () =>
      Promise.all(
        REQUESTS.flatMap((request) => [
          listFor(site.anybody, `likes: ["rare"], interests: [{ topic: "ex:Maps" }], ${request}`),
          listFor(last, `user: "${last.user}", ${request}`),
        ]),
      );
    const untrained = await answers();
    await site.train();
    return { untrained, trained: await answers() };
  }

  it.each([
    ['one likes everything', 1, () => ALL],
    ['nine like everything', 9, () => ALL],
    ['nine like only the rare item', 9, () => ['rare']],
    ['each pair of them tries one guess', 8, (n) => ['rare', [LEFT[0], LEFT[1], RIGHT[0], RIGHT[1]][n >> 1]]],
  ])('list, where %s', async (_, visitors, choices) => {
    const one = await answersWhere(LEFT, RIGHT, visitors, choices);
    expect(await answersWhere(RIGHT, LEFT, visitors, choices)).toEqual(one);
    expect(one.trained[0].length).toBeGreaterThan(10);
  });

  /** Only Solo has rated "rare". The two ratings that are compared make the same number of fans. */
  async function predictionsWhere(value, visitors) {
    const random = seeded('raters');
    const site = await siteWith([
      ...named('film', 20).map((item, n) => `item:${item} a ex:Item ; ex:genre ex:g${n % 2} .`),
      'item:rare a ex:Item ; ex:genre ex:g0 .',
      ...named('fan', 40).flatMap((fan) =>
        named('film', 20).map((item) => rating(fan, item, 1 + Math.floor(5 * random()))),
      ),
      ...named('film', 4).map((item) => rating('solo', item, 3)),
      rating('solo', 'rare', value),
    ]);
    let last;
    for (let n = 0; n < visitors; n++)
      last = await site.visitor(['rare', 'film1', 'film2'].map((item, k) => ({ item, kind: 'RATING', value: 3 + k })));
    const ask = (item) =>
      `${item}: predictedRating(item: "${item}") { baseline value paths { sentence contribution } }`;
    const answers = async () =>
      (await last.ask(`{ user(id: "${last.user}") { ${['rare', 'film0', 'film9'].map(ask)} } }`)).user;
    const untrained = await answers();
    await site.train();
    return { untrained, trained: await answers() };
  }

  it.each([
    [1, 1, 2],
    [5, 4, 5],
  ])('rating, where %i of them rate the same item', async (visitors, low, high) => {
    const one = await predictionsWhere(low, visitors);
    const other = await predictionsWhere(high, visitors);
    expect(one.untrained.rare.baseline).toBeGreaterThan(1);
    expect(other.untrained).toEqual(one.untrained);
    // The few weights that training fits are of all ratings, and each moves them a little.
    for (const [item, { baseline, value }] of Object.entries(one.trained))
      expect(other.trained[item]).toMatchObject({
        baseline: expect.closeTo(baseline, 2),
        value: expect.closeTo(value, 2),
      });
  });
});

it('recommends by behaviour on a site whose users are all visitors, once three of them agree', async () => {
  const site = await siteWith([catalogue(['tent', 'stove', 'vase'])]);
  const camper = () => site.visitor(['tent', 'stove'].map((item) => ({ item, kind: 'LIKE' })));
  const found = async () =>
    Promise.all(
      ['AUTO', 'COLLABORATIVE', 'RESOURCE_CONTEXT'].map(async (strategy) =>
        personalIn(await listFor(site.anybody, `likes: ["tent"], strategy: ${strategy}`)),
      ),
    );
  await camper();
  await camper();
  expect(await found()).toEqual([[], [], []]);
  await camper();
  expect(await found()).toEqual([['stove'], ['stove'], ['stove']]);
  await site.train();
  expect(await found()).toEqual([['stove'], ['stove'], ['stove']]);
});

describe('friends', () => {
  /** The first `choosers` of them chose the tent. Strangers make up its fans to ten. */
  async function listAmong(friends, choosers) {
    const site = await siteWith([
      catalogue(['tent', 'vase', ...named('own', friends)]),
      ...range(friends).map((n) => `user:me foaf:knows user:f${n} . ${likes(`f${n}`, [`own${n}`])}`),
      ...range(10).map((n) => likes(n < choosers ? `f${n}` : `stranger${n}`, ['tent'])),
    ]);
    return listFor(await site.signedIn('me'), 'user: "me"');
  }

  it.each([2, 3, 5])('give nothing away where there are only %i', async (friends) =>
    expect(await listAmong(friends, friends)).toEqual(await listAmong(friends, 0)),
  );

  it('count where there are six, with no sign of whether three chose an item or all', async () => {
    const all = await listAmong(6, 6);
    expect(all[0].reasons).toContainEqual(expect.objectContaining({ sentence: 'Popular with people you know.' }));
    expect(all).toEqual(await listAmong(6, 3));
    expect(personalIn(await listAmong(6, 2))).toEqual([]);
  });
});
