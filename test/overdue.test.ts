import { afterAll, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { Deadline, within } from '../src/common/scheduling/deadline.js';
import { Engine } from '../src/serve/engine/engine.js';
import { EX, importFiles, turtle } from './support/engine.js';
import { scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { range } from './support/property.js';

const HISTORY = range(60).map(String);
const ALL = range(5000).map(String);

const engine = await Engine.open(scratch());
afterAll(() => engine.close());
const lines = [
  ...community({ items: ALL.length }),
  ...HISTORY.map(
    (id, n) => `user:ann <urn:semrec:feedback:LIKE?at=${new Date(1e12 + n * 1e7).toISOString()}> item:${id} .`,
  ),
];
await importFiles(engine, { 'data.ttl': turtle(lines.join('\n')) }, { itemClasses: ['ex:Item'] });

const overdue = (read) => within(new Deadline({ soft: -1, hard: Infinity }), read);
const idsOf = ({ nodes }) => nodes.map(({ item }) => item.id);
const anchorsOf = ({ nodes }) =>
  new Set(nodes.flatMap((node) => node.reasons(1000).flatMap(({ basedOn }) => basedOn.map(({ id }) => id))));

function expectExplained({ nodes }) {
  for (const node of nodes)
    expect(sum(node.reasons(1000).map(({ contribution }) => contribution))).toBeCloseTo(node.score, 6);
}

it('starts an overdue list from the cart and the newest items, and leaves out all that were seen', () => {
  const inTime = engine.recommend({ user: 'ann', first: 100 });
  const late = overdue(() => engine.recommend({ user: 'ann', first: 100 }));
  expect(anchorsOf(inTime).size).toBeGreaterThan(12);
  expect([...anchorsOf(late)].sort()).toEqual(expect.arrayContaining(['59']));
  expect([...anchorsOf(late)].filter((id) => Number(id) < 48)).toEqual([]);
  expect(idsOf(late)).toHaveLength(100);
  expect(idsOf(late).filter((id) => HISTORY.includes(id))).toEqual([]);
  expectExplained(late);
  expect(anchorsOf(overdue(() => engine.recommend({ user: 'ann', cart: ['4999'] })))).toContain('4999');
});

it('gives the best of the most popular candidates, where it has no time for all', () => {
  const prefer = [{ where: { property: [`${EX}colour`], oneOf: [`${EX}c1`] }, weight: 1 }];
  const request = { likes: range(8).map(String), candidates: ALL, first: 1000, prefer };
  const [inTime, late] = [engine.recommend(request), overdue(() => engine.recommend(request))];
  const scores = new Map(inTime.nodes.map(({ item, score }) => [item.id, score]));
  expect(idsOf(late)).toHaveLength(1000);
  expect(idsOf(late)).not.toEqual(idsOf(inTime));
  const common = late.nodes.filter(({ item }) => scores.has(item.id));
  expect(common.length).toBeGreaterThan(100);
  expect(common.map(({ item }) => scores.get(item.id))).toEqual(common.map(({ score }) => score));
});

it('fills an overdue list from the last of many candidates, and under a named strategy', () => {
  const last = ALL.slice(-5);
  const request = { user: 'ann', candidates: ALL, exclude: ALL.slice(0, -5) };
  expect(idsOf(overdue(() => engine.recommend(request))).sort()).toEqual(last);
  const named = { user: 'ann', strategy: 'CONTENT' };
  expect(idsOf(overdue(() => engine.recommend(named)))).toEqual(idsOf(engine.recommend(named)));
});

it('keeps constraints, exclusions, pins and hidden items in every overdue row', async () => {
  const where = { property: [`${EX}maker`], oneOf: [`${EX}m3`] };
  const save = (scenario) => engine.setScenario({ holdout: 0, ...scenario });
  await save({ name: 'home', arguments: { where } });
  const [hidden, excluded] = idsOf(overdue(() => engine.recommend({ user: 'ann', where })));
  await engine.execute({ type: 'hideItem', id: hidden });
  await save({ name: 'home', arguments: { where, exclude: [excluded] } });
  await save({ name: 'pinned', arguments: { where, exclude: [excluded] }, pins: [{ item: '4995', place: 2 }] });
  const lists = overdue(() => engine.rows({ user: 'ann', scenarios: ['home', 'pinned', 'home'] })).map(
    ({ list }) => list,
  );
  const ids = lists.flatMap(idsOf);
  expect(new Set(ids).size).toBe(30);
  expect(ids.filter((id) => Number(id) % 8 !== 3 || [...HISTORY, hidden, excluded].includes(id))).toEqual([]);
  expect(idsOf(lists[1])[1]).toBe('4995');
  lists.forEach(expectExplained);
});

it('answers as before after a read that was ended at any point', () => {
  const answerTo = (request) =>
    engine.recommend(request).nodes.map((node) => [node.score, node.paths(5).map((path) => path.sentence())]);
  const before = answerTo({ user: '3' });
  for (let checks = 0; checks < 10; checks++) {
    const deadline = new Deadline({ soft: Infinity, hard: Infinity });
    let left = checks;
    deadline.check = () => void (left-- === 0 && deadline.refuse('Ended.'));
    expect(() => within(deadline, () => answerTo({ user: 'ann', candidates: ALL }))).toThrow('Ended.');
    expect(answerTo({ user: '3' })).toEqual(before);
  }
});
