import { afterEach, expect, it, vi } from 'vitest';
import { DerivedIndexes } from '../src/knowledge/index/derived.js';
import { importFiles, openEngine, turtle } from './support/engine.js';
import { scratch } from './support/folders.js';
import { community } from './support/graph.js';

afterEach(() => vi.useRealTimers());

it('updates each index after its dependencies, whatever order they were declared in, and only where one changed', () => {
  const indexes = new DerivedIndexes();
  const updated = [];
  const add = (name, dependsOn, effect) =>
    indexes.add({ name, dependsOn, create: () => ({}), update: () => (updated.push(name), effect) }).value;
  add('features', ['facts', 'membership'], 'changed');
  add('hierarchy', ['aliases'], 'changed');
  add('membership', ['events', 'aliases'], 'changed');
  add('aliases', ['facts'], 'unchanged');

  indexes.follow(['facts', 'events'], {});
  expect(updated.splice(0)).toEqual(['aliases', 'membership', 'features']);
  indexes.follow(['settings'], {});
  expect(updated).toEqual([]);
});

it('drops a cache before any update can read it', () => {
  const indexes = new DerivedIndexes();
  let label = 'old';
  const features = indexes.add({
    dependsOn: ['facts'],
    create: () => [labels.value],
    update: (read) => (read.push(labels.value), 'changed'),
  });
  const labels = indexes.add({ dependsOn: ['facts'], create: () => label });
  expect(features.value).toEqual(['old']);
  label = 'new';
  indexes.follow(['facts'], {});
  expect(features.value).toEqual(['old', 'new']);
});

it('lets an index expire with the one that it depends on, without a write', () => {
  vi.useFakeTimers({ now: 0 });
  const indexes = new DerivedIndexes();
  indexes.add({ name: 'withdrawn', dependsOn: ['facts'], create: () => Date.now() + 100, expiresAt: (time) => time });
  const offers = indexes.add({ dependsOn: ['withdrawn'], create: () => `built at ${Date.now()}` });
  const at = (time) => (vi.setSystemTime(time), offers.value);
  expect([at(0), at(99), at(100)]).toEqual(['built at 0', 'built at 0', 'built at 100']);
});

it('keeps what is derived from held-out feedback apart from the rest, in both directions', () => {
  const indexes = new DerivedIndexes();
  let feedback = 'all';
  const interactions = indexes.add({ name: 'interactions', dependsOn: ['events'], create: () => feedback });
  const cache = () => indexes.add({ dependsOn: ['interactions'], create: () => interactions.value });
  const early = cache();
  expect(early.value).toBe('all');
  feedback = 'some';
  const late = indexes.setAside('interactions', () => {
    const declared = cache();
    expect([early.value, declared.value]).toEqual(['some', 'some']);
    return declared;
  });
  expect([early.value, late.value]).toEqual(['all', 'all']);
});

it('answers after a change to new items as a server that had not been asked before', async () => {
  const folder = scratch();
  const engine = await openEngine(folder);
  const described = (id, maker, added, text) =>
    `item:${id} a ex:Item ; ex:maker ex:${maker} ; schema:datePublished "${added}"^^xsd:date ; schema:description "${text}" .`;
  const describe = (...lines) => importFiles(engine, { 'new.ttl': turtle(lines.join('\n')) }, { replace: true });
  const liked = 'item:0 schema:description "For Lake Garda or Mount Etna." .';
  await importFiles(engine, { 'all.ttl': turtle(community().join('\n') + liked) }, { itemClasses: ['ex:Item'] });
  await engine.trainer.train();
  const answerOf = (asked) =>
    asked
      .recommend({ likes: ['0', '8'], strategy: 'NEW', first: 5 })
      .nodes.map((node) => [node.item.id, node.score, node.paths(9).map((path) => path.sentence())]);

  await describe(described('a', 'm0', '2020-01-01', 'At Lake Garda.'), described('b', 'm1', '2019-01-01', 'Plain.'));
  const before = answerOf(engine);
  await describe(described('a', 'm1', '2020-01-01', 'At Mount Etna.'), described('b', 'm0', '2020-01-02', 'Plain.'));
  const after = answerOf(engine);
  expect([before.length, after.length]).toEqual([1, 2]);
  expect(JSON.stringify(before)).toMatch(/^(?=.*Lake Garda)(?=.*same taste)/);
  await engine.close();
  expect(after).toEqual(answerOf(await openEngine(folder)));
});
