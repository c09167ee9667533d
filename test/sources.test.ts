import { afterAll, describe, expect, it } from 'vitest';
import { Accumulator, Slots } from '../src/knowledge/index/tables/accumulator.js';
import { semrec } from '../src/knowledge/rdf/vocabulary.js';
import { commonPropertyPaths, fitSources } from '../src/learn/training/fit-sources.js';
import { profileOf } from '../src/recommend/profile/profile.js';
import { placeModel } from '../src/recommend/ranking/placed-model.js';
import { pathSentence } from '../src/recommend/reasons/sentences.js';
import { ScoringContext } from '../src/recommend/sources/context.js';
import { REGISTRY } from '../src/recommend/sources/registry.js';
import { Workspace } from '../src/recommend/sources/workspace.js';
import { Engine } from '../src/serve/engine/engine.js';
import { EX, importFiles, turtle } from './support/engine.js';
import { scratch } from './support/folders.js';
import { CIRCLES, community } from './support/graph.js';
import { range } from './support/property.js';

const WORDS = ['sharks', 'weddings', 'drummers', 'trains', 'gardens', 'robots'];

// Something for every source: two domains, topics, sequels, a rule, friends, towns, ratings, dislikes, texts, series,
// repeated orders and an untried item.
const WORLD = [
  ...community().map((line, n) => (n % 16 < 8 ? line : line.replace('ex:Item', 'ex:Album'))),
  ...range(120).map((n) => `item:${n} dct:subject ex:topic${n % 12} ; ex:sequel item:${(n + CIRCLES) % 120} .`),
  ...range(12).map((n) => `ex:topic${n} skos:broader ex:field${n % 3} .`),
  ...range(160).map(
    (n) => `user:${n} foaf:topic_interest ex:field${n % 3} ; wi:not_interested_in ex:topic${(n + 1) % 12} ;
      foaf:knows user:${(n + 3 * CIRCLES) % 160} ; <urn:semrec:feedback:RATING?value=${1 + (n % 5)}> item:${(7 * n) % 120} .`,
  ),
  ...range(120).map(
    (n) =>
      `item:${n} schema:description "Of ${WORDS[n % 6]} and ${WORDS[(n >> 3) % 6]}, set in field${n % 5}." ; schema:partOfSeries ex:series${n % 4} ; schema:episodeNumber ${n} .`,
  ),
  ...range(160).flatMap((n) =>
    range(12).map(
      (k) =>
        `user:${n} <urn:semrec:feedback:CONSUME?at=2026-02-0${1 + (k >> 2)}T00:00:00.000Z&order=${k >> 2}> item:${(n % 8) + 8 * (k % 4 === 3 ? 7 + (k >> 2) : k % 4)} .`,
    ),
  ),
  'item:new a ex:Item ; ex:maker ex:m0 ; dct:subject ex:topic0 . user:idle a foaf:Person .',
  'ex:m0 ex:goesWith ex:c1 . ex:m1 ex:goesWith ex:c2 .',
];

const engine = await Engine.open(scratch());
afterAll(() => engine.close());
await importFiles(engine, { 'world.ttl': turtle(WORLD.join('\n')) }, { itemClasses: ['ex:Item', 'ex:Album'] });
await engine.execute({
  type: 'setRules',
  name: 'advice',
  swrl: 'maker(?a, ?m) ^ goesWith(?m, ?c) ^ colour(?b, ?c) -> semrec:suggests(?a, ?b)',
});

const { graph } = engine;
const { terms } = graph;
const model = fitSources(graph);
// A clone shows that it is plain data, which another thread can take.
const placed = structuredClone(placeModel(terms, { sources: model, propertyPaths: commonPropertyPaths(graph) }));
const userOf = (id) => terms.intern(`urn:semrec:user:${id}`);
const itemOf = (id) => terms.find(`urn:semrec:item:${id}`);
const ITEMS = graph.items.sorted;

const ASKERS = [
  ...[0, 1, 9, 22].map((id) => profileOf(graph, { user: userOf(id) })),
  ...[2, 3].map((id) =>
    profileOf(graph, { user: userOf(id), cart: [id, id + 8, id + 17].map(itemOf), includesSeen: true }),
  ),
  ...[11, 12].map((id) => profileOf(graph, { user: userOf(id), leaveOut: ['CONSUME'] })),
  ...[13, 14, 15].map((id) => profileOf(graph, { user: userOf(id), leaveOut: [] })),
  ...[4, 5, 6, 7, 8, 10].map((id) =>
    profileOf(graph, { user: userOf(id), recent: [itemOf(id + 40)], includesSeen: true }),
  ),
  profileOf(graph, {
    seeds: [
      { item: itemOf(0), weight: 1, kind: 'LIKE' },
      { item: itemOf(1), weight: -1, kind: 'DISLIKE' },
    ],
    interests: [{ topic: terms.find(`${EX}field0`), weight: 0.5 }],
  }),
];

function pathsOf(walk, items = ITEMS, isItemised = true) {
  const targets = new Slots().reset(terms.size).includeAll(items);
  const paths = [];
  walk?.follow(targets, {
    isItemised,
    add: (slot, weight, group, anchor, key, feature) =>
      weight !== 0 && paths.push({ item: items[slot], weight, group, anchor, key, feature }),
  });
  return paths;
}

function totalsOf(paths) {
  const totals = new Map();
  for (const { item, group, weight } of paths) {
    const key = `${item} ${group} ${Math.sign(weight)}`;
    totals.set(key, (totals.get(key) ?? 0) + weight);
  }
  return [...totals];
}

function nomineesOf(walk, budget = 1e9) {
  const candidates = new Accumulator().reset(terms.size);
  const isAll = walk?.nominate?.(candidates, budget);
  return { isAll, weights: new Map(candidates.toArray().map((item) => [item, candidates.get(item)])) };
}

const traceOf = (walk, path) => walk.trace(path, path.item, path.weight < 0);
const sampleOf = (paths) => paths.filter((_, n) => n % Math.ceil(paths.length / 60) === 0);

function outcomeOf(walk) {
  const paths = pathsOf(walk);
  const totals = pathsOf(walk, ITEMS, false);
  return JSON.stringify([
    [...nomineesOf(walk).weights],
    totals,
    paths,
    sampleOf(paths).map((one) => traceOf(walk, one)),
  ]);
}

const NEED_TRAINING = REGISTRY.filter(({ source }) => source.fit)
  .map(({ source }) => source.name)
  .filter((name) => !['rp3beta', 'repeatConsumption'].includes(name));

const CASES = REGISTRY.flatMap(({ source }) =>
  (source.fit ? ['untrained', 'trained'] : ['untrained']).map((state) => ({ name: source.name, source, state })),
);

it('knows each source by a name of its own', () =>
  expect(new Set(REGISTRY.map(({ source }) => source.name)).size).toBe(REGISTRY.length));

describe.each(CASES)('$name, $state,', ({ source, state }) => {
  const loaded = state === 'trained' ? placed.sources[source.name] : undefined;
  const walkFor = (profile, workspace = new Workspace()) =>
    source.walk(
      new ScoringContext(
        graph,
        profile,
        workspace,
        source.name === 'recentPopularity' ? { ...placed, pace: Date.now() } : placed,
      ),
      loaded,
    );
  const isImpersonal = source.kind === 'POPULAR';

  if (!loaded && NEED_TRAINING.includes(source.name)) {
    it('waits for training', () => expect(ASKERS.flatMap((profile) => pathsOf(walkFor(profile)))).toEqual([]));
    return;
  }

  it('has paths in this world, each finite and told apart from the others', () => {
    const all = ASKERS.map((profile) => pathsOf(walkFor(profile)));
    expect(all.flat().length).toBeGreaterThan(20);
    expect(all.flat().filter(({ weight }) => !Number.isFinite(weight))).toEqual([]);
    for (const paths of all)
      expect(new Set(paths.map(({ item, anchor, key, feature }) => `${item} ${anchor} ${key} ${feature}`)).size).toBe(
        paths.length,
      );
  });

  it('has nothing personal for nobody, an unknown user or an empty history', () => {
    const [nobody, ...others] = [undefined, userOf('unknown'), userOf('idle')].map((user) =>
      pathsOf(walkFor(profileOf(graph, { user }))),
    );
    expect(nobody.length > 0).toBe(isImpersonal);
    expect(others).toEqual([nobody, nobody]);
  });

  it('gives an item the same paths whatever the other targets are, and none without targets', () => {
    for (const profile of ASKERS) {
      const walk = walkFor(profile);
      const some = ITEMS.filter((_, n) => n % 5 === 0);
      expect(pathsOf(walk, [])).toEqual([]);
      expect(pathsOf(walk, some)).toEqual(pathsOf(walk).filter(({ item }) => some.includes(item)));
    }
  });

  it('has totals that equal its paths, for each sign and weight group', () => {
    for (const profile of ASKERS) {
      const walk = walkFor(profile);
      expect(Object.fromEntries(totalsOf(pathsOf(walk, ITEMS, false)))).toEqual(
        Object.fromEntries(totalsOf(pathsOf(walk)).map(([key, total]) => [key, expect.closeTo(total, 8)])),
      );
    }
  });

  it('nominates every item that it reaches, where it says so', () => {
    for (const profile of ASKERS) {
      for (const budget of [10, 1e9]) {
        const walk = walkFor(profile);
        const { isAll, weights } = nomineesOf(walk, budget);
        expect([...weights.values()].filter((weight) => !Number.isFinite(weight))).toEqual([]);
        const missed = pathsOf(walk).filter(({ item }) => isAll && !weights.has(item));
        expect(missed.map(({ anchor, item }) => `${terms.term(anchor)} to ${terms.term(item)}`)).toEqual([]);
      }
    }
  });

  it("anchors each path in something of the person's own, unless it is popularity", () => {
    for (const profile of ASKERS) {
      const { user, seeds, interests } = profile;
      const facts = user ? graph.resources.factsFrom(user).map((row) => graph.tables.facts.object.get(row)) : [];
      const own = [...seeds.keys(), ...interests.map(({ topic }) => topic), ...facts, terms.find(semrec('friends'))];
      // TAXONOMY also starts from the interests that feedback shows.
      const isOwn = (anchor) =>
        own.includes(anchor) || (source.name === 'taxonomyMatching' && !graph.users.has(anchor));
      const strays = pathsOf(walkFor(profile)).filter(({ anchor }) =>
        isImpersonal ? anchor !== 0 : anchor === 0 || !isOwn(anchor),
      );
      expect(strays.map(({ anchor, item }) => [terms.term(anchor), terms.term(item)])).toEqual([]);
    }
  });

  it('passes through nothing that the person has rejected', () => {
    const rejected = [`${EX}field0`, `${EX}topic1`, `${EX}m0`, `${EX}t0`, 'urn:semrec:item:0', 'urn:semrec:item:8'].map(
      (iri) => terms.find(iri),
    );
    const walk = walkFor(profileOf(graph, { user: userOf(0), rejected }));
    const others = ITEMS.filter((item) => !rejected.includes(item));
    const passed = pathsOf(walk, others).flatMap((path) => [
      path.anchor,
      ...traceOf(walk, path).steps.map(({ to }) => to),
    ]);
    expect(rejected.filter((node) => passed.includes(node)).map((node) => terms.term(node))).toEqual([]);
  });

  it('makes no item a reason for itself, unless it is about having it again', () =>
    expect(
      ASKERS.flatMap((profile) => pathsOf(walkFor(profile))).filter(
        ({ anchor, item }) => (anchor === item) !== (source.kind === 'REPEAT'),
      ),
    ).toEqual([]));

  it('traces each path from the person to the item, through nobody else, and words it', () => {
    for (const profile of ASKERS) {
      const walk = walkFor(profile);
      for (const path of sampleOf(pathsOf(walk))) {
        const { steps, wording } = traceOf(walk, path);
        const start = isImpersonal ? path.item : profile.user || steps[0]?.from || path.item;
        expect([start, ...steps.map(({ to }) => to)]).toEqual([...steps.map(({ from }) => from), path.item]);
        expect([...steps.map(({ to }) => to), wording.seed, wording.value].filter((n) => graph.users.has(n))).toEqual(
          [],
        );
        expect(wording.item).toBe(path.item);
        if (!isImpersonal) expect(wording.count ?? Infinity).toBeGreaterThanOrEqual(graph.interactions.minGroupSize);
        for (const language of ['en', 'de'])
          expect(pathSentence(graph, wording, language).text).not.toMatch(/NaN|undefined| {2}| \.|^[^\p{Lu}\d]/u);
      }
    }
  });

  it('lets walks of two people take turns in one workspace', () => {
    const workspace = new Workspace();
    const walks = ASKERS.map((profile) => walkFor(profile, workspace));
    const paths = walks.map((walk) => sampleOf(pathsOf(walk)));
    const traces = walks.map((walk, n) => paths[n].map((path) => traceOf(walk, path)));
    ASKERS.forEach((profile, n) => {
      const alone = walkFor(profile);
      expect(traces[n]).toEqual(sampleOf(pathsOf(alone)).map((path) => traceOf(alone, path)));
      expect(outcomeOf(walks[n])).toBe(outcomeOf(alone));
    });
  });
});
