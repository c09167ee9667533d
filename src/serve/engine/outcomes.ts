import { createHmac, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { memo } from '../../common/collections.js';
import { at } from '../../common/errors.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { paced } from '../../common/scheduling/pacing.js';
import { Exposures, exposuresKey, readExposuresKey, type Newcomer } from '../../knowledge/definitions/exposures.js';
import type { FeedbackEvent } from '../../knowledge/definitions/feedback.js';
import { armKey, armOf, readListId } from '../../knowledge/definitions/list-id.js';
import { bucketOf, participantHash } from '../../knowledge/definitions/participants.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import { isVisitorIri } from '../../knowledge/definitions/visitor.js';
import { experimentOn, type Experiment, type ExperimentRequest } from '../../learn/experiments/experiment.js';
import { overviewOf, type ListOutcomes } from '../../learn/experiments/overview.js';
import { dayOf } from '../../common/time.js';
import type { ServedList } from './served-list.js';
import type { Writes } from './writes.js';

const WRITE_EVERY_MS = 30_000;
/** Where they cannot be written, no more than this many wait. The others are enrolled with their next list. */
const NEWCOMERS = { aWrite: 1000, most: 200_000 };
/** A list waits no longer for its person to be stored, as during an import. */
const PATIENCE_MS = 100;

/** Counts the lists whose ids were handed out and the people who got them, and reports what came of that. */
export class Outcomes {
  /** The first signs the ids of lists, and any of them is believed. */
  listKeys: readonly string[] = [randomBytes(24).toString('base64url')];
  #counts = new Map<string, Exposures>();
  readonly #newcomers = new Map<string, Newcomer>();
  readonly #flushes = new Mutex();
  #timer?: NodeJS.Timeout;
  /** The next write, where somebody new is waiting for it. */
  #soon?: Promise<void>;
  #isFailing = false;

  constructor(private readonly writes: Writes) {}

  /** So that ids hold after a restart, and on every node that has these secrets. */
  signWith(secrets: readonly string[]): void {
    const keys = secrets.map((secret) => createHmac('sha256', secret).update('list ids').digest('base64url'));
    this.listKeys = [...new Set([...keys, ...this.listKeys])];
  }

  /** The event stays, since only its credit is in doubt. */
  withoutForgedLists(feedback: readonly FeedbackEvent[]): FeedbackEvent[] {
    const isGenuine = (id: string) => this.listKeys.some((key) => readListId(id).isSignedWith(key));
    return feedback.map((event, n) =>
      at(`feedback[${n}]`, () =>
        event.list === undefined || isGenuine(event.list) ? event : { ...event, list: undefined },
      ),
    );
  }

  /** A crash must not lose somebody whose purchase it keeps. So for a newcomer, it gives a promise to answer after. */
  count(list: ServedList): Promise<void> | undefined {
    this.#note(exposuresKey({ ...list.placement, day: dayOf(list.at) }), list.counts);
    const newcomer = this.#newcomerIn(list);
    if (!newcomer || this.#newcomers.size >= NEWCOMERS.most) return undefined;
    memo(this.#newcomers, `${newcomer.marker} ${newcomer.phase} ${newcomer.scenario}`, () => newcomer);
    if (this.#isFailing) return undefined;
    this.#soon ??= Promise.resolve().then(() => this.flush());
    return Promise.race([this.#soon, sleep(PATIENCE_MS, undefined, { ref: false })]);
  }

  /** Also waits for the counts that an earlier call is still writing. */
  flush(): Promise<void> {
    return this.#flushes.take(async () => {
      this.#soon = undefined;
      do await this.#write();
      while (this.#newcomers.size > 0 && !this.#soon && !this.#isFailing);
    });
  }

  async report(): Promise<ListOutcomes[]> {
    await this.flush();
    const { graph, tables } = this.writes.writer.index;
    return paced(overviewOf(graph, tables.bookkeeping));
  }

  async experiment(request: ExperimentRequest): Promise<Experiment> {
    await this.flush();
    const { index, clock } = this.writes.writer;
    return paced(experimentOn(index.graph, index.tables.bookkeeping, request, clock()));
  }

  #newcomerIn({ placement, user, at: exposedAt }: ServedList): Newcomer | undefined {
    const { scenario, phase } = placement;
    if (user === undefined || phase === undefined) return undefined;
    const { graph } = this.writes.writer.index;
    const hash = participantHash(graph.accountOf(user));
    return graph.experiments.bucket(scenario, phase, bucketOf(hash)).wants({ hash, exposedAt })
      ? { ...placement, phase, hash, marker: erasureMarker(user), exposedAt, wasVisitor: isVisitorIri(user) }
      : undefined;
  }

  /** What cannot be written waits for the next time. */
  async #write(): Promise<void> {
    const unwritten = this.#counts;
    const waiting = [...this.#newcomers].slice(0, NEWCOMERS.aWrite);
    clearTimeout(this.#timer);
    this.#counts = new Map();
    this.#timer = undefined;
    if (unwritten.size + waiting.length === 0) return;
    const exposures = Array.from(unwritten, ([key, { lists, reasons }]) => ({
      ...readExposuresKey(key),
      lists,
      reasons,
    }));
    const byArm = new Map<string, number>();
    for (const one of exposures) {
      const key = armKey(armOf(one), one.scenario);
      byArm.set(key, (byArm.get(key) ?? 0) + one.lists);
    }
    try {
      await this.writes.execute({
        type: 'countLists',
        counts: [...byArm],
        exposures: exposures.filter(({ scenario }) => scenario),
        newcomers: waiting.map(([, newcomer]) => newcomer),
      });
      for (const [key] of waiting) this.#newcomers.delete(key);
      this.#isFailing = false;
    } catch {
      for (const [key, counts] of unwritten) this.#note(key, counts);
      this.#isFailing = true;
    }
  }

  #note(key: string, counts: ServedList['counts']): void {
    memo(this.#counts, key, () => new Exposures()).count(counts);
    this.#timer ??= setTimeout(() => void this.flush(), WRITE_EVERY_MS).unref();
  }
}
