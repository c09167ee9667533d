import { describe, expect, it } from 'vitest';
import { semrec } from './support/cli.js';
import { engineWith, EX, ranked, scores, sentences, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { community } from './support/graph.js';
import { serve } from './support/http.js';

const SET = 'mutation ($domain: DomainInput!) { setDomain(domain: $domain) { id itemCount } }';
const setRules = (engine, swrl) => engine.execute({ type: 'setRules', name: 'advice', swrl });

describe('a domain', () => {
  it('is added, described, weighed and removed while the server runs', async () => {
    const engine = await engineWith(FILMS, { itemClasses: ['ex:Book'] });
    const { ask, refusal } = await serve(engine);
    const films = { id: 'films', label: 'Films', itemClasses: ['ex:Film'], ratingScale: { min: 0, max: 10 } };
    expect(await ask(SET, { domain: films })).toEqual({ setDomain: { id: 'films', itemCount: 5 } });
    const content = { user: 'ada', domain: 'films', strategy: 'CONTENT' };
    expect(ranked(engine, content)).toEqual(['aliens', 'gladiator']);

    const features = [{ property: 'dbo:director', label: 'Director', weight: 0 }];
    await ask(SET, { domain: { ...films, features } });
    expect(ranked(engine, content)).toEqual(['aliens']);
    const { domains } = await ask(
      '{ domains { id label features { label type weight facet { min max valueCount } } } }',
    );
    expect(domains.map(({ id, label }) => [id, label])).toEqual([
      ['films', 'Films'],
      [`${EX}Book`, 'Book'],
    ]);
    expect(domains[0].features[0]).toMatchObject({
      label: 'Director',
      type: 'RESOURCE',
      weight: 0,
      facet: { valueCount: 2 },
    });
    expect(domains[0].features).toContainEqual({
      label: 'minutes',
      type: 'NUMBER',
      weight: 1,
      facet: { min: 117, max: 117, valueCount: 1 },
    });

    const rate = (value) =>
      `mutation { recordFeedback(feedback: [{ user: "ada", item: "titanic", kind: RATING, value: ${value} }]) { added } }`;
    expect(await refusal(rate(11))).toMatch(/off the scale of 0 to 10/);
    await ask(rate(9));
    expect(await refusal('mutation { removeDomain(id: "flims") { added } }')).toMatch(/Did you mean "films"/);
    await ask('mutation { removeDomain(id: "films") { added } }');
    expect((await ask('{ items { totalCount } }')).items.totalCount).toBe(2);
  });

  it('reads each rating on the scale of its own domain', async () => {
    const engine = await engineWith(`${FILMS} user:dan <urn:semrec:feedback:RATING?value=5> item:alien , item:dune .`);
    await engine.setDomain({ id: 'films', itemClasses: ['ex:Film'], ratingScale: { min: 0, max: 10 } });
    const said = sentences(engine, 'aliens', { user: 'dan', strategy: 'CONTENT' });
    expect(said).toEqual(['You gave a rating of 5 to Dune, also in the genre Science fiction.']);
  });

  it.each([
    [
      'wine.json',
      JSON.stringify({
        id: 'wine',
        label: 'Wines',
        itemClasses: ['schema:Product'],
        mapping: { as: 'items', id: ['code'], columns: { grapes: { split: '/' } } },
      }),
    ],
    [
      'wine.ttl',
      turtle(`ex:wine a semrec:Domain ; rdfs:label "Wines" ; semrec:itemClass schema:Product ; semrec:feature [ semrec:property "grapes" ; semrec:weight 2 ] ;
      semrec:mapping '{ "as": "items", "id": ["code"], "columns": { "grapes": { "split": "/" } } }' .`),
    ],
  ])('comes from %s, and says how its tables are read', async (name, text) => {
    const data = scratch();
    const [document, table, feedback] = filesWith({
      [name]: text,
      'cellar.csv': 'code,grapes\na,Merlot/Syrah\nb,Syrah\nc,Gamay\n',
      'likes.csv': 'user,item\nada,b\n',
    });
    expect((await semrec('domain', 'set', document, '--data', data)).stdout).toBe('wine (Wines): 0 items\n');
    expect(await semrec('import', table, '--domain', 'wine', '--publish', 'grapes', '--data', data)).toMatchObject({
      status: 0,
    });
    await semrec('import', feedback, '--data', data);
    expect((await semrec('domain', 'list', '--data', data)).stdout).toBe('wine (Wines): 3 items\n');
    expect((await semrec('recommend', 'ada', '--domain', 'wine', '--first', '1', '--data', data)).stdout).toMatch(
      /^1\. a[^]*same grapes \(Syrah\)/i,
    );
  });
});

it('moves from popular to demographic to content to collaborative evidence, and says so', async () => {
  const engine = await engineWith(
    [
      // Facts say nothing of the circles of taste here, and a town says a little.
      ...community().map((line) =>
        line.replace(/ex:maker ex:m\d ;/, '').replace(/ex:t(\d)/, (_, town) => `ex:t${town % 2}`),
      ),
      ...['a', 'b', 'c'].map((id) => `item:${id} a ex:Item ; ex:maker ex:m2 ; ex:colour ex:c2 .`),
    ].join('\n'),
  );
  const { ask } = await serve(engine);
  const basis = async () =>
    (await ask('{ recommendations(user: "zoe") { basis { strategy history } } }')).recommendations.basis;
  const like = (...items) =>
    engine.execute({
      type: 'recordFeedback',
      feedback: items.map((item) => ({ user: 'zoe', item: String(item), kind: 'LIKE' })),
    });
  expect(await basis()).toEqual({ strategy: 'POPULAR', history: 0 });
  await engine.execute({ type: 'addFacts', turtle: '<urn:semrec:user:zoe> ex:town ex:t1 .' });
  expect(await basis()).toEqual({ strategy: 'DEMOGRAPHIC', history: 0 });
  await like('a', 'b');
  expect(await basis()).toEqual({ strategy: 'CONTENT', history: 2 });
  await engine.trainer.train();
  await like(1, 9, 17, 25, 33);
  expect(await basis()).toEqual({ strategy: 'COLLABORATIVE', history: 7 });
}, 60_000);

describe('a group rule', () => {
  const RULE = 'observers: personality(?u, Observer) ^ Film(?f) ^ genre(?f, epic) -> semrec:likes(?u, ?f)';
  const WORLD = `${FILMS} user:ada ex:personality "Observer" . user:ben <urn:semrec:feedback:RATING?value=3> item:gladiator .`;

  it('shifts scores and predicted ratings by its effect, for the group alone', async () => {
    const engine = await engineWith(WORLD);
    const figures = () => [
      scores(engine, { user: 'ada' }).gladiator,
      engine.predictRating(engine.user('ada'), 'gladiator').value,
      scores(engine, { user: 'cy' }).gladiator,
    ];
    const before = figures();
    const boosts = () => figures().map((figure, n) => Number((figure - before[n]).toFixed(6)));
    await setRules(engine, RULE);
    const attributes = [{ property: 'ex:personality', use: 'NAMED' }];
    await engine.execute({ type: 'updateSettings', settings: { attributes } });
    expect(boosts()).toEqual([0.4, 0.4, 0]);
    const path = engine
      .explain('gladiator', { user: 'ada' })
      .recommendation.paths(9)
      .find(({ kind }) => kind === 'RULE');
    expect(path.sentence()).toBe('People whose personality is Observer tend to like this: its genre is epic.');
    expect(path.steps.map(({ origin, source, premises }) => [origin, source, premises.length])).toEqual([
      ['INFERRED', 'observers', 3],
    ]);

    await engine.execute({ type: 'updateSettings', settings: { ruleEffect: 0.25 } });
    expect(boosts()).toEqual([0.25, 0.25, 0]);
    await setRules(engine, RULE.replace('likes(?u, ?f)', 'dislikes(?u, ?f, 0.1)'));
    expect(boosts()).toEqual([-0.1, -0.1, 0]);
    await engine.execute({ type: 'removeFacts', turtle: '<urn:semrec:user:ada> ex:personality "Observer" .' });
    expect(boosts()).toEqual([0, 0, 0]);
  });

  it('is refused where it names no item, or is mixed with conclusions', async () => {
    const engine = await engineWith(WORLD);
    await expect(setRules(engine, 'Film(?f) -> semrec:likes(?f, ?f)')).rejects.toThrow(/two different variables/);
    await expect(setRules(engine, `${RULE} ^ Fan(?u)`)).rejects.toThrow(/not beside other conclusions/);
  });
});

describe('knowledge between domains', () => {
  const WORLD = `
    item:shining a ex:Book ; rdfs:label "The Shining" ; ex:author ex:King ; ex:genre ex:Gothic .
    item:creepshow a ex:Film ; ex:screenwriter ex:King . item:up a ex:Film .
    item:sabbath a ex:Item ; ex:style ex:Doom . item:abba a ex:Item ; ex:style ex:Disco .
    ex:Gothic ex:mood ex:Dark . ex:Doom ex:mood ex:Dark .
    user:ada did:LIKE item:shining . user:ben did:LIKE item:up , item:abba .`;
  const RULES = `
    author(?book, ?person) ^ screenwriter(?film, ?person) -> semrec:suggests(?book, ?film, 0.8)
    genre(?book, ?g) ^ mood(?g, ?m) ^ mood(?s, ?m) ^ style(?band, ?s) -> semrec:suggests(?book, ?band, 0.5)`;

  it('gives films and music to somebody who only reads, with reasons', async () => {
    const engine = await engineWith(WORLD);
    expect(ranked(engine, { user: 'ada' }).slice(0, 2)).toEqual(['abba', 'up']);
    await setRules(engine, RULES);
    expect(ranked(engine, { user: 'ada' }).slice(0, 2)).toEqual(['creepshow', 'sabbath']);
    expect(scores(engine, { user: 'ada', strategy: 'CONTENT' })).toEqual({
      creepshow: expect.closeTo(0.8),
      sabbath: 0.5,
    });
    expect(['creepshow', 'sabbath'].flatMap((item) => sentences(engine, item, { user: 'ada' }))).toEqual([
      'You liked The Shining, whose author, King, is the screenwriter of this.',
      'You liked The Shining, and both are linked to Dark.',
    ]);
    expect(scores(engine, { user: 'ada', strategy: 'CONTENT', notBecause: ['ex:Dark'] })).not.toHaveProperty('sabbath');
  });

  it('bundles what is related, and nothing that is merely popular', async () => {
    const engine = await engineWith(WORLD);
    await setRules(engine, RULES);
    const { ask } = await serve(engine);
    for (const start of ['item: "shining"', 'user: "ada"']) {
      const { bundle } = await ask(`{ bundle(${start}, first: 3) { domain { label } nodes { item { id } } } }`);
      expect(bundle.map(({ domain, nodes }) => [domain.label, ...nodes.map(({ item }) => item.id)])).toEqual([
        ['Film', 'creepshow'],
        ['Item', 'sabbath'],
      ]);
    }
  });
});
