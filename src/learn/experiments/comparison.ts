// Compares two variants by their users, each of whom counts once however often they came back.

export type Verdict = 'BETTER' | 'WORSE' | 'NO_DIFFERENCE' | 'TOO_EARLY';

/** One value for each user of a variant, beside the same measure from before they were first served. */
export class Sample {
  /** How many have a value above zero. */
  doers = 0;
  #value = 0;
  #earlier = 0;
  #valueSquares = 0;
  #earlierSquares = 0;
  #products = 0;

  /** Those who are never added have done nothing. */
  constructor(readonly users: number) {}

  add(value: number, earlier = 0): void {
    if (value > 0) this.doers++;
    this.#value += value;
    this.#earlier += earlier;
    this.#valueSquares += value ** 2;
    this.#earlierSquares += earlier ** 2;
    this.#products += value * earlier;
  }

  joined(other: Sample): Sample {
    const both = new Sample(this.users + other.users);
    both.doers = this.doers + other.doers;
    both.#value = this.#value + other.#value;
    both.#earlier = this.#earlier + other.#earlier;
    both.#valueSquares = this.#valueSquares + other.#valueSquares;
    both.#earlierSquares = this.#earlierSquares + other.#earlierSquares;
    both.#products = this.#products + other.#products;
    return both;
  }

  /** How much of the earlier measure carries over into the value. */
  get slope(): number {
    const spread = this.#earlierSquares - this.#earlier ** 2 / this.users;
    const isTelling = spread > 1e-9 * this.#earlierSquares;
    return isTelling ? (this.#products - (this.#value * this.#earlier) / this.users) / spread : 0;
  }

  /** Of the values, less `slope` times the earlier ones. */
  mean(slope = 0): number {
    return this.users > 0 ? (this.#value - slope * this.#earlier) / this.users : 0;
  }

  variance(slope: number): number {
    const squares = this.#valueSquares - 2 * slope * this.#products + slope ** 2 * this.#earlierSquares;
    return Math.max(0, squares / this.users - this.mean(slope) ** 2);
  }
}

export interface Comparison {
  /** From the control. */
  readonly difference: number;
  /** The interval of the difference. There is none while too few have done anything. */
  readonly low?: number;
  readonly high?: number;
  /** The difference as a share of the control's value. */
  readonly lift?: number;
  readonly verdict: Verdict;
  /** For TOO_EARLY: what there is too little of, and how many times today's users would settle it, if that is known. */
  readonly shortage?: { readonly of: 'users' | 'doers' | 'precision'; readonly factor?: number };
}

/** How often equal variants may be called different, over all measures, variants and looks together. */
const FALSE_VERDICTS = 0.05;
/** The intervals are narrowest for their size at this many users in two variants, and widen slowly from there. */
const TUNED_FOR_USERS = 8000;
/** With fewer in the smaller variant, the normal approximation is no good. Its doers are those to be expected. */
export const LEAST = { users: 100, doers: 10 };
/** An interval that stays within this share of the control's value shows that there is no difference to speak of. */
const NEGLIGIBLE = 0.1;

/**
 * How many standard errors a mean stays within at every size of its sample, but for a chance of `alpha`: the asymptotic
 * confidence sequence of Waudby-Smith, Arbour, Sinha, Kennedy and Ramdas (2021).
 */
function boundary(users: number, alpha: number, tunedFor: number): number {
  const mixing = (users * (Math.log(1 - 2 * Math.log(alpha)) - 2 * Math.log(alpha))) / tunedFor;
  return Math.sqrt(2 * (1 + 1 / mixing) * Math.log(Math.sqrt(1 + mixing) / alpha));
}

/**
 * What people did before the experiment is taken out of the difference, as in CUPED (Deng, Xu, Kohavi and Walker 2013).
 * `comparisons` is how many a report makes in all.
 */
export function compare(sample: Sample, control: Sample, comparisons: number): Comparison {
  const both = sample.joined(control);
  const smaller = Math.min(sample.users, control.users);
  const doers = (smaller * both.doers) / both.users || 0;
  const isEnough = smaller >= LEAST.users && doers >= LEAST.doers;
  const slope = isEnough ? both.slope : 0;
  const base = control.mean();
  const difference = sample.mean(slope) - control.mean(slope);
  const lift = base > 0 ? difference / base : undefined;

  // A small variant that has missed the few large orders looks steadier than it is, so the pooled variance is a floor.
  const variance = Math.max(
    both.variance(slope) * (1 / sample.users + 1 / control.users),
    sample.variance(slope) / sample.users + control.variance(slope) / control.users,
  );
  const marginAt = (factor: number) =>
    boundary(factor * both.users, FALSE_VERDICTS / comparisons, TUNED_FOR_USERS) * Math.sqrt(variance / factor);
  const interval = isEnough && { low: difference - marginAt(1), high: difference + marginAt(1) };
  if (interval) {
    const { low, high } = interval;
    const isNarrow = Math.max(-low, high) <= NEGLIGIBLE * base;
    const verdict = low > 0 ? 'BETTER' : high < 0 ? 'WORSE' : isNarrow && 'NO_DIFFERENCE';
    if (verdict) return { difference, lift, low, high, verdict };
  }

  const settling = Math.max(Math.abs(difference), NEGLIGIBLE * base - Math.abs(difference));
  let factor = Math.max(1, LEAST.users / smaller, LEAST.doers / doers);
  while (factor < Infinity && marginAt(factor) > settling) factor *= 1.05;
  const of = isEnough ? 'precision' : smaller < LEAST.users ? 'users' : 'doers';
  const shortage = { of, factor: factor < Infinity ? factor : undefined } as const;
  return { difference, lift, ...interval, verdict: 'TOO_EARLY', shortage };
}

const MISMATCH = { falseAlarms: 0.01, tunedForUsers: 1000 };

/** Whether chance could not have put so many or so few of all users into one of `groups`: a sample ratio mismatch. */
export function isMismatched(users: number, share: number, all: number, groups: number): boolean {
  const variance = all * share * (1 - share);
  const margin = boundary(all, MISMATCH.falseAlarms / groups, MISMATCH.tunedForUsers) * Math.sqrt(variance);
  return variance >= LEAST.doers && Math.abs(users - all * share) > margin;
}

/** Where all spend nearly the same, less than this many times that is still no outlier. */
const LEAST_CAP = 5;

/** Tukey's upper fence, on a logarithmic scale as spending is skewed. `spent` has what each buyer spent. */
export function spendingCap(spent: readonly number[]): number {
  const sorted = Float64Array.from(spent).sort();
  const [low, median, high] = [0.25, 0.5, 0.75].map((share) => sorted[Math.floor(share * (sorted.length - 1))]);
  return sorted.length > 0 ? Math.max(high * (high / low) ** 1.5, LEAST_CAP * median) : Infinity;
}
