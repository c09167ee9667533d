import { DAY_MS, dayOf } from '../../common/time.js';
import { audienceHash } from '../definitions/audience.js';
import type { Command } from '../definitions/command.js';
import { Exposures, exposuresKey, readExposuresKey } from '../definitions/exposures.js';
import { armKey, ARMS } from '../definitions/list-id.js';
import { continued, originOf, phaseId, readTimeline, type Phase, type Timeline } from '../definitions/phases.js';
import type { Scenario } from '../definitions/scenario.js';
import { erasureMarker } from '../definitions/settings/bookkeeping.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';
import { dropParticipants, enrol } from './enrolment.js';

/** How far back a report can look. */
const KEPT = { days: 400, phases: 20 };

const timelineIn = (draft: Draft, scenario: string) => readTimeline(draft.entry('phases', scenario));

function storeTimeline(draft: Draft, scenario: string, { origin, phases }: Timeline, now: number): void {
  const isKept = ({ end = now }: Phase, n: number) =>
    n >= phases.length - KEPT.phases && end > now - KEPT.days * DAY_MS;
  for (const phase of phases.filter((one, n) => !isKept(one, n)))
    dropParticipants(draft, scenario, phaseId({ origin }, phase));
  draft.set('phases', scenario, JSON.stringify({ origin, phases: phases.filter(isKept) } satisfies Timeline));
}

/** Release 0.2.0 kept these when it removed a scenario. */
function dropFigures(draft: Draft, scenario: string): void {
  const timeline = timelineIn(draft, scenario);
  for (const phase of timeline.phases) dropParticipants(draft, scenario, phaseId(timeline, phase));
  draft.set('phases', scenario, undefined);
  for (const arm of ARMS) draft.set('listsServed', armKey(arm, scenario), undefined);
  for (const key of draft.tables.bookkeeping.section('exposures').keys())
    if (readExposuresKey(key).scenario === scenario) draft.set('exposures', key, undefined);
}

export function setScenario(draft: Draft, scenario: Scenario, now: number): void {
  const { name } = scenario;
  const isNew = !draft.tables.settings.section('scenario').has(name);
  if (isNew) dropFigures(draft, name);
  const timeline = isNew ? { origin: now.toString(36), phases: [] } : timelineIn(draft, name);
  storeTimeline(draft, name, continued(timeline, scenario, now), now);
  draft.set('scenario', name, JSON.stringify(scenario));
}

export function removeScenario(draft: Draft, name: string): void {
  const scenario = draft.tables.settings.scenarioNamed(name).name;
  dropFigures(draft, scenario);
  draft.set('scenario', scenario, undefined);
}

export function countLists(
  draft: Draft,
  { counts, exposures = [], newcomers = [] }: Command & { type: 'countLists' },
  now: number,
): void {
  const { bookkeeping, settings } = draft.tables;
  for (const [key, count] of counts)
    draft.set('listsServed', key, String(Number(bookkeeping.section('listsServed').get(key) ?? 0) + count));
  const start = newcomers.reduce((earliest, { exposedAt }) => Math.min(earliest, exposedAt), now);
  for (const scenario of settings.scenarios)
    if (exposures.some((added) => added.phase && added.scenario === scenario.name))
      storeTimeline(draft, scenario.name, continued(timelineIn(draft, scenario.name), scenario, start), now);
  for (const newcomer of newcomers) enrol(draft, newcomer, now);

  const stored = bookkeeping.section('exposures');
  for (const added of exposures) {
    if (originOf(added.phase) !== timelineIn(draft, added.scenario).origin) continue;
    const all = Exposures.parse(stored.get(exposuresKey(added)));
    all.count(added);
    for (const hash of added.users ?? []) all.audience.add(hash);
    draft.set('exposures', exposuresKey(added), JSON.stringify(all));
  }
  if (exposures.every((added) => stored.has(exposuresKey(added)))) return;
  for (const key of stored.keys())
    if (readExposuresKey(key).day < dayOf(now) - KEPT.days) draft.set('exposures', key, undefined);
}

/** Takes them out of phase 0, since a hash could confirm a guessed id. */
export function forgetExposures(draft: Draft, users: Iterable<Term>): void {
  const hashes = Array.from(users, (user) => audienceHash(erasureMarker(user)));
  const needles = hashes.map((hash) => Buffer.from(hash.toString(16).padStart(8, '0'), 'hex'));
  for (const [key, json] of draft.tables.bookkeeping.section('exposures')) {
    // Reading an audience costs far more than a search of its bytes.
    const stored = Buffer.from(/"hashes":"([^"]*)"/.exec(json)?.[1] ?? '', 'base64');
    if (!needles.some((needle) => stored.includes(needle))) continue;
    const exposures = Exposures.parse(json);
    if (hashes.filter((hash) => exposures.audience.remove(hash)).length > 0)
      draft.set('exposures', key, JSON.stringify(exposures));
  }
}
