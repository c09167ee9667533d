import { describe, expect, it } from 'vitest';
import { engineWith, importFiles, ranked, scores, sentences } from './support/engine.js';
import { AS_PRODUCTS, eventsOf, imported } from './support/imports.js';

// Files and values that look harmless, and whose plain reading would be wrong.

const lines = (header, count, row) => [header, ...Array.from({ length: count }, (_, n) => row(n))].join('\n');

describe('the rating scale', () => {
  it.each([
    ['a stray 55', (n) => (n === 0 ? 55 : 1 + (n % 5)), 1, 5],
    ['a rare 10 among nines', (n) => (n === 0 ? 10 : 1 + (n % 9)), 1, 10],
    ['only fours and fives', (n) => 4 + (n % 2), 1, 5],
    ['only ones', () => 1, 0, 1],
    ['three steps', (n) => 1 + (n % 3), 1, 3],
    ['points from 80', (n) => 80 + (n % 21), 80, 100],
  ])('with %s', async (_, rating, min, max) => {
    const { engine, notes } = await imported({
      'r.csv': lines('user,item,rating', 240, (n) => `u${n},i${n % 7},${rating(n)}`),
    });
    expect(engine.settings.ratingScale).toMatchObject({ min, max });
    expect(notes).toContain(`a scale of ${min} to ${max}`);
  });

  it('keeps every list where one wild rating is recorded', async () => {
    const { engine } = await imported({
      'r.csv': lines('user,item,rating', 200, (n) => `u${n % 23},i${n % 17},${1 + (n % 5)}`),
    });
    const before = scores(engine, { strategy: 'POPULAR' });
    await engine.execute({ type: 'recordFeedback', feedback: [{ user: 'x', item: 'new', kind: 'RATING', value: 45 }] });
    expect(scores(engine, { strategy: 'POPULAR' })).toEqual({ ...before, new: 1 });
  });
});

describe('feedback', () => {
  it.each([
    ['user,item,event\na,1,add_to_cart\na,2,transaction\na,3,Wishlist', ['1 CART', '2 CONSUME', '3 LIKE']],
    ['user,item,review_score\na,1,1', ['1 RATING 1']],
    ['user,item,liked\na,1,false\na,2,TRUE', ['2 LIKE']],
    ['user,item,clicked,purchased\na,1,1,0\na,2,1,1\na,3,0,0', ['1 VIEW', '2 CONSUME', '2 VIEW']],
    ['user,item,event,rating\na,1,purchase,1\na,2,view,0', ['1 CONSUME', '1 RATING 1', '2 VIEW']],
    ['User-ID;ISBN;Book-Rating\na;034545104X;5', ['034545104X RATING 5']],
    ['user,book_id,isbn\na,1,034545104X', ['1 LIKE']],
  ])('reads %j', async (text, events) =>
    expect(eventsOf((await imported({ 'a.csv': text })).engine, 'a')).toEqual(events),
  );

  it('takes the meaning of other words from a flag', async () => {
    const files = { 'a.csv': 'user,item,event\na,1,share\na,2,refund' };
    await expect(imported(files)).rejects.toThrow('--kind-word "share=VIEW"');
    expect(eventsOf((await imported(files, { kindWord: ['share=like', 'refund=SKIP'] })).engine, 'a')).toEqual([
      '1 LIKE',
    ]);
  });

  it.each([
    [{ 'a.csv': 'user,item\nNULL,1' }, 'a.csv:2: the user is "NULL"'],
    [{ 'a.csv': 'id,user,item,rating\n1,a,1,5', 'b.csv': 'id,user,item,quantity\n1,a,2,1' }, 'add --id-column ""'],
    [{ 'a.csv': 'id,user,item,rating\n1,a,1,5', 'b.csv': 'id,user,item,quantity\n1,a,1,1' }, 'add --id-column ""'],
  ])('refuses %j', (files, message) => expect(imported(files)).rejects.toThrow(message));

  it('reads a time without a zone as UTC', async () => {
    const zone = process.env.TZ ?? 'UTC';
    process.env.TZ = 'Asia/Tokyo';
    const engine = await engineWith('user:a <urn:semrec:feedback:LIKE?at=2026-03-14T20:10:00> item:1 .', {}).finally(
      () => (process.env.TZ = zone),
    );
    expect(engine.user('a').feedback({ first: 1 }).nodes[0].at).toEqual(new Date('2026-03-14T20:10:00Z'));
  });
});

describe('a catalogue', () => {
  it('does not merge with another whose ids are the same', async () => {
    const { engine } = await imported({ 'books.csv': 'id,title\n1,Dracula' }, { itemClasses: ['schema:Book'] });
    const films = { 'films.csv': 'id,title\n1,Creepshow' };
    const options = { itemClasses: ['schema:Movie'] };
    await expect(importFiles(engine, films, options)).rejects.toThrow(
      'already the Book "Dracula". Keep these apart with --item-prefix',
    );
    await importFiles(engine, { ...films, 'seen.csv': 'user,item\na,1' }, { ...options, itemPrefix: 'film-' });
    await importFiles(engine, films, options);
    expect(['1', 'film-1'].map((id) => engine.item(id).label())).toEqual(['Dracula', 'Creepshow']);
    expect(eventsOf(engine, 'a')).toEqual(['film-1 LIKE']);
  });

  it('reads one brand in three cases as one, and passes over a row of sums', async () => {
    const { engine, notes } = await imported(
      { 'p.csv': 'id,name,brand,price\n1,A,NIKE,\n2,B,Nike,\n3,C,Nike,1.5E+01\n4,D,Puma,\nTotal,,,15' },
      AS_PRODUCTS,
    );
    expect(ranked(engine, { likes: ['1'], strategy: 'CONTENT' })).toEqual(['2', '3']);
    expect([engine.graph.items.size, engine.item('3').number('price')]).toEqual([4, 15]);
    expect(notes).toMatch(/sums in line 6[^]*"NIKE" as "Nike"/);
  });

  it('gives no reason by what every item has', async () => {
    const { engine } = await imported(
      { 'p.csv': lines('id,status,doors', 20, (n) => `${n},active,${n < 2 ? 2 : 5}`) },
      AS_PRODUCTS,
    );
    expect(sentences(engine, '1', { likes: ['0'] })).toEqual(['You liked 0, and this is close in number of doors.']);
  });

  it('has categories that answer to their short names, and to upserts', async () => {
    const { engine } = await imported(
      {
        'i.csv': 'user,topic\na,Tennis',
        'p.csv': 'id,category\n1,Sport > Golf > Gear\n2,Sport > Tennis > Gear\n3,Food > Tea',
      },
      AS_PRODUCTS,
    );
    expect(ranked(engine, { user: 'a', strategy: 'INTEREST_PATHS' })[0]).toBe('2');
    expect(() => ranked(engine, { where: { within: 'Gear' } })).toThrow('no concept');
    await engine.execute({
      type: 'upsertItems',
      items: [{ id: '4', facts: [{ property: 'category', values: ['Food > Tea > Green'] }] }],
    });
    expect(ranked(engine, { where: { within: 'Tea' } })).toEqual(['3', '4']);
  });

  it('is not taken for a taxonomy', () =>
    expect(imported({ 't.csv': 'id,path\n1,A > B' }, { as: 'taxonomy' })).rejects.toThrow(
      'no header and no other column',
    ));
});

it('keeps a scenario working when the last value of its property goes', async () => {
  const engine = await engineWith('item:1 a ex:Item ; ex:sale true . item:2 a ex:Item .');
  await engine.setScenario({
    name: 'full',
    holdout: 0,
    arguments: { where: { not: { property: ['ex:sale'], oneOf: [true] } } },
  });
  await engine.execute({ type: 'upsertItems', items: [{ id: '1', facts: [{ property: 'ex:sale', values: [] }] }] });
  expect(ranked(engine, { scenario: 'full' })).toEqual(['1', '2']);
});

it('refuses a budget that is no number, and passes over one that was imported', async () => {
  const engine = await engineWith('item:1 a ex:Item ; ex:price 5 . user:a ex:budget "lots" .');
  const requirements = [{ userProperty: 'ex:budget', itemProperty: ['ex:price'], relation: 'AT_MOST' }];
  await engine.execute({ type: 'updateSettings', settings: { requirements } });
  const users = [{ id: 'b', facts: [{ property: 'ex:budget', values: ['10k'] }] }];
  await expect(engine.execute({ type: 'upsertUsers', users })).rejects.toThrow('"10k" is neither a number nor a date');
  expect(ranked(engine, { user: 'a' })).toEqual(['1']);
});

describe('a rule that weighs items', () => {
  async function engineUnder(swrl) {
    const engine =
      await engineWith(`item:1 a ex:Item ; ex:genre ex:Anime ; ex:sequel item:2 . item:2 a ex:Item ; ex:genre ex:Drama .
      user:a ex:kind ex:Observer ; ex:fond ex:Anime , ex:Drama .`);
    await engine.execute({ type: 'setRules', name: 'rules', swrl });
    return engine;
  }

  it.each([
    ['ex:Anime', ['2']],
    ['ex:Observer', []],
    ['ex:genre', []],
  ])('gives no path by way of the rejected %s', async (reason, left) => {
    const engine = await engineUnder('kind(?u, Observer) ^ fond(?u, ?g) ^ genre(?i, ?g) -> semrec:likes(?u, ?i)');
    const lifted = (notBecause) =>
      Object.entries(scores(engine, { user: 'a', notBecause })).flatMap(([id, score]) => (score > 0 ? id : []));
    expect([lifted([]), lifted([reason])]).toEqual([['1', '2'], left]);
  });

  it('words a single fact the right way round', async () => {
    const engine = await engineUnder('sequel(?a, ?b) -> semrec:suggests(?a, ?b)');
    expect(new Set(sentences(engine, '2', { likes: ['1'] }))).toEqual(
      new Set(['You liked 1, and this is the sequel to it.']),
    );
  });

  it('names a value that nothing has', async () =>
    expect((await engineUnder('genre(?i, Anmie) -> Drawn(?i)')).ruleSets[0].rules[0].unknownNames).toEqual(['Anmie']));
});

it("finds a vocabulary's property by a domain's plain name, and takes a scenario without a length", async () => {
  const engine = await engineWith('item:1 a ex:Item . user:a foaf:age 30 .');
  await engine.setDomain({ id: 'all', itemClasses: ['ex:Item'], userAttributes: [{ property: 'age' }] });
  expect(engine.graph.tables.settings.domains[0].userAttributes).toEqual([
    { property: 'http://xmlns.com/foaf/0.1/age' },
  ]);
  await engine.setScenario({ name: 'any', holdout: 0, arguments: { first: undefined } });
  expect(engine.recommend({ scenario: 'any' }).nodes).toHaveLength(1);
});
