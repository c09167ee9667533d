import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { seeded } from '../src/common/linalg/random.js';
import { GroupChoices } from '../src/knowledge/index/interactions/minimum-support.js';
import { rowOf } from '../src/knowledge/index/placement.js';
import { Accumulator, Slots } from '../src/knowledge/index/tables/accumulator.js';
import { Adjacency } from '../src/knowledge/index/tables/adjacency.js';
import { fitSources } from '../src/learn/training/fit-sources.js';
import { profileOf } from '../src/recommend/profile/profile.js';
import { Filter } from '../src/recommend/ranking/filter.js';
import { placeModel } from '../src/recommend/ranking/placed-model.js';
import { Recommender } from '../src/recommend/ranking/recommender.js';
import { ScoringContext } from '../src/recommend/sources/context.js';
import { pureSvd } from '../src/recommend/sources/pure-svd.js';
import { rp3beta } from '../src/recommend/sources/rp3beta.js';
import { TrainingSet } from '../src/recommend/sources/training-set.js';
import { Workspace } from '../src/recommend/sources/workspace.js';
import { community, graphFrom } from './support/graph.js';
import { checker, range, SEED } from './support/property.js';

const check = checker(150);
const listOf = (element, length) => fc.array(element, { minLength: length, maxLength: length });

it('an accumulator equals a map, however often it is emptied and enlarged', () =>
  check(fc.array(fc.array(fc.tuple(fc.nat(300), fc.integer({ min: -3, max: 3 })))), (rounds) => {
    const accumulator = new Accumulator();
    for (const additions of rounds) {
      const size = 1 + Math.max(0, ...additions.map(([key]) => key));
      const map = new Map();
      accumulator.reset(size);
      for (const [key, amount] of additions) {
        accumulator.add(key, amount);
        map.set(key, (map.get(key) ?? 0) + amount);
      }
      expect(accumulator.toArray().map((key) => [key, accumulator.get(key)])).toEqual([...map]);
      expect(range(301).filter((key) => accumulator.has(key))).toEqual([...map.keys()].sort((a, b) => a - b));
    }
  }));

it("a group's choices are those of enough account holders, and those of enough visitors", () => {
  const person = fc.record({ isVisitor: fc.boolean(), byItem: listOf(fc.constantFrom(0, -1, 0.25, 1, 1), 6) });
  const choices = new GroupChoices();
  check(fc.array(person, { maxLength: 20, size: 'max' }), fc.integer({ min: 2, max: 4 }), (people, minGroupSize) => {
    const lists = new Adjacency();
    people.forEach(({ byItem }, node) => byItem.forEach((interaction, item) => lists.add(node, item, interaction)));
    const members = people.map((one, node) => ({ ...one, node, weight: 1 / (1 + node) }));
    choices.of({ minGroupSize, isVisitor: (node) => people[node].isVisitor }, members, lists, 6, 2);

    const expected = range(6).flatMap((item) => {
      const kinds = [false, true]
        .map((kind) => members.filter(({ isVisitor, byItem }) => isVisitor === kind && byItem[item] > 0))
        .filter(({ length }) => length >= minGroupSize);
      const total = sum(kinds.flat().map(({ weight, byItem }) => weight * Math.min(1, 2 * byItem[item])));
      const support = Math.min(...kinds.map(({ length }) => length));
      return kinds.length > 0 ? [[item, expect.closeTo(total, 9), kinds.flat().length, support]] : [];
    });
    const { sums, people: counts, support } = choices;
    const found = choices.toArray().map((item, slot) => [item, sums[slot], counts[slot], support[slot]]);
    expect(found.sort()).toEqual(expected);
  });
});

const trainedOn = (graph, source) => {
  const training = new TrainingSet(graph);
  const items = training.items.map((item) => graph.terms.term(item));
  return placeModel(graph.terms, { sources: { items, fitted: { [source.name]: source.fit(training) } } });
};

/** By item, then by seed. */
function pathsFrom(graph, source, model, seeds) {
  const profile = profileOf(graph, { seeds });
  const context = new ScoringContext(graph, profile, new Workspace(), model ?? placeModel(graph.terms));
  const items = graph.items.sorted.filter((item) => !profile.seeds.has(item));
  const paths = Object.fromEntries(items.map((item) => [item, {}]));
  source.walk(context, model?.sources[source.name])?.follow(new Slots().reset(graph.terms.size).includeAll(items), {
    isItemised: true,
    add: (slot, weight, _, anchor) => (paths[items[slot]][anchor] = weight),
  });
  return paths;
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, Number(key))]));
const nearly = (paths) => mapValues(paths, (weights) => mapValues(weights, (weight) => expect.closeTo(weight, 5)));

describe('on any history', () => {
  const graph = graphFrom(community({ users: 300 }));
  const { interactions, items, users } = graph;
  const byUser = (minLength, maxLength = 20) =>
    fc
      .uniqueArray(fc.record({ item: fc.constantFrom(...items.sorted), weight: fc.constantFrom(1, 1, -1) }), {
        minLength,
        maxLength,
        selector: ({ item }) => item,
      })
      .map((seeds) => seeds.map((seed) => ({ ...seed, kind: seed.weight > 0 ? 'LIKE' : 'DISLIKE' })));

  it('RP3beta walks as it was trained, to the items that enough people share with a seed', () => {
    const links = trainedOn(graph, rp3beta);
    const fans = new Map(
      items.sorted.map((item) => [item, users.sorted.filter((user) => interactions.byUser.toMap(user).get(item) > 0)]),
    );
    const areLinked = (a, b) =>
      fans.get(a).filter((user) => fans.get(b).includes(user)).length >= interactions.minGroupSize;
    // Fewer seeds are walked afresh with or without a model, and more have no trained links.
    checker(30)(byUser(6, 8), (seeds) => {
      const live = pathsFrom(graph, rp3beta, undefined, seeds);
      expect(pathsFrom(graph, rp3beta, links, seeds)).toEqual(nearly(live));
      expect(mapValues(live, (weights) => mapValues(weights, Math.sign))).toEqual(
        mapValues(live, (_, item) =>
          Object.fromEntries(
            seeds.filter((seed) => areLinked(seed.item, item)).map((seed) => [seed.item, seed.weight]),
          ),
        ),
      );
    });
  });

  it('RP3beta walks a long history only from the items that training did not know', () => {
    const model = trainedOn(graph, rp3beta);
    checker(10)(byUser(14), (seeds) => {
      const [fresh] = seeds;
      const rows = model.items.rows.with(fresh.item, 0);
      const found = pathsFrom(graph, rp3beta, { ...model, items: { ...model.items, rows } }, seeds);
      const alone = pathsFrom(graph, rp3beta, undefined, [fresh]);
      expect(found).toEqual(nearly(mapValues(found, (_, item) => alone[item])));
    });
  });

  it("PureSVD shares an item's total among the ten likes that speak most for it", () => {
    const factors = trainedOn(graph, pureSvd);
    const { rank, vectors, scales } = factors.sources.pureSvd;
    const termOf = (seed, item) => {
      const [a, b] = [seed, item].map((node) => rowOf(factors.items, node));
      return (scales[a] / scales[b]) * sum(range(rank).map((k) => vectors[a * rank + k] * vectors[b * rank + k]));
    };
    checker(30)(byUser(1), (seeds) => {
      const likes = seeds.filter(({ weight }) => weight > 0).map(({ item }) => item);
      const found = pathsFrom(graph, pureSvd, factors, seeds);
      const expected = mapValues(found, (_, item) => {
        const total = sum(likes.map((seed) => termOf(seed, item)));
        const backers = total > 0 ? likes.filter((seed) => termOf(seed, item) > 0) : [];
        backers.sort((a, b) => termOf(b, item) - termOf(a, item)).splice(10);
        const gains = sum(backers.map((seed) => termOf(seed, item)));
        return Object.fromEntries(backers.map((seed) => [seed, (total * termOf(seed, item)) / gains]));
      });
      expect(found).toEqual(nearly(expected));
    });
  });
});

describe('among 3,000 items', () => {
  const random = seeded(`catalogue ${SEED}`);
  const skewed = (count) => Math.floor(count * random() ** 2);
  const graph = graphFrom([
    ...range(3000).map(
      (n) =>
        `item:${n} a ex:Item ; ex:maker ex:m${n % 30} ; ex:author ex:a${skewed(600)} ; ex:genre ex:g${skewed(40)} .`,
    ),
    ...range(40).map((n) => `ex:g${n} skos:broader ex:field${n % 5} .`),
    ...range(900).flatMap((user) => [
      `user:${user} ex:town ex:t${user % 30} ; foaf:topic_interest ex:g${skewed(40)} .`,
      ...range(2 + skewed(30)).map(
        () =>
          `user:${user} did:${random() < 0.1 ? 'DISLIKE' : 'LIKE'} item:${random() < 0.2 ? skewed(3000) : (user % 30) + 30 * skewed(100)} .`,
      ),
    ]),
  ]);
  const recommender = new Recommender(placeModel(graph.terms, { sources: fitSources(graph) }));
  const everything = new Set(graph.items);

  // Candidates are found by rough scores, so a few may be missed. Ties make the items arbitrary, and not the scores.
  it.each(['AUTO', 'CONTENT', 'COLLABORATIVE', 'INTEREST_PATHS', 'TAXONOMY', 'DEMOGRAPHIC', 'POPULAR'])(
    'the candidates of %s hold nearly all of the best ten, at their exact scores',
    (strategy) => {
      const hits = graph.users.sorted.slice(0, 30).flatMap((user) => {
        const profile = profileOf(graph, { user });
        const ranking = recommender.ranking(graph, profile, strategy);
        const found = ranking.top(10, new Filter(profile, {}));
        const best = ranking.top(10, new Filter(profile, { candidates: everything }));
        expect(found).toHaveLength(best.length);
        expect(found).toEqual(found.flatMap(({ item }) => ranking.scored([item])));
        return found.map(({ score }) => Number(score >= best.at(-1).score));
      });
      expect(sum(hits) / hits.length).toBeGreaterThan(strategy === 'AUTO' ? 0.9 : 0.95);
    },
  );

  it('a filter that turns nearly all down still fills the page', () =>
    checker(20)(fc.constantFrom(...graph.users.sorted), fc.nat(199), (user, rest) => {
      const profile = profileOf(graph, { user });
      const only = (item) => item % 200 === rest;
      const top = (candidates?) =>
        recommender.ranking(graph, profile).top(10, new Filter(profile, { only, candidates }));
      expect(top()).toEqual(top(everything));
    }));
});
