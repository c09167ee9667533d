import { describe, expect, it } from 'vitest';
import { namesSensitive } from '../src/knowledge/naming/sensitive.js';
import { wordsOf } from '../src/knowledge/rdf/ids.js';
import { semrec } from './support/cli.js';
import { engineWith, exported, importFiles, openEngine, scores } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { range } from './support/property.js';
import { RECORD } from './support/shop.js';
import { ACCESS, BACKEND_KEY, tokenOf } from './support/tokens.js';

// What a customer reads is the same whoever asks for it.

const AS_PRODUCTS = { itemClasses: ['schema:Product'] };
const SHOP = {
  'products.csv': `sku,name,supplier,cost_price,price
kettle,Kettle,Factory 0,4,30
toaster,Toaster,Factory 0,5,35
rug,Rug,Factory 1,40,90
lamp,Lamp,Factory 2,20,60`,
  'orders.csv': 'customer,sku,kind\nada,kettle,CONSUME\nben,rug,CONSUME',
};

async function shop(files = SHOP) {
  const engine = await openEngine();
  await importFiles(engine, files, AS_PRODUCTS);
  const admin = await serve(engine, ACCESS);
  const [backend, ada] = [BACKEND_KEY, await tokenOf('ada')].map((key) => clientOf(admin.url, key));
  const set = (settings) =>
    admin.ask('mutation ($settings: SettingsInput!) { updateSettings(settings: $settings) { ignoredAttributes } }', {
      settings,
    });
  return { engine, admin, backend, ada, set };
}

const CARDS = `nodes { item { id } reasons(first: 9) { sentence about { label } basedOn { label } paths(first: 9) { sentence because { label } } } }`;

describe('a closed fact', () => {
  it('is in no sentence or title, with any key, and the admin’s steps show it as closed', async () => {
    const { engine, admin, backend, ada } = await shop();
    await engine.setScenario({ name: 'home', holdout: 0, arguments: {} });
    const more = { name: 'more', holdout: 0, arguments: {}, row: 'MORE_OF_OWN_FACT', property: 'supplier' };
    await expect(engine.setScenario(more)).rejects.toThrow('"supplier" is closed');
    await engine.execute({ type: 'setScenario', scenario: more });
    const page = `{ rows(user: "ada", scenarios: ["more", "home"]) { title list { ${CARDS} } } }`;
    const answer = await admin.ask(page);
    expect(JSON.stringify(answer)).not.toMatch(/supplier|Factory|cost/);
    expect(answer.rows[1].list.nodes[0].item.id).toBe('toaster');
    expect([await backend.ask(page), await ada.ask(page)]).toEqual([answer, answer]);

    const proof =
      '{ explain(user: "ada", item: "toaster") { recommendation { paths(first: 9) { steps { to { label } isClosed } } } } }';
    const proofsFor = async ({ ask }) =>
      (await ask(proof)).explain.recommendation.paths.map(({ steps }) =>
        steps.map(({ to, isClosed }) => (isClosed ? `[${to.label}]` : to.label)).join(' > '),
      );
    expect(await proofsFor(admin)).toContain('Kettle > [Factory 0] > [Toaster]');
    expect((await proofsFor(backend)).join()).not.toMatch(/Factory|\[/);
  });

  it('is marked among an item’s facts', async () => {
    const { admin } = await shop();
    const { item } = await admin.ask('{ item(id: "rug") { allFacts { predicate { label } isClosed } } }');
    expect(item.allFacts.filter(({ isClosed }) => isClosed).map(({ predicate }) => predicate.label)).toEqual([
      'cost_price',
      'supplier',
    ]);
  });

  it('is "Featured." where a scenario prefers it, and unnamed in a relaxation', async () => {
    const { engine, admin, set } = await shop();
    await set({ roles: [{ property: 'cost_price', role: 'PRIVATE' }] });
    const prefer = [{ where: { property: ['cost_price'], max: 5 }, weight: 50 }];
    await engine.setScenario({ name: 'home', holdout: 0, arguments: { prefer } });
    const { home, none } = await admin.ask(`{
      home: recommendations(user: "ben", scenario: "home", first: 1) { nodes { reasons(first: 1) { sentence } } }
      none: items(where: { property: "cost_price", max: 1 }) { relaxations(first: 1) { changes { sentence isClosed max } } }
    }`);
    expect(home.nodes[0].reasons).toEqual([{ sentence: 'Featured.' }]);
    expect(none.relaxations[0].changes).toEqual([{ sentence: 'Loosen a condition.', isClosed: true, max: 4 }]);
  });

  it('cannot give the labels', async () => {
    const { admin } = await shop();
    const mapping = {
      as: 'items',
      id: ['sku'],
      label: 'supplier',
      columns: { supplier: { type: 'text', role: 'PRIVATE' } },
    };
    const file = { name: 'more.csv', base64: btoa(SHOP['products.csv']), itemClass: 'schema:Product', mapping };
    expect(await admin.refusal('mutation ($file: Upload!) { importFile(file: $file) { notes } }', { file })).toContain(
      '"supplier" is PRIVATE and gives the labels',
    );
  });

  it('is named once it is published', async () => {
    const { backend, set } = await shop();
    await set({ publish: ['supplier'] });
    expect(JSON.stringify(await backend.ask(`{ recommendations(user: "ada") { ${CARDS} } }`))).toContain(
      'The same supplier (Factory 0) as Kettle',
    );
  });
});

describe('the backend key', () => {
  it('reads any user’s lists and records anybody’s feedback', async () => {
    const { admin, backend } = await shop();
    const feedback = ['ada', 'newcomer'].map((user) => ({
      user,
      item: 'lamp',
      kind: 'CONSUME',
      id: `line of ${user}`,
    }));
    expect((await backend.ask(RECORD, { feedback })).recordFeedback.added).toBe(2);
    const query = `{
      ada: recommendations(user: "ada") { ${CARDS} }
      user(id: "newcomer") { recommendations { ${CARDS} } feedback { nodes { eventId } } }
      item(id: "toaster") { similarItems(user: "ben") { nodes { item { id } } } }
    }`;
    const answer = await backend.ask(query);
    expect(answer).toEqual(await admin.ask(query));
    expect(answer.user.feedback.nodes).toEqual([{ eventId: 'line of newcomer' }]);
    expect(answer.item.similarItems.nodes.map(({ item }) => item.id).sort()).toEqual(['kettle', 'lamp']);
  });

  it('changes nothing else, not even by way of feedback', async () => {
    const { engine, backend } = await shop();
    const before = await exported(engine);
    const calls = [
      'deleteUser(id: "ada")',
      'removeFeedback(user: "ada", item: "kettle")',
      'upsertItems(items: { id: "new", label: "New" })',
      'upsertUsers(users: { id: "ada", label: "A" })',
      'recordFeedback(feedback: { user: "urn:semrec:item:rug", item: "lamp" })',
    ];
    for (const call of calls) expect(await backend.refusal(`mutation { ${call} { added } }`)).toMatch(/^FORBIDDEN/);
    expect(await backend.refusal(RECORD, { feedback: { user: 'ada', item: 'new' } })).toMatch(/^NOT_FOUND/);
    expect(await exported(engine)).toBe(before);
  });

  it('cannot read a thing’s facts by passing it off as a user', async () => {
    const { backend } = await shop();
    expect(
      await backend.refusal('{ item(id: "rug") { similarItems(user: "urn:semrec:item:rug") { listId } } }'),
    ).toMatch(/^FORBIDDEN.*is not a user/);
    expect(
      await backend.refusal(
        '{ user(id: "ada") { recommendations { nodes { item { similarItems(user: "ben") { listId } } } } } }',
      ),
    ).toMatch(/^FORBIDDEN.*for one user/);
  });
});

describe('a person’s attributes', () => {
  /** Each of three kinds of people has one favourite, which some of them have bought. Ada is of the first kind. */
  const people = (header) => ({
    ...SHOP,
    'customers.csv': [
      `customer_id,${header}`,
      'ada,Catholic,87,Ulm',
      ...range(30).map((n) => `u${n},${['Catholic,87', 'Muslim,60', 'none,120'][n % 3]},${n < 15 ? 'Ulm' : 'Bath'}`),
    ].join('\n'),
    'orders.csv': [
      'customer,sku,kind',
      ...range(30).map((n) => `u${n},${n < 18 ? ['rug', 'lamp', 'toaster'][n % 3] : 'kettle'},CONSUME`),
    ].join('\n'),
  });
  const STRATEGIES = ['AUTO', 'DEMOGRAPHIC', 'RESOURCE_CONTEXT'];
  const allScores = (engine) => STRATEGIES.map((strategy) => scores(engine, { user: 'ada', strategy }));
  const wordsFor = async ({ ask }) =>
    JSON.stringify(
      await ask(
        `{ ${STRATEGIES.map((one) => `${one}: recommendations(user: "ada", strategy: ${one}) { ${CARDS} }`)} }`,
      ),
    );

  it('count in no score where they are sensitive, until the admin says so', async () => {
    const { engine, set } = await shop(people('Religion,weight,town'));
    const usual = allScores(engine);
    const without = await shop(people('Religion,weight,town'));
    await without.set({ roles: ['religion', 'weight'].map((property) => ({ property, role: 'PRIVATE' })) });
    expect(usual).toEqual(allScores(without.engine));
    expect((await set({})).updateSettings.ignoredAttributes).toEqual(['Religion', 'weight']);

    await set({ attributes: [{ property: 'religion', use: 'COUNTED' }] });
    expect(allScores(engine)[1].rug).toBeGreaterThan(usual[1].rug);
    await set({ attributes: [{ property: 'religion' }, { property: 'town', use: 'IGNORED' }] });
    expect(allScores(engine)[1]).toEqual({});
  });

  it('are named only where the admin allows it, with any key', async () => {
    const { admin, backend, ada, set } = await shop(people('religion,weight,town'));
    await set({ attributes: [{ property: 'religion', use: 'COUNTED' }] });
    await admin.ask(
      'mutation { setRules(name: "a", swrl: "town(?u, \\"Ulm\\") ^ price(?i, 60) -> semrec:likes(?u, ?i)") { added } }',
    );
    const unnamed = await wordsFor(admin);
    expect(unnamed).toMatch(/with a profile like yours/);
    expect(unnamed).toMatch(/People like you tend to like this/);
    expect(unnamed).not.toMatch(/religion|Catholic|weight|87|town|Ulm/);
    await set({ attributes: [{ property: 'town', use: 'NAMED' }] });
    const named = await wordsFor(admin);
    expect(named).toMatch(/who share your town \(Ulm\)/);
    expect(named).toMatch(/People whose town is Ulm/);
    expect(named).not.toMatch(/religion|Catholic/);
    expect([await wordsFor(backend), await wordsFor(ada)]).toEqual([named, named]);
  });

  it('leave no gaps in a template, and show in no relaxation where they are sensitive', async () => {
    const { admin, backend, set } = await shop(people('religion,weight,town'));
    await set({ sentences: [{ shape: 'GROUP_LIKES', template: 'People whose {condition} love this.' }] });
    await admin.ask(
      'mutation { setRules(name: "a", swrl: "town(?u, \\"Ulm\\") ^ price(?i, 60) -> semrec:likes(?u, ?i)") { added } }',
    );
    expect(await wordsFor(backend)).toMatch(/People like you tend to like this/);
    await set({ requirements: [{ userProperty: 'religion', itemProperty: ['name'], relation: 'ONE_OF' }] });
    const query = `{ recommendations(user: "ada") { nodes { score } relaxations { changes { sentence } } }
      explain(user: "ada", item: "rug") { exclusions } }`;
    expect(await backend.ask(query)).toEqual({
      recommendations: { nodes: [], relaxations: [] },
      explain: { exclusions: ['Fails a requirement.'] },
    });
  });

  it('stay out of trained batch lists', async () => {
    const data = scratch();
    const imported = await semrec(
      'import',
      ...filesWith(people('religion,weight,town')),
      '--item-class',
      'schema:Product',
      '--data',
      data,
    );
    expect(imported.stdout).toContain('These facts of users count in no score: religion, weight.');
    await semrec('train', '--data', data);
    const { stdout } = await semrec('recommend', '--all', '--json', '--data', data);
    expect(stdout).toMatch(/with a profile like yours/);
    expect(stdout).not.toMatch(/religion|Catholic|weight|Ulm/);
  });

  it('stay out where people are the items, while a parcel’s weight counts', async () => {
    const engine = await engineWith(`
      user:a a ex:Item ; ex:religion "Sikh" ; ex:hobby "chess" . user:b a ex:Item ; ex:religion "Sikh" . user:c a ex:Item ; ex:hobby "chess" .
      item:x a ex:Item ; ex:weight 5 . item:y a ex:Item ; ex:weight 5 .`);
    expect(Object.keys(scores(engine, { likes: ['urn:semrec:user:a', 'x'], strategy: 'CONTENT' })).sort()).toEqual([
      'urn:semrec:user:c',
      'y',
    ]);
  });

  it('are told from harmless ones by name', () => {
    const isSensitive = (name) => namesSensitive(wordsOf(name));
    const sensitive =
      'religion Religious_Views ethnicGroup race health_condition bodyWeight sexual_orientation politicalParty Konfession santé diagnosis_code is_pregnant Schwerbehinderung is_muslim wheelchair_user vegan';
    expect(sensitive.split(' ').filter((name) => !isSensitive(name))).toEqual([]);
    expect(
      'age gender town occupation shoe_size budget racetrack reunion transport zip metropolitan_area'
        .split(' ')
        .filter(isSensitive),
    ).toEqual([]);
  });
});

it('says which language a sentence or a title is in', async () => {
  const engine = await engineWith(FILMS);
  const { ask } = await serve(engine);
  await engine.setScenario({ name: 'home', holdout: 0, arguments: {} });
  await engine.setScenario({ name: 'own', holdout: 0, arguments: {}, title: [{ text: 'Pour vous', language: 'fr' }] });
  const template = { language: 'fr', shape: 'POPULAR', template: 'Choisi par {count} personnes.' };
  await engine.execute({ type: 'updateSettings', settings: { sentences: [template] } });
  const languagesFor = async (language) => {
    const { rows, explain } = await ask(
      `query ($language: String) {
        rows(scenarios: ["home", "own"]) { titleLanguage(language: $language) }
        explain(likes: "dune", item: "amelie", interests: { topic: "ex:romance" }) { recommendation {
          reasons { sentenceLanguage(language: $language) } paths { sentenceLanguage(language: $language) } } }
      }`,
      { language },
    );
    const { reasons, paths } = explain.recommendation;
    return [rows, reasons, paths].map((all) => all.flatMap(Object.values).sort().join());
  };
  expect(await languagesFor('fr-CA')).toEqual(['en,fr', 'en,fr', 'en,fr']);
  expect(await languagesFor('de-AT')).toEqual(['de,fr', 'de,de', 'de,de']);
});
