import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { kthLargest, sum } from '../src/collections.js';
import { recommend } from '../src/engine/recommending.js';
import { choicesOf } from '../src/evidence/behaviour/group.js';
import { profileOf } from '../src/evidence/profile.js';
import { Adjacency } from '../src/graph/tables/adjacency.js';
import { casesOfNewItems, casesOfUser } from '../src/learning/cases.js';
import { seeded, shuffled } from '../src/learning/chance.js';
import { CoOccurrence } from '../src/learning/co-occurrence.js';
import { Examples } from '../src/learning/examples.js';
import { solveColumns } from '../src/learning/fact-factors.js';
import { fitFactors } from '../src/learning/factors.js';
import { Gram } from '../src/learning/gram.js';
import { fitLinks } from '../src/learning/links.js';
import { Objective } from '../src/learning/objective.js';
import { nonNegativeRidge } from '../src/learning/regression.js';
import { SparseBuilder, transposed } from '../src/learning/sparse.js';
import { perform } from '../src/learning/tasks.js';
import { train } from '../src/learning/train.js';
import { AUTO_LAYOUT, usualParameters } from '../src/ranking/blend.js';
import { Filter } from '../src/ranking/filter.js';
import { Recommender } from '../src/ranking/recommender.js';
import { STRATEGIES } from '../src/ranking/strategies.js';
import { community, graphFrom } from './support/graph.js';

const check = (...property) => fc.assert(fc.property(...property), { seed: 3, numRuns: 200 });
const range = (length) => Array.from({ length }, (_, n) => n);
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
      const byUser = sparse(rows);
      const gram = new Gram(
        new CoOccurrence(transposed(byUser, 7), byUser, new Float64Array(rows.length).fill(1)),
        7,
        side,
      );
      const block = new Float32Array(items.length ** 2).fill(9);
      gram.among(items, block);
      const isKept = (a, b) => a !== b && (Math.max(a, b) < side || rows.filter((row) => row[a] && row[b]).length >= 2);
      expect([...block]).toEqual(items.flatMap((a) => items.map((b) => (isKept(a, b) ? product(rows, a, b) : 0))));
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

  it("a group's choices", () =>
    check(matrices(6), fc.integer({ min: 2, max: 4 }), (rows, minGroupSize) => {
      const lists = new Adjacency();
      rows.forEach((row, person) => row.forEach((stance, item) => lists.add(person, item, stance)));
      const members = rows.map((_, node) => ({ node, weight: 1 / (1 + node) }));
      const { items, weights, people } = choicesOf({ graph: { terms: { size: 6 } }, minGroupSize }, members, lists);
      const expected = range(6).flatMap((item) => {
        const choosers = members.filter(({ node }) => rows[node][item] > 0);
        if (choosers.length < minGroupSize) return [];
        const worths = choosers.map(
          ({ node, weight }) => Math.min(1, 2 * rows[node][item]) * Math.min(weight, choosers[minGroupSize - 1].weight),
        );
        return [[item, expect.closeTo(sum(worths), 9), choosers.length]];
      });
      expect(Array.from(items, (item, n) => [item, weights[n], people[n]]).sort()).toEqual(expected);
    }));
});

it('finds directions of taste that are orthonormal and keep separate audiences apart', () => {
  const rows = range(60).map((user) => range(60).map((item) => Number(item % 4 === user % 4)));
  const { rank, vectors } = fitFactors(sparse(rows), 60);
  const likeness = (a, b) => sum(range(rank).map((k) => vectors[a * rank + k] * vectors[b * rank + k]));
  expect(range(8).map((item) => likeness(0, item))).toEqual(
    range(8).map((item) => expect.closeTo(item % 4 === 0 ? 1 / 15 : 0, 5)),
  );
});

it('gives no direction of taste to three people with the same two items, while crowds wait for one', () => {
  const random = seeded('crowds');
  const crowds = range(160).map((user) =>
    range(122).map((item) => Number(item < 120 && random() < (item % 8 === user % 8 ? 0.95 : 0.1))),
  );
  const few = range(3).map(() => range(122).map((item) => Number(item >= 120)));
  const { rank, vectors } = fitFactors(sparse([...crowds, ...few]), 122);
  expect(sum(range(rank).map((k) => vectors[120 * rank + k] ** 2))).toBeLessThan(0.05);
});

it("the objective's gradient equals its slope, found by nudging each parameter", () => {
  const [graph, random] = [graphFrom(community({ users: 40, items: 48 })), seeded('gradient')];
  const [examples, recommender] = [
    new Examples(graph, random),
    new Recommender(graph.terms, { links: fitLinks(graph) }),
  ];
  const cases = [
    ...casesOfUser(graph, graph.users.sorted[0], random),
    ...casesOfNewItems(graph, graph.users.sorted, new Set(graph.items.sorted.slice(0, 20)), 1),
  ];
  for (const one of cases) examples.add(recommender, one);
  const objective = new Objective(
    examples.inputs,
    Int32Array.from(examples.inputs, (_, n) => (n % 4) - 1),
    3,
    { item: range(4).map(() => ({ mean: 1, spread: 2 })), person: range(3).map(() => ({ mean: 1, spread: 2 })) },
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
  const recommender = new Recommender(graph.terms, model);

  it.each(STRATEGIES)('has paths that add up, connect, and name nobody else, under %s', (strategy) => {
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
  });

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
});

it('trains the same model from the same data in any order', async () => {
  const lines = community({ users: 60, items: 64 });
  const [a, b] = await Promise.all([lines, shuffled(lines, seeded('order'))].map((some) => trained(graphFrom(some))));
  expect(b.links).toEqual(a.links);
  expect([...b.blend.parameters]).toEqual(Array.from(a.blend.parameters, (value) => expect.closeTo(value, 2)));
});

it('learns to carry taste into a domain that a person has never tried', async () => {
  const lines = community({ users: 240, items: 160 }).map((line) =>
    line.replace(/^item:(\d+) a ex:Item.*/, (_, n) => `item:${n} a ex:${n % 16 < 8 ? 'Item' : 'Album'} .`),
  );
  const graph = graphFrom([...lines, 'user:reader did:LIKE item:0 , item:16 , item:32 .'], ['Item', 'Album']);
  const model = await trained(graph);
  expect(model.blend.parameters.slice(-AUTO_LAYOUT.size).some((shift) => Math.abs(shift) > 0.1)).toBe(true);
  const { nodes } = recommend(graph, new Recommender(graph.terms, model), {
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
