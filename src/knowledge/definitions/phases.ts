import { sum } from '../../common/collections.js';
import { DEFAULT_VARIANT, HOLDOUT } from './list-id.js';
import type { Scenario } from './scenario.js';
import { versionOf } from './version.js';

/** Those who get one variant. */
export interface Group {
  readonly name: string;
  readonly share: number;
}

/** A time in which a scenario's variants and their shares stayed the same. */
export interface Phase {
  /** From 1. What release 0.2.0 counted is phase 0. */
  readonly number: number;
  readonly design: string;
  /** The usual control first. */
  readonly groups: readonly Group[];
  readonly start: number;
  readonly end?: number;
}

export interface Timeline {
  /** Tells a scenario from earlier ones of its name. Empty for one that has been there since before phases. */
  readonly origin: string;
  readonly phases: readonly Phase[];
}

export const readTimeline = (json?: string): Timeline =>
  json === undefined ? { origin: '', phases: [] } : (JSON.parse(json) as Timeline);

/** What lists and counts know their phase by. */
export const phaseId = ({ origin }: Pick<Timeline, 'origin'>, { number }: Pick<Phase, 'number'>): string =>
  `${origin}.${number}`;

export const originOf = (phase = ''): string => phase.split('.')[0];

const ROUNDING = 1e-9;

export function groupsOf({ holdout, variants = [] }: Scenario): Group[] {
  const rest = 1 - holdout - sum(variants.map(({ share }) => share));
  const groups = [{ name: DEFAULT_VARIANT, share: rest }, ...variants.map(({ name, share }) => ({ name, share }))];
  groups.splice(variants.length === 0 ? 0 : groups.length, 0, { name: HOLDOUT, share: holdout });
  return groups.filter(({ share }) => share > ROUNDING);
}

/** Each variant builds on the scenario's arguments, so these count too where there is anything to compare. */
const designOf = (scenario: Scenario, groups: readonly Group[]) =>
  versionOf(JSON.stringify([groups, groups.length > 1 && [scenario.arguments, scenario.variants ?? []]]));

/** The timeline with a last phase that fits the scenario. It is the same object where it has one already. */
export function continued(timeline: Timeline, scenario: Scenario, now: number): Timeline {
  const { origin, phases } = timeline;
  const groups = groupsOf(scenario);
  const design = designOf(scenario, groups);
  const last = phases.at(-1);
  if (last?.design === design) return timeline;
  const next = { number: (last?.number ?? 0) + 1, design, groups, start: now };
  return { origin, phases: last ? [...phases.slice(0, -1), { ...last, end: now }, next] : [next] };
}
