import { addTo, sum } from '../../common/collections.js';
import { dayOf } from '../../common/time.js';
import { supportedGroups } from '../../knowledge/index/interactions/minimum-support.js';
import { isKept, type Purchase } from '../../knowledge/index/interactions/order-line.js';
import { keptPurchasesOf, purchaseDays } from '../../knowledge/index/interactions/purchases.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Wording } from '../paths/path.js';
import { seedWording, stepToSeed } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import type { Source } from './source.js';
import type { TrainingSet } from './training-set.js';

/** What an earlier day of purchases counts for, against the next one. */
const DECAY = 0.9;
/** A person's own record counts as if it had this many more days, on which they did as others do. */
const OWN_SHRINKAGE = 4;
/** Right after a purchase, an item keeps this share of its score. It has all of it before its interval is over. */
const JUST_BOUGHT = 0.15;
const DUE_FROM = 0.6;
/** What others come back for at under this share of the usual rate is a durable, which is bought once. */
const DURABLE = 0.15;

export interface Habits {
  /** By item: the share of its buyers' later days of purchases on which they bought it again. */
  readonly rates: Float32Array;
  /** By item: the median number of days from one purchase to the next, or 0 where too few people came back. */
  readonly intervals: Float32Array;
  /** By item: the largest `minGroupSize` under which both would be the same. */
  readonly support: Int32Array;
  readonly usualRate: number;
}

/** The lower one: a purchase that was made elsewhere makes a gap too long, and nothing makes one too short. */
const median = (numbers: readonly number[]) => numbers.toSorted((a, b) => a - b)[(numbers.length - 1) >> 1];
const intervalOf = (days: readonly number[]) => median(days.slice(1).map((day, n) => day - days[n]));

/** How many chances at the usual rate each item's own are joined by: few where items differ much (empirical Bayes). */
function shrinkageOf(figures: readonly { repeats: number; chances: number }[], usualRate: number): number {
  const tried = figures.filter(({ chances }) => chances > 0);
  const noise = usualRate * (1 - usualRate);
  const spread = sum(tried.map(({ repeats, chances }) => (repeats - chances * usualRate) ** 2 / chances - noise));
  const all = sum(tried.map(({ chances }) => chances));
  return spread > 0 ? Math.max(1, (noise * all) / spread - 1) : all;
}

function fit({ graph, items }: TrainingSet): Habits | undefined {
  const byItem = new Map<Node, { user: Node; days: number[]; chances: number }[]>();
  for (const user of graph.events.hasTimes ? graph.users.sorted : []) {
    const { all, byItem: own } = purchaseDays(keptPurchasesOf(graph, user));
    for (const [item, days] of own) addTo(byItem, item, { user, days, chances: all.length - 1 - all.indexOf(days[0]) });
  }
  const figures = items.map((item) => {
    const buyers = byItem.get(item) ?? [];
    const groups = supportedGroups(
      graph.interactions,
      buyers.filter(({ days }) => days.length > 1),
      ({ user }) => user,
    );
    const returning = groups.flat();
    return {
      repeats: sum(returning.map(({ days }) => days.length - 1)),
      chances: sum(buyers.map(({ chances }) => chances)),
      interval: median(returning.map(({ days }) => intervalOf(days))) ?? 0,
      support: Math.min(...groups.map(({ length }) => length), graph.users.size),
    };
  });
  const usualRate = sum(figures.map(({ repeats }) => repeats)) / sum(figures.map(({ chances }) => chances));
  if (!(usualRate > 0)) return undefined;
  const shrinkage = shrinkageOf(figures, usualRate);
  return {
    rates: Float32Array.from(
      figures,
      ({ repeats, chances }) => (repeats + shrinkage * usualRate) / (chances + shrinkage),
    ),
    intervals: Float32Array.from(figures, ({ interval }) => interval),
    support: Int32Array.from(figures, ({ support }) => support),
    usualRate,
  };
}

interface Repeat {
  readonly weight: number;
  /** From 1 down, as the item is not wanted yet, or not again. */
  readonly readiness: number;
  readonly wording: Pick<Wording, 'shape' | 'days'>;
}

function repeatsOf(context: ScoringContext, habits?: Habits): Map<Node, Repeat> {
  const { graph, profile, minGroupSize } = context;
  const { user, seeds, asOf = Infinity } = profile;
  const counts = (one: Purchase) => isKept(one) && one.time < asOf && (seeds.get(one.item)?.weight ?? 0) > 0;
  const { all, byItem } = purchaseDays(graph.ledger.purchasesOf(user).filter(counts));
  const worths = new Map(all.map((day, n) => [day, DECAY ** (all.length - 1 - n)]));
  const chances = sum([...worths.values()]) + OWN_SHRINKAGE;
  const today = dayOf(profile.asOf ?? Date.now());
  const repeats = new Map<Node, Repeat>();
  for (const [item, days] of byItem) {
    const row = context.rowOf(item);
    const isKnown = habits && row >= 0 && habits.support[row] >= minGroupSize;
    const rate = isKnown ? habits.rates[row] : (habits?.usualRate ?? 0);
    const common = isKnown ? habits.intervals[row] : 0;
    // A first purchase is no repeat. It counts only as far as others come back for the item.
    const own =
      sum(days.slice(1).map((day) => worths.get(day) ?? 0)) + rate * OWN_SHRINKAGE * (1 + (worths.get(days[0]) ?? 0));
    const interval = days.length > 2 ? intervalOf(days) : common || (intervalOf(days) ?? 0);
    const due = interval ? JUST_BOUGHT + (today - days[days.length - 1]) / (DUE_FROM * interval) : 1;
    const shape = days.length > 2 ? 'OWN_HABIT' : common ? 'COMMON_HABIT' : 'CHOSEN_BEFORE';
    const isDurable = days.length === 1 && rate < DURABLE * (habits?.usualRate ?? 0);
    repeats.set(item, {
      weight: isDurable ? 0 : own / chances,
      readiness: isDurable ? JUST_BOUGHT : Math.min(1, due),
      wording: { shape, days: interval },
    });
  }
  return repeats;
}

/**
 * User → an item that they have had: their own rate of buying it, which fades as in TIFU-KNN (Hu et al. 2020) and is
 * shrunk towards the rate at which others come back. A durable, and an item whose usual interval has not passed, lose
 * most of their score.
 */
export const repeatConsumption: Source<Habits> = {
  name: 'repeatConsumption',
  kind: 'REPEAT',
  fit,
  walk(context, habits) {
    const { graph, profile } = context;
    const repeats = profile.includesSeen ? repeatsOf(context, habits) : undefined;
    if (!repeats?.size) return undefined;
    return {
      discounts: new Map(Array.from(repeats, ([item, { readiness }]) => [item, readiness])),
      nominate(candidates) {
        repeats.forEach(({ weight }, item) => weight > 0 && candidates.add(item, weight));
        return true;
      },
      follow({ index }, sink) {
        for (const [item, { weight }] of repeats) if (index[item] > 0) sink.add(index[item] - 1, weight, 0, item, 0, 0);
      },
      trace(path, item) {
        const seed = context.seedOf(path);
        const wording = {
          shape: 'CHOSEN_BEFORE' as const,
          ...repeats.get(item)?.wording,
          ...seedWording(graph, seed),
          item,
        };
        return { steps: stepToSeed(graph, profile.user, seed), wording };
      },
    };
  },
};
