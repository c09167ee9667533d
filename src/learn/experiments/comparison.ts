// Compares two variants by their users, each of whom counts once however often they came back.

export type Verdict = 'BETTER' | 'WORSE' | 'NO_DIFFERENCE' | 'TOO_EARLY';

/** One number for each exposed user of a variant. */
export interface Sample {
  readonly users: number;
  /** The standard error of `users`, as a share of it. */
  readonly usersError: number;
  /** Those of the numbers that are not zero. */
  readonly values: readonly number[];
}

export interface Comparison {
  /** From the control, with its 95% interval. */
  readonly difference: number;
  readonly low: number;
  readonly high: number;
  /** The difference as a share of the control's value. */
  readonly lift?: number;
  readonly verdict: Verdict;
}

const Z_95 = 1.96;
/** With fewer users in either variant, or fewer in both who did anything, the normal approximation is no good. */
const LEAST = { users: 100, values: 20 };
/** An interval that stays within this share of the control's value shows that there is no difference to speak of. */
const NEGLIGIBLE = 0.1;

const total = (values: readonly number[], power: number) => values.reduce((all, value) => all + value ** power, 0);

export const meanOf = ({ users, values }: Sample): number => (users > 0 ? total(values, 1) / users : 0);

/**
 * The variance of the mean. Each sample gains a user who did nothing and one who did the usual, as in Agresti and
 * Caffo (2000), so that one in which nobody has bought yet does not pass for certain.
 */
function varianceOf({ users, usersError, values }: Sample, usual: number): number {
  const count = users + 2;
  const mean = (total(values, 1) + usual) / count;
  return ((total(values, 2) + usual ** 2) / count - mean ** 2) / count + (mean * usersError) ** 2;
}

export function compare(sample: Sample, control: Sample): Comparison {
  const both = [...sample.values, ...control.values];
  const usual = both.length > 0 ? total(both, 1) / both.length : 1;
  const base = meanOf(control);
  const difference = meanOf(sample) - base;
  const margin = Z_95 * Math.sqrt(varianceOf(sample, usual) + varianceOf(control, usual));
  const [low, high] = [difference - margin, difference + margin];
  const isEnough = Math.min(sample.users, control.users) >= LEAST.users && both.length >= LEAST.values;
  const isNarrow = Math.max(-low, high) <= NEGLIGIBLE * base;
  const verdict = low > 0 ? 'BETTER' : high < 0 ? 'WORSE' : isNarrow ? 'NO_DIFFERENCE' : 'TOO_EARLY';
  return {
    difference,
    low,
    high,
    lift: base > 0 ? difference / base : undefined,
    verdict: isEnough ? verdict : 'TOO_EARLY',
  };
}
