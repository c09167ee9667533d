import { badInput } from '../../common/errors.js';
import { EVALUATED_STRATEGIES, type Strategy } from '../../knowledge/definitions/strategy.js';

import { RATING_STRATEGIES } from '../../recommend/ratings/predictor.js';
import type { Measures } from '../evaluation/ranking-metrics.js';
import type { SplitOptions } from '../evaluation/splits.js';
import { errorsOf, mean, type Errors } from '../training/metrics.js';
import type { Ablation } from './ablation.js';
import type { Run } from './tasks.js';
import { train } from './train.js';

export interface EvaluationOptions extends SplitOptions {
  /** The length of each list. */
  readonly k: number;
  /** How many users to measure on, at most. */
  readonly users: number;
  readonly seed: string;
  /** By default, all. POPULAR is always among them. */
  readonly strategies?: readonly Strategy[];
  readonly only?: 'ranking' | 'ratings';
  readonly variant?: Ablation;
}

/** The same figures for the users whose profiles have from `from` to `to` items. */
type BySize<T> = T & {
  readonly bySize: readonly (T & { readonly from: number; readonly to?: number; readonly count: number })[];
};

export interface Evaluation extends Omit<EvaluationOptions, 'strategies' | 'only' | 'variant'> {
  readonly variant?: string;
  readonly results: readonly ({ readonly strategy: Strategy } & Measures & BySize<{ readonly ndcg: number }>)[];
  /** How many hidden ratings there were. */
  readonly ratings: number;
  /** BIASES is the yardstick: plain user and item biases. */
  readonly errors: readonly ({ readonly strategy: Strategy | 'BIASES' } & BySize<Errors>)[];
}

const SIZES = [0, 1, 6, 11, 21, 51];

function bySize<T>(
  sizes: readonly number[],
  figures: readonly number[],
  summarise: (figures: number[]) => T,
): BySize<T> {
  const groups = SIZES.map((from, n) => {
    const to = n + 1 < SIZES.length ? SIZES[n + 1] - 1 : undefined;
    const some = figures.filter((_, k) => sizes[k] >= from && sizes[k] <= (to ?? Infinity));
    return { from, to, count: some.length, ...summarise(some) };
  });
  return { ...summarise([...figures]), bySize: groups.filter(({ count }) => count > 0) };
}

/** Hides some feedback, trains on the rest, and measures each strategy on what was hidden. */
export async function evaluate(
  run: Run,
  { strategies: asked, only, variant, ...options }: EvaluationOptions,
): Promise<Evaluation> {
  // Only a basket can hold what the user has had before.
  const strategies =
    asked ?? EVALUATED_STRATEGIES.filter((strategy) => strategy !== 'AGAIN' || options.split === 'basket');
  const { hidden, cases, candidates, ratings, replayed } = await run({
    name: 'testSetOf',
    inputs: [options, options.seed, options.users],
  });
  if (only === 'ratings' && ratings.length === 0) throw badInput(`The ${options.split} split hides no ratings.`);
  const runHeldOut: Run = (task) => run({ ...task, hidden });
  const sizesOf = (some: readonly { size: number }[]) => some.map(({ size }) => size);
  const model = only === 'ratings' ? undefined : await train(runHeldOut);
  const predicting = { ratings: model ? model.ratings : await runHeldOut({ name: 'fitRatings', inputs: [] }) };

  const results = EVALUATED_STRATEGIES.filter(
    (strategy) => strategy === 'POPULAR' || strategies.includes(strategy),
  ).map(async (strategy) => {
    if (!model) return [];
    const { gains, ...measures } = await (replayed ? run : runHeldOut)({
      name: 'measureStrategy',
      inputs: [model, strategy, options.k, { cases, candidates, replayed }],
    });
    return [{ strategy, ...measures, ...bySize(sizesOf(cases), gains, (some) => ({ ndcg: mean(some) })) }];
  });
  const predictors =
    only === 'ranking' || ratings.length === 0
      ? []
      : [...RATING_STRATEGIES.filter((strategy) => strategies.includes(strategy)), 'BIASES' as const];
  const errors = predictors.map(async (strategy) => {
    const residuals = await (strategy === 'BIASES'
      ? runHeldOut({ name: 'residualsOfBiases', inputs: [ratings] })
      : runHeldOut({ name: 'residualsOf', inputs: [predicting, strategy, ratings] }));
    return { strategy, ...bySize(sizesOf(ratings), residuals, errorsOf) };
  });
  const [ranked, predicted] = await Promise.all([Promise.all(results), Promise.all(errors)]);
  return {
    ...options,
    users: cases.length,
    variant: variant?.name,
    results: ranked.flat(),
    ratings: ratings.length,
    errors: predicted,
  };
}
