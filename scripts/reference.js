// Writes the reference pages from the declarations in the built code, or with --check, fails if a committed one differs.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { SHAPE_DESCRIPTIONS } from '../dist/schema/enums.js';
import { english } from '../dist/src/recommend/reasons/english.js';
import { createProgram } from '../dist/src/cli/program.js';
import { DECLARED_ARGUMENTS } from '../dist/src/knowledge/definitions/arguments/requests.js';
import { SETTING_DECLARATIONS } from '../dist/src/knowledge/definitions/settings/settings.js';

const code = (text) => `\`${text}\``;
const sentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');

function optionRow({ flags, description, argChoices, defaultValue, envVar }) {
  const notes = [
    argChoices && `One of ${argChoices.map(code).join(', ')}.`,
    [defaultValue ?? []].flat().length > 0 && `By default, ${code([defaultValue].flat().join(' '))}.`,
    envVar && `Also set by ${code(envVar)}.`,
  ];
  return [code(flags), [sentence(description), ...notes.filter(Boolean)].join(' ')];
}

function commandSections(command, parent) {
  const name = `${parent} ${command.name()}`;
  const rows = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((one) => [code(one.name()), sentence(one.description)]),
    ...command.options.filter(({ hidden }) => !hidden).map(optionRow),
  ];
  return [
    `## ${name}`,
    command.description(),
    code(`${name} ${command.usage()}`),
    ...(rows.length > 0 ? [table(['Argument', 'Meaning'], rows)] : []),
    ...command.commands.flatMap((subcommand) => commandSections(subcommand, name)),
  ];
}

function defaultOf({ read }) {
  const value = read([]);
  if ([value ?? []].flat().length === 0) return 'None';
  return [value]
    .flat()
    .map((part) => code(part.name ?? part))
    .join(', ');
}

const FIELDS = {
  list: 'All',
  profile: 'Not an item’s lists',
  user: 'Not a user’s own list',
  page: 'Not `explain`',
};
const IN_SCENARIO = { replaces: 'Yes; a request replaces it', adds: 'Yes; a request adds to it' };

const SAMPLE_WORDS = {
  ...Object.fromEntries(
    ['opening', 'seed', 'item', 'value', 'ancestor', 'property', 'condition', 'interval'].map((name) => [
      name,
      `{${name}}`,
    ]),
  ),
  count: 12,
  rating: 5,
};

const PAGES = {
  sentences: [
    '# Sentence shapes',
    'Each path has a shape, and [a template](../scoring.md#sentences) replaces the sentence of one shape. To reword a sentence, find it here by its meaning. The last column has the built-in English in its plainest form, with 12 for `{count}`. The built-in sentences fit their words to the property and the verb, and a reason says the same with its seeds at the end.',
    table(
      ['Shape', 'Meaning, with its placeholders', 'Built-in sentence'],
      Object.entries(english.sentences).map(([shape, word]) => [
        code(shape),
        SHAPE_DESCRIPTIONS[shape],
        word(SAMPLE_WORDS),
      ]),
    ),
  ],
  commands: [
    '# Commands',
    'This page lists every command of `semrec` with its arguments. `semrec COMMAND --help` prints the same. If a server is running on the data folder, a command goes through that server, so you need not stop it. [The guide](../guide.md) shows the main commands with their output.',
    ...createProgram().commands.flatMap((command) => commandSections(command, 'semrec')),
  ],
  settings: [
    '# Settings',
    'Settings say how one knowledge base is read. They are stored with its data, so exports and backups carry them. `semrec settings` prints them as JSON. To change some, name them in a file of the same form, or use the mutation `updateSettings`.',
    '```sh\necho \'{ "minGroupSize": 5 }\' > changes.json\nsemrec settings changes.json\n```',
    'The options of a server, such as its port and keys, are [flags of `semrec serve`](commands.md#semrec-serve). The fields of each type are in [the schema](../../schema/schema.graphql).',
    table(
      ['Setting', 'Type', 'Default', 'Meaning'],
      SETTING_DECLARATIONS.map(([name, one]) => [
        code(name),
        code(one.type),
        defaultOf(one),
        `${one.description} ${one.rule}`,
      ]),
    ),
  ],
  arguments: [
    '# Arguments of a list',
    '`recommendations`, `User.recommendations`, `Item.similarItems`, `Item.boughtTogether` and `explain` share these arguments, and so do the client, the library and `semrec recommend`. On the command line, `includeSeen` is written `--include-seen`.',
    'The column Limit gives the largest number, or the longest list, that is allowed. Users and the public have [lower limits](../api.md#limits). The last column says whether a [scenario](../placements.md#scenarios) can save the argument, and if so, what happens when a request gives it too.',
    table(
      ['Argument', 'Type', 'Meaning', 'Limit', 'Fields', 'Saved in a scenario'],
      DECLARED_ARGUMENTS.map(([name, { type, description, max, group, scenario }]) => [
        code(name),
        code(type),
        description,
        max?.toLocaleString('en') ?? '',
        FIELDS[group],
        IN_SCENARIO[scenario] ?? 'No',
      ]),
    ),
    '`explain` takes `first` too, as the size of the page that it explains.',
  ],
};

for (const [name, parts] of Object.entries(PAGES)) {
  const filepath = `docs/reference/${name}.md`;
  const text = ['<!-- Generated by `npm run schema`. -->', ...parts].join('\n\n');
  const current = await format(text, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) writeFileSync(filepath, current);
  else if (readFileSync(filepath, 'utf8') !== current) {
    console.error(`${filepath} is out of date. Run \`npm run schema\`.`);
    process.exitCode = 1;
  }
}
