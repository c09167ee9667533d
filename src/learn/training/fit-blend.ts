import { compareText, evenSample, memo, sum } from '../../common/collections.js';
import { seeded } from '../../common/linalg/random.js';
import type { LearnedBlend, TrainingReport } from '../../knowledge/definitions/learned.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { AUTO_LAYOUT, AUTO_SOURCES, usualParameters } from '../../recommend/ranking/blend/blend.js';
import { ITEM_COVARIATES, momentsOf, USER_COVARIATES } from '../../recommend/ranking/blend/covariates.js';
import {
  BLOCKS,
  COLD_ITEM_BLOCK,
  FIRST_HISTORY_BLOCK,
  HISTORY_KNOTS,
} from '../../recommend/ranking/blend/parameters.js';
import { weightGroupsOf } from '../../recommend/sources/feedback-groups.js';
import { inputsFor, type Example } from './examples.js';
import { Objective } from './objective.js';

const MAX_STEPS = 2000;
const BATCH = 60;
const LEARNING_RATE = 0.06;

/** How firmly parameters are held to where they start, against the loss of one example. */
const L2_PENALTY = {
  base: 2,
  person: 3,
  segment: 0.2,
  betweenHistories: 5,
  group: 3,
  /** A factor, on those that vary a weight by the item's covariates. */
  exponents: 4,
};

/** How much of each input the other units start with. From zero, they could never learn to use it. */
const SPILL = 0.1;

const REPORTED_EXAMPLES = 600;

/** Adam (Kingma and Ba 2015), slowing to a stop. `addGradient` adds an estimate of the gradient at the present values. */
function minimise(parameters: Float64Array, steps: number, addGradient: (gradient: Float64Array) => void): void {
  const [gradient, mean, square] = [0, 1, 2].map(() => new Float64Array(parameters.length));
  for (let step = 1; step <= steps; step++) {
    addGradient(gradient.fill(0));
    const rate = (LEARNING_RATE * (1 - step / (steps + 1)) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
    gradient.forEach((slope, n) => {
      mean[n] += 0.1 * (slope - mean[n]);
      square[n] += 0.01 * (slope ** 2 - square[n]);
      parameters[n] -= (rate * mean[n]) / (Math.sqrt(square[n]) + 1e-3);
    });
  }
}

function penaltyOf(parameter: number): number {
  const { size, exponents, outer } = AUTO_LAYOUT;
  const block = Math.floor(parameter / size);
  const place = parameter % size;
  if (block >= BLOCKS) return L2_PENALTY.group;
  const penalty = block === 0 ? L2_PENALTY.base : block < COLD_ITEM_BLOCK ? L2_PENALTY.person : L2_PENALTY.segment;
  return place >= exponents && place < outer ? L2_PENALTY.exponents * penalty : penalty;
}

/** With little data, parameters stay near their start, and lengths of history that lie close get similar ones. */
function addRegularisation(
  parameters: Float64Array,
  start: Float64Array,
  strength: number,
  gradient: Float64Array,
): void {
  const { size } = AUTO_LAYOUT;
  for (let n = 0; n < parameters.length; n++) {
    // What dislikes mean differs most from one kind of data to another, so nothing holds that back.
    if (n === AUTO_LAYOUT.against) continue;
    gradient[n] += strength * penaltyOf(n) * (parameters[n] - start[n]);
  }
  for (let n = FIRST_HISTORY_BLOCK * size; n < (FIRST_HISTORY_BLOCK + HISTORY_KNOTS.length - 1) * size; n++) {
    const pull = strength * L2_PENALTY.betweenHistories * (parameters[n] - parameters[n + size]);
    gradient[n] += pull;
    gradient[n + size] -= pull;
  }
}

function reportOn(
  list: readonly Example[],
  propertyPaths: readonly Term[],
  objective: Objective,
  parameters: Float64Array,
): Pick<TrainingReport, 'kinds' | 'predicates'> {
  const groups = weightGroupsOf(propertyPaths);
  const inputs = inputsFor(groups.length);
  const shares = new Float64Array(inputs.length);
  for (const example of evenSample(list, REPORTED_EXAMPLES)) objective.addShares(parameters, example, 10, shares);
  const byName = (nameOf: (source: number, group: Term) => string | undefined) => {
    const totals = new Map<string, number>();
    for (const [n, { source, group }] of inputs.entries()) {
      const name = nameOf(source, groups[group - 1]);
      if (name && shares[n] > 0) totals.set(name, (totals.get(name) ?? 0) + shares[n]);
    }
    const all = sum([...totals.values()]);
    return Array.from(totals, ([name, total]) => ({ name, share: total / all })).sort(
      (a, b) => b.share - a.share || compareText(a.name, b.name),
    );
  };
  return {
    kinds: byName((source) => AUTO_SOURCES[source].kind).map(({ name, share }) => ({
      kind: name,
      share,
    })),
    predicates: byName((_, group) => (propertyPaths.includes(group) ? group : undefined)).map(({ name, share }) => ({
      predicate: name,
      share,
    })),
  };
}

export function fitBlend(
  list: readonly Example[],
  propertyPaths: readonly Term[],
): { blend: LearnedBlend } & Pick<TrainingReport, 'kinds' | 'predicates'> {
  const random = seeded('blend');
  const inputs = inputsFor(weightGroupsOf(propertyPaths).length);
  const isUsed = new Uint8Array(inputs.length);
  for (const { totals } of list) for (const input of totals.columns) isUsed[input] = 1;
  // The weight groups that paths came in, each for one source.
  const weighed: { source: number; group: number }[] = [];
  const numbers = new Map<string, number>();
  const groupOf = Int32Array.from(inputs, ({ source, group }, n) =>
    group && isUsed[n] ? memo(numbers, `${source} ${group}`, () => weighed.push({ source, group }) - 1) : -1,
  );
  const moments = {
    item: momentsOf(
      list.map(({ covariates }) => covariates),
      ITEM_COVARIATES,
    ),
    person: momentsOf(
      list.map(({ userCovariates }) => userCovariates),
      USER_COVARIATES,
    ),
  };
  const objective = new Objective(inputs, groupOf, weighed.length, moments, random);

  const start = new Float64Array(objective.size);
  start.set(usualParameters(SPILL));
  const parameters = start.slice();
  minimise(parameters, Math.ceil(Math.min(MAX_STEPS, 120 + list.length / 6)), (gradient) => {
    for (let n = 0; n < BATCH; n++) objective.loss(parameters, list[Math.floor(random() * list.length)], gradient);
    addRegularisation(parameters, start, BATCH / list.length, gradient);
  });

  const blend = {
    sources: AUTO_SOURCES.map(({ name }) => name),
    parameters: parameters.slice(0, Objective.FIRST_GROUP),
    weights: weighed.map((one, n) => ({ ...one, weight: Math.exp(parameters[Objective.FIRST_GROUP + n]) })),
    moments,
  };
  return { blend, ...reportOn(list, propertyPaths, objective, parameters) };
}
