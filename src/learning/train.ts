import { sum } from '../collections.js';
import type { Graph } from '../graph/graph.js';
import type { Model } from '../model/learned.js';
import { seeded } from './chance.js';
import { fitBlend } from './fit-blend.js';
import { fitLinks } from './links.js';
import { validate } from './validation.js';

export interface Progress {
  readonly stage: string;
  /** From 0 to 1. */
  readonly done: number;
}

/** With fewer, the usual blend is the better guess. */
const LEAST_EXAMPLES = 100;

/** Fits the blend on feedback that it holds out, and the links on all of it. The same data gives the same model. */
export function train(graph: Graph, onProgress: (progress: Progress) => void = () => undefined): Model {
  const [started, random] = [performance.now(), seeded('training')];
  onProgress({ stage: 'Fitting the links', done: 0 });
  const links = fitLinks(graph);
  const { examples, halfLife } = validate(graph, links, random, (done) =>
    onProgress({ stage: 'Validating', done: 0.1 + 0.7 * done }),
  );
  onProgress({ stage: 'Fitting the blend', done: 0.8 });
  const {
    blend,
    kinds = [],
    predicates = [],
  } = examples.list.length >= LEAST_EXAMPLES ? fitBlend(graph.terms, examples, random) : {};

  const report = {
    trainedAt: Date.now(),
    seconds: (performance.now() - started) / 1000,
    statements: graph.tables.facts.size + graph.tables.events.size,
    links: sum(Object.values(links.tables).map(({ targets }) => targets.length)),
    validationCases: examples.list.length,
    kinds,
    predicates,
  };
  return { links, blend, halfLife, report };
}
