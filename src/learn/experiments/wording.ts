import { sum } from '../../common/collections.js';
import type { Analysis, Cohort, MeasureName } from './analysis.js';
import { LEAST, type Comparison } from './comparison.js';

// What a report says in words, for the command line and the explorer alike.

const DOERS: Record<MeasureName, string> = {
  clickRate: 'clicked',
  purchaseRate: 'bought',
  revenuePerUser: 'a confirmed order with an amount',
};

const LONGEST_DAYS = 365;

const counted = (count: number, one: string, several: string) =>
  `${count.toLocaleString('en')} ${count === 1 ? one : several}`;

const percent = (share: number) => `${(100 * share).toLocaleString('en', { maximumFractionDigits: 1 })}%`;

export function shortageInWords(measure: MeasureName, { of }: Required<Comparison>['shortage'], days?: number): string {
  const lack = {
    users: `Each variant needs at least ${LEAST.users} people.`,
    doers: `Too few people have ${DOERS[measure]}: it takes about ${LEAST.doers} in the smaller variant.`,
    precision: 'The difference could still be chance.',
  }[of];
  if (days === undefined) return lack;
  const wait = days > LONGEST_DAYS ? 'over a year' : `about ${counted(days, 'more day', 'more days')}`;
  return `${lack} At this pace, a verdict needs ${wait}.`;
}

export function mismatchInWords({ mismatched }: Analysis, cohorts: readonly Cohort[]): string | undefined {
  const all = sum(cohorts.map(({ users }) => users));
  const shares = mismatched.map(
    ({ name, users, share }) => `${name} has ${percent(users / all)} of the people and should have ${percent(share)}`,
  );
  return mismatched.length > 0
    ? `There is no verdict, because ${shares.join(', and ')}. That is more than chance explains (a sample ratio mismatch). Check that every variant's page loads and asks for its listId.`
    : undefined;
}

export function notesOn({ cap, cappedUsers }: Analysis, unconfirmed: number, isAdjusted: boolean): string[] {
  const people = counted(cappedUsers, 'person', 'people');
  return [
    cappedUsers > 0 &&
      `${people} spent far more than the others. In revenue a user, nobody counts for more than ${cap.toFixed(2)}.`,
    unconfirmed > 0 &&
      `Revenue leaves out ${counted(unconfirmed, 'purchase', 'purchases')} that only a browser has reported. Confirm orders from your backend, or import them.`,
    isAdjusted && 'The differences in purchases and revenue allow for what people had bought before their first list.',
  ].filter((note) => note !== false);
}

export const EARLIER_RELEASE =
  'These figures are from before semrec kept phases. They count only what cites a list, with returns left in, and have no verdict.';
