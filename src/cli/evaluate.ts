import { Command, InvalidArgumentError, Option } from 'commander';
import { existsSync } from 'node:fs';
import { access, constants, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { badInput, codeOf, messageOf, quoted } from '../common/errors.js';
import { EVALUATED_STRATEGIES, type Strategy } from '../knowledge/definitions/strategy.js';
import { SPLITS, type SplitOptions } from '../learn/evaluation/splits.js';
import type { Ablation } from '../learn/jobs/ablation.js';
import type { Evaluation, EvaluationOptions } from '../learn/jobs/evaluate.js';
import { headingOf, htmlReport, tablesOfFigures } from './evaluation-report.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { choiceOption, dataOption, print, wholeNumber } from './terminal.js';

type Flags = Omit<EvaluationOptions, 'split' | 'given' | 'trainUsers'> & {
  data: string;
  split: EvaluationOptions['split'][];
  strategy?: Strategy[];
  given?: number[];
  trainUsers?: number[];
  rules?: string;
  taxonomyInference?: boolean;
  json?: string;
  html?: string;
};

const positive = (max: number) => (text: string) => {
  if (text === '0') throw new InvalidArgumentError('It cannot be 0.');
  return wholeNumber(max)(text);
};

const several = (text: string, earlier: number[] = []) => [...earlier, positive(10_000_000)(text)];

function tableLines(rows: string[][]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const aligned = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return [...rows.map((row) => row.map(aligned).join('  ')), ''];
}

/** The setups to evaluate: the present one, or those with and without what is to be compared. */
async function variantsOf(base: KnowledgeBase, { rules, taxonomyInference }: Flags): Promise<(Ablation | undefined)[]> {
  const off = ['upwardThreshold', 'sidewardThreshold'].map((key) => ({ section: 'number' as const, key, value: '1' }));
  if (taxonomyInference)
    return [
      { name: 'with taxonomy inference', settings: [] },
      { name: 'without taxonomy inference', settings: off },
    ];
  if (rules === undefined) return [undefined];
  const { ruleSets } = await base.query<{ ruleSets: { name: string; swrl?: string }[] }>(
    '{ ruleSets { name swrl } }',
    {},
  );
  const value = existsSync(rules)
    ? new TextDecoder().decode(await readFile(rules))
    : ruleSets.find(({ name }) => name === rules)?.swrl;
  if (!value) throw badInput(`There is no file and no set of written rules called ${quoted(rules)}.`);
  const set = { section: 'rules', key: existsSync(rules) ? basename(rules) : rules } as const;
  return [
    { name: `with ${rules}`, settings: [{ ...set, value }] },
    { name: `without ${rules}`, settings: [set] },
  ];
}

function splitsOf({ split, given, trainUsers, testUsers }: Flags): SplitOptions[] {
  const cells = (trainUsers ?? [undefined]).flatMap((users) =>
    (given ?? [5]).map((count) => ({ given: count, trainUsers: users, testUsers })),
  );
  return split.flatMap((name): SplitOptions[] =>
    name === 'given' ? cells.map((cell) => ({ split: name, ...cell })) : [{ split: name }],
  );
}

async function run(flags: Flags): Promise<void> {
  const { data, strategy: strategies, json, html, k, users, seed, only } = flags;
  // Better now than after minutes of training.
  for (const path of [json ?? [], html ?? []].flat()) await access(dirname(path), constants.W_OK);
  const evaluations: Evaluation[] = [];
  const refusals: string[] = [];
  await withKnowledgeBase(data, { create: false }, async (base) => {
    const variants = await variantsOf(base, flags);
    for (const options of splitsOf(flags).flatMap((split) => variants.map((variant) => ({ ...split, variant })))) {
      if (process.stderr.isTTY) console.error(`Training and measuring on the ${options.split} split…`);
      try {
        const evaluation = await base.evaluate({ ...options, k, users, seed, strategies, only });
        evaluations.push(evaluation);
        print([headingOf(evaluation), ...tablesOfFigures(evaluation).flatMap(tableLines)]);
      } catch (error) {
        if (codeOf(error) !== 'BAD_USER_INPUT') throw error;
        refusals.push(messageOf(error));
      }
    }
  });
  if (json) await writeFile(json, `${JSON.stringify(evaluations, undefined, 2)}\n`);
  if (html) await writeFile(html, htmlReport(evaluations));
  if (refusals.length > 0) throw badInput(refusals.join(' '));
}

export const evaluateCommand = (): Command =>
  new Command('evaluate')
    .description('Hide some feedback, train on the rest, and measure each strategy. It changes nothing that is stored.')
    .addOption(dataOption())
    .addOption(choiceOption('--split <names...>', 'what to hide', SPLITS).default(['random']))
    .addOption(choiceOption('--strategy <names...>', 'measure only these, beside POPULAR', EVALUATED_STRATEGIES))
    .addOption(choiceOption('--only <what>', 'measure only lists, or only predicted ratings', ['ranking', 'ratings']))
    .addOption(
      new Option('--given <counts...>', 'the Given-N protocol: how much feedback each test user keeps')
        .argParser(several)
        .implies({ split: ['given'] }),
    )
    .option('--train-users <counts...>', 'for it, learn from only this many of the first users', several)
    .option('--test-users <count>', 'and test on this many of the last (default: a fifth)', positive(10_000_000))
    .option('--rules <set or file>', 'measure with and without these rules')
    .addOption(new Option('--taxonomy-inference', 'measure with and without it').conflicts('rules'))
    .option('--k <count>', 'the length of each list', positive(100), 10)
    .option('--users <count>', 'how many users to measure on, at most', positive(10_000_000), 1000)
    .option('--seed <text>', 'another seed draws another split', '1')
    .option('--json <file>', 'also write the figures as JSON')
    .option('--html <file>', 'also write a report with charts')
    .action(run);
