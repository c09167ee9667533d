import { memo } from '../../common/collections.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { paced } from '../../common/scheduling/pacing.js';
import { audienceHash } from '../../knowledge/definitions/audience.js';
import { Exposures, readExposuresKey } from '../../knowledge/definitions/exposures.js';
import { armKey, armOf } from '../../knowledge/definitions/list-id.js';
import { experimentOn, type Experiment, type ExperimentRequest } from '../../learn/experiments/experiment.js';
import { overviewOf, type ListOutcomes } from '../../learn/experiments/overview.js';
import type { ServedList } from './served-list.js';
import type { Writes } from './writes.js';

const WRITE_EVERY_MS = 30_000;
/** Beyond this many users, the counts are written at once. Where they cannot be written, no more users are noted. */
const USERS = { aWrite: 20_000, most: 200_000 };

interface Unwritten {
  readonly counts: Exposures;
  readonly markers: Set<string>;
}

/** Counts the lists whose ids were handed out, and sets the feedback that cites them against that. */
export class Outcomes {
  #unwritten = new Map<string, Unwritten>();
  #users = 0;
  readonly #flushes = new Mutex();
  #timer?: NodeJS.Timeout;

  constructor(private readonly writes: Writes) {}

  count(list: ServedList): void {
    const before = this.#users;
    this.#note(list.key, list.counts, list.markers);
    if (before < USERS.aWrite && this.#users >= USERS.aWrite) setImmediate(() => void this.flush());
  }

  /** Also waits for the counts that an earlier call is still writing. */
  flush(): Promise<void> {
    return this.#flushes.take(() => this.#write());
  }

  /** Counts that cannot be written wait for the next time. */
  async #write(): Promise<void> {
    const entries = [...this.#unwritten];
    clearTimeout(this.#timer);
    this.#unwritten = new Map<string, Unwritten>();
    this.#users = 0;
    this.#timer = undefined;
    if (entries.length === 0) return;
    const erased = this.writes.writer.index.tables.bookkeeping.section('erased');
    const exposures = entries.map(
      ([
        key,
        {
          counts: { lists, reasons },
          markers,
        },
      ]) => ({
        ...readExposuresKey(key),
        lists,
        reasons,
        users: [...markers].filter((marker) => !erased.has(marker)).map(audienceHash),
      }),
    );
    const byArm = new Map<string, number>();
    for (const one of exposures) {
      const key = armKey(armOf(one), one.scenario);
      byArm.set(key, (byArm.get(key) ?? 0) + one.lists);
    }
    await this.writes
      .execute({ type: 'countLists', counts: [...byArm], exposures: exposures.filter(({ scenario }) => scenario) })
      .catch(() => entries.forEach(([key, { counts, markers }]) => this.#note(key, counts, markers)));
  }

  async report(): Promise<ListOutcomes[]> {
    await this.flush();
    const { tables } = this.writes.writer.index;
    return paced(overviewOf(tables, tables.bookkeeping));
  }

  async experiment(request: ExperimentRequest): Promise<Experiment> {
    await this.flush();
    const { tables } = this.writes.writer.index;
    return paced(experimentOn(tables, tables.bookkeeping, request));
  }

  #note(key: string, counts: ServedList['counts'], markers: Iterable<string>): void {
    const entry = memo(this.#unwritten, key, () => ({ counts: new Exposures(), markers: new Set<string>() }));
    entry.counts.count(counts);
    for (const marker of markers)
      if (this.#users < USERS.most && !entry.markers.has(marker) && entry.markers.add(marker)) this.#users++;
    this.#timer ??= setTimeout(() => void this.flush(), WRITE_EVERY_MS).unref();
  }
}
