import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { STRATEGIES } from '../src/knowledge/definitions/strategy.js';
import { recommend } from '../src/recommend/queries/recommending.js';
import { placeModel } from '../src/recommend/ranking/placed-model.js';
import { Recommender } from '../src/recommend/ranking/recommender.js';
import { EX, short } from './support/engine.js';
import { graphFrom } from './support/graph.js';
import { checker } from './support/property.js';

const names = (prefix, count) => Array.from({ length: count }, (_, n) => `${prefix}${n}`);
const ITEMS = names('i', 7);
const TOPICS = names('t', 6);
const one = (choices) => fc.constantFrom(...choices);
const set = (fields, maxLength, identity) =>
  fc.uniqueArray(fc.record(fields), {
    maxLength,
    size: 'max',
    selector: (entry) => identity.map((name) => entry[name]).join(),
  });

const worlds = fc.record({
  tags: set({ item: one(ITEMS), property: one(['p', 'q']), value: one([...TOPICS, ...ITEMS.slice(0, 2)]) }, 18, [
    'item',
    'property',
    'value',
  ]),
  annotations: set({ item: one(ITEMS), value: one(TOPICS), strength: one([0.25, 0.5, 1]) }, 5, ['item', 'value']),
  broader: set({ from: one(TOPICS), to: one(TOPICS) }, 9, ['from', 'to']),
  matches: set({ from: one(TOPICS.slice(0, 3)), to: one(TOPICS.slice(3)) }, 2, ['from', 'to']),
  interests: set({ topic: one(TOPICS), weight: one([-1, -0.5, 0.3, 1]), context: one(['', 'home', 'work']) }, 4, [
    'topic',
    'context',
  ]),
  opinions: set({ user: one(['u0', 'u0', 'u1', 'u2', 'u3']), item: one(ITEMS), weight: one([1, 1, -1]) }, 14, [
    'user',
    'item',
  ]),
  context: one([undefined, 'work']),
});

function graphOf({ tags, annotations, broader, matches, interests, opinions }) {
  return graphFrom([
    ...ITEMS.map((item) => `ex:${item} a ex:Item .`),
    ...tags.map(({ item, property, value }) => `ex:${item} ex:${property} ex:${value} .`),
    ...annotations.map(
      ({ item, value, strength }) => `ex:${item} ex:tagged [ ex:about ex:${value} ; ex:strength ${strength} ] .`,
    ),
    ...broader.map(({ from, to }, n) =>
      n % 2 ? `ex:${from} skos:broader ex:${to} .` : `ex:${to} skos:narrower ex:${from} .`,
    ),
    ...matches.map(({ from, to }) => `ex:${from} skos:exactMatch ex:${to} .`),
    ...interests.map(
      ({ topic, weight, context }) =>
        `ex:u0 wi:preference [ wi:topic ex:${topic} ; wi:weight ${weight} ${context && `; wi:context "${context}"`} ] .`,
    ),
    ...opinions.map(({ user, item, weight }) => `ex:${user} did:${weight > 0 ? 'LIKE' : 'DISLIKE'} ex:${item} .`),
  ]);
}

// What follows lists every path the slow and obvious way, from the world itself and the formulas in docs/scoring.md.

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const seedsOf = (world) => world.opinions.filter(({ user }) => user === 'u0');
const extract = (world, item) =>
  [
    ...world.tags.map((tag) => ({ ...tag, strength: 1 })),
    ...world.annotations.map((note) => ({ ...note, property: 'tagged' })),
  ].filter((extracted) => extracted.item === item && extracted.value !== item);
const isSame = (a, b) => a.property === b.property && a.value === b.value;

function sharedFactPaths(world, item) {
  const idf = (extracted) =>
    Math.log(
      1 + ITEMS.length / ITEMS.filter((other) => extract(world, other).some((own) => isSame(own, extracted))).length,
    );
  const unit = (extracted) =>
    (extracted.strength * idf(extracted)) /
    Math.hypot(...extract(world, extracted.item).map((own) => own.strength * idf(own)));
  return seedsOf(world)
    .filter((seed) => seed.item !== item)
    .flatMap((seed) =>
      extract(world, seed.item).flatMap((a) =>
        extract(world, item)
          .filter((b) => isSame(a, b))
          .map((b) => seed.weight * unit(a) * unit(b)),
      ),
    );
}

function directLinkPaths(world, item) {
  const links = world.tags.filter((tag) => ITEMS.includes(tag.value) && tag.value !== tag.item);
  return seedsOf(world).flatMap((seed) => {
    const others = links.flatMap((link) =>
      link.item === seed.item ? [link.value] : link.value === seed.item ? [link.item] : [],
    );
    return others.filter((other) => other === item).map(() => seed.weight / Math.sqrt(others.length));
  });
}

function interestPaths(world, item) {
  const broader = world.broader.filter(({ from, to }) => from !== to);
  const parents = (topic) => broader.filter(({ from }) => from === topic).map(({ to }) => to);
  const children = (topic) => broader.filter(({ to }) => to === topic).map(({ from }) => from);
  const peers = (topic) =>
    world.matches.flatMap(({ from, to }) => (from === topic ? [to] : to === topic ? [from] : []));
  function walk(visited, weight, moves) {
    const here = visited.at(-1);
    if (weight < 0.005 || visited.length > 7 || visited.indexOf(here) < visited.length - 1) return [];
    const turn = moves.includes('u') && !moves.includes('d') ? 0.4 : 1;
    return [
      ...extract(world, item)
        .filter(({ value }) => value === here)
        .map(({ strength }) => weight * strength),
      ...(moves.includes('d') ? [] : parents(here)).flatMap((to) =>
        walk([...visited, to], weight * 0.6 * (parents(to).length > 0 ? 1 : 0.3), `${moves}u`),
      ),
      ...children(here).flatMap((to) => walk([...visited, to], weight * 0.7 * turn, `${moves}d`)),
      ...peers(here).flatMap((to) => walk([...visited, to], weight * 0.9, moves)),
    ];
  }
  return world.interests.flatMap(({ topic, weight, context }) => {
    const fit = !context || !world.context ? 1 : context === world.context ? 2 : 0.25;
    return walk([topic], 1, '').map((worth) => worth * weight * fit);
  });
}

const popularPaths = (world, item) => [
  world.opinions.filter((opinion) => opinion.item === item && opinion.weight > 0).length,
];

const listFor = (graph, world, strategy, extra = {}) =>
  recommend(graph, new Recommender(placeModel(graph.terms)), {
    user: `${EX}u0`,
    context: world.context,
    strategy,
    includeSeen: true,
    includeNegative: true,
    first: 99,
    ...extra,
  }).nodes;

const forAllWorlds = (check) => checker(150)(worlds, (world) => check(world, graphOf(world)));

describe('raw weights equal a naive enumeration of paths', () => {
  it.each([
    ['INTEREST_PATHS', { INTEREST: interestPaths }],
    ['CONTENT', { SHARED_FACT: sharedFactPaths, DIRECT_LINK: directLinkPaths }],
    ['POPULAR', { POPULAR: popularPaths }],
  ])('under %s', (strategy, enumerations) =>
    forAllWorlds((world, graph) => {
      const list = listFor(graph, world, strategy);
      for (const item of ITEMS) {
        const found = list.find((node) => short(node.item.id) === item);
        const expected = Object.entries(enumerations).map(([kind, enumerate]) => [
          kind,
          enumerate(world, item).sort((a, b) => a - b),
        ]);
        expect(found?.score ?? 0).toBeCloseTo(total(expected.flatMap(([, weights]) => weights)), 8);
        for (const [kind, weights] of expected) {
          const listed = (found?.paths(1000) ?? [])
            .filter((path) => path.kind === kind)
            .map((path) => path.contribution);
          expect(listed.sort((a, b) => a - b)).toEqual(weights.map((weight) => expect.closeTo(weight, 8)));
        }
      }
    }),
  );
});

describe.each(STRATEGIES)('under %s', (strategy) => {
  it('paths and evidence add up to the score, and each path leads from the user to the item', () =>
    forAllWorlds((world, graph) => {
      for (const node of listFor(graph, world, strategy)) {
        const paths = node.paths(1000);
        expect(paths).toHaveLength(node.pathCount);
        expect(total(paths.map(({ contribution }) => contribution))).toBeCloseTo(node.score, 8);
        expect(total(node.evidence.map(({ contribution }) => contribution))).toBeCloseTo(node.score, 8);
        for (const { steps } of paths.filter(({ kind }) => kind !== 'POPULAR')) {
          expect([`${EX}u0`, ...steps.map(({ to }) => to.id)]).toEqual([
            ...steps.map(({ from }) => from.id),
            node.item.id,
          ]);
        }
      }
    }));

  it('a short list is the start of the full ranking of every item as a candidate', () =>
    forAllWorlds((world, graph) => {
      const ids = (extra) =>
        listFor(graph, world, strategy, { includeSeen: false, includeNegative: false, ...extra }).map(
          ({ item }) => item.id,
        );
      expect(ids({ first: 2 })).toEqual(ids({ candidates: ITEMS.map((item) => EX + item) }).slice(0, 2));
    }));
});
