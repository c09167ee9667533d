import { distance } from 'fastest-levenshtein';
import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { engineWith, ranked, short } from './support/engine.js';
import { clientOf, serve } from './support/http.js';
import { range, runsOr, SEED } from './support/property.js';
import { bookshop, idsOf } from './support/store.js';

describe.each(['items', 'recommendations'])('search on %s', (field) => {
  const searcher = async (engine) => {
    const { ask } = clientOf((await serve(engine, { public: true })).url, null);
    const query = `query ($search: String) { ${field}(search: $search) { nodes { ${field === 'items' ? 'id' : 'item { id }'} } } }`;
    return async (search) => (await ask(query, { search }))[field].nodes.map((node) => (node.item ?? node).id);
  };

  it('finds words in any order, by their start and despite a typo, the best match first', async () => {
    const find = await searcher(await bookshop());
    const expected = {
      'breking bad': ['bad'],
      'BAD, breaking': ['bad'],
      bad: ['bad', 'badlands'],
      chess: ['gambit'],
      dune: ['dune', 'messiah', 'children'],
      dnue: ['dune', 'messiah', 'children'],
      'the dune messiah': ['messiah'],
      'wiz eart': ['earthsea'],
      'cafe soc': ['cafe'],
      'queens gambit': ['gambit'],
      'worm desert': ['dune'],
      chemistyr: ['bad'],
      'dune chess': [],
      '%': [],
    };
    for (const [search, ids] of Object.entries(expected)) expect(await find(search), search).toEqual(ids);
    await expect(find('a'.repeat(201))).rejects.toThrow(/length of search/);
  });

  it('follows writes, and reads no text that is closed', async () => {
    const engine = await bookshop();
    const find = await searcher(engine);
    await engine.execute({ type: 'upsertItems', items: [{ id: 'duchess', label: '東京の寿司' }] });
    expect([await find('寿司'), await find('devonshire')]).toEqual([['duchess'], ['duchess']]);
    await engine.execute({ type: 'hideItem', id: 'badlands' });
    expect(await find('badlands')).toEqual([]);
    await engine.execute({ type: 'updateSettings', settings: { unpublish: ['description'] } });
    expect([await find('devonshire'), await find('devonshyre'), await find('gambit')]).toEqual([[], [], ['gambit']]);
  });
});

it('lets taste break near ties only, by paths that add up', async () => {
  const engine = await engineWith(`
    ex:red a ex:Item ; rdfs:label "Red tent" ; ex:brand ex:fell . ex:blue a ex:Item ; rdfs:label "Blue tent" ; ex:brand ex:bivvy .
    ex:peg a ex:Item ; rdfs:label "Peg" ; ex:description "For a tent." ; ex:brand ex:fell ; ex:colour "red" .
    ex:boot a ex:Item ; rdfs:label "Boot" ; ex:brand ex:fell ; ex:colour "red" .`);
  expect(ranked(engine, { search: 'tent' })).toEqual(['blue', 'red', 'peg']);
  expect(ranked(engine, { search: 'tent', likes: ['ex:boot'] })).toEqual(['red', 'blue', 'peg']);
  const [first] = engine.recommend({ search: 'tent', likes: ['ex:boot'] }).nodes;
  expect(first.reasons(9).map((reason) => reason.sentence())).toEqual([
    'From fell, like Boot, which you liked.',
    'Matches your search.',
  ]);
  expect(sum(first.reasons(9).map(({ contribution }) => contribution))).toBeCloseTo(first.score, 6);
  expect(engine.explain('ex:boot', { search: 'tent' }).exclusions).toEqual(['Does not match the search.']);
});

it('finds what reading every label would, on any page', async () => {
  const random = seeded(`search ${SEED}`);
  const upTo = (count) => Math.floor(random() * count);
  const word = () =>
    range(4 + upTo(3))
      .map(() => 'kqxz'[upTo(4)])
      .join('');
  const labels = range(600).map(() => range(1 + upTo(3)).map(word));
  const engine = await engineWith(
    labels.map((words, n) => `ex:${n} a ex:Item ; rdfs:label "${words.join(' ')}" .`).join('\n'),
  );
  const swaps = (typed) =>
    range(typed.length - 1).map((n) => typed.slice(0, n) + typed[n + 1] + typed[n] + typed.slice(n + 2));
  const isTypo = (typed, one) => typed.length >= 4 && (distance(typed, one) <= 1 || swaps(typed).includes(one));
  for (let run = 0; run < runsOr(60); run++) {
    const typed = range(1 + upTo(2)).map(() => word().slice(0, 1 + upTo(6)));
    const matching = (fits) =>
      range(600).filter((n) => typed.every((part) => labels[n].some((one) => fits(part, one))));
    const isFound = (part) => labels.flat().some((one) => one.startsWith(part));
    const likeliest = matching((part, one) => one.startsWith(part) || (!isFound(part) && isTypo(part, one)));
    const expected =
      likeliest.length > 0 ? likeliest : matching((part, one) => one.startsWith(part) || isTypo(part, one));
    const search = typed.join(' ');
    const listed = [];
    for (let after, more = true; more;) {
      const page = engine.recommend({ search, first: 50, after });
      listed.push(...idsOf(page));
      [after, more] = [page.endCursor, page.hasNextPage];
    }
    expect(
      listed.map((id) => Number(short(id))).sort((a, b) => a - b),
      search,
    ).toEqual(expected);
    expect(engine.items({ search, first: 1 }).totalCount).toBe(expected.length);
  }
});
