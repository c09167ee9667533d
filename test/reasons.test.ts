import { describe, expect, it } from 'vitest';
import { sum } from '../src/common/collections.js';
import { Engine } from '../src/serve/engine/engine.js';
import { engineWith, importFiles, openEngine, short, turtle } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { range } from './support/property.js';
import { MARK, markedShop } from './support/secrets.js';
import { ACCESS, tokenOf } from './support/tokens.js';

const CLASSES = 'Book Movie MusicGroup Product WebAPI VideoGame Restaurant'.split(' ').map((name) => `schema:${name}`);
const REASON = `{ sentence german: sentence(language: "de-AT") kind contribution pathCount
  basedOn { id label } about { id label } paths(first: 50) { sentence } }`;

async function reasonsBy({ ask }, item, args = 'user: "me"') {
  const { explain } = await ask(
    `{ explain(item: "${item}", ${args}) { recommendation { reasons(first: 50) ${REASON} } } }`,
  );
  return explain.recommendation.reasons.map(({ basedOn, about, ...rest }) => ({
    ...rest,
    basedOn: basedOn.map(({ id }) => short(id)),
    about: about?.label,
  }));
}

async function siteWith(body) {
  const engine = await engineWith(body, { itemClasses: [...CLASSES, 'ex:Item', 'ex:Film', 'ex:Book'] });
  const admin = await serve(engine, ACCESS);
  const me = clientOf(admin.url, await tokenOf('me'));
  return {
    engine,
    admin,
    me,
    reasons: (item, args?) => reasonsBy(admin, item, args),
    sentences: async (item, args?) => (await reasonsBy(admin, item, args)).map(({ sentence }) => sentence),
    set: (settings) => admin.ask(`mutation { updateSettings(settings: { ${settings} }) { __typename } }`),
  };
}

const crowd = (name, count, items) =>
  range(count)
    .map((n) => `user:${name}${n} did:LIKE ${items.map((item) => `item:${item}`).join()} .`)
    .join('\n');
const others = (count, facts = () => '') =>
  range(count)
    .map((n) => `item:other${n} a ex:Item ${facts(n)} .`)
    .join('\n');

const NOVELS = `${['Kafka', 'Wood', 'Sputnik', 'Dance'].map((id) => `item:${id} a schema:Book ; schema:author ex:hm .`).join('\n')}
  ex:hm rdfs:label "Haruki Murakami" . item:Emma a schema:Book ; schema:author ex:Austen .`;

describe('grouping', () => {
  it('joins the items that share a fact with this one, and names the strongest', async () => {
    const { reasons } = await siteWith(
      `${NOVELS} item:Kafka schema:genre ex:Magic . item:Dance schema:genre ex:Magic .
      user:me did:LIKE item:Kafka , item:Wood , item:Sputnik , item:Emma .`,
    );
    expect(await reasons('Dance')).toMatchObject([
      {
        sentence: 'By Haruki Murakami, like Kafka and 2 other books you liked.',
        german: 'Von Haruki Murakami, wie „Kafka“ und 2 weitere Bücher, die dir gefallen haben.',
        kind: 'SHARED_FACT',
        basedOn: ['Kafka', 'Sputnik', 'Wood'],
        about: 'Haruki Murakami',
        pathCount: 4,
      },
    ]);
  });

  it('names both of two, and keeps a dislike of the same author apart and last', async () => {
    const { reasons } = await siteWith(`${NOVELS} ${crowd('fan', 1, ['Dance'])}
      user:me did:LIKE item:Kafka , item:Wood ; did:DISLIKE item:Sputnik .`);
    expect((await reasons('Dance')).map(({ sentence, contribution }) => [sentence, Math.sign(contribution)])).toEqual([
      ['By Haruki Murakami, like Kafka and Wood, which you liked.', 1],
      ['Already chosen by 1 person.', 1],
      ['Ranked lower: By Haruki Murakami, like Sputnik, which you disliked.', -1],
    ]);
  });

  it('says a link between two items the right way round', async () => {
    const { sentences } =
      await siteWith(`item:Alien a schema:Movie ; ex:sequel item:Aliens . item:Aliens a schema:Movie .
      user:me <urn:semrec:feedback:RATING?value=5> item:Alien . user:you <urn:semrec:feedback:RATING?value=1> item:Alien .`);
    expect(await sentences('Aliens')).toEqual(['The sequel to Alien, which you rated 5.']);
    expect(await sentences('Alien', 'likes: ["Aliens"]')).toContain('The one before Aliens, which you liked.');
  });

  it('rests on an interest, and on nothing for popularity', async () => {
    const { reasons } =
      await siteWith(`item:a a ex:Item ; dct:subject ex:Bebop . item:b a ex:Item . ${crowd('fan', 1, ['a'])}
      ex:Bebop skos:broader ex:Jazz . user:me foaf:topic_interest ex:Jazz .`);
    expect(await reasons('a')).toMatchObject([
      { kind: 'INTEREST', basedOn: ['Jazz'], about: 'Bebop', sentence: expect.stringMatching(/Bebop.*Jazz/) },
      { kind: 'POPULAR', basedOn: [], about: undefined },
    ]);
  });
});

describe('order', () => {
  const LIKED = ['Kafka', 'Wood', 'Sputnik', 'Emma'];
  const SHELF = `item:Dance a schema:Book . user:me did:LIKE ${LIKED.map((id) => `item:${id}`).join()} .
    ${LIKED.map((id) => `item:${id} a schema:Book ; schema:genre ex:${id}Genre . item:Dance schema:genre ex:${id}Genre .`).join('\n')}
    item:Dance ex:offer "sale" .`;

  it('lets a general reason lead only where it outweighs all specific ones together', async () => {
    const { reasons } = await siteWith(SHELF);
    const weights = (await reasons('Dance')).map(({ contribution }) => contribution);
    const kindsWith = async (boost) =>
      (
        await reasons(
          'Dance',
          `user: "me", prefer: [{ where: { property: "ex:offer", exists: true }, weight: ${boost} }]`,
        )
      ).map(({ kind }) => kind);
    const specific = LIKED.map(() => 'SHARED_FACT');
    expect(Math.max(...weights)).toBeLessThan(0.9 * sum(weights));
    expect(await kindsWith(0.9 * sum(weights))).toEqual([...specific, 'PREFERENCE']);
    expect(await kindsWith(1.1 * sum(weights))).toEqual(['PREFERENCE', ...specific]);
  });

  it('gives one of three places to a telling fact, with its true contribution', async () => {
    const { reasons } = await siteWith(`${SHELF} ${others(30)}
      item:Dance schema:author ex:Murakami . item:Pinball a schema:Book ; schema:author ex:Murakami . user:me did:VIEW item:Pinball .`);
    const all = await reasons('Dance');
    const telling = all.find(({ about }) => about === 'Murakami');
    expect(all).toHaveLength(5);
    expect(telling.contribution).toBe(Math.min(...all.map(({ contribution }) => contribution)));
    expect([1, 2]).toContain(all.indexOf(telling));
  });

  it('does not lead with a letdown while there is anything else to say', async () => {
    const { engine, reasons } = await siteWith(`${NOVELS} ${crowd('fan', 5, ['Emma', 'Dance'])}
      ${range(5)
        .map((n) => `user:fan${n} did:DISLIKE item:Wood .`)
        .join('\n')}
      user:me <urn:semrec:feedback:RATING?value=1> item:Emma . user:you <urn:semrec:feedback:RATING?value=5> item:Kafka .`);
    await engine.trainer.train();
    expect(await reasons('Dance')).toMatchObject([
      { kind: 'POPULAR' },
      { basedOn: ['Emma'], sentence: expect.stringMatching(/^You gave a rating of 1 to Emma, but /) },
    ]);
  });

  it('does not say the same thing down a whole list where it has other things to say', async () => {
    const { admin } =
      await siteWith(`${others(6, () => '; schema:author ex:Ann ; schema:director ex:Bo')} user:me did:LIKE item:a , item:b .
      item:a a ex:Item ; schema:author ex:Ann . item:b a ex:Item ; schema:director ex:Bo .`);
    const { recommendations } = await admin.ask(
      '{ recommendations(user: "me") { nodes { reasons(first: 1) { about { label } } } } }',
    );
    const firsts = recommendations.nodes.map(({ reasons }) => reasons[0].about.label);
    expect(firsts.toSorted()).toEqual(['Ann', 'Ann', 'Ann', 'Bo', 'Bo', 'Bo']);
  });
});

describe('facts', () => {
  const pair = (fact, rest = others(3)) =>
    `item:a a ex:Item ; ${fact} . item:b a ex:Item ; ${fact} . ${rest} user:me did:LIKE item:a .`;

  it.each([
    ['technical', 'ex:taxClass "reduced"', /reduced|tax/i],
    ['a measure', 'ex:duration 86', /86|duration/],
    ['a number that says nothing', 'ex:doors 4', /4|doors/],
    ['boolean', 'ex:giftWrap "true" ; ex:boxed true', /true|gift|boxed/],
    ['a flag', 'ex:organic "Yes"', /yes|organic/i],
    [
      'near-universal',
      'ex:country "Wales"',
      /Wales|country/,
      others(40, (n) => (n < 30 ? '; ex:country "Wales"' : '')),
    ],
  ])('that are %s count, and are not named', async (_, fact, words, rest?) => {
    const [reason, ...more] = await (await siteWith(pair(fact, rest))).reasons('b');
    expect([reason, ...more]).toMatchObject([{ kind: 'SHARED_FACT', basedOn: ['a'], about: undefined }]);
    expect(reason.contribution).toBeGreaterThan(0);
    expect(`${reason.sentence} ${reason.german}`).not.toMatch(words);
  });

  it.each([
    ['ex:fabric "linen"', 'The same fabric (linen) as a, which you liked.'],
    ['schema:brand "3M"', 'From 3M, like a, which you liked.'],
    ['dbo:bandMember [ rdfs:label "50 Cent" ]', 'Featuring 50 Cent, like a, which you liked.'],
    ['ex:isSuitableFor "children"', 'Suitable for children, like a, which you liked.'],
    ['ex:price 120', 'Close in price to a, which you liked.'],
    ['ex:sku "A7" ; ex:colour "red" ; schema:director ex:Varda', 'Directed by Varda, like a, which you liked.'],
  ])('such as %s are', async (fact, sentence) => {
    const { set, sentences } = await siteWith(pair(fact));
    await set('publish: "ex:isSuitableFor"');
    expect(await sentences('b')).toEqual([sentence]);
  });

  it('stay text, whatever their labels hold', async () => {
    const label = '<b>{value}</b> $& {0}';
    const { sentences, set } = await siteWith(
      pair('schema:author ex:x', `${others(1)} item:a rdfs:label "${label}" . ex:x rdfs:label "{seed} $1" .`),
    );
    expect(await sentences('b')).toEqual([`By {seed} $1, like ${label}, which you liked.`]);
    await set('sentences: [{ shape: SHARED_FACT, template: "{value} wrote {seed}." }]');
    expect(await sentences('b')).toEqual([`{seed} $1 wrote ${label}.`]);
  });
});

describe('verbs', () => {
  const used = (type, predicate = 'did:CONSUME') =>
    siteWith(`item:a a ${type} ; ex:creator ex:Ann . item:b a ${type} ; ex:creator ex:Ann . item:c a ${type} .
      user:me ${predicate} item:a .`);

  it.each([
    ['schema:Movie', 'watched', 'gesehen'],
    ['schema:Book', 'read', 'gelesen'],
    ['schema:MusicGroup', 'listened to', 'gehört'],
    ['schema:Product', 'bought', 'gekauft'],
    ['schema:WebAPI', 'used', 'genutzt'],
    ['schema:VideoGame', 'played', 'gespielt'],
    ['schema:Restaurant', 'visited', 'besucht'],
    ['ex:Item', 'chose', 'gewählt'],
  ])('follow the class %s', async (type, english, german) => {
    const [reason] = await (await used(type)).reasons('b');
    expect(reason.sentence).toMatch(new RegExp(`^By Ann, like a, \\w+ you ${english}\\.$`));
    expect(reason.paths).toEqual([{ sentence: `You ${english} a, also by Ann.` }]);
    expect(reason.german).toContain(` ${german}`);
  });

  it('follow the event, then its order, and above all the setting', async () => {
    const { admin, sentences, set } = await used('schema:Book', 'did:VIEW');
    const verb = async () => /you (.+)\.$/.exec((await sentences('b'))[0])[1];
    expect(await verb()).toBe('viewed');
    await admin.ask(
      'mutation { recordFeedback(feedback: [{ user: "me", item: "a", kind: CONSUME, order: "7" }]) { added } }',
    );
    expect(await verb()).toBe('bought');
    await set('verbs: [{ class: "schema:Book", verb: LISTENED }]');
    expect(await verb()).toBe('listened to');
    await set('verbs: [{ class: "schema:Book" }]');
    expect(await verb()).toBe('bought');
  });

  it('claim no more of several items than is true of each', async () => {
    const { sentences } = await siteWith(`${NOVELS} user:me did:LIKE item:Kafka ; did:VIEW item:Wood .`);
    expect((await sentences('Dance'))[0]).not.toMatch(/Wood.* you (liked|chose|read)/);
  });
});

describe('languages', () => {
  it('have their own plurals, numbers and labels, and any other falls back on English', async () => {
    const { reasons, admin } = await siteWith(`${FILMS} ${crowd('fan', 1200, ['emma'])}
      user:me <urn:semrec:feedback:RATING?value=4.5> item:amelie . user:you <urn:semrec:feedback:RATING?value=1> item:amelie .`);
    const both = async (item) => (await reasons(item)).map(({ sentence, german }) => [sentence, german]);
    expect(await both('emma')).toEqual([['Popular with 1,200 people.', 'Beliebt bei 1.200 Personen.']]);
    expect(await both('alien')).toEqual([
      ['Already chosen by 1 person.', expect.stringMatching(/ (1|einer) Person\b/)],
    ]);
    expect((await both('titanic'))[0]).toEqual([
      expect.stringMatching(/romance film, like Amélie, which you rated 4\.5\.$/i),
      expect.stringMatching(/romance, wie „Die fabelhafte Welt der Amélie“, den du mit 4,5 bewertet hast\.$/),
    ]);
    const { explain } = await admin.ask(
      '{ explain(item: "emma") { recommendation { reasons { sentence(language: "cy") } } } }',
    );
    expect(explain.recommendation.reasons).toEqual([{ sentence: 'Popular with 1,200 people.' }]);
  });
});

describe("the admin's templates", () => {
  const MINE = `${NOVELS} user:me did:LIKE item:Kafka .`;

  it('word a reason in their language, and leave the built-in other alone', async () => {
    const { reasons, set } = await siteWith(MINE);
    const [{ german }] = await reasons('Dance');
    await set('sentences: [{ shape: OPENING, cause: LIKE, template: "You loved {seed}" }]');
    expect(await reasons('Dance')).toMatchObject([{ sentence: 'You loved Kafka, also by Haruki Murakami.', german }]);
    await set(`sentences: [{ shape: SHARED_FACT, predicate: "schema:author", template: "More by {value}." },
      { shape: SHARED_FACT, language: "de", template: "Mehr von {value}." }]`);
    expect(await reasons('Dance')).toMatchObject([
      { sentence: 'More by Haruki Murakami.', german: 'Mehr von Haruki Murakami.' },
    ]);
  });

  it.each(['SIMILAR_TASTE', 'SIMILAR_TASTE_LINK', 'SIMILAR_TASTE_FACT', 'OVERALL_TASTE'])(
    'for %s, which no path has any more, still open and can be removed',
    async (shape) => {
      const folder = scratch();
      const earlier = await Engine.open(folder);
      const sentences = [{ shape, language: 'en', template: 'Others like you chose this.' }];
      await importFiles(earlier, { 'a.ttl': turtle(MINE) }, { itemClasses: ['schema:Book'] });
      await earlier.execute({ type: 'updateSettings', settings: { sentences } });
      await earlier.close();

      const admin = await serve(await openEngine(folder));
      const stored = async () =>
        (await admin.ask('{ settings { sentences { shape language template } } }')).settings.sentences;
      expect(await stored()).toEqual(sentences);
      expect(await reasonsBy(admin, 'Dance')).toMatchObject([{ sentence: expect.stringMatching(/^By Haruki/) }]);
      await admin.ask(`mutation { updateSettings(settings: { sentences: [{ shape: ${shape} }] }) { __typename } }`);
      expect(await stored()).toEqual([]);
    },
  );
});

describe('what is closed', () => {
  it('is in no reason, whoever asks, in any strategy or language', async () => {
    const admin = await serve(await markedShop(), ACCESS);
    const textFor = async ({ ask }) => {
      const lists = ['AUTO', 'CONTENT', 'COLLABORATIVE', 'DEMOGRAPHIC', 'TAXONOMY', 'RESOURCE_CONTEXT'].map(
        (strategy) =>
          ask(`{ recommendations(user: "ada", scenario: "home", strategy: ${strategy}) { nodes { reasons(first: 9) {
            sentence german: sentence(language: "de") basedOn { id label } about { id label } paths { sentence } } } } }`),
      );
      return JSON.stringify(await Promise.all(lists));
    };
    const seen = await textFor(clientOf(admin.url, await tokenOf('ada')));
    expect(seen).toContain('Poster 1');
    expect(seen).not.toMatch(MARK);
    expect(seen).not.toMatch(/banned|gone/);
    expect(await textFor(admin)).toBe(seen);
  });

  it('does not show in how reasons are grouped', async () => {
    const { me, reasons, set } = await siteWith(`user:me did:LIKE item:a , item:b . ${others(3)}
      ${['a', 'b', 'c'].map((id) => `item:${id} a ex:Item ; ex:supplier ex:Works .`).join('\n')}`);
    const mine = await reasonsBy(me, 'c');
    expect(mine).toMatchObject([
      { basedOn: ['a'], about: undefined },
      { basedOn: ['b'], about: undefined },
    ]);
    expect(JSON.stringify(mine)).not.toMatch(/Works|supplier/i);
    expect(await reasons('c')).toEqual(mine);
    await set('publish: "ex:supplier"');
    expect(await reasons('c')).toMatchObject([{ basedOn: ['a', 'b'], about: 'Works' }]);
  });

  it('includes what a chain of open properties says of a hidden item', async () => {
    const { admin, me, set } = await siteWith(`user:me did:LIKE item:a . ${others(3)}
      item:a a ex:Item ; ex:kit item:x . item:b a ex:Item ; ex:kit item:y .
      ${['x', 'y', 'map'].map((id) => `item:${id} a ex:Item ; ex:town ex:Ulm .`).join('\n')}`);
    await set('chains: [["ex:kit", "ex:town"]], publish: ["ex:kit", "ex:town"]');
    expect(await reasonsBy(me, 'b')).toMatchObject([{ about: 'Ulm' }]);
    await admin.ask('mutation { hideItem(id: "x") { __typename } }');
    expect(JSON.stringify(await reasonsBy(me, 'b'))).not.toContain('Ulm');
  });

  it.each(['hideItem', 'deleteItem'])('includes a liked item after %s, for the admin too', async (mutation) => {
    const { admin, me } = await siteWith(`${NOVELS} ${crowd('fan', 4, ['Kafka', 'Wood', 'Dance'])}
      user:me did:LIKE item:Kafka , item:Wood , item:Sputnik .`);
    for (const id of ['Kafka', 'Wood']) await admin.ask(`mutation { ${mutation}(id: "${id}") { __typename } }`);
    for (const client of [me, admin]) {
      const all = await reasonsBy(client, 'Dance');
      expect(JSON.stringify(all)).not.toMatch(/Kafka|Wood/);
      expect(all.flatMap(({ basedOn }) => basedOn)).toEqual(['Sputnik']);
      expect(all.filter(({ sentence }) => sentence.includes('earlier')).length).toBeLessThan(2);
    }
  });
});
