import { Command } from 'commander';
import type { Verdict } from '../learn/experiments/comparison.js';
import type { Experiment, ExperimentRequest, Measure, VariantOutcomes } from '../learn/experiments/experiment.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { counted, dataOption, print } from './terminal.js';

const QUERY = `
  query ($scenario: String!, $from: String, $until: String, $control: String) {
    experiment(scenario: $scenario, from: $from, until: $until, control: $control) {
      scenario
      control
      variants { name users lists clicks purchases revenue clickRate { ...All } purchaseRate { ...All } revenuePerUser { ...All } }
      reasons { kind shown clicks clickRate }
    }
  }
  fragment All on Measure { value difference low high lift verdict }`;

const VERDICTS: Record<Verdict, string> = {
  BETTER: 'better',
  WORSE: 'worse',
  NO_DIFFERENCE: 'no difference to speak of',
  TOO_EARLY: 'too early to tell',
};

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** The difference between two shares is in percentage points. */
function measureLine(
  name: string,
  { value, difference = 0, low = 0, high = 0, verdict }: Measure,
  isShare: boolean,
): string {
  const signed = (number: number) =>
    `${number < 0 ? '' : '+'}${isShare ? (100 * number).toFixed(1) : number.toFixed(2)}`;
  const comparison =
    verdict &&
    `  ${signed(difference)}${isShare ? ' points' : ''} (${signed(low)} to ${signed(high)}): ${VERDICTS[verdict]}`;
  return `  ${name.padEnd(16)}${(isShare ? percent(value) : value.toFixed(2)).padStart(9)}${comparison ?? ''}`;
}

const measureLines = ({ clickRate, purchaseRate, revenuePerUser }: VariantOutcomes) => [
  measureLine('Clicked', clickRate, true),
  measureLine('Bought', purchaseRate, true),
  measureLine('Revenue a user', revenuePerUser, false),
];

const linesOf = ({ control, variants, reasons }: Experiment): string[] => [
  ...variants.flatMap((variant) => {
    const { name, users, lists } = variant;
    return [
      `${name}${name === control ? ' (the control)' : ''}: ${counted(users, 'user')}, ${counted(lists, 'list')}`,
      ...(users > 0 ? measureLines(variant) : []),
    ];
  }),
  ...(reasons.length > 0 ? ['Clicks, by the first reason:'] : ['No list was served with its `listId` on these days.']),
  ...reasons.map(
    ({ kind, shown, clickRate }) =>
      `  ${kind.padEnd(16)}${percent(clickRate).padStart(9)}  of ${counted(shown, 'item')}`,
  ),
];

async function run(
  scenario: string,
  { data, json, ...request }: Omit<ExperimentRequest, 'scenario'> & { data: string; json?: boolean },
) {
  const { experiment } = await withKnowledgeBase(data, { create: false }, (base) =>
    base.query<{ experiment: Experiment }>(QUERY, { ...request, scenario }),
  );
  if (json) console.log(JSON.stringify(experiment, undefined, 2));
  else print(linesOf(experiment));
}

export const reportCommand = (): Command =>
  new Command('report')
    .description("Compare the clicks, purchases and revenue of a scenario's variants.")
    .argument('<scenario>', 'its name')
    .addOption(dataOption())
    .option('--from <day>', 'such as 2026-03-14 or now-7d')
    .option('--until <day>', 'the last day to count')
    .option('--control <variant>', 'the one to compare the others with')
    .option('--json', 'print JSON')
    .action(run);
