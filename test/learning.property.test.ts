import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { kthLargest, sum } from '../src/common/collections.js';
import { solveColumns } from '../src/common/linalg/conjugate-gradients.js';
import { Gram } from '../src/common/linalg/gram.js';
import { nearestNeighbours } from '../src/common/linalg/nearest-neighbours.js';
import { seeded, shuffled } from '../src/common/linalg/random.js';
import { nonNegativeRidge } from '../src/common/linalg/regression.js';
import { SparseBuilder } from '../src/common/linalg/sparse.js';
import { singularVectors } from '../src/common/linalg/svd.js';
import { EVALUATED_STRATEGIES } from '../src/knowledge/definitions/strategy.js';
import { perform } from '../src/learn/jobs/tasks.js';
import { train } from '../src/learn/jobs/train.js';
import { casesOfNewItems, casesOfUser } from '../src/learn/training/cases.js';
import { Examples, inputsFor } from '../src/learn/training/examples.js';
import { commonPropertyPaths, fitSources } from '../src/learn/training/fit-sources.js';
import { Objective } from '../src/learn/training/objective.js';
import { profileOf } from '../src/recommend/profile/profile.js';
import { recommend } from '../src/recommend/queries/recommending.js';
import { AUTO_LAYOUT, usualParameters } from '../src/recommend/ranking/blend/blend.js';
import { ITEM_COVARIATES, USER_COVARIATES } from '../src/recommend/ranking/blend/covariates.js';
import { CROSS_DOMAIN_BLOCK } from '../src/recommend/ranking/blend/parameters.js';
import { Filter } from '../src/recommend/ranking/filter.js';
import { placeModel } from '../src/recommend/ranking/placed-model.js';
import { Recommender } from '../src/recommend/ranking/recommender.js';
import { weightGroupsOf } from '../src/recommend/sources/feedback-groups.js';
import { pureSvd } from '../src/recommend/sources/pure-svd.js';
import { TrainingSet } from '../src/recommend/sources/training-set.js';
import { community, graphFrom } from './support/graph.js';
import { checker, range, SEED } from './support/property.js';

const check = checker(200);
const matrices = (width) =>
  fc.array(fc.array(fc.constantFrom(0, 0, 0.25, 1), { minLength: width, maxLength: width }), {
    minLength: 1,
    maxLength: 12,
  });
const product = (rows, a, b) => sum(rows.map((row) => row[a] * row[b]));

function sparse(rows) {
  const builder = new SparseBuilder();
  for (const row of rows) {
    row.forEach((value, column) => value && builder.add(column, value));
    builder.endRow();
  }
  return builder.finish();
}

describe('the fast parts equal obvious ones', () => {
  it('selection', () =>
    check(fc.array(fc.nat(6), { minLength: 1, maxLength: 40 }), fc.nat(), (values, k) => {
      expect(kthLargest(Float64Array.from(values), (k % values.length) + 1)).toBe(
        values.toSorted((a, b) => b - a)[k % values.length],
      );
    }));

  it('the Gram matrix, inside its dense corner and outside', () =>
    check(matrices(7), fc.shuffledSubarray(range(7)), fc.nat(7), (rows, items, side) => {
      const rowOf = (a) => ({
        get: (b) => product(rows, a, b),
        toArray: () => range(7).filter((b) => product(rows, a, b) > 0),
      });
      const gram = new Gram(rowOf, 7, side);
      const block = new Float32Array(items.length ** 2).fill(9);
      gram.among(items, block);
      expect([...block]).toEqual(items.flatMap((a) => items.map((b) => (a === b ? 0 : product(rows, a, b)))));
      expect([...gram.diagonal]).toEqual(range(7).map((item) => product(rows, item, item)));
    }));

  it('the regression, by the conditions for an optimum', () =>
    check(matrices(6), (rows) => {
      const inputs = range(5);
      const block = Float32Array.from(inputs.flatMap((a) => inputs.map((b) => (a === b ? 0 : product(rows, a, b)))));
      const weights = nonNegativeRidge(
        block,
        Float64Array.from(inputs, (a) => product(rows, a, a) + 1),
        Float64Array.from(inputs, (a) => product(rows, a, 5)),
        200,
      );
      for (const a of inputs) {
        const slope = sum(inputs.map((b) => product(rows, a, b) * weights[b])) + weights[a] - product(rows, a, 5);
        expect(Math.min(weights[a], slope)).toBeCloseTo(0, 6);
      }
    }));

  it('conjugate gradients', () =>
    check(matrices(4), (rows) => {
      const apply = (x) =>
        x.map((value, n) => value + sum(range(4).map((b) => product(rows, n >> 1, b) * x[2 * b + (n % 2)])));
      const right = Float64Array.of(1, 0, 2, 0, -1, 3, 0.5, 0);
      expect([...apply(solveColumns(apply, right, 2, 6))]).toEqual(
        Array.from(right, (value) => expect.closeTo(value, 6)),
      );
    }));
});

it('finds directions of taste that are orthonormal and keep separate audiences apart', () => {
  const rows = range(60).map((user) => range(60).map((item) => Number(item % 4 === user % 4)));
  const rank = 4;
  const ones = new Float64Array(60).fill(1);
  const vectors = singularVectors(sparse(rows), rank, ones, ones);
  const likeness = (a, b) => sum(range(rank).map((k) => vectors[a * rank + k] * vectors[b * rank + k]));
  expect(range(8).map((item) => likeness(0, item))).toEqual(
    range(8).map((item) => expect.closeTo(item % 4 === 0 ? 1 / 15 : 0, 5)),
  );
});

it('gives no direction of taste to three people with the same two items, while crowds wait for one', () => {
  const random = seeded(`crowds ${SEED}`);
  const crowds = range(160).map((user) =>
    range(122).map((item) => Number(item < 120 && random() < (item % 8 === user % 8 ? 0.95 : 0.1))),
  );
  const few = range(3).map(() => range(122).map((item) => Number(item >= 120)));
  const graph = graphFrom(
    [...crowds, ...few].flatMap((row, user) =>
      row.flatMap((isLiked, item) => (isLiked ? `item:${item} a ex:Item . user:${user} did:LIKE item:${item} .` : [])),
    ),
  );
  const training = new TrainingSet(graph);
  const { rank, vectors } = pureSvd.fit(training);
  const row = training.columns.get(graph.terms.find('urn:semrec:item:120'));
  expect(sum(range(rank).map((k) => vectors[row * rank + k] ** 2))).toBeLessThan(0.05);
});

it("the objective's gradient equals its slope, found by nudging each parameter", () => {
  const graph = graphFrom(community({ users: 40, items: 48 }));
  const random = seeded(`gradient ${SEED}`);
  const propertyPaths = commonPropertyPaths(graph);
  const groups = weightGroupsOf(propertyPaths).length;
  const examples = new Examples(graph, groups, random);
  const recommender = new Recommender(placeModel(graph.terms, { sources: fitSources(graph), propertyPaths }));
  const inputs = inputsFor(groups);
  const moments = (count) => range(count).map(() => ({ mean: 1, spread: 2 }));
  const cases = [
    ...casesOfUser(graph, graph.users.sorted[0], random),
    ...casesOfNewItems(graph, graph.users.sorted, new Set(graph.items.sorted.slice(0, 20)), 1),
  ];
  for (const one of cases) examples.add(recommender, one);
  const objective = new Objective(
    inputs,
    Int32Array.from(inputs, (_, n) => (n % 4) - 1),
    3,
    { item: moments(ITEM_COVARIATES), person: moments(USER_COVARIATES) },
    random,
    1e9,
  );
  const parameters = new Float64Array(objective.size);
  parameters.set(usualParameters(0.1));
  parameters.forEach((value, n) => (parameters[n] = value + random() / 10));

  const gradient = new Float64Array(objective.size);
  const loss = (values, into = new Float64Array(objective.size)) =>
    sum(examples.list.map((example) => objective.loss(values, example, into)));
  const here = loss(parameters, gradient);
  const moved = range(objective.size).filter((n) => gradient[n] !== 0);
  expect(moved.length).toBeGreaterThan(200);
  for (const n of moved)
    expect((loss(parameters.with(n, parameters[n] + 1e-6)) - here) / 1e-6).toBeCloseTo(gradient[n], 3);
});

const trained = (graph) => train(async (task) => perform(graph, task));

describe('a trained model', async () => {
  const lines = community({ users: 240, items: 480 });
  const graph = graphFrom([...lines, 'item:new a ex:Item ; ex:maker ex:m0 .']);
  const model = await trained(graph);
  const recommender = new Recommender(placeModel(graph.terms, model));

  // Nobody here buys anything twice.
  it.each(EVALUATED_STRATEGIES.filter((strategy) => strategy !== 'AGAIN'))(
    'has paths that add up, connect, and name nobody else, under %s',
    (strategy) => {
      for (const user of ['0', '1', '2']) {
        const request = {
          user,
          strategy,
          first: 500,
          includeSeen: true,
          includeNegative: true,
          interests: [{ topic: 'https://example.org/m1', weight: 0.5 }],
        };
        const { nodes } = recommend(graph, recommender, request);
        expect(nodes.length).toBeGreaterThan(10);
        for (const node of nodes.filter((_, n) => n % 7 === 0 || n > nodes.length - 9)) {
          const paths = node.paths(1000);
          expect(sum(paths.map(({ contribution }) => contribution))).toBeCloseTo(node.score, 7);
          for (const { steps } of paths.filter(({ kind }) => kind !== 'POPULAR')) {
            expect([`urn:semrec:user:${user}`, ...steps.map(({ to }) => to.iri)]).toEqual([
              ...steps.map(({ from }) => from.iri),
              node.item.iri,
            ]);
            expect(steps.filter(({ to }) => graph.users.has(to.node))).toEqual([]);
          }
        }
      }
    },
  );

  it('finds through its shortlist the top ten that scoring every item finds', () => {
    for (const user of graph.users.sorted.slice(0, 40)) {
      const profile = profileOf(graph, { user });
      const top = (candidates?) => recommender.ranking(graph, profile).top(10, new Filter(profile, { candidates }));
      expect(top()).toEqual(top(new Set(graph.items)));
    }
  });

  it('learns which predicate matters, and that age does not', () => {
    const [first, second] = model.report.predicates;
    expect([first.predicate, second.predicate]).toEqual(['https://example.org/maker', 'https://example.org/colour']);
    expect(first.share).toBeGreaterThan(0.8);
    expect(model.halfLife).toBeUndefined();
  });

  it('ranks an item without feedback among the established ones of its circle, above those of others', () => {
    const order = recommend(graph, recommender, { user: '0', first: 480 }).nodes.map(({ item }) => item.id);
    expect(order.indexOf('new')).toBeLessThan(order.indexOf('1'));
  });

  it('carries behaviour through facts to an item that nobody has tried', () => {
    const byTaste = (user) =>
      recommend(graph, recommender, { user, candidates: ['new'], first: 1 }).nodes[0].evidence.find(
        ({ kind }) => kind === 'SIMILAR_TASTE',
      )?.contribution ?? 0;
    expect(byTaste('0')).toBeGreaterThan(2 * byTaste('1'));
  });
});

it('trains the same model from the same data in any order', async () => {
  const lines = community({ users: 60, items: 64 });
  const [a, b] = await Promise.all(
    [lines, shuffled(lines, seeded(`order ${SEED}`))].map((some) => trained(graphFrom(some))),
  );
  expect(b.sources).toEqual(a.sources);
  expect([...b.blend.parameters]).toEqual(Array.from(a.blend.parameters, (value) => expect.closeTo(value, 1.5)));
});

it('learns to carry taste into a domain that a person has never tried', async () => {
  const lines = community({ users: 240, items: 160 }).map((line) =>
    line.replace(/^item:(\d+) a ex:Item.*/, (_, n) => `item:${n} a ex:${n % 16 < 8 ? 'Item' : 'Album'} .`),
  );
  const graph = graphFrom([...lines, 'user:reader did:LIKE item:0 , item:16 , item:32 .'], ['Item', 'Album']);
  const model = await trained(graph);
  expect(
    model.blend.parameters
      .slice(CROSS_DOMAIN_BLOCK * AUTO_LAYOUT.size, (CROSS_DOMAIN_BLOCK + 1) * AUTO_LAYOUT.size)
      .some((shift) => Math.abs(shift) > 0.1),
  ).toBe(true);
  const { nodes } = recommend(graph, new Recommender(placeModel(graph.terms, model)), {
    user: 'reader',
    domain: 'https://example.org/Album',
    first: 5,
  });
  expect(nodes.map(({ item }) => item.id % 16)).toEqual([8, 8, 8, 8, 8]);
});

it('lets old feedback fade where tastes drift', async () => {
  const graph = graphFrom(community({ users: 400, drift: true }));
  expect((await trained(graph)).halfLife).toBeLessThan(7 * 86_400_000);
});

it("finds nearly all of each vector's nearest neighbours, in order", () => {
  const random = seeded(`neighbours ${SEED}`);
  const centres = range(30).map(() => range(16).map(() => random() - 0.5));
  const rows = range(900).map((n) => centres[n % 30].map((part) => part + 0.2 * (random() - 0.5)));
  const vectors = rows.map((row) => row.map((part) => part / Math.hypot(...row)));
  const { starts, columns } = nearestNeighbours(Float32Array.from(vectors.flat()), 16, 10);
  const hits = range(100).map((row) => {
    const dot = (other) => vectors[row].reduce((total, part, k) => total + part * vectors[other][k], 0);
    const exact = range(900)
      .filter((other) => other !== row)
      .sort((a, b) => dot(b) - dot(a))
      .slice(0, 10);
    const found = [...columns.subarray(starts[row], starts[row + 1])];
    expect(found.map(dot)).toEqual(
      found
        .map(dot)
        .sort((a, b) => b - a)
        .map((product) => expect.closeTo(product, 5)),
    );
    return found.filter((other) => exact.includes(other)).length;
  });
  expect(hits.reduce((a, b) => a + b) / 1000).toBeGreaterThan(0.95);
});
