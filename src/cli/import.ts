import { SingleBar } from 'cli-progress';
import { Command } from 'commander';
import { badInput } from '../common/errors.js';
import { readFiles, type FileOptions } from '../ingest/importing/files.js';
import { EXTENSIONS } from '../ingest/readers/formats.js';
import { TABLE_KINDS } from '../ingest/tables/options.js';
import { FEEDBACK_KINDS } from '../knowledge/definitions/feedback.js';
import { choicesIn, type ImportChoices, type ImportSummary } from '../knowledge/definitions/import.js';
import {
  COLUMN_MEANINGS,
  COLUMN_ROLES,
  DATE_ORDERS,
  DECIMAL_MARKS,
  QUOTE_STYLES,
  ROW_MEANINGS,
  type ColumnRole,
} from '../knowledge/definitions/mapping.js';
import { isHttp } from '../knowledge/definitions/web-source.js';
import { hasRecord } from '../knowledge/store/level.js';
import type { RuleSet } from '../recommend/queries/rules.js';
import { additions, dryRun, skipLines } from './dry-run.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { findMapping, keepingMappings } from './mappings.js';
import { RemoteKnowledgeBase, type KnowledgeBase } from './remote.js';
import { secretIn } from './serve-options.js';
import { choiceOption, collect, counted, dataOption, print } from './terminal.js';

type Flags = FileOptions &
  ImportChoices &
  Partial<Record<`${ColumnRole}Column`, string>> & {
    data: string;
    url?: string;
    mapping?: string;
    domain?: string;
    itemClass?: string[];
    userClass?: string[];
  };

function adviceOnItems({ totals, commonestClasses, feedbackOutsideCatalogue }: ImportSummary): string[] {
  if (totals.items > 0) {
    return feedbackOutsideCatalogue > 0
      ? [
          `Feedback on things outside the catalogue, which are not offered: ${counted(feedbackOutsideCatalogue, 'event')}.`,
        ]
      : [];
  }
  if (commonestClasses.length === 0)
    return ['There are no items yet. Import feedback, or a catalogue with --item-class (and for a table, --as items).'];
  return [
    'There are no items. Import again with --item-class and one of the commonest classes:',
    ...commonestClasses.map(({ iri, instances }) => `  ${iri} (${counted(instances, 'instance')})`),
  ];
}

function summaryLines(summary: ImportSummary): string[] {
  const { removed, notes, totals } = summary;
  return [
    `Added ${additions(summary)}${removed > 0 ? `; removed ${counted(removed, 'older statement')}` : ''}.`,
    ...skipLines('Skipped', summary),
    ...notes,
    `The knowledge base has ${counted(totals.items, 'item')}, ${counted(totals.users, 'user')}, ${counted(totals.facts, 'fact')} and ${counted(totals.feedback, 'feedback event')}.`,
    ...adviceOnItems(summary),
  ];
}

async function adviceOnRules(base: KnowledgeBase): Promise<string[]> {
  const { ruleSets } = await base.query<{ ruleSets: RuleSet[] }>('{ ruleSets { rules { name unknownNames } } }', {});
  return ruleSets
    .flatMap(({ rules }) => rules.filter(({ unknownNames }) => unknownNames.length > 0))
    .map(({ name, unknownNames }) => `The rule ${name} matches nothing yet: no fact has ${unknownNames.join(' or ')}.`);
}

function distant(url: string): KnowledgeBase {
  const key = secretIn('SEMREC_FEED_KEY') ?? secretIn('SEMREC_ADMIN_KEY');
  if (!isHttp(url)) throw badInput('--url is the http or https address of a semrec server.');
  if (!key) throw badInput('--url needs the key in SEMREC_FEED_KEY or SEMREC_ADMIN_KEY.');
  return new RemoteKnowledgeBase({ url: url.replace(/\/(graphql)?\/?$/, ''), key });
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const bar = new SingleBar({ format: 'Importing {bar} {percentage}%, {eta_formatted} left', clearOnComplete: true });
  const onProgress = (bytesRead: number, bytesInAll: number) => bar.update(bytesRead / bytesInAll);
  const columns = Object.fromEntries(COLUMN_ROLES.map((role) => [role, flags[`${role}Column`]]));
  let opened: KnowledgeBase | undefined;
  const parts = await readFiles(paths, {
    ...flags,
    itemClasses: flags.itemClass,
    columns,
    onProgress,
    findMapping: (source, family) => findMapping(opened, flags, source, family),
  });
  const withBase = <T>(work: (base: KnowledgeBase) => Promise<T>) =>
    flags.url
      ? work((opened = distant(flags.url)))
      : withKnowledgeBase(flags.data, { create: true }, (base) => work((opened = base)));
  const options = { ...choicesIn(flags), itemClasses: flags.itemClass, userClasses: flags.userClass };
  if (flags.dryRun) {
    const show = (base?: KnowledgeBase) => dryRun(parts, options, flags.data, base);
    return flags.url || hasRecord(flags.data) ? withBase(show) : show();
  }
  bar.start(1, 0);
  const kept = keepingMappings(parts, flags.data);
  const lines = await withBase(async (base) => [
    ...summaryLines(await base.import(kept.parts, options)),
    ...(paths.some((path) => /\.swrl(\.gz)?$/i.test(path)) ? await adviceOnRules(base) : []),
  ]).finally(() => bar.stop());
  await kept.save();
  print(lines);
}

export function importCommand(): Command {
  const command = new Command('import')
    .description('Read RDF files, rules and tables, gzipped or not. All of them go in, or none.')
    .argument(
      '<files...>',
      'Turtle, TriG, N-Triples, N-Quads, RDF/XML, JSON-LD, SWRL, CSV, TSV, xlsx, JSON, JSON Lines, Parquet or a product feed',
    )
    .addOption(dataOption())
    .option('--url <address>', 'send them to this server, with the key in SEMREC_FEED_KEY')
    .option('--item-class <class>', 'offer the instances of this class and its subclasses (repeatable)', collect)
    .option('--user-class <class>', 'count its instances as users, even without feedback (repeatable)', collect)
    .option('--source <name>', "file everything under this name (default: each file's name)")
    .option('--replace', 'swap the source for these files, instead of adding to it')
    .option('--force', 'go on where the files look like a mistake, as when --replace drops most of a source')
    .option('--publish <name>', 'let users and the public read this column or property (repeatable)', collect)
    .option('--unpublish <name>', 'keep this column or property from them (repeatable)', collect)
    .option('--offer-despite <name>', 'from now on, hold no item back by this column or property (repeatable)', collect)
    .option('--hold-back-by <name>', 'undo --offer-despite (repeatable)', collect)
    .option('--skip-invalid', 'report and skip bad lines of Turtle, N-Triples, N-Quads and tables')
    .option('--base <iri>', 'resolve relative IRIs against this')
    .addOption(choiceOption('--format <extension>', 'read the files as if they had this extension', EXTENSIONS))
    .option('--encoding <name>', 'of text that is not UTF-8, such as windows-1252 or utf-16')
    .option('--dry-run', 'show what the import would store and open, and write each table’s mapping for editing')
    .optionsGroup('Tables:')
    .addOption(choiceOption('--as <kind>', 'what their rows are (default: by their headers)', TABLE_KINDS))
    .option('--mapping <file>', 'how to read a table')
    .option('--domain <id>', 'read it as items of this domain, by the domain’s mapping')
    .option('--sheet <name>', 'which sheet of an xlsx file, or which list of a JSON file, to read')
    .option('--short-rows', 'take a row with too few cells to end in empty ones')
    .addOption(choiceOption('--quotes <style>', 'how a quote inside a quoted cell is written', QUOTE_STYLES))
    .addOption(choiceOption('--kind <kind>', 'for feedback that gives none', FEEDBACK_KINDS))
    .option('--kind-word <word=kind>', 'what a word in the kind column means, or =SKIP (repeatable)', collect)
    .addOption(choiceOption('--unrated <kind>', 'what a rating of 0, or an empty one, means', ROW_MEANINGS))
    .option('--item-prefix <text>', 'put before each item’s id, where two catalogues number theirs alike');
  for (const role of COLUMN_ROLES)
    command.option(`--${role}-column <header>`, `the column of ${COLUMN_MEANINGS[role]}`);
  return command
    .addOption(choiceOption('--date-order <order>', 'how to read 01/02/2026', DATE_ORDERS))
    .addOption(choiceOption('--decimal-mark <mark>', 'how to read 1,234 and 1.234', DECIMAL_MARKS))
    .action(run);
}
