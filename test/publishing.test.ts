import { extendSchema, parse } from 'graphql';
import { describe, expect, it } from 'vitest';
import { buildSchema } from '../resolvers/build-schema.js';
import { isCatalogueFact } from '../src/knowledge/naming/disclosure.js';
import { plainIri } from '../src/knowledge/rdf/ids.js';
import { guard } from '../src/serve/access/guard.js';
import { semrec } from './support/cli.js';
import { engineWith, importFiles, openEngine } from './support/engine.js';
import { filesWith, scratch } from './support/folders.js';
import { clientOf, serve } from './support/http.js';
import { MARK, markedShop } from './support/secrets.js';
import { ACCESS, FEED_KEY, tokenOf } from './support/tokens.js';

async function callersOf(engine) {
  const admin = await serve(engine, ACCESS);
  const as = (key) => clientOf(admin.url, key);
  return { admin, anyone: as(null), ada: as(await tokenOf('ada')), feed: as(FEED_KEY) };
}

const CATALOGUE = `id,name,image,price,cost_price,supplier_email
1,Mug,mug.png,10,6,sam@works.example
2,Cup,cup.png,90,6.1,sam@works.example
3,Jug,jug.png,300,70,kim@kiln.example
`;

async function shop(mapping?) {
  const engine = await openEngine();
  await importFiles(
    engine,
    { 'shop.csv': CATALOGUE },
    { as: 'items', ...(mapping && { findMapping: async () => mapping }) },
  );
  return { engine, ...(await callersOf(engine)) };
}

const STEP = 'from { id label } predicate { label } to { id label } source';
const PATHS = `score paths(first: 100) { kind contribution sentence because { id } steps { ${STEP} premises { ${STEP} } } }`;
const explained = async (client, args) =>
  (await client.ask(`{ explain(${args}) { recommendation { ${PATHS} } } }`)).explain.recommendation;
const sentencesOf = ({ paths }) => paths.map(({ sentence }) => sentence);
const withoutScores = (answer) =>
  JSON.stringify(answer, (name, value) => (/score|contribution/.test(name) ? 0 : value));
const change = (admin, settings) => admin.ask(`mutation { updateSettings(settings: { ${settings} }) { sources } }`);

describe('a column that is no usual catalogue fact', () => {
  const READ =
    '{ item(id: "1") { price: number(property: "price") cost: number(property: "cost_price") values(property: "supplier_email") } }';

  it('is read by the admin alone, until it is published', async () => {
    const { admin, anyone } = await shop();
    expect((await anyone.ask(READ)).item).toEqual({ price: 10, cost: null, values: [] });
    expect((await admin.ask(READ)).item).toEqual({ price: 10, cost: 6, values: ['sam@works.example'] });
    await change(admin, 'publish: ["Cost Price"], unpublish: ["price"]');
    expect((await anyone.ask(READ)).item).toEqual({ price: null, cost: 6, values: [] });
    await change(admin, 'roles: [{ property: "cost_price", role: PRIVATE }]');
    expect((await anyone.ask(READ)).item.cost).toBeNull();
  });

  it('counts in a score, by a path that does not name it', async () => {
    const { admin, anyone } = await shop();
    const [whole, redacted] = await Promise.all(
      [admin, anyone].map((one) => explained(one, 'item: "2", likes: ["1"]')),
    );
    expect(sentencesOf(whole)).toEqual(sentencesOf(redacted));
    expect(whole.paths.flatMap(({ steps }) => steps.map(({ predicate }) => predicate.label))).toContain('cost_price');
    expect(sentencesOf(redacted)).toContain('You liked Mug, which is similar.');
    expect(JSON.stringify(redacted)).not.toMatch(/cost|about/);
    const parts = ({ score, paths }) => [score, paths.map(({ kind, contribution }) => [kind, contribution])];
    expect(parts(redacted)).toEqual(parts(whole));
    expect(redacted.paths[0]).toMatchObject({
      because: [{ id: '1' }],
      steps: [{ from: { id: '1' }, to: { id: '2' } }],
    });
  });

  it('is refused in a filter as one that does not exist is, and never suggested', async () => {
    const { admin, anyone } = await shop();
    const filter = (name) => `{ items(where: { property: "${name}", min: 1 }) { totalCount } }`;
    for (const name of ['cost_price', 'cost_pryce'])
      expect(await anyone.refusal(filter(name))).toMatch(
        new RegExp(`^NOT_FOUND: where: nothing has the property "${name}".( Did you mean "price"\\?)?$`),
      );
    expect(await admin.refusal(filter('cost_pryce'))).toContain('Did you mean "cost_price"');
  });

  it('is published by a mapping, which a later import does not hold against the admin', async () => {
    const mapping = {
      as: 'items',
      id: ['id'],
      columns: { cost_price: { published: true }, price: { published: false } },
    };
    const { engine, admin, anyone } = await shop(mapping);
    expect((await anyone.ask(READ)).item).toMatchObject({ price: null, cost: 6 });
    await change(admin, 'unpublish: ["cost_price"]');
    await importFiles(engine, { 'shop.csv': CATALOGUE });
    expect((await anyone.ask(READ)).item.cost).toBeNull();
  });

  it('is named by an import, and cannot be published with the feed key', async () => {
    const { anyone, feed } = await shop();
    const upload = (columns) =>
      feed.post('mutation ($file: Upload!) { importFile(file: $file) { notes } }', {
        file: { name: 'shop.csv', base64: Buffer.from(CATALOGUE).toString('base64'), mapping: { id: 'id', columns } },
      });
    expect((await upload({})).data.importFile.notes).toEqual(
      expect.arrayContaining([
        'Users and the public can read: id, image, name, price.',
        'Only the admin can read: cost_price, supplier_email.',
      ]),
    );
    for (const column of [{ published: true }, { role: 'BROADER' }])
      expect((await upload({ cost_price: column })).errors[0].message).toContain('The feed key cannot publish');
    expect((await anyone.ask(READ)).item.cost).toBeNull();
  });

  it('files no item under a public topic', async () => {
    const { admin, anyone } = await callersOf(
      await engineWith('item:1 a ex:Item ; ex:brand ex:acme . item:2 a ex:Item ; ex:supplier ex:acme .'),
    );
    const query = `{ items(where: { within: "ex:acme" }) { totalCount }
      explain(item: "2", prefer: [{ where: { within: "ex:acme" } }]) { recommendation { evidence { kind } } } }`;
    const whole = await admin.ask(query);
    const open = await anyone.ask(query);
    expect([whole.items.totalCount, open.items.totalCount]).toEqual([2, 1]);
    expect([whole, open].map((answer) => JSON.stringify(answer).includes('PREFERENCE'))).toEqual([true, false]);
  });

  it('stays closed as the feature of a domain, until it is published', async () => {
    const { admin, anyone } = await callersOf(
      await engineWith('item:1 a ex:Item ; ex:grape "Syrah" ; ex:cellar "B" .'),
    );
    await admin.ask(
      'mutation { setDomain(domain: { id: "w", itemClasses: ["ex:Item"], features: [{ property: "ex:grape" }] }) { id } }',
    );
    const read = () => anyone.ask('{ domains { features { label } } item(id: "1") { text(property: "ex:grape") } }');
    expect(await read()).toMatchObject({ domains: [{ features: [] }, {}, {}], item: { text: null } });
    await change(admin, 'publish: ["ex:grape"]');
    expect(await read()).toMatchObject({
      domains: [{ features: [{ label: 'grape' }] }, {}, {}],
      item: { text: 'Syrah' },
    });
  });

  it('is named by a dry run, and published from the command line', async () => {
    const data = ['--data', scratch()];
    const importing = ['import', ...filesWith({ 'shop.csv': CATALOGUE }), '--as', 'items', ...data];
    expect((await semrec(...importing, '--dry-run')).stdout).toContain(
      'Only the admin can read: cost_price, supplier_email. To open one, run: semrec publish NAME',
    );
    await semrec(...importing);
    expect((await semrec('publish', 'cost_price', ...data)).stdout).toMatch(
      /^Public: labels, cost_price, .*\nNot public: .*supplier_email\.\n$/,
    );
    expect((await semrec(...importing, '--dry-run')).stdout).toMatch(/can read: cost_price, id, image, name, price\./);
  });
});

it.each([
  ['unpublish: ["prcie"]', 'Did you mean "price"'],
  ['unpublish: ["rdfs:label"]', 'make it PRIVATE'],
  ['publish: ["image"], unpublish: ["image"]', 'in unpublish too'],
  ['publish: ["image"], roles: [{ property: "image", role: PRIVATE }]', 'is PRIVATE'],
])('refuses %s', async (settings, reason) => {
  await expect(change((await shop()).admin, settings)).rejects.toThrow(reason);
});

it('guesses from the whole of a name', () => {
  const open = (names) => names.split(',').filter((name) => isCatalogueFact(plainIri('property', name)));
  const facts =
    'Brand,Car/Suv,FuelType,Kilometres,original_publication_year,small_image_url,isbn13,authors,Variant Price,in stock,nextItem,previousEpisode,screenwriter,seasonNumber';
  expect(open(facts)).toEqual(facts.split(','));
  expect(
    open(
      'cost_price,purchase price,Cost per item,margin,supplier_name,vendor,email,stock,Variant Inventory Qty,notes,comment,价格price',
    ),
  ).toEqual([]);
});

it('opens a name that may mean a secret only in a shared vocabulary', async () => {
  const names = 'provider value discount location available level volume license offer confidence'.split(' ');
  const engine = await engineWith(`item:rdf a ex:Item ; schema:provider ex:acme ; ex:discount "40%" ;
    schema:location "Hall 2" ; schema:weight [ a schema:QuantitativeValue ; schema:value 3 ] . ex:acme rdfs:label "Acme" .`);
  const table = await openEngine();
  await importFiles(table, { 'shop.csv': `id,${names}\n1,${names.map(() => 'secret')}` }, { as: 'items' });
  const { admin, anyone } = await callersOf(table);
  const columns = `{ item(id: "1") { ${names.map((name) => `${name}: text(property: "${name}")`)} } }`;
  expect(Object.values((await admin.ask(columns)).item)).toEqual(names.map(() => 'secret'));
  expect(Object.values((await anyone.ask(columns)).item)).toEqual(names.map(() => null));
  expect(
    await (
      await callersOf(engine)
    ).anyone.ask(`{ item(id: "rdf") { own: text(property: "ex:discount") text(property: "schema:location")
      provider: resources(property: "schema:provider") { label }
      weight: resources(property: "schema:weight") { number(property: "schema:value") } } }`),
  ).toEqual({ item: { own: null, text: 'Hall 2', provider: [{ label: 'Acme' }], weight: [{ number: 3 }] } });
});

it('suggests a property for a slip, and gives null for one that the catalogue merely lacks', async () => {
  const { admin, anyone } = await shop();
  const reading = (name) => `{ item(id: "1") { text(property: "${name}") } }`;
  for (const client of [admin, anyone]) {
    expect(await client.refusal(reading('imgae'))).toBe(
      'NOT_FOUND: nothing has the property "imgae". Did you mean "image"?',
    );
    for (const name of ['schema:image', 'images', 'vintage'])
      expect((await client.ask(reading(name))).item.text).toBeNull();
  }
  expect(await admin.refusal(reading('cost_prise'))).toContain('Did you mean "cost_price"');
  expect((await anyone.ask(reading('cost_prise'))).item.text).toBeNull();
});

describe('a stored constraint on something closed', () => {
  it('lifts an item as a preference, and says only that it is featured', async () => {
    const { admin, anyone } = await callersOf(await markedShop());
    const redacted = await explained(anyone, 'item: "p2", scenario: "home"');
    expect(sentencesOf(redacted)).toEqual(expect.arrayContaining(['Featured.', 'Shown less often here.']));
    expect(withoutScores(redacted)).not.toMatch(MARK);
    const whole = await explained(admin, 'item: "p2", scenario: "home"');
    expect(sentencesOf(whole)).toEqual(sentencesOf(redacted));
    expect(redacted.score).toBe(whole.score);
  });

  it('holds, without a relaxation or an objection that tells of it', async () => {
    const { admin, anyone } = await callersOf(await markedShop());
    const query = `{ recommendations(scenario: "empty") { nodes { score } relaxations { token changes { max } } }
      explain(item: "p8", scenario: "empty") { exclusions } }`;
    expect(await anyone.ask(query)).toEqual({
      recommendations: { nodes: [], relaxations: [] },
      explain: { exclusions: ['Not offered here.', 'Not offered here.'] },
    });
    const [{ token, changes }] = (await admin.ask(query)).recommendations.relaxations;
    expect(changes).toEqual([{ max: 7331.1 }]);
    expect(await anyone.refusal(`{ recommendations(scenario: "empty", relax: "${token}") { listId } }`)).toContain(
      'other constraints',
    );
  });

  it('keeps near-duplicates out of later pages, by a cursor that holds nothing of their values', async () => {
    const { admin, anyone } = await callersOf(await markedShop());
    const page = async (client, after?) =>
      (
        await client.ask(
          'query ($after: String) { recommendations(scenario: "lean", first: 1, after: $after) { nodes { item { id } } pageInfo { endCursor hasNextPage } } }',
          { after },
        )
      ).recommendations;
    const first = await page(anyone);
    const whole = await page(admin);
    const second = await page(anyone, first.pageInfo.endCursor);
    expect(second.nodes).toEqual((await page(admin, whole.pageInfo.endCursor)).nodes);
    expect(second.pageInfo.hasNextPage).toBe(false);
    const grade = (value) =>
      admin.ask(
        `mutation { upsertItems(items: [{ id: "${first.nodes[0].item.id}", facts: [{ property: "ex:zqGrade", values: ["${value}"] }] }]) { added } }`,
      );
    await grade('another');
    expect((await page(anyone)).pageInfo.endCursor).toBe(first.pageInfo.endCursor);
    expect((await page(admin)).pageInfo.endCursor).not.toBe(whole.pageInfo.endCursor);
  });
});

describe('a hidden or deleted item', () => {
  const TRACES = `{ item(id: "banned") { label } resource(id: "ex:zqBrand") { label } topic: resource(id: "ex:zqVice") { label }
    resources(search: "zq") { label } domains { itemCount features { label facet { max values { label } } } }
    paths(from: "p1", to: "p4", first: 50) { sentence } p1: item(id: "p1") { resources(property: "ex:isRelatedTo") { label } } }`;

  it('leaves the public no trace, until it is shown again', async () => {
    const { admin, anyone } = await callersOf(await markedShop());
    const answer = await anyone.ask(TRACES);
    expect(JSON.stringify(answer)).not.toMatch(MARK);
    expect(answer).toMatchObject({ item: null, p1: { resources: [{ label: 'Poster 3' }] } });
    expect(answer.domains.at(-1).itemCount).toBe(8);
    expect((await anyone.ask('{ resource(id: "ex:unused") { label } }')).resource).toEqual({ label: 'unused' });
    await admin.ask('mutation { showItem(id: "banned") { removed } }');
    expect(await anyone.ask(TRACES)).toMatchObject({
      item: { label: 'zq banned' },
      resource: { label: 'zq Brand' },
      topic: { label: 'zqVice' },
    });
  });

  it.each(['hideItem', 'deleteItem'])(
    "is in nobody's reasons after %s, and its feedback still counts",
    async (mutation) => {
      const fans = ['ben', 'cy', 'di', 'ed', 'fay', 'gil'].map(
        (id) => `user:${id} did:LIKE item:banned , item:frame .`,
      );
      const engine = await engineWith(`item:banned a ex:Item ; rdfs:label "Banned poster" ; ex:brand ex:acme .
      item:frame a ex:Item ; ex:brand ex:acme . item:other a ex:Item . user:ada did:LIKE item:banned . user:hal did:LIKE item:other . ${fans.join(' ')}`);
      const { admin, ada } = await callersOf(engine);
      expect(sentencesOf(await explained(ada, 'item: "frame", user: "ada"')).join()).toContain(
        'You liked Banned poster',
      );
      await admin.ask(`mutation { ${mutation}(id: "banned") { added } }`);
      for (const client of [ada, admin]) {
        const reasons = await explained(client, 'item: "frame", user: "ada"');
        expect(reasons.paths.some(({ kind, contribution }) => kind !== 'POPULAR' && contribution > 0)).toBe(true);
        expect(JSON.stringify(reasons)).not.toMatch(/banned/i);
        if (mutation === 'hideItem') expect(sentencesOf(reasons)).toContain('Like something that you liked earlier.');
      }
      expect(
        (await ada.ask('{ user(id: "ada") { feedback { nodes { item { label } } } } }')).user.feedback.nodes,
      ).toEqual([{ item: { label: 'unavailable' } }]);
    },
  );
});

it('lets a user read their profile and what they may set, and not what the shop thinks of them', async () => {
  const { ada } = await callersOf(await markedShop());
  const { user } = await ada.ask(
    '{ user(id: "ada") { export properties(ids: ["ex:town", "ex:budget", "ex:zqRisk"]) { values { label } } } }',
  );
  expect(user.properties.map(({ values }) => values)).toEqual([[{ label: 'Ulm' }], [{ label: '75' }], []]);
  expect(user.export).not.toMatch(MARK);
});

it.each([
  ['extend input Constraint { like: ID }', 'Constraint.like has no rule'],
  ['extend input FeedbackInput { about: ID }', 'FeedbackInput.about has no rule'],
])('does not start with %s', (addition, message) => {
  expect(() => guard(extendSchema(buildSchema(), parse(addition)))).toThrow(message);
});

it('does not start with an argument that has no rule, or a result that has no screen', () => {
  const changed = (change) => {
    const schema = buildSchema();
    change(schema.getQueryType().getFields(), schema);
    return () => guard(schema);
  };
  expect(changed(({ item }) => item.args.push({ ...item.args[0], name: 'like' }))).toThrow(
    'Query.item.like has no rule',
  );
  expect(changed(({ item }, schema) => (item.type = schema.getType('Prospect')))).toThrow('Prospect has no screen');
});
