import { Bucket, bucketKey, bucketOf, participantHash } from '../definitions/participants.js';
import { continued, phaseId, readTimeline, type Group, type Timeline } from '../definitions/phases.js';
import type { Scenario } from '../definitions/scenario.js';
import type { Bookkeeping } from '../definitions/settings/bookkeeping.js';
import type { Term } from '../rdf/term.js';

interface Running {
  readonly id: string;
  readonly groups: readonly Group[];
}

/** The phases of each scenario, and who is in them. */
export class Experiments {
  /** By scenario, with the stored text that it was worked out from. */
  readonly #running = new WeakMap<Scenario, Running & { readonly json?: string }>();

  constructor(private readonly bookkeeping: Bookkeeping) {}

  timelineOf(scenario: string): Timeline {
    return readTimeline(this.bookkeeping.section('phases').get(scenario));
  }

  /** Where the scenario came by an import or an upgrade, this phase is stored only with its first lists. */
  runningPhaseOf(scenario: Scenario): Running {
    const json = this.bookkeeping.section('phases').get(scenario.name);
    const known = this.#running.get(scenario);
    if (known && known.json === json) return known;
    const timeline = continued(readTimeline(json), scenario, 0);
    const [phase] = timeline.phases.slice(-1);
    const running = { id: phaseId(timeline, phase), groups: phase.groups, json };
    this.#running.set(scenario, running);
    return running;
  }

  bucket(
    scenario: string,
    phase: string,
    number: number,
    section: 'participants' | 'signedIn' = 'participants',
  ): Bucket {
    return new Bucket(number, this.bookkeeping.section(section).get(bucketKey(scenario, phase, number)));
  }

  /** The variant that somebody had before they signed in. */
  keptVariantOf(scenario: Scenario, user: Term): string | undefined {
    const { id, groups } = this.runningPhaseOf(scenario);
    const hash = participantHash(user);
    const kept = this.bucket(scenario.name, id, bucketOf(hash), 'signedIn').find(hash);
    return kept && groups[kept.group].name;
  }
}
