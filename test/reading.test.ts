import { describe, expect, it } from 'vitest';
import { readFiles } from '../src/ingest/importing/files.js';
import { configure, engineWith, importFiles, openEngine, ranked, scores, sentences, short } from './support/engine.js';
import { sample } from './support/folders.js';

const interestsOf = (engine, user) =>
  engine
    .user(user)
    .interests()
    .map(({ topic, weight, context }) => [short(topic.id), weight, context]);
const itemIds = (engine) => engine.items({ first: 99 }).nodes.map(({ id }) => short(id));
const byContent = (engine, ...likes) => ranked(engine, { likes, strategy: 'CONTENT' });

describe('interests', () => {
  it('reads FOAF and both namespaces of Weighted Interests, with scales and contexts', async () => {
    const engine = await engineWith(`
      @prefix old: <http://xmlns.notu.be/wi#> .
      ex:u foaf:interest ex:page ; foaf:topic_interest ex:plain ; wi:not_interested_in ex:no ;
        old:preference [ old:topic ex:old ; old:weight "0.4" ; old:context "work" ] ;
        wi:preference [ wi:topic ex:scaled ; wo:weight [ wo:weight_value 6 ; wo:scale [ wo:min_weight 0 ; wo:max_weight 10 ] ] ; wi:appear_time [ dc:title "Fridays" ] ] ,
          [ wi:topic ex:signed ; wo:weight [ wo:weight_value -1 ; wo:scale [ wo:min_weight -5 ; wo:max_weight 5 ] ] ] .
      [] wi:agent ex:u ; wi:topic ex:mined ; wi:overall_weight [ wo:weight_value 0.1 ] .
      ex:v old:preference [ old:topic ex:a ; old:weight 8 ] , [ old:topic ex:b ; old:weight 2 ] .`);
    expect(interestsOf(engine, 'ex:u')).toEqual([
      ['page', 1, undefined],
      ['plain', 1, undefined],
      ['scaled', 0.6, 'Fridays'],
      ['old', 0.4, 'work'],
      ['mined', 0.1, undefined],
      ['signed', -0.2, undefined],
      ['no', -1, undefined],
    ]);
    expect(interestsOf(engine, 'ex:v')).toEqual([
      ['a', 1, undefined],
      ['b', 0.25, undefined],
    ]);
  });

  it('weighs a path by weight times strength, and less for each step', async () => {
    const engine = await engineWith(`
      ex:u wi:preference [ wi:topic ex:jazz ; wi:weight 0.8 ] .
      ex:bebop skos:broader ex:jazz . ex:jazz skos:broader ex:music . ex:rock skos:broader ex:music . ex:music skos:broader ex:all .
      ex:exact a ex:Item ; ex:hasAnnotation ex:note . ex:note ex:topic ex:jazz ; ex:weight 0.5 .
      ex:below a ex:Item ; ex:any ex:bebop . ex:above a ex:Item ; ex:any ex:music .
      ex:beside a ex:Item ; ex:any ex:rock . ex:top a ex:Item ; ex:any ex:all . ex:both a ex:Item ; ex:any ex:jazz , ex:bebop .`);
    const expected = {
      both: 0.8 + 0.56,
      below: 0.56,
      above: 0.48,
      exact: 0.4,
      beside: 0.48 * 0.7 * 0.4,
      top: 0.48 * 0.6 * 0.3,
    };
    const found = scores(engine, { user: 'ex:u', strategy: 'INTEREST_PATHS' });
    expect(Object.entries(found)).toEqual(
      Object.entries(expected).map(([item, score]) => [item, expect.closeTo(score, 8)]),
    );
  });

  it('counts a very general topic for less', async () => {
    const crowd = Array.from({ length: 80 }, (_, n) => `ex:i${n} a ex:Item ; dct:subject ex:wide .`).join('\n');
    const engine = await engineWith(
      `${crowd} ex:rare a ex:Item ; dct:subject ex:narrow . ex:u foaf:topic_interest ex:wide , ex:narrow .`,
    );
    expect(scores(engine, { user: 'ex:u', strategy: 'INTEREST_PATHS' })).toMatchObject({ rare: 1, i0: 0.5 });
  });

  it('follows a page to its topic, classes, and an interest in an item itself', async () => {
    const engine = await engineWith(`
      ex:u foaf:interest ex:page ; foaf:topic_interest ex:Novel , ex:c . ex:page foaf:primaryTopic ex:jazz . ex:Thriller rdfs:subClassOf ex:Novel .
      ex:a a ex:Item ; dct:subject ex:jazz . ex:b a ex:Item , ex:Thriller . ex:c a ex:Item . ex:d a ex:Item .`);
    expect(ranked(engine, { user: 'ex:u', strategy: 'INTEREST_PATHS' })).toEqual(['c', 'a', 'b']);
  });

  it('stays exact and bounded where every category is broader than every other', async () => {
    const topics = Array.from({ length: 18 }, (_, n) => `ex:t${n}`);
    const engine = await engineWith(
      `${topics.map((topic) => `${topic} skos:broader ${topics.join()} .`).join('\n')} ex:a a ex:Item ; dct:subject ex:t9 .`,
    );
    const [found] = engine.recommend({
      interests: [{ topic: 'ex:t0', weight: 1 }],
      strategy: 'INTEREST_PATHS',
      first: 1,
    }).nodes;
    expect(found.pathCount).toBeLessThan(1000);
    expect(found.paths(1000).reduce((sum, path) => sum + path.contribution, 0)).toBeCloseTo(found.score, 6);
  });
});

describe('owl:sameAs', () => {
  const LINKED = `
    item:1 a ex:Item ; owl:sameAs dbr:Alien . item:2 a ex:Item ; owl:sameAs dbr:Alien . dbr:Gladiator owl:sameAs item:3 .
    dbr:Alien a ex:Item ; rdfs:label "Alien" ; dbo:director dbr:Scott . dbr:Gladiator a ex:Item ; dbo:director ex:scott . ex:scott owl:sameAs dbr:Scott .
    user:ada did:LIKE dbr:Gladiator .`;

  it('shows local ids, gives them the public facts and feedback, and keeps two of them two', async () => {
    const engine = await engineWith(LINKED);
    expect(itemIds(engine)).toEqual(['1', '2', '3']);
    expect([engine.item('2').label(), engine.item('dbr:Gladiator').id]).toEqual(['Alien', '3']);
    expect(ranked(engine, { user: 'ada', strategy: 'CONTENT' })).toEqual(['1', '2']);
    expect(scores(engine, { strategy: 'POPULAR' })).toEqual({ 1: 0, 2: 0, 3: 1 });
  });

  it('can be undone', async () => {
    const engine = await engineWith(LINKED);
    await engine.execute({ type: 'removeFacts', turtle: 'item:2 owl:sameAs dbr:Alien .' });
    expect(engine.item('2').label()).toBe('2');
    expect(ranked(engine, { user: 'ada', strategy: 'CONTENT' })).toEqual(['1']);
  });
});

describe('features', () => {
  const TWINS = ['a', 'b']
    .map(
      (
        name,
      ) => `ex:${name} a ex:Item ; rdfs:label "Same" ; schema:image ex:none ; ex:cover <https://x.example/none.png> ;
    ex:isbn13 "0" ; ex:ratings_count "7" ; ex:latitude 9.99 ; schema:offers [ schema:priceCurrency "USD" ] ; schema:dateModified "1979-05-25" ; schema:review [ schema:reviewBody "Good" ] ; ex:inStock true ; ex:ownedBy user:ben .`,
    )
    .join('\n');

  it('leaves out labels, pictures, identifiers, counters, bookkeeping and people', async () => {
    expect(byContent(await engineWith(TWINS), 'ex:a')).toEqual([]);
  });

  it.each([
    ['price', [15490, 15900, 18500, 60000], 'about 15,000'],
    ['year', [1995, 1996, 1997, 2020], 'about 1995'],
    ['released', ['"1995-02-01"', '"1995-12-24"^^xsd:date', '"1997-06"', '"2020-01-01T10:00:00Z"'], 'about 1995'],
  ])('gives a reason by nearness of %s', async (property, values, band) => {
    const facts = values.map((value, n) => `ex:${'abcd'[n]} a ex:Item ; ex:${property} ${value} .`);
    const engine = await engineWith(facts.join(' '));
    expect(byContent(engine, 'ex:a')).toEqual(['b', 'c']);
    const paths = engine.explain('ex:b', { likes: ['ex:a'], strategy: 'CONTENT' }).recommendation.paths(9);
    expect(paths.map((path) => path.sentence())).toEqual([
      `You liked a, and this is ${property === 'price' ? 'close in price' : 'from around the same time'}.`,
    ]);
    expect(paths[0].steps.map(({ origin }) => origin)).toEqual(['ASSERTED', 'INFERRED', 'INFERRED', 'ASSERTED']);
    expect(paths[0].steps[1].to.label()).toBe(band);
  });

  it('gives no reason by a class that every item has', async () => {
    const engine = await engineWith(
      'ex:a a ex:Item, ex:Work ; ex:by ex:x . ex:b a ex:Item, ex:Work . ex:c a ex:Item, ex:Work ; ex:by ex:x .',
    );
    expect(byContent(engine, 'ex:a')).toEqual(['c']);
  });

  it('counts a subclass of the item class as a feature, and not the class itself', async () => {
    const engine = await engineWith(
      'ex:Novel rdfs:subClassOf ex:Item . ex:a a ex:Novel , ex:Item . ex:b a ex:Novel . ex:c a ex:Item .',
    );
    expect([itemIds(engine), byContent(engine, 'ex:a')]).toEqual([['a', 'b', 'c'], ['b']]);
  });

  it('follows the roles, hierarchies and chains that the admin sets', async () => {
    const engine = await engineWith(`${TWINS}
      ex:c a ex:Item ; ex:colour "red" ; ex:production ex:p1 . ex:d a ex:Item ; ex:colour "red" . ex:e a ex:Item ; ex:production ex:p2 ; ex:kind ex:cat .
      ex:p1 ex:maker ex:m . ex:p2 ex:maker ex:m . ex:cat wdt:P279 ex:animal .`);
    expect(byContent(engine, 'ex:a', 'ex:c')).toEqual(['d']);
    const roles = [
      { property: 'ex:latitude', role: 'FEATURE' },
      { property: 'ex:colour', role: 'FILTER' },
      { property: 'wdt:P279', role: 'BROADER' },
    ];
    await engine.execute({ type: 'updateSettings', settings: { roles, chains: [['ex:production', 'ex:maker']] } });
    expect(byContent(engine, 'ex:a', 'ex:c').sort()).toEqual(['b', 'e']);
    expect(ranked(engine, { interests: [{ topic: 'ex:animal', weight: 1 }], strategy: 'INTEREST_PATHS' })).toEqual([
      'e',
    ]);
  });

  it('words a property that is a phrase as one', async () => {
    const engine = await engineWith(
      'ex:a a ex:Item ; ex:isInspiredBy ex:b ; schema:inLanguage "Welsh" . ex:b a ex:Item ; schema:inLanguage "Welsh" .',
    );
    await configure(engine, { publish: ['ex:isInspiredBy'] });
    expect(sentences(engine, 'ex:b', { likes: ['ex:a'] }).sort()).toEqual([
      'You liked a, and this has the same language (Welsh).',
      'You liked a, which is inspired by b.',
    ]);
    expect(sentences(engine, 'ex:a', { likes: ['ex:b'] })).toContain('You liked b, and this is inspired by it.');
  });

  it('takes both spellings of schema.org as one, and a nested author by name', async () => {
    const engine = await engineWith(
      `ex:a a schema:Book ; schema:author [ schema:name "Le Guin" ] . ex:b a <http://schema.org/Book> ; <http://schema.org/author> [ schema:name "Le Guin" ] .`,
      { itemClasses: ['schema:Book'] },
    );
    expect(sentences(engine, 'ex:b', { likes: ['ex:a'] })).toEqual(['You liked a, also by Le Guin.']);
  });
});

describe('feedback', () => {
  const stanceAfter = async (rows) => {
    const engine = await openEngine();
    await importFiles(engine, { 'f.csv': `user,item,kind,value,at\nother,x,RATING,1,\nother,y,RATING,2,\n${rows}` });
    const { graph } = engine;
    return [...graph.interactions.interactionsOf(engine.user('u').node).values()].map(({ kind, weight, value }) => [
      kind,
      weight,
      value,
    ]);
  };

  it.each([
    [
      'the latest opinion stands',
      'u,i,DISLIKE,,2026-02-01\nu,i,LIKE,,2026-01-01\nu,i,VIEW,,2026-03-01',
      ['DISLIKE', -1, 1],
    ],
    ['without times, the later row is the latest', 'u,i,DISLIKE,,\nu,i,LIKE,,', ['LIKE', 1, 1]],
    ['a high rating is a like', 'u,i,RATING,4,', ['RATING', 0.5, 4]],
    ['a low rating is seen and not liked', 'u,i,RATING,2,', ['RATING', 0, 2]],
    [
      'rows without id or time add up',
      'u,i,CONSUME,2,\nu,i,CONSUME,2,\nu,i,CONSUME,,',
      ['CONSUME', expect.any(Number), 5],
    ],
    [
      'distinct events add up, and a repeated one does not',
      'u,i,VIEW,,2026-01-01\nu,i,VIEW,,2026-01-01\nu,i,VIEW,,2026-01-02',
      ['VIEW', expect.any(Number), 2],
    ],
  ])('%s', async (_name, rows, interaction) => expect(await stanceAfter(rows)).toEqual([interaction]));
});

const services = sample('services.ttl');
it.skipIf(!services)('gives the results written at the top of services.ttl', async () => {
  const engine = await openEngine();
  await engine.import(await readFiles([services]), { itemClasses: ['sf:Service'] });
  const request = { user: 'ex:ada', strategy: 'INTEREST_PATHS', context: 'private life' };
  expect(ranked(engine, request)).toEqual(['concertFinder', 'musicSearch', 'lyricsGuess', 'payments', 'weather']);
  expect(ranked(engine, { ...request, context: 'professional life' })[0]).toBe('payments');
  expect(
    engine
      .explain('ex:karaoke', request)
      .recommendation.paths(9)
      .map(({ contribution }) => Math.sign(contribution)),
  ).toEqual([-1]);
});

const published = sample('interests');
it.skipIf(!published).each(['n3', 'rdf'])(
  "reads the Weighted Interests vocabulary's own example as .%s",
  async (extension) => {
    const engine = await openEngine();
    await engine.import(await readFiles([`${published}/wi_-_music_preference_example.${extension}`]));
    expect(interestsOf(engine, 'http://foaf.me/zazi#me').map(([, weight, context]) => [weight, context])).toEqual([
      [7 / 9, 'party time'],
      [3 / 9, 'working time'],
      [-1, undefined],
      [-1, undefined],
    ]);
  },
);
