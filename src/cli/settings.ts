import { Command } from 'commander';
import { readJson } from './json-file.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { dataOption, print } from './terminal.js';

export const changeSettings = (base: KnowledgeBase, changes: unknown): Promise<unknown> =>
  base.query('mutation ($changes: SettingsInput!) { updateSettings(settings: $changes) { __typename } }', { changes });

async function run(path: string | undefined, { data }: { data: string }): Promise<void> {
  const changes = path === undefined ? undefined : await readJson(path);
  await withKnowledgeBase(data, { create: path !== undefined }, async (base) => {
    if (path === undefined) {
      const { settingsSelection } = await import('../serve/http/inputs.js');
      const { settings } = await base.query<{ settings: unknown }>(`{ settings { ${settingsSelection()} } }`, {});
      return console.log(JSON.stringify(settings, (_, value: unknown) => value ?? undefined, 2));
    }
    await changeSettings(base, changes);
    print(['The settings are changed.']);
  });
}

export const settingsCommand = (): Command =>
  new Command('settings')
    .description('Print the settings as JSON, or change those that a file of the same form names.')
    .argument('[file]', 'the changes')
    .addOption(dataOption())
    .action(run);
