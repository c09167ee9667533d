import { sum } from '../../common/collections.js';
import type { Group } from '../../knowledge/definitions/phases.js';
import { compare, isMismatched, Sample, spendingCap, type Comparison } from './comparison.js';
import type { Conduct } from './conduct.js';

export const MEASURES = ['clickRate', 'purchaseRate', 'revenuePerUser'] as const;
export type MeasureName = (typeof MEASURES)[number];

type Outcome = Pick<Conduct, 'clicks' | 'purchases' | 'revenue' | 'earlierPurchases' | 'earlierRevenue'>;

/** One group, with those of its users who did anything. */
export interface Cohort extends Group {
  readonly users: number;
  readonly conduct: readonly Outcome[];
}

export interface Analysis {
  /** By group. The control has only its values, and so have all where there is a mismatch. */
  readonly measures: readonly Record<MeasureName, Partial<Comparison> & { readonly value: number }>[];
  /** No person counts for more revenue than this. */
  readonly cap: number;
  readonly cappedUsers: number;
  /** The groups that have too many or too few of the users. */
  readonly mismatched: readonly Cohort[];
}

function samplesOf({ users, conduct }: Cohort, cap: number): Record<MeasureName, Sample> {
  const [clickRate, purchaseRate, revenuePerUser] = MEASURES.map(() => new Sample(users));
  for (const { clicks, purchases, revenue, earlierPurchases, earlierRevenue } of conduct) {
    clickRate.add(Math.min(1, clicks));
    purchaseRate.add(Math.min(1, purchases), Math.min(1, earlierPurchases));
    revenuePerUser.add(Math.min(cap, revenue), Math.min(cap, earlierRevenue));
  }
  return { clickRate, purchaseRate, revenuePerUser };
}

/** A value cannot fall below nothing, nor a rate rise above everybody. */
function withinReach(comparison: Comparison, measure: MeasureName, base: number): Comparison {
  const { low, high } = comparison;
  if (low === undefined || high === undefined) return comparison;
  return {
    ...comparison,
    low: Math.max(low, -base),
    high: measure === 'revenuePerUser' ? high : Math.min(high, 1 - base),
  };
}

/** Sets each cohort against the one at `control`. Without that, it gives only their plain means. */
export function analyse(cohorts: readonly Cohort[], control?: number): Analysis {
  const spent: number[] = [];
  for (const { conduct } of cohorts) for (const { revenue } of conduct) if (revenue > 0) spent.push(revenue);
  const cap = control === undefined ? Infinity : spendingCap(spent);
  const all = sum(cohorts.map(({ users }) => users));
  const mismatched =
    control === undefined ? [] : cohorts.filter(({ users, share }) => isMismatched(users, share, all, cohorts.length));
  const samples = cohorts.map((cohort) => samplesOf(cohort, cap));
  const comparisons = MEASURES.length * (cohorts.length - 1);

  const measureOf = (group: number, name: MeasureName) => {
    const sample = samples[group][name];
    if (control === undefined || group === control || mismatched.length > 0) return { value: sample.mean() };
    const base = samples[control][name];
    return { value: sample.mean(), ...withinReach(compare(sample, base, comparisons), name, base.mean()) };
  };
  return {
    measures: cohorts.map((_, group) => ({
      clickRate: measureOf(group, 'clickRate'),
      purchaseRate: measureOf(group, 'purchaseRate'),
      revenuePerUser: measureOf(group, 'revenuePerUser'),
    })),
    cap,
    cappedUsers: spent.filter((revenue) => revenue > cap).length,
    mismatched,
  };
}
