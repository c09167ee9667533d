import { Command } from 'commander';
import type { Verdict } from '../learn/experiments/comparison.js';
import type {
  Experiment,
  ExperimentRequest,
  Measure,
  PhaseDates,
  VariantOutcomes,
} from '../learn/experiments/experiment.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { counted, dataOption, print, wholeNumber } from './terminal.js';

const QUERY = `
  query ($scenario: String!, $from: String, $until: String, $control: String, $phase: Int) {
    experiment(scenario: $scenario, from: $from, until: $until, control: $control, phase: $phase) {
      scenario control mismatch revenueCap notes
      phase { number from until }
      phases { number from until }
      variants {
        name plannedShare users lists clicks purchases revenue cited { clicks purchases revenue }
        clickRate { ...All } purchaseRate { ...All } revenuePerUser { ...All }
      }
      reasons { kind shown clicks clickRate }
    }
  }
  fragment All on Measure { value difference low high lift verdict missing daysLeft }`;

const VERDICTS: Record<Verdict, string> = {
  BETTER: 'better',
  WORSE: 'worse',
  NO_DIFFERENCE: 'no difference to speak of',
  TOO_EARLY: 'too early to tell',
};

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** The difference between two shares is in percentage points. */
function measureLines(
  name: string,
  { value, difference = 0, low, high, verdict, missing }: Measure,
  isShare: boolean,
): string[] {
  const signed = (number: number) =>
    `${number < 0 ? '' : '+'}${isShare ? (100 * number).toFixed(1) : number.toFixed(2)}`;
  const range = typeof low === 'number' && typeof high === 'number' ? ` (${signed(low)} to ${signed(high)})` : '';
  const comparison = verdict ? `  ${signed(difference)}${isShare ? ' points' : ''}${range}: ${VERDICTS[verdict]}` : '';
  const line = `  ${name.padEnd(16)}${(isShare ? percent(value) : value.toFixed(2)).padStart(9)}${comparison}`;
  return missing ? [line, `    ${missing}`] : [line];
}

const outcomeLines = ({ clickRate, purchaseRate, revenuePerUser, cited }: VariantOutcomes) => [
  ...measureLines('Clicked', clickRate, true),
  ...measureLines('Bought', purchaseRate, true),
  ...measureLines('Revenue a user', revenuePerUser, false),
  `  From the lists themselves: ${counted(cited.clicks, 'click')}, ${counted(cited.purchases, 'purchase')}, revenue ${cited.revenue.toFixed(2)}`,
];

const dayIn = (time: Date) => new Date(time).toISOString().slice(0, 10);

const phaseInWords = ({ number, from, until }: PhaseDates) =>
  `${number}, ${until ? `from ${dayIn(from)} to ${dayIn(until)}` : `since ${dayIn(from)}`}`;

const linesOf = ({ phase, phases, mismatch, notes, control, variants, reasons }: Experiment): string[] => [
  `Phase ${phaseInWords(phase)}. It counts all that people did from their first list on.`,
  ...(mismatch ? [mismatch] : []),
  ...variants.flatMap((variant) => {
    const { name, users, lists } = variant;
    return [
      `${name}${name === control ? ' (the control)' : ''}: ${counted(users, 'user')}, ${counted(lists, 'list')}`,
      ...(users > 0 ? outcomeLines(variant) : []),
    ];
  }),
  ...notes,
  ...(reasons.length > 0 ? ['Clicks, by the first reason:'] : ['No list was served with its `listId` on these days.']),
  ...reasons.map(
    ({ kind, shown, clickRate }) =>
      `  ${kind.padEnd(16)}${percent(clickRate).padStart(9)}  of ${counted(shown, 'item')}`,
  ),
  ...phases.filter(({ number }) => number !== phase.number).map((other) => `See also --phase ${phaseInWords(other)}.`),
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
    .option('--phase <number>', 'an earlier one than the present', wholeNumber(1e6))
    .option('--from <day>', 'only those first served since, such as 2026-03-14 or now-7d')
    .option('--until <day>', 'the last day to count')
    .option('--control <variant>', 'the one to compare the others with')
    .option('--json', 'print JSON')
    .action(run);
