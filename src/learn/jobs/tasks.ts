import { contentOf, parcelOf, withSharedArrays, type Parcel } from '../../common/scheduling/shared-memory.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { HoldOut } from '../../knowledge/index/interactions/interactions.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { residualsOf, residualsOfBiases } from '../evaluation/rating-errors.js';
import { measureStrategy, testSetOf, type TestSet } from '../evaluation/test-set.js';
import type { Example } from '../training/examples.js';
import { fitBlend } from '../training/fit-blend.js';
import { fitRatings } from '../training/fit-ratings.js';
import { commonPropertyPaths, fittedBy, trainingItems } from '../training/fit-sources.js';
import { paceOf } from '../training/pace.js';
import { examplesOf, halfLifeOf, planFolds } from '../training/validation.js';

/**
 * The pieces of training and evaluation. What goes in and comes out is plain data, so any thread can do any of them.
 * The large results go into shared memory, since they pass through the thread that serves.
 */
const TASKS = {
  trainingItems,
  fitSource: (graph: Graph, name: string) => withSharedArrays(fittedBy(graph, ({ source }) => source.name === name)),
  commonPropertyPaths,
  planFolds,
  halfLifeOf,
  paceOf,
  examplesOf: (...inputs: Parameters<typeof examplesOf>) => {
    const examples = examplesOf(...inputs);
    return { count: examples.length, parcel: parcelOf(examples) };
  },
  fitBlend: (_: Graph, parcels: readonly Parcel<Example[]>[], propertyPaths: readonly Term[]) =>
    fitBlend(parcels.flatMap(contentOf), propertyPaths),
  testSetOf,
  measureStrategy,
  fitRatings,
  residualsOf,
  residualsOfBiases,
};

type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;
type Inputs<Name extends TaskName> = Tasks[Name] extends (graph: Graph, ...inputs: infer Rest) => unknown
  ? Rest
  : never;

export interface Task<Name extends TaskName = TaskName> {
  readonly name: Name;
  readonly inputs: Inputs<Name>;
  readonly hidden?: TestSet['hidden'];
}

export type Result<Name extends TaskName> = ReturnType<Tasks[Name]>;

/** Gets a task done on some copy of the graph. */
export type Run = <Name extends TaskName>(task: Task<Name>) => Promise<Result<Name>>;

export function perform<Name extends TaskName>(graph: Graph, { name, inputs, hidden }: Task<Name>): Result<Name> {
  const work = () =>
    (TASKS[name] as unknown as (graph: Graph, ...inputs: Inputs<Name>) => Result<Name>)(graph, ...inputs);
  const isHeldOut: HoldOut = (user, item, time) => {
    const part = hidden?.get(user);
    return typeof part === 'number' ? time >= part : (part?.has(item) ?? false);
  };
  return hidden ? graph.holdingOut(isHeldOut, work) : work();
}
