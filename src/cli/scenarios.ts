import { Argument, Command } from 'commander';
import { READY_SCENARIOS } from '../model/ready-scenarios.js';
import type { Scenario } from '../model/scenario.js';
import { readJson } from './json-file.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { counted, dataOption, print } from './terminal.js';

interface Flags {
  readonly data: string;
  readonly force?: boolean;
}

async function savedIn(base: KnowledgeBase): Promise<Scenario[]> {
  const { scenarios } = await base.query<{ scenarios: { document: Scenario }[] }>('{ scenarios { document } }', {});
  return scenarios.map(({ document }) => document);
}

/** In one request, so that all are saved or none. */
async function save(base: KnowledgeBase, scenarios: readonly unknown[]): Promise<void> {
  if (scenarios.length === 0) return;
  const parameters = scenarios.map((_, n) => `$s${n}: ScenarioInput!`).join(', ');
  const calls = scenarios.map((_, n) => `s${n}: setScenario(scenario: $s${n}) { name }`).join(' ');
  await base.query(
    `mutation (${parameters}) { ${calls} }`,
    Object.fromEntries(scenarios.map((one, n) => [`s${n}`, one])),
  );
}

const list = ({ data }: Flags) =>
  withKnowledgeBase(data, { create: false }, async (base) =>
    console.log(JSON.stringify(await savedIn(base), undefined, 2)),
  );

const add = (site: keyof typeof READY_SCENARIOS, { data }: Flags) =>
  withKnowledgeBase(data, { create: true }, async (base) => {
    const known = new Set((await savedIn(base)).map(({ name }) => name));
    const [kept, added] = [true, false].map((isKnown) =>
      READY_SCENARIOS[site].filter(({ name }) => known.has(name) === isKnown),
    );
    await save(base, added);
    const namesOf = (some: typeof added) => some.map(({ name }) => name).join(', ');
    print([`Added ${namesOf(added) || 'nothing'}.`, ...(kept.length > 0 ? [`Kept your own ${namesOf(kept)}.`] : [])]);
  });

async function set(path: string, { data, force }: Flags): Promise<void> {
  const scenarios = [await readJson(path)].flat() as Partial<Scenario>[];
  await withKnowledgeBase(data, { create: true }, async (base) => {
    const known = new Set<unknown>(force ? [] : (await savedIn(base)).map(({ name }) => name));
    // A file may come from another knowledge base, and its version matters only where something would be replaced.
    await save(
      base,
      scenarios.map((one) => (known.has(one?.name) ? one : { ...one, version: undefined })),
    );
  });
  print([`Saved ${counted(scenarios.length, 'scenario')}.`]);
}

const remove = (name: string, { data }: Flags) =>
  withKnowledgeBase(data, { create: false }, async (base) => {
    await base.query('mutation ($name: String!) { removeScenario(name: $name) { removed } }', { name });
    print(['The scenario is removed.']);
  });

export function scenariosCommand(): Command {
  const command = new Command('scenarios').description('List, add, change and remove scenarios.');
  const subcommand = (name: string, description: string) =>
    command
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .addOption(dataOption());
  subcommand('list', 'Print them all as JSON, in the form that `set` takes.').action(list);
  subcommand('add', 'Add the ready scenarios for a kind of site. Those that you have by the same name stay.')
    .addArgument(new Argument('<site>', 'shop or media').choices(Object.keys(READY_SCENARIOS)))
    .action(add);
  subcommand('set', 'Save the scenario in a JSON file, or each of a list of them.')
    .argument('<file>')
    .option('--force', 'replace a scenario even if it has changed since the file was listed')
    .action(set);
  subcommand('remove', 'Remove one. Requests that name it will fail.').argument('<name>').action(remove);
  return command;
}
