import type { Newcomer } from '../definitions/exposures.js';
import {
  Bucket,
  bucketKey,
  bucketOf,
  BUCKETS,
  participantHash,
  type Participant,
} from '../definitions/participants.js';
import { phaseId, readTimeline } from '../definitions/phases.js';
import type { Term } from '../rdf/term.js';
import type { Draft } from './draft.js';

const SECTIONS = ['participants', 'signedIn'] as const;

/** The people in one phase, as the draft will leave them. */
class Roster {
  constructor(
    private readonly draft: Draft,
    private readonly scenario: string,
    private readonly phase: string,
    private readonly isComparing: boolean,
    private readonly now: number,
  ) {}

  /** Somebody belongs to the variant that they met first, under whichever name. */
  enrol(participant: Participant): void {
    if (!this.#bucket('participants', participant.hash).wants(participant)) return;
    this.#put('participants', participant.hash, participant);
    this.#put('signedIn', participant.hash, this.isComparing && participant.isJoined ? participant : undefined);
  }

  /** Gives what was known of them. */
  remove(hash: number): Participant | undefined {
    const known = this.#bucket('participants', hash).find(hash);
    if (known) for (const section of SECTIONS) this.#put(section, hash, undefined);
    return known;
  }

  #bucket(section: (typeof SECTIONS)[number], hash: number): Bucket {
    return new Bucket(bucketOf(hash), this.draft.entry(section, bucketKey(this.scenario, this.phase, bucketOf(hash))));
  }

  #put(section: (typeof SECTIONS)[number], hash: number, participant: Participant | undefined): void {
    const text = this.#bucket(section, hash).replacing(hash, participant, this.now);
    this.draft.set(section, bucketKey(this.scenario, this.phase, bucketOf(hash)), text);
  }
}

const allRosters = (draft: Draft, now: number): Roster[] =>
  [...draft.tables.bookkeeping.section('phases')].flatMap(([scenario, json]) => {
    const timeline = readTimeline(json);
    return timeline.phases.map(
      (phase) => new Roster(draft, scenario, phaseId(timeline, phase), phase.groups.length > 1, now),
    );
  });

/** They may have been erased or merged since they were served, perhaps on another node. */
export function enrol(draft: Draft, newcomer: Newcomer, now: number): void {
  const { scenario, variant, marker, exposedAt, wasVisitor } = newcomer;
  const timeline = readTimeline(draft.entry('phases', scenario));
  const { groups = [] } = timeline.phases.find((phase) => phaseId(timeline, phase) === newcomer.phase) ?? {};
  const group = groups.findIndex(({ name }) => name === variant);
  if (group < 0 || exposedAt <= Number(draft.entry('erased', marker))) return;
  const account = draft.entry('merged', marker);
  new Roster(draft, scenario, newcomer.phase, groups.length > 1, now).enrol({
    hash: account === undefined ? newcomer.hash : participantHash(account),
    exposedAt,
    group,
    wasVisitor,
    isJoined: account !== undefined,
  });
}

export function mergeParticipants(draft: Draft, formerNames: Iterable<Term>, account: Term, now: number): void {
  const hashes = Array.from(formerNames, participantHash);
  for (const roster of allRosters(draft, now))
    for (const former of hashes.flatMap((hash) => roster.remove(hash) ?? []))
      roster.enrol({ ...former, hash: participantHash(account), isJoined: true });
}

export function forgetParticipants(draft: Draft, users: Iterable<Term>, now: number): void {
  const hashes = Array.from(users, participantHash);
  for (const roster of allRosters(draft, now)) for (const hash of hashes) roster.remove(hash);
}

export function dropParticipants(draft: Draft, scenario: string, phase: string): void {
  for (let bucket = 0; bucket < BUCKETS; bucket++) {
    const key = bucketKey(scenario, phase, bucket);
    for (const section of SECTIONS) if (draft.entry(section, key)) draft.set(section, key, undefined);
  }
}
