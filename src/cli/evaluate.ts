import { access, constants, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { badInput, codeOf, messageOf } from '../errors.js';
import type { Evaluation, EvaluationOptions } from '../learning/evaluate.js';
import { SPLITS } from '../learning/splits.js';
import { STRATEGIES, type Strategy } from '../ranking/strategies.js';
import { headingOf, htmlReport, tableOf } from './evaluation-report.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { choiceOption, dataOption, print, wholeNumber } from './terminal.js';

type Flags = Omit<EvaluationOptions, 'split'> & {
  data: string;
  split: EvaluationOptions['split'][];
  strategy?: Strategy[];
  json?: string;
  html?: string;
};

const positive = (max: number) => (text: string) => {
  if (text === '0') throw new InvalidArgumentError('It cannot be 0.');
  return wholeNumber(max)(text);
};

function tableLines(evaluation: Evaluation): string[] {
  const rows = tableOf(evaluation);
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const aligned = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]);
  return [headingOf(evaluation), ...rows.map((row) => row.map(aligned).join('  ')), ''];
}

async function run({ data, split: splits, strategy: strategies, json, html, k, users, seed }: Flags): Promise<void> {
  // Better now than after minutes of training.
  for (const path of [json ?? [], html ?? []].flat()) await access(dirname(path), constants.W_OK);
  const [evaluations, refusals]: [Evaluation[], string[]] = [[], []];
  await withKnowledgeBase(data, { create: false }, async (base) => {
    for (const split of splits) {
      if (process.stderr.isTTY) console.error(`Training and measuring on the ${split} split…`);
      try {
        const evaluation = await base.evaluate({ split, k, users, seed, strategies });
        evaluations.push(evaluation);
        print(tableLines(evaluation));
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
    .addOption(choiceOption('--strategy <names...>', 'measure only these, beside POPULAR', STRATEGIES))
    .option('--k <count>', 'the length of each list', positive(100), 10)
    .option('--users <count>', 'how many users to measure on, at most', positive(10_000_000), 1000)
    .option('--seed <text>', 'another seed draws another split', '1')
    .option('--json <file>', 'also write the figures as JSON')
    .option('--html <file>', 'also write a report with charts')
    .action(run);
