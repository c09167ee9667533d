import { describe, expect, it } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { engineWith, importFiles, openEngine, scores, sentences, short } from './support/engine.js';
import { FILMS } from './support/films.js';
import { sample } from './support/folders.js';
import { serve } from './support/http.js';

const interest = (topic, weight) => `user:ada wi:preference [ wi:topic ex:${topic} ; wi:weight ${weight} ] .`;
const SPORTS = `
  ${['Baseball', 'Basketball', 'Football', 'Tennis', 'Golf'].map((name) => `ex:${name} skos:broader ex:Sport . item:${name} a ex:Item ; dct:subject ex:${name} .`).join(' ')}
  ${interest('Baseball', -0.5)} ${interest('Basketball', 0.5)} ${interest('Football', 1)} ${interest('Tennis', 1)}`;

const interestsOf = (engine, origins?) =>
  Object.fromEntries(
    engine
      .user('ada')
      .interests({ origins })
      .map(({ topic, weight, origin }) => [short(topic.id), [origin, Number(weight.toFixed(6))]]),
  );
const set = (engine, settings) => engine.execute({ type: 'updateSettings', settings });
const matches = (engine) => scores(engine, { user: 'ada', strategy: 'TAXONOMY', includeNegative: true });
const close = (numbers) =>
  Object.fromEntries(Object.entries(numbers).map(([key, value]) => [key, expect.closeTo(value, 8)]));

describe('inference', () => {
  it("gives the slides' Sport 0.5, and Golf nothing", async () => {
    const engine = await engineWith(SPORTS);
    expect(interestsOf(engine, ['INFERRED'])).toEqual({ Sport: ['INFERRED', 0.5] });
    const [sport] = engine.user('ada').interests({ origins: ['INFERRED'] });
    expect(sport.restsOn.map(({ id }) => short(id))).toEqual(['Football', 'Tennis', 'Basketball', 'Baseball']);
    expect(sentences(engine, 'Golf', { user: 'ada', strategy: 'TAXONOMY' })).toEqual([
      'Your other interests point to Sport, which includes Golf, the subject of this.',
    ]);
  });

  it('needs a share that exceeds each threshold', async () => {
    const engine = await engineWith(SPORTS);
    await set(engine, { upwardThreshold: 0.8, sidewardThreshold: 0.8 });
    expect(interestsOf(engine, ['INFERRED'])).toEqual({});
    await set(engine, { upwardThreshold: 0.79, sidewardThreshold: 0.79 });
    expect(interestsOf(engine, ['INFERRED'])).toEqual({ Sport: ['INFERRED', 0.5], Golf: ['INFERRED', 0.5] });
  });

  it('goes on upward, ends in a cycle, and yields to what is stated', async () => {
    const engine = await engineWith(
      `${SPORTS} ex:Sport skos:broader ex:Leisure . ex:Leisure skos:broader ex:Life . ex:Life skos:broader ex:Leisure .`,
    );
    expect(interestsOf(engine, ['INFERRED']).Sport).toEqual(['INFERRED', 0.5]);
    await engine.execute({ type: 'removeFacts', turtle: 'ex:Life skos:broader ex:Leisure .' });
    await engine.execute({ type: 'setInterests', user: 'ada', interests: [{ topic: 'ex:Sport', weight: -1 }] });
    expect(interestsOf(engine)).toMatchObject({
      Sport: ['STATED', -1],
      Leisure: ['INFERRED', -1],
      Life: ['INFERRED', -1],
    });
  });

  it('learns the mean of the feedback on a concept, and shows what it rests on', async () => {
    const engine = await engineWith(
      `${FILMS} user:ada <urn:semrec:feedback:RATING?value=2> item:dune ; did:DISLIKE item:titanic .`,
    );
    const { ask } = await serve(engine);
    const query = '{ user(id: "ada") { interests { topic { label } weight origin restsOn { id } } } }';
    expect((await ask(query)).user.interests).toEqual([
      { topic: { label: 'romance' }, weight: -1, origin: 'LEARNED', restsOn: [{ id: 'titanic' }] },
      {
        topic: { label: 'Science fiction' },
        weight: 0.25,
        origin: 'LEARNED',
        restsOn: [{ id: 'alien' }, { id: 'dune' }],
      },
    ]);
    await ask('mutation { setInterests(user: "ada", interests: [{ topic: "ex:romance", weight: 0.9 }]) { added } }');
    expect(interestsOf(engine)).toEqual({ romance: ['STATED', 0.9], scifi: ['LEARNED', 0.25] });
  });
});

describe('matching', () => {
  const TREE = `
    ex:Sport skos:broader ex:Source . ex:Extreme skos:broader ex:Sport . ex:Climbing skos:broader ex:Extreme .
    ex:Chess skos:broader ex:Sport . ex:Skiing skos:broader ex:Extreme .
    ex:Romance skos:broader ex:Genre . ex:Steamy skos:broader ex:Romance . ex:Drama skos:broader ex:Genre . ex:News skos:broader ex:Source .
    item:steamy a ex:Item ; dct:subject ex:Steamy . item:climbing a ex:Item ; dct:subject ex:Climbing .`;

  it("gives the slides' 0.6 from level 3 and 0.7 from level 4", async () => {
    const engine = await engineWith(`${TREE} ${interest('Romance', 1)} ${interest('Extreme', 1)}`);
    expect(matches(engine)).toEqual(close({ steamy: 0.6, climbing: 0.7 }));
    await set(engine, { levelDiscounts: [0.5] });
    expect(matches(engine)).toEqual(close({ steamy: 0.5, climbing: 0.5 }));
  });

  it('multiplies steps, takes the nearest interest, and averages annotations by relevance', async () => {
    const engine =
      await engineWith(`${TREE} ${interest('Sport', 0.5)} ${interest('Source', -1)} ${interest('Steamy', 1)}
      item:both a ex:Item ; ex:annotation [ dct:subject ex:Steamy ; ex:relevance 0.2 ] , [ dct:subject ex:Climbing ; ex:relevance 0.6 ] .`);
    await set(engine, { upwardThreshold: 1, sidewardThreshold: 1 });
    expect(matches(engine)).toEqual(close({ steamy: 1, climbing: 0.5 * 0.7 * 0.6, both: (0.2 + 0.6 * 0.21) / 0.8 }));
  });

  it('averages over several parents, and ends in a cycle', async () => {
    const engine = await engineWith(`${TREE} ex:Steamy skos:broader ex:Drama . ex:Genre skos:broader ex:Steamy .
      ${interest('Romance', 1)} ${interest('Drama', -0.5)}`);
    await set(engine, { upwardThreshold: 1, sidewardThreshold: 1, levelDiscounts: [0.4] });
    expect(matches(engine)).toEqual(close({ steamy: (0.6 - 0.3) / 2 }));
  });
});

describe('files of A > B > C', () => {
  const SHOP = 'id,name,category\n1,Perch,Pets > Birds > Cages\n2,Lead,Pets > Dogs\n3,Saw,Tools > Cutting\n';
  const forTopic = (engine, topic) => scores(engine, { strategy: 'TAXONOMY', interests: [{ topic, weight: 1 }] });

  it('reads a column of paths as a hierarchy', async () => {
    const engine = await openEngine();
    await importFiles(engine, { 'shop.csv': SHOP }, { itemClasses: ['schema:Product'] });
    expect(forTopic(engine, 'Pets')).toEqual(close({ 1: 0.3, 2: 0.5 }));
  });

  it.each([
    ['plain', 'Pets\nPets > Birds\nPets > Birds > Cages\nPets > Dogs\nTools > Cutting\n'],
    ['untidy', '\uFEFF# A shop\r\n\r\n1 - Pets\r\n2 - Pets>Birds>Cages\r\n3 - Pets > Dogs \r\n4 - Tools > Cutting'],
  ])('reads a %s list, whose concepts answer to their own names', async (_, text) => {
    const engine = await openEngine();
    await importFiles(
      engine,
      { 'tree.txt': text, 'shop.csv': 'id,category\n1,Cages\n2,Dogs\n3,Cutting\n' },
      { itemClasses: ['schema:Product'] },
    );
    expect(forTopic(engine, 'Birds')).toEqual(close({ 1: 0.6 }));
    expect(forTopic(engine, 'Pets > Birds')).toEqual(close({ 1: 0.6 }));
  });

  const folder = sample('taxonomies');
  it.runIf(folder).each([
    ['google-product-taxonomy.txt', '499954', 'Animals & Pet Supplies', 0.5 * 0.6 * 0.7 * 0.8],
    [
      'iptc-mediatopics-en-GB.rdf',
      'http://cv.iptc.org/newscodes/mediatopic/20000005',
      'http://cv.iptc.org/newscodes/mediatopic/01000000',
      0.5 * 0.6,
    ],
  ])('matches through %s', async (file, annotation, topic, score) => {
    const engine = await openEngine();
    await engine.import(await readFiles([`${folder}/${file}`]));
    await engine.execute({
      type: 'upsertItems',
      items: [{ id: 'x', facts: [{ property: 'dct:subject', resources: [annotation] }] }],
    });
    expect(forTopic(engine, topic)).toEqual(close({ x: score }));
  });
});

describe('"not because of this"', () => {
  const NEXT = `{ recommendations(user: "ada", first: 9) { nodes { item { id } paths(first: 99) { kind sentence because { id } } } } }`;
  const pathsIn = async (ask) => (await ask(NEXT)).recommendations.nodes.flatMap(({ paths }) => paths);

  it.each([
    ['a value', 'because: "ex:scott"', /Ridley Scott/],
    ['a property', 'because: "dbo:genre"', /in the genre/],
    ['a seed', 'because: "alien"', /You liked Alien/],
    ['a kind', 'kind: DIRECT_LINK', /the follow-up to it/],
  ])('takes %s out of the next list, until it is restored', async (_, reason, sentence) => {
    const { ask } = await serve(await engineWith(FILMS));
    const before = await pathsIn(ask);
    expect(before.some((path) => sentence.test(path.sentence))).toBe(true);
    await ask(`mutation { rejectReason(user: "ada", ${reason}) { added } }`);
    expect((await pathsIn(ask)).filter((path) => sentence.test(path.sentence))).toEqual([]);
    expect((await ask(NEXT)).recommendations.nodes.map(({ item }) => item.id)).not.toContain('alien');
    await ask(`mutation { restoreReason(user: "ada", ${reason}) { removed } }`);
    expect(await pathsIn(ask)).toEqual(before);
  });

  it('names what can be rejected, works for a visitor, and refuses a slip', async () => {
    const engine = await engineWith(FILMS);
    const { ask, refusal } = await serve(engine);
    const path = (await pathsIn(ask)).find(({ sentence }) => /Ridley/.test(sentence));
    expect(path.because.map(({ id }) => short(id))).toEqual(['alien', 'scott']);
    expect(sentences(engine, 'gladiator', { likes: ['alien'], notBecause: ['ex:scott'], strategy: 'CONTENT' })).toEqual(
      [],
    );
    expect(await refusal('mutation { rejectReason(user: "ada", because: "ex:scot") { added } }')).toMatch(/^NOT_FOUND/);
    expect(await refusal('mutation { rejectReason(user: "ada") { added } }')).toMatch(/either/);
  });
});
