import { sum } from '../../common/collections.js';
import type { Model } from '../../knowledge/definitions/learned.js';
import type { LinkTable } from '../../recommend/sources/item-links.js';
import type { Result, Run } from './tasks.js';

export interface Progress {
  readonly stage: string;
  /** From 0 to 1. */
  readonly done: number;
}

/** With fewer, the usual blend is the better guess. */
const LEAST_EXAMPLES = 100;

/**
 * Fits the blend on feedback that it holds out, and the links on all of it. The same data gives the same model,
 * however many threads share the work.
 */
export async function train(run: Run, onProgress: (progress: Progress) => void = () => undefined): Promise<Model> {
  const started = performance.now();
  onProgress({ stage: 'Fitting the links', done: 0 });
  const fitting = run({ name: 'fitSources', inputs: [] });
  const groundwork = Promise.all([
    run({ name: 'halfLifeOf', inputs: [] }),
    run({ name: 'trendOf', inputs: [] }),
    run({ name: 'commonPropertyPaths', inputs: [] }),
  ]).then(([halfLife, trend, propertyPaths]) => ({ halfLife, trend, propertyPaths }));

  async function validate(): Promise<Result<'examplesOf'>[]> {
    const folds = await run({ name: 'planFolds', inputs: [] });
    let done = 0;
    const parts = folds.map(async (fold) => {
      const part = await run({
        name: 'examplesOf',
        inputs: [fold, await groundwork, fold.kind === 'items' ? await fitting : undefined],
      });
      onProgress({ stage: 'Validating', done: 0.1 + (0.7 * ++done) / folds.length });
      return part;
    });
    return Promise.all(parts);
  }

  const [sources, { halfLife, trend, propertyPaths }, ratings, examples] = await Promise.all([
    fitting,
    groundwork,
    run({ name: 'fitRatings', inputs: [] }),
    validate(),
  ]);

  onProgress({ stage: 'Fitting the blend', done: 0.8 });
  const validationCases = sum(examples.map(({ count }) => count));
  const parcels = examples.map(({ parcel }) => parcel);
  const {
    blend,
    kinds = [],
    predicates = [],
  } = validationCases >= LEAST_EXAMPLES ? await run({ name: 'fitBlend', inputs: [parcels, propertyPaths] }) : {};

  const report = {
    trainedAt: Date.now(),
    seconds: (performance.now() - started) / 1000,
    links: sum(
      Object.values(sources.fitted).map((fitted) => (fitted as Partial<LinkTable> | undefined)?.targets?.length ?? 0),
    ),
    validationCases,
    kinds,
    predicates,
  };
  return { sources, propertyPaths, blend, halfLife, trend, ratings, report };
}
