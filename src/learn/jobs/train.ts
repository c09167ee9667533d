import { sum } from '../../common/collections.js';
import type { FittedSources, Model } from '../../knowledge/definitions/learned.js';
import type { LinkTable } from '../../recommend/sources/item-links.js';
import { REGISTRY } from '../../recommend/sources/registry.js';
import type { Run } from './tasks.js';

export interface Progress {
  readonly stage: string;
  /** From 0 to 1. */
  readonly done: number;
}

/** With fewer, the usual blend is the better guess. */
const LEAST_EXAMPLES = 100;

type OnProgress = (progress: Progress) => void;

/** Any thread can fit any source. */
async function fitSources(run: Run): Promise<FittedSources> {
  const learners = REGISTRY.filter(({ source }) => source.fit !== undefined).reverse();
  const [items, parts] = await Promise.all([
    run({ name: 'trainingItems', inputs: [] }),
    Promise.all(learners.map(({ source }) => run({ name: 'fitSource', inputs: [source.name] }))),
  ]);
  return { items, fitted: Object.fromEntries(parts.flatMap((fitted) => Object.entries(fitted))) };
}

/** Fits the blend on feedback that it holds out. */
async function tune(run: Run, fitting: Promise<FittedSources>, onProgress: OnProgress) {
  const [halfLife, pace, propertyPaths] = await Promise.all([
    run({ name: 'halfLifeOf', inputs: [] }),
    run({ name: 'paceOf', inputs: [] }),
    run({ name: 'commonPropertyPaths', inputs: [] }),
  ]);
  const groundwork = { halfLife, pace, propertyPaths };
  const folds = await run({ name: 'planFolds', inputs: [pace] });
  let done = 0;
  const examples = await Promise.all(
    folds.map(async (fold) => {
      const sources = fold.kind === 'items' ? await fitting : undefined;
      const part = await run({ name: 'examplesOf', inputs: [fold, groundwork, sources] });
      onProgress({ stage: 'Validating', done: 0.1 + (0.7 * ++done) / folds.length });
      return part;
    }),
  );

  onProgress({ stage: 'Fitting the blend', done: 0.8 });
  const validationCases = sum(examples.map(({ count }) => count));
  const parcels = examples.map(({ parcel }) => parcel);
  const {
    blend,
    kinds = [],
    predicates = [],
  } = validationCases >= LEAST_EXAMPLES ? await run({ name: 'fitBlend', inputs: [parcels, propertyPaths] }) : {};
  return { ...groundwork, blend, report: { tunedAt: Date.now(), validationCases, kinds, predicates } };
}

/**
 * Fits the links and factors on all feedback. It tunes the blend too, unless it is given a model whose blend is to stay.
 * The same data gives the same model, however many threads share the work.
 */
export async function train(run: Run, onProgress: OnProgress = () => undefined, kept?: Model): Promise<Model> {
  const started = performance.now();
  onProgress({ stage: 'Fitting the links', done: 0 });
  const fitting = fitSources(run);
  const [sources, ratings, tuned] = await Promise.all([
    fitting,
    run({ name: 'fitRatings', inputs: [] }),
    kept ?? tune(run, fitting, onProgress),
  ]);
  const links = sum(
    Object.values(sources.fitted).map((fitted) => (fitted as Partial<LinkTable> | undefined)?.targets?.length ?? 0),
  );
  const seconds = (performance.now() - started) / 1000;
  return { ...tuned, sources, ratings, report: { ...tuned.report, trainedAt: Date.now(), seconds, links } };
}
