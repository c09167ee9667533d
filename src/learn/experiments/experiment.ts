import { compareText, memo, sum } from '../../common/collections.js';
import { quoted, SemrecError } from '../../common/errors.js';
import type { Work } from '../../common/scheduling/pacing.js';
import { didYouMean } from '../../common/suggestions.js';
import { dayOf } from '../../common/time.js';
import { Exposures, readExposuresKey } from '../../knowledge/definitions/exposures.js';
import { ANONYMOUS, DEFAULT_VARIANT, HOLDOUT, type Placement } from '../../knowledge/definitions/list-id.js';
import { PATH_KINDS, type PathKind } from '../../knowledge/definitions/path-kind.js';
import { type Scenario } from '../../knowledge/definitions/scenario.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import { spanOf, type Span } from '../../knowledge/definitions/span.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { compare, meanOf, type Comparison, type Sample } from './comparison.js';
import { eachCitation } from './overview.js';

export interface ExperimentRequest extends Span {
  readonly scenario: string;
  readonly control?: string;
}

/** The control has only a value. */
export interface Measure extends Partial<Comparison> {
  readonly value: number;
}

const MEASURES = ['clickRate', 'purchaseRate', 'revenuePerUser'] as const;
type MeasureName = (typeof MEASURES)[number];

export interface VariantOutcomes extends Record<MeasureName, Measure> {
  readonly name: string;
  readonly users: number;
  readonly lists: number;
  readonly clicks: number;
  readonly purchases: number;
  readonly revenue: number;
}

export interface ReasonOutcomes {
  readonly kind: PathKind;
  readonly shown: number;
  readonly clicks: number;
  readonly clickRate: number;
}

export interface Experiment {
  readonly scenario: string;
  readonly control: string;
  readonly variants: readonly VariantOutcomes[];
  readonly reasons: readonly ReasonOutcomes[];
}

/** What one variant served, and what came of it. */
class Tally {
  readonly exposures = new Exposures();
  readonly byUser = new Map<Node, { clicks: number; purchases: number; revenue: number }>();

  /** The size of a large audience is an estimate, which may lie outside what is known of it. */
  get users(): number {
    return Math.max(Math.min(this.exposures.audience.size, this.exposures.lists), this.byUser.size);
  }

  sampleOf(measure: MeasureName): Sample {
    const values = Array.from(
      this.byUser.values(),
      ({ clicks, purchases, revenue }) =>
        ({ clickRate: Math.min(1, clicks), purchaseRate: Math.min(1, purchases), revenuePerUser: revenue })[measure],
    );
    return { users: this.users, usersError: this.exposures.audience.relativeError, values: values.filter(Boolean) };
  }

  outcomesBeside(name: string, control: Tally): VariantOutcomes {
    const totalOf = (count: 'clicks' | 'purchases' | 'revenue') =>
      sum(Array.from(this.byUser.values(), (one) => one[count]));
    const measureOf = (measure: MeasureName): Measure => ({
      value: meanOf(this.sampleOf(measure)),
      ...(control !== this && compare(this.sampleOf(measure), control.sampleOf(measure))),
    });
    return {
      name,
      users: this.users,
      lists: this.exposures.lists,
      clicks: totalOf('clicks'),
      purchases: totalOf('purchases'),
      revenue: totalOf('revenue'),
      ...(Object.fromEntries(MEASURES.map((measure) => [measure, measureOf(measure)])) as Record<MeasureName, Measure>),
    };
  }
}

/** The variants that a scenario has now, with the usual control first. */
function variantNamesOf({ holdout, variants = [] }: Scenario): string[] {
  const hasDefault = holdout + sum(variants.map(({ share }) => share)) < 0.999;
  const names = [...(hasDefault ? [DEFAULT_VARIANT] : []), ...variants.map(({ name }) => name)];
  return holdout === 0 ? names : variants.length === 0 ? [HOLDOUT, ...names] : [...names, HOLDOUT];
}

/** Feedback belongs to the day on which its list was served, so that whoever gave it is among that day's users. */
export function* experimentOn(
  tables: Statements,
  bookkeeping: Bookkeeping,
  request: ExperimentRequest,
): Work<Experiment> {
  const { events, settings } = tables;
  const scenario = settings.scenarioNamed(request.scenario);
  const { first, last } = spanOf(request);
  const isAsked = (list: Placement & { day?: number }) =>
    list.scenario === scenario.name && list.day !== undefined && list.day >= dayOf(first) && list.day <= dayOf(last);
  const current = variantNamesOf(scenario);
  const tallies = new Map(current.map((name) => [name, new Tally()]));
  const tallyOf = ({ variant }: Placement) => memo(tallies, variant, () => new Tally());

  const kept = [...bookkeeping.section('exposures')].map(([key, json]) => ({ ...readExposuresKey(key), json }));
  const days = new Set<number | undefined>();
  for (const entry of kept.filter(isAsked).sort((a, b) => compareText(a.variant, b.variant))) {
    const exposures = Exposures.parse(entry.json);
    tallyOf(entry).exposures.count(exposures);
    tallyOf(entry).exposures.audience.join(exposures.audience);
    days.add(entry.day);
    yield;
  }
  const clicks = new Map<PathKind | undefined, number>();
  yield* eachCitation(tables, (row, list) => {
    const kind = events.kind(row);
    // Anybody can make up an id, so one counts only for what is known to have been served.
    const tally = isAsked(list) && days.has(list.day) ? tallies.get(list.variant) : undefined;
    if (!tally || (kind !== 'VIEW' && kind !== 'CONSUME')) return;
    const own = memo(tally.byUser, events.subject.get(row), () => ({ clicks: 0, purchases: 0, revenue: 0 }));
    own[kind === 'VIEW' ? 'clicks' : 'purchases']++;
    own.revenue += events.amount.get(row);
    if (kind === 'VIEW') clicks.set(list.kind, (clicks.get(list.kind) ?? 0) + 1);
  });

  const reasons = PATH_KINDS.map((kind) => {
    const shown = sum(Array.from(tallies.values(), ({ exposures }) => exposures.reasons[kind] ?? 0));
    return { kind, shown, clicks: clicks.get(kind) ?? 0, clickRate: (clicks.get(kind) ?? 0) / shown };
  });
  tallies.delete(ANONYMOUS);
  const { control: name = current[0] } = request;
  const control = tallies.get(name);
  if (!control)
    throw new SemrecError(
      'NOT_FOUND',
      `control: there is no variant ${quoted(name)}.${didYouMean(name, tallies.keys())}`,
    );
  return {
    scenario: scenario.name,
    control: name,
    variants: Array.from(tallies, ([variant, tally]) => tally.outcomesBeside(variant, control)),
    reasons: reasons.filter(({ shown }) => shown > 0).sort((a, b) => b.shown - a.shown),
  };
}
