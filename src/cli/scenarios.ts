import { Argument, Command } from 'commander';
import { readFile, writeFile } from 'node:fs/promises';
import { codeOf, messageOf, SemrecError } from '../common/errors.js';
import { READY_SCENARIOS } from '../knowledge/definitions/ready-scenarios.js';
import type { Scenario } from '../knowledge/definitions/scenario.js';
import { NO_VERSION, versionOf } from '../knowledge/definitions/version.js';
import { readJson } from './json-file.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { counted, dataOption, print } from './terminal.js';

/** As a file has it, unchecked. */
type Listed = { readonly name?: unknown; readonly version?: string } | null;

interface Flags {
  readonly data: string;
  readonly force?: boolean;
}

async function savedIn(base: KnowledgeBase): Promise<Scenario[]> {
  const { scenarios } = await base.query<{ scenarios: { document: Scenario }[] }>('{ scenarios { document } }', {});
  return scenarios.map(({ document }) => document);
}

/** Saves scenarios in one request, so that all are saved or none, and gives their new versions. */
async function save(base: KnowledgeBase, scenarios: readonly unknown[]): Promise<string[]> {
  if (scenarios.length === 0) return [];
  const parameters = scenarios.map((_, n) => `$s${n}: ScenarioInput!`).join(', ');
  const calls = scenarios.map((_, n) => `s${n}: setScenario(scenario: $s${n}) { version }`).join(' ');
  const saved = await base.query<Record<string, { version: string }>>(
    `mutation (${parameters}) { ${calls} }`,
    Object.fromEntries(scenarios.map((one, n) => [`s${n}`, one])),
  );
  return Object.values(saved).map(({ version }) => version);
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

/** So that the file can be edited and set again. Nothing else in it changes. */
async function renewVersions(path: string, scenarios: readonly Listed[], versions: readonly string[]): Promise<void> {
  const text = await readFile(path, 'utf8');
  const renewed = scenarios.reduce(
    (all, one, n) => (one?.version && one.version !== NO_VERSION ? all.replace(one.version, versions[n]) : all),
    text,
  );
  if (renewed !== text) await writeFile(path, renewed);
}

/** Whether a scenario is as it was listed. To save it would only undo what somebody else has done to it since. */
const isUntouched = (one: Listed) => one?.version === versionOf(JSON.stringify({ ...one, version: undefined }));

async function set(path: string, { data, force }: Flags): Promise<void> {
  const listed = [await readJson(path)].flat() as Listed[];
  const { edited, versions } = await withKnowledgeBase(data, { create: true }, async (base) => {
    // A file may come from another knowledge base, so a version matters only where something would be replaced.
    const known = new Set<unknown>(force ? [] : (await savedIn(base)).map(({ name }) => name));
    const some = listed.filter((one) => !(known.has(one?.name) && isUntouched(one)));
    const sent = some.map((one) => (known.has(one?.name) ? one : { ...one, version: undefined }));
    return { edited: some, versions: await save(base, sent) };
  }).catch((error: unknown) => {
    throw codeOf(error) === 'CONFLICT'
      ? new SemrecError('CONFLICT', `${messageOf(error)} --force replaces it.`)
      : error;
  });
  const left = listed.length - edited.length;
  print([
    `Saved ${counted(edited.length, 'scenario')}.`,
    ...(left > 0 ? [`Left ${counted(left, 'scenario')} that you did not edit; --force saves the whole file.`] : []),
  ]);
  await renewVersions(path, edited, versions);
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
    .option('--force', 'save the whole file, even over what has changed since it was listed')
    .action(set);
  subcommand('remove', 'Remove one. Requests that name it will fail.').argument('<name>').action(remove);
  return command;
}
