import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { clientOf, serve } from './support/http.js';
import { range, runsOr, SEED } from './support/property.js';
import { bookshop, daysAgo, firstReasonOf, idsOf } from './support/store.js';

async function merchandised(rules, engine?) {
  engine ??= await bookshop();
  await engine.setScenario({ name: 'home', holdout: 0, arguments: {}, ...rules });
  return { engine, list: (request = {}) => engine.recommend({ scenario: 'home', first: 4, ...request }) };
}

describe('a pin', () => {
  it("puts an item in its place, with the admin's words, for those to whom it can be offered", async () => {
    const reason = [{ text: 'Book of the week.' }, { text: 'Buch der Woche.', language: 'de' }];
    const { engine, list } = await merchandised({
      pins: [
        { item: 'gambit', place: 2, reason },
        { item: 'dune', place: 6 },
      ],
    });
    const first = list();
    expect(idsOf(first).indexOf('gambit')).toBe(1);
    expect(idsOf(first)).not.toContain('dune');
    expect([firstReasonOf(first, 1), firstReasonOf(first, 1, 'de')]).toEqual(['Book of the week.', 'Buch der Woche.']);
    const second = list({ after: first.endCursor });
    expect([idsOf(second)[1], firstReasonOf(second, 1)]).toEqual(['dune', 'Featured.']);
    expect(engine.explain('dune', { scenario: 'home', first: 4 }).rank).toBe(6);
    expect(idsOf(list({ user: 'ann' }))).not.toContain('gambit');
    await engine.execute({ type: 'deleteItem', id: 'gambit' });
    expect(idsOf(list())).not.toContain('gambit');
  });

  it('holds for its span of time, and through the whole of its last day', async () => {
    const day = (days) => daysAgo(days).slice(0, 10);
    const topUnder = async (span) =>
      idsOf((await merchandised({ pins: [{ item: 'cafe', place: 1, ...span }] })).list())[0] === 'cafe';
    expect([
      await topUnder({ from: day(1), until: day(0) }),
      await topUnder({ until: day(1) }),
      await topUnder({ from: day(-1) }),
    ]).toEqual([true, false, false]);
  });
});

it('boosts and buries by a rule that no customer is told', async () => {
  const { engine } = await merchandised({
    boosts: [
      { where: { property: ['added'], min: 'now-30d' }, weight: 5 },
      { where: { property: ['author'], oneOf: ['Frank Herbert'] }, weight: -5 },
    ],
  });
  const { ask } = clientOf((await serve(engine, { public: true })).url, null);
  const { recommendations } = await ask(
    '{ recommendations(scenario: "home", first: 12) { nodes { item { id } reasons { sentence about { id } paths { sentence steps { origin } because { id } } } } } }',
  );
  const ids = idsOf(recommendations);
  expect([ids.slice(0, 2).sort(), ids.slice(-3).sort()]).toEqual([
    ['darkness', 'dispossessed'],
    ['children', 'dune', 'messiah'],
  ]);
  const featured = (sentence) => ({ sentence, about: null, paths: [{ sentence, steps: [], because: [] }] });
  expect(recommendations.nodes[0].reasons[0]).toEqual(featured('Featured.'));
  expect(recommendations.nodes[11].reasons.at(-1)).toEqual(featured('Shown less often here.'));
});

it("caps each value's share of a page, or that of the named ones", async () => {
  const countsUnder = async (cap) => {
    const authors = (await merchandised({ caps: [{ property: 'author', ...cap }] }))
      .list({ user: 'ann', first: 8 })
      .nodes.map(({ item }) => item.text('author'));
    return ['Frank Herbert', 'Ursula K. Le Guin', ''].map(
      (name) => authors.filter((author) => author.startsWith(name)).length,
    );
  };
  expect(await countsUnder({ share: 0.25 })).toEqual([2, 2, 8]);
  expect(await countsUnder({ share: 0.1, values: ['frank herbert'] })).toEqual([1, 3, 8]);
});

it('serves every item once, within the caps and with scores that add up, under any rules', async () => {
  const engine = await bookshop();
  const all = engine.items({ first: 99 }).nodes.map(({ id }) => id);
  const random = seeded(`merchandising ${SEED}`);
  const upTo = (count) => Math.floor(random() * count);
  for (let run = 0; run < runsOr(60); run++) {
    const pins = range(upTo(4)).map(() => ({ item: all[upTo(12)], place: 1 + upTo(16) }));
    const caps = range(upTo(2)).map(() => ({ property: 'author', share: 0.1 + random() / 2 }));
    const boosts = [{ where: { property: ['price'], min: 10 + upTo(12) }, weight: random() - 0.5 }];
    const { list } = await merchandised({ pins, caps, boosts }, engine);
    const request = { first: 1 + upTo(7), diversity: upTo(2) / 2, surprises: upTo(2) };
    const served = [];
    for (let after, more = true; more;) {
      const page = list({ ...request, after });
      const unpinned = page.nodes.filter(({ item }) => !pins.some((pin) => pin.item === item.id));
      for (const { share } of request.surprises ? [] : caps)
        for (const { item } of unpinned)
          expect(
            unpinned.filter((other) => other.item.text('author') === item.text('author')).length,
          ).toBeLessThanOrEqual(Math.max(1, share * request.first));
      for (const node of page.nodes)
        expect(sum(node.reasons(99).map(({ contribution }) => contribution))).toBeCloseTo(node.score, 6);
      expect(page.nodes.length).toBeLessThanOrEqual(request.first);
      served.push(...idsOf(page));
      [after, more] = [page.endCursor, page.hasNextPage];
    }
    expect(served.sort(), JSON.stringify({ pins, caps, request })).toEqual(all);
  }
});

it.each([
  [{ pins: [{ item: 'dnue' }] }, 'pins[0]: item: there is no item "dnue"'],
  [{ pins: [{ item: 'dune', place: 0 }] }, 'pins[0]: a place is counted from 1'],
  [{ pins: [{ item: 'dune', from: '2030-01-02', until: '2030-01-01' }] }, 'pins[0]: `from` comes after `until`'],
  [{ pins: [{ item: 'dune', until: '2030' }] }, 'pins[0]: "2030" is not a date'],
  [{ boosts: [{ where: { property: 'autor', exists: true }, weight: 1 }] }, 'Did you mean "author"'],
  [{ caps: [{ property: 'author', share: 30 }] }, 'caps[0]: a share must be over 0, and at most 1'],
  [{ holdout: 0.5, variants: [{ name: 'b', share: 0.6 }] }, 'add up to more than 1'],
  [{ variants: [{ name: 'holdout', share: 0.1 }] }, 'the name "holdout" is taken'],
  [{ variants: [{ name: 'b', share: 0.1, arguments: { domain: 'flims' } }] }, 'variants[0]: '],
])('refuses %j', async (rules, message) => {
  const { refusal } = await serve(await bookshop());
  expect(
    await refusal('mutation ($s: ScenarioInput!) { setScenario(scenario: $s) { name } }', {
      s: { name: 'home', ...rules },
    }),
  ).toContain(message);
});
