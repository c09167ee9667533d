import { Command } from 'commander';
import { pipeline } from 'node:stream/promises';
import { badInput, quoted } from '../common/errors.js';
import type { Relaxation } from '../knowledge/constraints/relaxations.js';
import { graphqlTypeOf } from '../knowledge/definitions/arguments/declaration.js';
import type { ArgumentName } from '../knowledge/definitions/arguments/requests.js';
import { MAX_PAGE_SIZE } from '../knowledge/definitions/limits.js';
import { fallbacksOf } from '../knowledge/rdf/language.js';
import { LIST_FORMATS, USUAL_COUNT, type ListsRequest } from '../serve/batch/lists.js';
import { FLAG_ARGUMENTS, withArgumentOptions } from './argument-options.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { choiceOption, collect, counted, dataOption, print, wholeNumber } from './terminal.js';

const VARIABLES = FLAG_ARGUMENTS.map(([name, argument]) => `$${name}: ${graphqlTypeOf(argument)}`).join(', ');
const PASSED = FLAG_ARGUMENTS.map(([name]) => `${name}: $${name}`).join(', ');

const QUERY = `
  query (
    $user: ID, $id: ID!, $isNamed: Boolean!, ${VARIABLES}, $language: String,
    $reasons: Int! = ${USUAL_COUNT}, $paths: Int! = ${USUAL_COUNT}, $withProof: Boolean!, $isTranslated: Boolean!, $json: Boolean!
  ) {
    user(id: $id) @include(if: $isNamed) { id }
    recommendations(user: $user, ${PASSED}) {
      relaxations { changes { sentence isClosed property } matchCount }
      nodes {
        item { id label(language: $language) }
        score
        reasonCount
        reasons(first: $reasons) {
          kind
          contribution
          sentence(language: $language)
          sentenceLanguage(language: $language) @include(if: $isTranslated)
          ... @include(if: $json) { basedOn { ...Named } about { ...Named } }
          ... @include(if: $withProof) { pathCount paths(first: $paths) { ...Path } }
        }
        ... @include(if: $json) { pathCount paths(first: $paths) { ...Path } }
      }
    }
  }
  fragment Named on Resource { id label(language: $language) }
  fragment Path on RecommendationPath { kind contribution sentence(language: $language) }`;

/** A reason, or one of its paths. */
interface Part {
  readonly contribution: number;
  readonly sentence: string;
  readonly sentenceLanguage?: string;
  readonly pathCount?: number;
  readonly paths?: Part[];
}

interface Entry {
  readonly item: { id: string; label: string };
  readonly score: number;
  readonly reasonCount: number;
  readonly reasons: Part[];
}

const signed = (number: number) => `${number < 0 ? '' : '+'}${number.toFixed(3)}`.padStart(10);

/** Lists parts of a score, with a line for those of the `count` that are left out, so that they add up to `total`. */
function partLines(parts: readonly Part[], count: number, total: number): string[] {
  const rest = parts.reduce((left, { contribution }) => left - contribution, total);
  return [
    ...parts.flatMap(({ contribution, sentence, paths = [], pathCount = 0 }) => [
      `${signed(contribution)}  ${sentence}`,
      ...partLines(paths, pathCount, contribution).map((line) => `        ${line}`),
    ]),
    ...(count > parts.length ? [`${signed(rest)}  and ${count - parts.length} more`] : []),
  ];
}

const entryLines = ({ item, score, reasonCount, reasons }: Entry, position: number): string[] => [
  `${position + 1}. ${item.label}${item.label === item.id ? '' : ` (${item.id})`}: ${score.toFixed(3)}`,
  ...partLines(reasons, reasonCount, score),
];

const relaxationLine = ({ changes, matchCount }: Relaxation) =>
  `  ${changes.map(({ sentence, isClosed, property }) => (isClosed ? `${sentence} It is on ${property.join('/')}.` : sentence)).join(' ')} That gives ${counted(matchCount, 'item')}.`;

type Flags = Omit<ListsRequest, 'format' | 'properties'> & {
  property?: string[];
  data: string;
  json?: boolean;
  all?: boolean;
  format?: ListsRequest['format'];
};

async function writeAll({
  data,
  json,
  property: properties,
  format = json ? 'jsonl' : 'csv',
  ...request
}: Flags): Promise<void> {
  await withKnowledgeBase(data, { create: false, ranks: true }, async (base) => {
    const { argumentsFrom } = await import('../serve/http/inputs.js');
    await pipeline(base.lists({ ...request, ...argumentsFrom(request), format, properties }), process.stdout, {
      end: false,
    });
  });
}

/** A request passes over them in silence, which suits a page and would hide a slip here. */
async function warnOfUnknownItems(base: KnowledgeBase, flags: Partial<Record<ArgumentName, unknown>>): Promise<void> {
  const ids = FLAG_ARGUMENTS.flatMap(
    ([name, { exposure }]) => (exposure === 'items' && (flags[name] as string[])) || [],
  );
  for (const id of ids) {
    const { item } = await base.query<{ item: unknown }>('query ($id: ID!) { item(id: $id) { id } }', { id });
    if (item === null) console.error(`There is no item ${quoted(id)} in the catalogue.`);
  }
}

function noteOtherLanguages(asked: string, entries: readonly Entry[]): void {
  const used = new Set(entries.flatMap(({ reasons }) => reasons.flatMap((reason) => reason.sentenceLanguage ?? [])));
  const others = [...used].filter((tag) => !fallbacksOf(asked).includes(tag.toLowerCase()));
  if (others.length > 0)
    console.error(`Sentences that have no template in ${quoted(asked)} are in ${others.map(quoted).join(' or ')}.`);
}

async function run(user: string | undefined, flags: Flags): Promise<void> {
  const { data, json, all, format, ...variables } = flags;
  if (all && user !== undefined) throw badInput('Name one user, or give --all.');
  if (all) return writeAll(flags);
  if (format ?? flags.property) throw badInput(`${format ? '--format' : '--property'} goes with --all.`);
  if (flags.strategy === 'AGAIN' && user === undefined) throw badInput('AGAIN offers a user’s own items, so name one.');
  const answer = await withKnowledgeBase(data, { create: false, ranks: true }, async (base) => {
    await warnOfUnknownItems(base, flags);
    return base.query<{ user: unknown; recommendations: { nodes: Entry[]; relaxations: Relaxation[] } }>(QUERY, {
      ...variables,
      user,
      id: user ?? '',
      isNamed: user !== undefined,
      isTranslated: flags.language !== undefined,
      json: Boolean(json),
      withProof: Boolean(flags.paths),
    });
  });
  const { nodes, relaxations } = answer.recommendations;
  if (answer.user === null) console.error('There is no such user, so this is what a new visitor gets.');
  if (flags.language) noteOtherLanguages(flags.language, nodes);
  if (json) console.log(JSON.stringify(nodes, undefined, 2));
  else
    print(
      nodes.length > 0
        ? nodes.flatMap(entryLines)
        : ['There is nothing to recommend.', ...relaxations.map(relaxationLine)],
    );
}

export const recommendCommand = (): Command =>
  withArgumentOptions(
    new Command('recommend')
      .description("Print a user's recommendations, with their reasons.")
      .argument('[user]', 'a plain id, a prefixed name or an IRI; without one, the list is for a visitor')
      .option('--all', 'write the list of every user, naming only what each may read')
      .addOption(choiceOption('--format <name>', 'for --all (default: csv)', LIST_FORMATS))
      .option(
        '--property <name>',
        'for --all: give this fact with each item, such as image, url or price (repeatable)',
        collect,
      )
      .addOption(dataOption())

      .option('--reasons <count>', `how many reasons for each (default: ${USUAL_COUNT})`, wholeNumber(MAX_PAGE_SIZE))
      .option('--paths <count>', 'show this many paths under each reason, as its proof', wholeNumber(MAX_PAGE_SIZE))

      .option('--language <tag>', 'of labels and sentences')
      .option('--json', 'print JSON')
      .action(run)
      .optionsGroup('The list, as the arguments of `recommendations`:'),
  );
