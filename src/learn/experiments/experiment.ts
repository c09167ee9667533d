import { sum } from '../../common/collections.js';
import { quoted, SemrecError } from '../../common/errors.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { didYouMean } from '../../common/suggestions.js';
import { DAY_MS, dayOf } from '../../common/time.js';
import { Exposures, readExposuresKey } from '../../knowledge/definitions/exposures.js';
import { ANONYMOUS, type Placement } from '../../knowledge/definitions/list-id.js';
import { PATH_KINDS, type PathKind } from '../../knowledge/definitions/path-kind.js';
import { continued, groupsOf, phaseId, type Phase } from '../../knowledge/definitions/phases.js';
import type { Scenario } from '../../knowledge/definitions/scenario.js';
import { spanOf, type Span } from '../../knowledge/definitions/span.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { analyse, type Analysis, type MeasureName } from './analysis.js';
import type { Comparison } from './comparison.js';
import { Conduct, observe, observeCitations, type Observations } from './conduct.js';
import { citationsIn } from './overview.js';
import { EARLIER_RELEASE, mismatchInWords, notesOn, shortageInWords } from './wording.js';

export interface ExperimentRequest extends Span {
  readonly scenario: string;
  readonly control?: string;
  /** By default, the last that had begun by `until`. */
  readonly phase?: number;
}

/** The control has only a value. */
export interface Measure extends Partial<Omit<Comparison, 'shortage'>> {
  readonly value: number;
  /** Why it is too early to tell. */
  readonly missing?: string;
  readonly daysLeft?: number;
}

export interface Totals {
  readonly clicks: number;
  readonly purchases: number;
  readonly revenue: number;
}

export interface VariantOutcomes extends Totals, Record<MeasureName, Measure> {
  readonly name: string;
  readonly plannedShare?: number;
  readonly users: number;
  readonly lists: number;
  /** The part of the totals that cites one of the phase's lists. */
  readonly cited: Totals;
}

export interface ReasonOutcomes {
  readonly kind: PathKind;
  readonly shown: number;
  readonly clicks: number;
  readonly clickRate: number;
}

export interface PhaseDates {
  readonly number: number;
  readonly from: Date;
  /** Undefined while it runs. */
  readonly until?: Date;
}

export interface Experiment {
  readonly scenario: string;
  readonly phase: PhaseDates;
  readonly phases: readonly PhaseDates[];
  readonly control: string;
  readonly variants: readonly VariantOutcomes[];
  readonly reasons: readonly ReasonOutcomes[];
  /** Why there is no verdict at all. */
  readonly mismatch?: string;
  /** Given where somebody spent more. */
  readonly revenueCap?: number;
  readonly notes: readonly string[];
}

/** The stored counts of one variant on one day. */
type Served = Placement & { readonly day: number; readonly json: string };

/** What release 0.2.0 counted, which may be of variants that the scenario no longer has. */
function phaseZero(scenario: Scenario, served: readonly Served[]): Phase[] {
  const counted = served.filter(({ phase }) => phase === undefined);
  const days = counted.map(({ day }) => day);
  const names = new Set([
    ...groupsOf(scenario).map(({ name }) => name),
    ...counted.map(({ variant }) => variant).sort(),
  ]);
  const groups = [...names].filter((name) => name !== ANONYMOUS).map((name) => ({ name, share: NaN }));
  const [start, end] = [Math.min(...days) * DAY_MS, (Math.max(...days) + 1) * DAY_MS - 1];
  return counted.length > 0 ? [{ number: 0, design: '', groups, start, end }] : [];
}

function chosenPhase(phases: readonly Phase[], { phase: number }: ExperimentRequest, last: number): Phase {
  if (number === undefined) return phases.findLast(({ start }) => start <= last) ?? phases[0];
  const phase = phases.find((one) => one.number === number);
  if (phase) return phase;
  const known = phases.map((one) => one.number).join(', ');
  throw new SemrecError('NOT_FOUND', `phase: there is no phase ${number}. The scenario has ${known}.`);
}

function controlIn({ groups }: Phase, { control = groups[0].name }: ExperimentRequest): number {
  const names = groups.map(({ name }) => name);
  if (names.includes(control)) return names.indexOf(control);
  throw new SemrecError('NOT_FOUND', `control: there is no variant ${quoted(control)}.${didYouMean(control, names)}`);
}

function* exposuresOf(served: readonly Served[]): Work<Map<string, Exposures>> {
  const byVariant = new Map<string, Exposures>();
  for (const { variant, json } of served) {
    const [all, day] = [byVariant.get(variant) ?? new Exposures(), Exposures.parse(json)];
    all.count(day);
    all.audience.join(day.audience);
    yield void byVariant.set(variant, all);
  }
  return byVariant;
}

function* reasonsOf(
  { events }: UserItemGraph,
  exposures: readonly Exposures[],
  kindAt: (row: Row) => PathKind | undefined,
): Work<ReasonOutcomes[]> {
  const clicks = new Map<PathKind, number>();
  yield* forEach(events.rows(), (row) => {
    const kind = events.kind(row) === 'VIEW' && kindAt(row);
    if (kind && events.counts(row)) clicks.set(kind, (clicks.get(kind) ?? 0) + 1);
  });
  return PATH_KINDS.map((kind) => {
    const shown = sum(exposures.map(({ reasons }) => reasons[kind] ?? 0));
    return { kind, shown, clicks: clicks.get(kind) ?? 0, clickRate: (clicks.get(kind) ?? 0) / shown };
  })
    .filter(({ shown }) => shown > 0)
    .sort((a, b) => b.shown - a.shown);
}

/** `daysRun` is at least 1, and undefined where no more people will come. */
function worded(name: MeasureName, measures: Analysis['measures'][number], daysRun?: number): Measure {
  const { shortage, ...measure } = measures[name];
  const daysLeft = daysRun && shortage?.factor && Math.min(Math.ceil(daysRun * (shortage.factor - 1)), 1e6);
  return shortage
    ? { ...measure, missing: shortageInWords(name, shortage, daysLeft || undefined), daysLeft: daysLeft || undefined }
    : measure;
}

function resultsOf(
  { number, groups }: Phase,
  control: number,
  { users, conduct }: Observations,
  exposures: ReadonlyMap<string, Exposures>,
  daysRun?: number,
): Pick<Experiment, 'variants' | 'mismatch' | 'revenueCap' | 'notes'> {
  const cohorts = groups.map((group, n) => ({ ...group, users: users[n], conduct: conduct[n] }));
  const totals = conduct.map((some) => Conduct.sum(some));
  const { earlierPurchases, unconfirmedPurchases } = Conduct.sum(totals);
  const analysis = analyse(cohorts, number > 0 ? control : undefined);
  const isAdjusted = earlierPurchases > 0 && analysis.measures.some(({ purchaseRate }) => 'low' in purchaseRate);
  return {
    variants: cohorts.map(({ name, share }, n) => ({
      name,
      plannedShare: share || undefined,
      users: users[n],
      lists: exposures.get(name)?.lists ?? 0,
      clicks: totals[n].clicks,
      purchases: totals[n].purchases,
      revenue: totals[n].revenue,
      cited: {
        clicks: totals[n].citedClicks,
        purchases: totals[n].citedPurchases,
        revenue: totals[n].citedRevenue,
      },
      clickRate: worded('clickRate', analysis.measures[n], daysRun),
      purchaseRate: worded('purchaseRate', analysis.measures[n], daysRun),
      revenuePerUser: worded('revenuePerUser', analysis.measures[n], daysRun),
    })),
    mismatch: mismatchInWords(analysis, cohorts),
    revenueCap: analysis.cappedUsers > 0 ? analysis.cap : undefined,
    notes: number > 0 ? notesOn(analysis, unconfirmedPurchases, isAdjusted) : [EARLIER_RELEASE],
  };
}

const datesOf = ({ number, start, end }: Phase): PhaseDates => ({
  number,
  from: new Date(start),
  until: end === undefined ? undefined : new Date(end),
});

export function* experimentOn(
  graph: UserItemGraph,
  bookkeeping: Bookkeeping,
  request: ExperimentRequest,
  now: number,
): Work<Experiment> {
  const scenario = graph.settings.scenarioNamed(request.scenario);
  const { first, last } = spanOf(request);
  const stored = Array.from(bookkeeping.section('exposures'), ([key, json]) => ({
    ...readExposuresKey(key),
    json,
  })).filter((entry) => entry.scenario === scenario.name);
  const timeline = graph.experiments.timelineOf(scenario.name);
  const begun = [...phaseZero(scenario, stored), ...timeline.phases];
  const phases = begun.length > 0 ? begun : continued(timeline, scenario, now).phases;
  const phase = chosenPhase(phases, request, last);
  const control = controlIn(phase, request);
  const id = phase.number > 0 ? phaseId(timeline, phase) : undefined;

  const served = stored.filter((entry) => entry.phase === id && entry.day >= dayOf(first) && entry.day <= dayOf(last));
  const days = new Set<number | undefined>(served.map(({ day }) => day));
  const exposures = yield* exposuresOf(served);
  const anyListAt = citationsIn(graph);
  const listAt = (row: Row) => {
    const list = anyListAt(row);
    return list?.scenario === scenario.name && list.phase === id && days.has(list.day) ? list : undefined;
  };
  const { groups, end = Infinity } = phase;
  const audienceOf = ({ lists, audience } = new Exposures()) => Math.min(audience.size, lists);
  const observations = yield* id === undefined
    ? observeCitations(
        graph,
        groups.map(({ name }) => audienceOf(exposures.get(name))),
        (row) => groups.findIndex(({ name }) => name === listAt(row)?.variant),
      )
    : observe(graph, { scenario: scenario.name, phase, id, first, last: Math.min(last, end), now });
  const daysRun = Math.min(last, end) > now ? Math.max(1, (now - observations.firstExposure) / DAY_MS) : undefined;
  return {
    scenario: scenario.name,
    phase: datesOf(phase),
    phases: phases.map(datesOf),
    control: groups[control].name,
    ...resultsOf(phase, control, observations, exposures, daysRun),
    reasons: yield* reasonsOf(graph, [...exposures.values()], (row) => listAt(row)?.kind),
  };
}
