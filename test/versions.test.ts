import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { BROWSER, eventually, open, press } from './support/browser.js';
import { semrec } from './support/cli.js';
import { engineWith } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { serve } from './support/http.js';

// Two admins edit one thing, and the second is told.

const rule = (minutes) => `minutes(?f, ?m) ^ swrlb:greaterThan(?m, ${minutes}) -> Long(?f)`;

const DOCUMENTS = {
  scenario: {
    read: async ({ ask }) => (await ask('{ scenarios { document } }')).scenarios[0].document,
    edit: (read, n) => [
      'mutation ($it: ScenarioInput!) { setScenario(scenario: $it) { name } }',
      { it: { name: 'it', ...read, arguments: { first: n } } },
    ],
    remove: (version) => `mutation { removeScenario(name: "it", version: "${version}") { removed } }`,
  },
  domain: {
    read: async ({ ask }) => (await ask('{ domains { document } }')).domains[0].document,
    edit: (read, n) => [
      'mutation ($it: DomainInput!) { setDomain(domain: $it) { id } }',
      { it: { id: 'it', itemClasses: ['ex:Film'], ...read, label: `Films ${n}` } },
    ],
    remove: (version) => `mutation { removeDomain(id: "it", version: "${version}") { removed } }`,
  },
  'set of rules': {
    read: async ({ ask }) => (await ask('{ ruleSets { swrl version } }')).ruleSets[0],
    edit: ({ version }, n) => [
      'mutation ($swrl: String!, $version: ID) { setRules(name: "it", swrl: $swrl, version: $version) { added } }',
      { swrl: rule(n), version },
    ],
    remove: (version) => `mutation { setRules(name: "it", swrl: "", version: "${version}") { removed } }`,
  },
};

it.each(Object.entries(DOCUMENTS))(
  'refuses an edit of an old version of a %s',
  async (noun, { read, edit, remove }) => {
    const api = await serve(await engineWith(FILMS));
    await api.ask(...edit({ version: 'none' }, 1));
    expect(await api.refusal(...edit({ version: 'none' }, 2))).toBe(`CONFLICT: There is a ${noun} "it" already.`);
    const old = await read(api);
    const outcomes = await Promise.all([2, 3].map((n) => api.post(...edit(old, n))));
    expect(outcomes.map(({ errors }) => errors?.[0].extensions.code).sort()).toEqual(['CONFLICT', undefined]);
    const kept = await read(api);
    expect(await api.refusal(remove(old.version))).toMatch(/^CONFLICT: .* has been changed since you read it/);
    // A retry of the edit that went through changes nothing, and is no conflict.
    await api.ask(...edit(old, outcomes[0].errors ? 3 : 2));
    expect(await read(api)).toEqual(kept);
    await api.ask(remove(kept.version));
    expect(await api.refusal(...edit(kept, 4))).toMatch(/^CONFLICT: .* has been removed since you read it/);
    await api.ask(...edit({}, 5));
  },
);

it('refuses a listed file whose scenario somebody else has changed, but not one that is edited twice', async () => {
  const [data, elsewhere, folder] = [scratch(), scratch(), scratch()];
  const [mine, theirs] = ['mine.json', 'theirs.json'].map((name) => join(folder, name));
  const edited = (path, from, to, ...flags) => {
    writeFileSync(path, readFileSync(path, 'utf8').replace(`"first": ${from}`, `"first": ${to}`));
    return semrec('scenarios', 'set', path, '--data', data, ...flags);
  };
  writeFileSync(mine, '{ "name": "home", "arguments": { "first": 0 } }');
  await edited(mine, 0, 1);
  const { stdout } = await semrec('scenarios', '--data', data);
  for (const path of [mine, theirs]) writeFileSync(path, stdout);
  expect([await edited(mine, 1, 2), await edited(mine, 2, 3)]).toMatchObject([{ status: 0 }, { status: 0 }]);
  expect(await edited(theirs, 1, 4)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/has been changed since.*--force/),
  });
  expect(await edited(theirs, 4, 5, '--force')).toMatchObject({ status: 0 });
  expect((await semrec('scenarios', 'set', mine, '--data', data)).stdout).toContain(
    'Left 1 scenario that you did not edit',
  );
  expect((await semrec('scenarios', '--data', data)).stdout).toContain('"first": 5');
  expect(await semrec('scenarios', 'set', mine, '--data', elsewhere)).toMatchObject({ status: 0 });
});

describe.runIf(BROWSER)('the explorer', () => {
  const told = (page) => page.getByText(/has been changed since you read it/).waitFor();

  it('tells the second admin of a scenario or a domain, and keeps what they typed', async () => {
    const engine = await engineWith(FILMS);
    const domain = { id: 'films', label: 'Films', itemClasses: ['ex:Film'] };
    await engine.setDomain(domain);
    await engine.setScenario({ name: 'home', holdout: 0, arguments: {} });
    const scenarios = await open(engine, 'page=Scenarios&scenario=home');
    await press(scenarios, 'Edit as text');
    await engine.setScenario({ name: 'home', holdout: 0.1, arguments: {} });
    await press(scenarios, 'Save');
    await told(scenarios);

    const domains = await open(engine, 'page=Domains');
    await press(domains, 'Edit Films');
    await domains.getByLabel('Name', { exact: true }).fill('Movies');
    await engine.setDomain({ ...domain, label: 'Cinema' });
    await press(domains, 'Save');
    await told(domains);
    expect(await domains.getByLabel('Name', { exact: true }).inputValue()).toBe('Movies');
    expect([engine.scenarios[0].holdout, engine.domains[0].label()]).toEqual([0.1, 'Cinema']);
  });

  it('saves rules twice in a row, and tells of another admin’s change', async () => {
    const engine = await engineWith(FILMS);
    const set = (minutes) => engine.execute({ type: 'setRules', name: 'long', swrl: rule(minutes) });
    await set(1);
    const page = await open(engine, 'page=Rules');
    for (const minutes of [2, 3]) {
      await page.getByLabel('Rules of long').fill(rule(minutes));
      await press(page, 'Save long');
      await eventually(() => engine.ruleSets[0].swrl).toBe(rule(minutes));
      await page.getByText(/^Saved/).waitFor();
    }
    await page.getByLabel('Rules of long').fill(rule(4));
    await set(5);
    await press(page, 'Save long');
    await told(page);
    expect(engine.ruleSets[0].swrl).toBe(rule(5));
  });
});
