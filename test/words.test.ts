import { describe, expect, it } from 'vitest';
import { wordsIn } from '../src/common/text/words.js';
import { engineWith, ranked } from './support/engine.js';
import { clientOf, serve } from './support/http.js';

const described = (texts, property = 'schema:description') =>
  Object.entries(texts)
    .map(
      ([title, text]) =>
        `ex:${title.replace(/\W/g, '')} a ex:Film ; rdfs:label "${title}" ; ${property} ${text.startsWith('"') ? text : JSON.stringify(text)} .`,
    )
    .join('\n');

const FILMS = {
  Jaws: 'A shark attacks swimmers, and the police chief hunts the shark.',
  'Deep Blue': '<p>Scientists breed <b>sharks</b>.</p><p>The sharks get out.</p><script>track("wedding")</script>',
  Bridesmaids: 'A wedding goes wrong, as one would expect.',
  'The Proposal': 'An editor plans a sham wedding, as one would.',
  Whiplash: 'A young drummer is pushed to play bebop in New York City.',
  Taxi: 'A driver loses his mind in New York City.',
};
const top = (engine, request, language?) => {
  const [node] = engine.recommend(request).nodes;
  return [node.item.label(), node.reasons(1)[0].sentence(language)];
};

describe('a catalogue with nothing but text', () => {
  it('gives like items, and names the phrase as it is written, never a stem or a filler', async () => {
    const engine = await engineWith(described(FILMS));
    expect(top(engine, { likes: ['ex:Jaws'] })).toEqual([
      'Deep Blue',
      'Also about sharks, like Jaws, which you liked.',
    ]);
    expect(top(engine, { likes: ['ex:Jaws'] }, 'de')[1]).toBe('Zum Thema „sharks“, wie „Jaws“, der dir gefallen hat.');
    expect(top(engine, { likes: ['ex:Bridesmaids'] })).toEqual([
      'The Proposal',
      'Also mentions “wedding”, like Bridesmaids, which you liked.',
    ]);
    expect(top(engine, { likes: ['ex:Taxi'] })).toEqual([
      'Whiplash',
      'Also mentions “New York City”, like Taxi, which you liked.',
    ]);
  });

  it.each([
    ['a unit', ['Gravel 5 kg', 'Rounded.'], ['Kibble 12 kg', 'Crunchy.'], undefined],
    ['terms of sale', ['Bed', 'Foam. Free shipping.'], ['Tank', 'Glass. Free shipping.'], undefined],
    [
      'a stop word among sizes',
      ['Fountain', 'Quiet 2 L, with a pump.'],
      ['Leash', 'Leather, 2 m, with a clip.'],
      undefined,
    ],
    ['half of a title', ['Chicken Dry Dog Food', 'With chicken.'], ['Chicken Dry Cat Pouch', 'Tasty.'], 'chicken'],
    [
      'capitals of a title',
      ['Salmon Dry Dog Food', 'A dry food for a dog.'],
      ['Lamb Dry Dog Food', 'Tasty.'],
      'dry dog food',
    ],
  ])('does not name %s', async (_, [seed, seedText], [other, otherText], phrase) => {
    const engine = await engineWith(described({ ...FILMS, [seed]: seedText, [other]: otherText }));
    const [from, to] = [seed, other].map((title) => `ex:${title.replace(/\W/g, '')}`);
    expect(
      engine
        .explain(to, { likes: [from] })
        .recommendation.reasons(1)[0]
        .about?.label(),
    ).toBe(phrase);
  });

  it('places a new item at once, and forgets a text that has changed', async () => {
    const engine = await engineWith(described(FILMS));
    const describe5 = (text) =>
      engine.execute({
        type: 'upsertItems',
        items: [
          {
            id: 'ex:five',
            class: 'ex:Film',
            label: 'Part five',
            facts: [{ property: 'schema:description', values: [text] }],
          },
        ],
      });
    const likeIt = () => engine.similarItems(engine.item('ex:five'), { first: 1 }).nodes[0].item.label();
    await describe5('The police chief is back, and so is the shark.');
    expect(likeIt()).toBe('Jaws');
    await describe5('A drummer falls in love.');
    expect(likeIt()).toBe('Whiplash');
  });

  it.each([
    [
      'German without a tag',
      [
        'Ein Buch über die Pflege von Hunden und Katzen.',
        'Die Geschichte von einem Hund, der nicht bellt.',
        'Das ist ein Buch über die Berge und das Meer.',
      ],
      'Hund',
    ],
    [
      'French with one',
      ['"Les chevaux de l\'océan"@fr', '"Un cheval et des océans"@fr', '"Les rues de la ville"@fr'],
      'cheval|océans',
    ],
    ['Japanese', ['東京の寿司職人の物語', '寿司を愛する猫', '宇宙を旅する船'], '寿司'],
  ])('reads %s', async (_, [first, second, third], phrase) => {
    const engine = await engineWith(described({ Uno: first, Dos: second, Tres: third }));
    const { recommendation } = engine.explain('ex:Dos', { likes: ['ex:Uno'] });
    expect(recommendation.reasons(1)[0].about.label()).toMatch(new RegExp(`^(${phrase})$`));
  });

  it('names nothing of a text that is closed to the reader', async () => {
    const engine = await engineWith(described(FILMS));
    const { ask } = clientOf((await serve(engine, { public: true })).url, null);
    const shown = async () =>
      JSON.stringify(
        await ask(
          '{ recommendations(likes: ["ex:Jaws"], first: 1) { nodes { item { label } reasons { sentence about { label } paths { sentence steps { to { label } } } } } } }',
        ),
      );
    expect(await shown()).toMatch(/sharks/);
    await engine.execute({ type: 'updateSettings', settings: { unpublish: ['schema:description'] } });
    expect(await shown()).toMatch(/Deep Blue/);
    expect(await shown()).not.toMatch(/shark/);
    await engine.execute({
      type: 'updateSettings',
      settings: { roles: [{ property: 'schema:description', role: 'FILTER' }] },
    });
    expect(ranked(engine, { likes: ['ex:Jaws'], strategy: 'CONTENT' })).toEqual([]);
  });
});

it("lets an interest reach an item through a narrower concept's label in its text", async () => {
  const engine =
    await engineWith(`${described({ ...FILMS, Hard: 'Life is hard for a bop fan.', Blakey: 'The birth of hard bop.' })}
    ex:bebop skos:prefLabel "Bebop" ; skos:broader ex:jazz . ex:hardBop skos:prefLabel "Hard bop" ; skos:broader ex:jazz .
    ex:jazz skos:prefLabel "Jazz" .`);
  const request = { interests: [{ topic: 'ex:jazz', weight: 1 }], strategy: 'INTEREST_PATHS' };
  expect(ranked(engine, request)).toEqual(['Blakey', 'Whiplash']);
  const [path] = engine.explain('ex:Whiplash', request).recommendation.paths(1);
  expect(path.sentence()).toBe('About Bebop, part of your interest in Jazz.');
  expect(path.steps.at(-1)).toMatchObject({ origin: 'INFERRED', premises: [{ to: expect.anything() }] });
  expect(path.steps.at(-1).premises[0].to.label()).toBe(FILMS.Whiplash);
});

it('reads the words of HTML without its tags, scripts and addresses', () =>
  expect(
    wordsIn("<h1>Caf&eacute;</h1><p>O'Neill <em>re</em>cycled<br>it: https://example.org/x</p><style>p{}</style>").map(
      ({ text }) => text,
    ),
  ).toEqual(['Café', "O'Neill", 'recycled', 'it']));
