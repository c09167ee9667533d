import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BROWSER, eventually, follow, open, pageAt, pick, press, violations } from './support/browser.js';
import { engineWith, importFiles, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { filesWith } from './support/folders.js';
import { community } from './support/graph.js';
import { clientOf, KEY, serve } from './support/http.js';
import { withServices } from './support/services.js';
import { ACCESS } from './support/tokens.js';
import { engineFor, site } from './support/web.js';

const choose = (page, file) => page.getByLabel('File', { exact: true }).setInputFiles(file);
const upload = (page, name, text) => choose(page, { name, mimeType: 'text/csv', buffer: Buffer.from(text) });
const previewed = (page) => page.getByRole('list', { name: 'Preview' }).getByRole('heading').allTextContents();

describe.runIf(BROWSER)('importing in the explorer', () => {
  it('takes an empty server from two files to a list, and keeps corrections when an option changes', async () => {
    const engine = await openEngine();
    const { url } = await serve(engine, ACCESS);
    const page = await pageAt(`${url}/#key=${KEY}`);
    await follow(page, 'Import a file');
    await upload(
      page,
      'wines.csv',
      'id,name,grapes,grower\n1,Red,Merlot/Syrah,Hush\n2,Ruby,Syrah,Hush\n3,White,Riesling,Mum\n',
    );
    await page.getByLabel('Split grapes at').fill('/');
    await page.getByLabel('grapes is public').check();
    await page.getByLabel('grower is public').check();
    await page.getByLabel('Use of grower').selectOption('Admin only');
    await page.getByText('More options').click();
    await page.getByLabel('Dates').selectOption('Day first');
    await page.getByRole('cell', { name: 'Merlot · Syrah' }).waitFor();
    expect(await page.getByLabel('Use of grower').inputValue()).toBe('PRIVATE');
    expect(await page.getByText('Users and the public will be able to read').textContent()).not.toContain('grower');
    expect([engine.graph.tables.statementCount, await violations(page)]).toEqual([0, []]);
    await press(page, 'Import');
    await page.getByText(/^Added \d+ facts/).waitFor();
    const seen = JSON.stringify(await clientOf(url, null).ask('{ item(id: "1") { allFacts { to { label } } } }'));
    expect([seen.includes('Merlot'), seen.includes('Hush')]).toEqual([true, false]);

    await upload(page, 'orders.csv', 'who,what,kind\nada,2,perhaps\n');
    await page.getByLabel('who is the id').waitFor();
    await page.getByLabel('Its rows are').selectOption('Feedback');
    await page.getByLabel('Use of who').selectOption('User');
    await page.getByLabel('Use of what').selectOption('Item or topic');
    await page.getByLabel('“perhaps” means').waitFor();
    expect(await page.getByRole('alert').textContent()).toMatch(/^orders\.csv:2(?!.*--)/);
    await page.getByLabel('“perhaps” means').selectOption('Likes');
    await page.getByText('It adds 1 new user.').waitFor();
    await press(page, 'Import');
    await page.getByText('Added 1 event.').waitFor();
    await follow(page, 'Sources');
    await page.getByRole('row', { name: /^orders\.csv 0 1 \d+ \w+ \d{4}/ }).waitFor();
    await follow(page, 'Explore');
    await page.locator('.card', { hasText: /The same grapes.*Syrah/ }).waitFor();
  });

  it('names the layout that it knows, and lets the id be chosen where the guess repeats', async () => {
    const page = await open(await openEngine(), 'page=Import');
    await upload(page, 'products.csv', readFileSync('test/files/shopify-variants.csv'));
    await page.getByText(/^Recognised as .*Shopify/i).waitFor();
    await upload(page, 'parts.csv', 'id,code,name\n1,a,Nut\n1,b,Bolt\n');
    await page.getByLabel('code is the id').check();
    await page.getByText('It adds 2 new items.').waitFor();
  });

  it('makes no products of people, and opens nothing that its controls show as closed', async () => {
    const engine = await openEngine();
    const { url } = await serve(engine, ACCESS);
    const page = await pageAt(`${url}/#key=${KEY}&page=Import`);
    const importing = async () => (await press(page, 'Import'), page.getByRole('status').getByText(/added/i).waitFor());
    const open = async () =>
      (await clientOf(url, null).ask('{ items { nodes { id number(property: "price") } } }')).items.nodes;
    await upload(page, 'people.csv', 'id,name,email,city\nu1,Ada,ada@example.org,Ulm\nu2,Ben,ben@example.org,Jena\n');
    await page.getByLabel('Use of city').selectOption('Filters only');
    await page.getByLabel('Its rows are').selectOption('Users');
    await page.getByText('It adds 2 new users.').waitFor();
    expect(await page.getByLabel('Use of city').inputValue()).toBe('FILTER');
    await importing();
    expect([engine.graph.users.size, await open()]).toEqual([2, []]);

    const shop = 'id,name,price,active\n1,Mug,10,1\n2,Cup,9,0\n';
    await upload(page, 'shop.csv', shop);
    await page.getByLabel('Use of price').selectOption('Admin only');
    await importing();
    expect(await open()).toEqual([{ id: '1', number: null }]);
    await upload(page, 'shop.csv', shop);
    await page.getByLabel('Use of price').selectOption('Filters only');
    await page.getByLabel('Hold back 1 item that “active” marks as withdrawn').uncheck();
    expect([await page.getByLabel('price is public').isChecked(), await violations(page)]).toEqual([false, []]);
    await importing();
    expect(await open()).toEqual(['1', '2'].map((id) => ({ id, number: null })));
  });

  it('reads a mended file anew, and shows skipped rows and orders that match nothing', async () => {
    const page = await open(await engineWith(FILMS), 'page=Import');
    const [path] = filesWith({ 'ratings.csv': 'user,item,rating\nada,dune,4\nben,dune,many\n' });
    await choose(page, path);
    await page.getByRole('alert').getByText('ratings.csv:3').waitFor();
    writeFileSync(path, 'user,item,rating\nada,dune,4\nben,dune,3\ncy,dune,few\n');
    await choose(page, path);
    await page.getByRole('alert').getByText('ratings.csv:4').waitFor();
    await page.getByLabel('Skip bad rows').check();
    await press(page, 'Import');
    await page.getByText('Added 2 events. Skipped 1.').waitFor();
    await page.getByRole('region', { name: 'Skipped rows' }).getByText('ratings.csv:4').waitFor();

    await upload(page, 'orders.csv', 'user,item\nada,x1\nben,x2\n');
    await page.getByRole('alert').getByText('x1').waitFor();
    await page.getByLabel('Go on although it looks like a mistake').check();
    await page.getByText('not in the catalogue, which will not be offered: 2').waitFor();
    await press(page, 'Import');
    await page.getByText('Added 2 events.').waitFor();
    await follow(page, 'Overview');
    await page.getByText(/^2 events name things that the catalogue lacks, such as x\d/).waitFor();
  });
});

describe.runIf(BROWSER)("the admin's pages", () => {
  it('publish nothing that is named among the features of a domain', async () => {
    const engine = await openEngine();
    await importFiles(engine, { 'shop.csv': 'id,supplier\n1,Factory 0\n' }, { itemClasses: ['schema:Product'] });
    const page = await open(engine, 'page=Domains');
    await press(page, 'Edit Product');
    await press(page, 'Add a property');
    await page.getByLabel('Property', { exact: true }).fill('supplier');
    await page.getByText('Only the admin can read supplier').waitFor();
    await press(page, 'Save');
    await eventually(() => engine.graph.settings.domains.at(0)?.features).toHaveLength(1);
    expect(engine.settings.unpublishedProperties).toEqual(['supplier']);
  });

  it('edit a scenario in a form beside its preview, and neither overwrite nor copy one', async () => {
    const engine = await engineWith(FILMS);
    const page = await open(engine, 'page=Scenarios&user=ada');
    await press(page, 'Add a scenario');
    await page.getByLabel('Name').fill('home');
    await eventually(async () => (await previewed(page))[0]).toBe('Aliens');
    await press(page, 'Add a pin');
    await pick(page, 'Find an item', 'Emma');
    await eventually(async () => (await previewed(page)).slice(0, 2)).toEqual(['Emma', 'Aliens']);
    await press(page, 'Add a variant');
    await page.getByRole('group', { name: 'Variant 1' }).getByLabel('Name').fill('plain');
    await page.getByRole('group', { name: 'Variant 1' }).getByLabel('Rank by').selectOption('POPULAR');
    await page.getByRole('region', { name: 'Preview' }).getByLabel('Variant').selectOption('plain');
    await eventually(async () => (await previewed(page)).slice(0, 2)).toEqual(['Emma', 'Amélie']);
    expect([engine.scenarios, await violations(page)]).toEqual([[], []]);
    await press(page, 'Save');
    await page.getByRole('row', { name: /^home .* 1 pin · 1 variant/ }).waitFor();

    await press(page, 'Add a scenario');
    await page.getByLabel('Name').fill('home');
    await press(page, 'Save');
    await page.getByText('There is a scenario called “home” already.').waitFor();
    await press(page, 'Cancel');
    await follow(page, 'home');
    await page.getByLabel('Name').first().fill('start');
    await press(page, 'Save');
    await eventually(() => engine.scenarios.map(({ name, pins }) => [name, pins.length])).toEqual([['start', 1]]);
  });

  it('chart an experiment with its intervals', async () => {
    const engine = await engineWith(FILMS);
    const { url, ask } = await serve(engine);
    await ask('mutation { setScenario(scenario: { name: "home", holdout: 0.5 }) { name } }');
    for (let n = 0; n < 20; n++) await ask(`{ recommendations(scenario: "home", user: "u${n}") { listId } }`);
    await ask('mutation { setScenario(scenario: { name: "home", holdout: 0.4 }) { name } }');
    const users = Array.from({ length: 400 }, (_, n) => `u${n}`);
    for (const user of users) engine.recommend({ scenario: 'home', user }).listId();
    const feedback = users.slice(0, 80).map((user) => ({ user, item: 'alien', kind: 'CONSUME' }));
    await engine.execute({ type: 'recordFeedback', feedback });
    const page = await pageAt(`${url}/#key=${KEY}&page=Experiments`);
    await page
      .getByRole('figure', { name: 'Bought' })
      .getByText(/Too early to tell: .* to /)
      .waitFor();
    await page.getByRole('row', { name: /Clicked Too few people have clicked/ }).waitFor();
    expect(await violations(page)).toEqual([]);
    await page.getByLabel('Phase').selectOption('1');
    await page.getByRole('row', { name: /Bought Each variant needs at least 100 people/ }).waitFor();
    expect(await violations(page)).toEqual([]);
  });

  it('add a domain, and say what is wrong with it in plain words', async () => {
    const engine = await engineWith(FILMS);
    const page = await open(engine, 'page=Domains', { expected: /status of 400/ });
    await press(page, 'Add a domain');
    await press(page, 'Edit as text');
    await page.getByLabel('Document').fill('{ "id": "people", "itemClasses": ["ex:Dirctor"], "lable": "Directors" }');
    await press(page, 'Save');
    await page.getByText('There is no key "lable". Did you mean "label"?', { exact: true }).waitFor();
    await page.getByLabel('Document').fill('{ "id": "people", "itemClasses": ["ex:Dirctor"], "label": "Directors" }');
    await press(page, 'Save');
    await page.getByText(/In Directors, nothing has .*Dirctor yet/).waitFor();
    await press(page, 'Edit Directors');
    await page.getByLabel('Item classes').fill('ex:Director');
    await press(page, 'Save');
    await page.getByRole('row', { name: 'Directors 2' }).waitFor();
    await press(page, 'Add a domain');
    await page.getByLabel('Id').fill('people');
    await press(page, 'Save');
    await page.getByText('There is a domain called “people” already.').waitFor();
    await press(page, 'Cancel');
    await press(page, 'Remove Directors');
    await eventually(() => engine.graph.items.size).toBe(7);
  });

  it('show a fault of a rule in its place, and lose no text without a question', async () => {
    const questions = [];
    const page = await open(await engineWith(FILMS), 'page=Rules', { agrees: (question) => !questions.push(question) });
    await press(page, 'Add a set');
    await page.getByLabel('Name of the new set').fill('long');
    const rule = (test) => `# Long films\nminutes(?f, ?m) ^ swrlb:${test}(?m, 100) -> Long(?f)`;
    await page.getByLabel('New rules').fill(rule('longerThan'));
    await press(page, 'Save the new set');
    expect(await page.locator('.excerpt mark').textContent()).toBe('swrlb:longerThan');
    await follow(page, 'Sources');
    await eventually(() => questions).toEqual(['Your changes are not saved. Discard them?']);
    await page.getByLabel('New rules').fill(rule('greaterThan'));
    await press(page, 'Save the new set');
    await page.getByLabel('Rules of long').fill(' ');
    await press(page, 'Save long');
    await page.getByText('There are no rules in it. To remove the set, press Remove.').waitFor();
    await press(page, 'Add a set');
    await page.getByLabel('Name of the new set').fill('long');
    await page.getByLabel('New rules').fill('A(?x) -> B(?x)');
    await press(page, 'Save the new set');
    await page.getByText('There is a set called “long” already.').waitFor();
  });

  it('fills, refreshes and empties the cache, and removes a source', async () => {
    const web = await site({ '/one': ':one rdfs:label "One" .' });
    const engine = await engineFor(web, 'item:1 a ex:Item ; owl:sameAs :one .');
    const page = await open(engine, 'page=Sources');
    await press(page, 'Enrich everything');
    await press(page, `Refresh ${web.url}/one`);
    await eventually(() => web.paths()).toEqual(['/one', '/one']);
    await press(page, `Drop ${web.url}/one`);
    await page.getByText('Nothing has been fetched').waitFor();
    await press(page, 'Remove local.ttl');
    await eventually(() => engine.graph.items.size).toBe(0);
  });

  it('let a doubtful link be accepted, and then rejected', async () => {
    const { engine } = await withServices();
    await importFiles(engine, { 'films.csv': 'id,name\n1,Dune\n2,Nothing Like It' }, { itemClasses: ['schema:Movie'] });
    const page = await open(engine, 'page=Sources');
    await page.getByLabel('Find items').selectOption('dbpedia');
    await press(page, 'Enrich everything');
    await page
      .getByRole('button', { name: /^Accept .* for Dune/ })
      .first()
      .waitFor();
    expect(await violations(page)).toEqual([]);
    await press(page, /^Accept .*1984.* for Dune/);
    await page.getByText('There are none of this kind.').waitFor();
    await page.getByLabel('Show').selectOption('Linked');
    await page.getByRole('link', { name: 'http://dbpedia.org/resource/Dune_1984', exact: true }).waitFor();
    await press(page, 'Reject for Dune');
    await page.getByText('There are none of this kind.').waitFor();
  });

  it('trains, and charts what was learned and how each method does', async () => {
    const page = await open(await engineWith(community().join('\n')), 'page=Training');
    await page.getByText('There is no model yet').waitFor();
    await press(page, 'Train now');
    await page.getByRole('figure', { name: 'Among facts' }).getByText('maker').waitFor({ timeout: 60_000 });
    await press(page, 'Evaluate');
    const ndcg = page.getByRole('figure', { name: 'NDCG' });
    await ndcg.waitFor({ timeout: 60_000 });
    const figures = (await ndcg.locator('dd').allTextContents()).map(Number);
    expect(figures[0]).toBeGreaterThan(2 * figures.at(-1));
    expect(figures).not.toContain(0);
    expect(await violations(page)).toEqual([]);

    await page.getByLabel('Hide').selectOption('NEW_USER');
    await eventually(() => ndcg.count()).toBe(0);
    await page.getByLabel('Hide').selectOption('RANDOM');
    await follow(page, 'Rules');
    await follow(page, 'Training');
    await ndcg.waitFor();
  });
});
