import { describe, expect, it } from 'vitest';
import { Engine } from '../src/serve/engine/engine.js';
import { engineWith, exported, importFiles, openEngine, ranked, short, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { serve } from './support/http.js';

const ids = ({ nodes }) => nodes.map(({ item }) => item.id);

it('merges a visitor into an account, whose own statements win, and leaves nothing of the visitor', async () => {
  const engine = await engineWith(`${FILMS} user:ada ex:town "Ulm" ; foaf:topic_interest ex:epic .
    user:v1 ex:town "Rome" ; ex:seats 4 ; wi:not_interested_in ex:epic , ex:romance .`);
  const { ask } = await serve(engine);
  await ask(
    'mutation { recordFeedback(feedback: [{ user: "v1", item: "dune", id: "e1" }, { user: "v1", item: "emma", kind: VIEW }]) { added } }',
  );
  for (let attempt = 0; attempt < 2; attempt++) await ask('mutation { mergeUsers(from: "v1", into: "ada") { added } }');
  const ada = engine.user('ada');
  expect(ada.feedback({ first: 9 }).nodes.map(({ item, eventId }) => [item.id, eventId])).toEqual([
    ['dune', 'e1'],
    ['emma', undefined],
    ['alien', undefined],
  ]);
  expect(ada.interests({ first: 0 }).map(({ topic, weight }) => [short(topic.id), weight])).toEqual([
    ['epic', 1],
    ['romance', -1],
  ]);
  expect([ada.values('ex:town'), ada.values('ex:seats')]).toEqual([['Ulm'], [4]]);
  expect(await exported(engine)).not.toContain('user:v1');
});

it('finds the users who are most likely to want an item, as scoring everybody would', async () => {
  const engine = await engineWith(community().join('\n'));
  const { ask } = await serve(engine);
  const { prospects } = (
    await ask('{ item(id: "17") { prospects(first: 3) { user { id } recommendation { score } } } }')
  ).item;
  const all = engine
    .users({ first: 999 })
    .nodes.flatMap(({ id }) =>
      engine
        .recommend({ user: id, candidates: ['17'], first: 1 })
        .nodes.map(({ score }) => ({ user: { id }, recommendation: { score } })),
    );
  expect(prospects).toEqual(all.sort((a, b) => b.recommendation.score - a.recommendation.score).slice(0, 3));
});

it('hides an item at once or from a time on, until it is shown again', async () => {
  const engine = await engineWith(FILMS);
  const { ask, refusal } = await serve(engine);
  const isOffered = () =>
    [ranked(engine, { user: 'ada' }), engine.items({ first: 9 }).nodes.map(({ id }) => id)].map((list) =>
      list.includes('aliens'),
    );
  for (const [call, expected] of [
    ['hideItem(id: "aliens")', false],
    ['hideItem(id: "aliens", at: "2999-01-01T00:00:00Z")', true],
    ['hideItem(id: "aliens", at: "2020-01-01T00:00:00Z")', false],
    ['showItem(id: "aliens")', true],
  ]) {
    await ask(`mutation { ${call} { added } }`);
    expect(isOffered(), call).toEqual([expected, expected]);
    expect(engine.explain('aliens', { user: 'ada' }).exclusions).toEqual(expected ? [] : ['Hidden or expired.']);
  }
  expect(await refusal('mutation { hideItem(id: "nope") { added } }')).toMatch(/^NOT_FOUND/);
});

describe('a scenario', () => {
  const SAVE = 'mutation ($scenario: ScenarioInput!) { setScenario(scenario: $scenario) { name } }';
  const LIST =
    'query ($user: ID) { recommendations(user: $user, scenario: "home") { listId nodes { item { id } evidence { kind } } } }';

  it("gives what a request leaves out, and keeps its constraints under the request's", async () => {
    const { ask, refusal } = await serve(await engineWith(FILMS));
    const where = { property: 'dbo:director', exists: true };
    await ask(SAVE, { scenario: { name: 'home', arguments: { first: 2, where, exclude: ['titanic'] } } });
    const list = async (more) =>
      ids(
        (await ask(`{ recommendations(user: "ada", scenario: "home" ${more}) { nodes { item { id } } } }`))
          .recommendations,
      );
    expect(await list('')).toEqual(['aliens', 'gladiator']);
    expect(await list('first: 1')).toEqual(['aliens']);
    expect(await list('first: 9, exclude: ["gladiator"], where: { property: "dbo:genre", exists: true }')).toEqual([
      'aliens',
    ]);
    expect(await refusal('{ recommendations(scenario: "hoem") { listId } }')).toMatch(/Did you mean "home"/);
    expect(await refusal(SAVE, { scenario: { name: 'x', arguments: { domain: 'ex:Flim' } } })).toMatch(
      /^NOT_FOUND: arguments/,
    );
    expect(await refusal(SAVE, { scenario: { name: 'x', holdout: 2 } })).toMatch(/from 0 to 1/);
  });

  it('holds the same users out, and reports what came of each group through a restart', async () => {
    const folder = scratch();
    const engine = await Engine.open(folder);
    await importFiles(engine, { 'all.ttl': turtle(community().join('\n')) }, { itemClasses: ['ex:Item'] });
    const { ask, refusal } = await serve(engine);
    const users = Array.from({ length: 100 }, (_, n) => String(n));
    const listsAt = async (holdout) => {
      await ask(SAVE, { scenario: { name: 'home', holdout } });
      const lists = await Promise.all(
        users.map(async (user) => ({ user, ...(await ask(LIST, { user })).recommendations })),
      );
      return lists.map((list) => ({
        ...list,
        isHeldOut: list.nodes.every(({ evidence }) => evidence.every(({ kind }) => kind === 'POPULAR')),
      }));
    };
    const few = await listsAt(0.2);
    const more = await listsAt(0.5);
    const [fewOut, moreOut] = [few, more].map((lists) =>
      lists.filter(({ isHeldOut }) => isHeldOut).map(({ user }) => user),
    );
    expect(Math.abs(fewOut.length - 20) + Math.abs(moreOut.length - 50)).toBeLessThan(20);
    expect(moreOut).toEqual(expect.arrayContaining(fewOut));

    const [held, served] = [true, false].map((isOut) => more.find(({ isHeldOut }) => isHeldOut === isOut));
    const event = ({ user, listId, nodes }, kind) => ({ user, item: nodes[0].item.id, kind, list: listId });
    const RECORD = 'mutation ($feedback: [FeedbackInput!]!) { recordFeedback(feedback: $feedback) { added } }';
    const click = event(served, 'VIEW');
    await ask(RECORD, { feedback: [event(held, 'VIEW'), click, click, event(served, 'CONSUME')] });
    expect(await refusal(RECORD, { feedback: [{ ...event(held, 'VIEW'), list: 'made up' }] })).toMatch(
      /not the id of a list/,
    );
    await ask(LIST, {});
    await engine.close();
    const out = fewOut.length + moreOut.length;
    expect(await (await openEngine(folder)).outcomes.report()).toMatchObject([
      { scenario: 'home', arm: 'PERSONAL', lists: 200 - out, clicks: 2, purchases: 1, users: 1 },
      { scenario: 'home', arm: 'HOLDOUT', lists: out, clicks: 1, purchases: 0, users: 1 },
      { scenario: 'home', arm: 'ANONYMOUS', lists: 1, clicks: 0, purchases: 0, users: 0 },
    ]);
  });
});

it('previews and imports an upload, names it as its sender does, and removes its source', async () => {
  const engine = await openEngine();
  const { ask, refusal } = await serve(engine);
  const file = (name, text) => ({
    file: { name, base64: Buffer.from(text).toString('base64'), itemClass: 'schema:Product' },
  });
  const PREVIEW = 'query ($file: Upload!) { preview(file: $file) { counts { rows } sample } }';
  const IMPORT = 'mutation ($file: Upload!) { importFile(file: $file) { addedFacts } }';
  const shop = file('shop.csv', 'id;name;price\n007;Tea;1,50\n');
  expect((await ask(PREVIEW, shop)).preview).toEqual({
    counts: { rows: 1 },
    sample: [
      ['id', 'label', 'id', 'name', 'price'],
      ['007', 'Tea', '007', 'Tea', '1.5'],
    ],
  });
  expect(engine.graph.tables.statementCount).toBe(0);
  await ask(IMPORT, shop);
  expect(engine.item('007').number('price')).toBe(1.5);
  expect(await refusal(IMPORT, file('bad.ttl', '\noops'))).toMatch(/^INVALID_FILE: bad.ttl:2: /);
  expect(await refusal(IMPORT, file('../up.ttl', ''))).toMatch(/not the name of a file/);
  await ask('mutation { removeSource(name: "shop.csv") { removed } }');
  expect(engine.graph.tables.statementCount).toBe(0);
});
