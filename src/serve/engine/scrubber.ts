import { messageOf, SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import type { Trainer } from './trainer.js';

/** A burst of deletions should lead to one run. */
const SETTLING_MS = 3000;
/** Resting this many times as long as a run takes leaves most of the disk's time to others, whoever keeps deleting. */
const RESTS_A_RUN = 10;
const RETRY_MS = 30_000;

const warnOfErased = (error: unknown) =>
  log.warn({ cause: messageOf(error) }, 'Deleted users stay on the disk until the next try');

/** Clears the disk of deleted users by writing the record anew: soon after a deletion, and seldom. */
export class Scrubber {
  readonly #runs = new Mutex();
  #interruption = new AbortController();
  #timer?: NodeJS.Timeout;
  #restsUntil = 0;
  #hasStopped = false;

  constructor(
    private readonly writer: Writer,
    private readonly imports: Mutex,
    private readonly trainer: Trainer,
  ) {}

  /** A record from before this was noted is taken to hold whoever was deleted from it. */
  get isOwed(): boolean {
    const { record, index } = this.writer;
    return record.holdsErased ?? index.tables.bookkeeping.section('erased').size > 0;
  }

  scheduleIfOwed(): void {
    if (this.#timer !== undefined || this.#hasStopped || !this.isOwed) return;
    const wait = Math.max(SETTLING_MS, this.#restsUntil - performance.now());
    this.#timer = setTimeout(() => void this.#runScheduled(), wait).unref();
  }

  /** Whether or not a run is owed. */
  async runNow(): Promise<void> {
    if (this.writer.record.isBeingScanned)
      throw new SemrecError('UNAVAILABLE', 'An export or a backup is under way. Compact when it has ended.');
    const { signal } = this.#interruption;
    await this.#runs.take(() => this.#run(signal));
  }

  /** Calls off the runs that have been asked for, and starts none until `work` has ended. */
  interruptFor<T>(work: () => Promise<T>): Promise<T> {
    this.#interruption.abort(new SemrecError('UNAVAILABLE', 'The record is being closed or replaced.'));
    this.#interruption = new AbortController();
    return this.#runs.take(work);
  }

  /** Makes up for a run that is owed, without waiting for any export, and then closes the record with `close`. */
  stop(close: () => Promise<void>): Promise<void> {
    const { record, mutex } = this.writer;
    this.#hasStopped = true;
    clearTimeout(this.#timer);
    return this.interruptFor(() =>
      this.imports.take(() =>
        mutex.take(async () => {
          const scrub = async () => {
            await this.trainer.dropFileIfNamesErased();
            const entries = record.entries();
            await record.replaceWith(entries).finally(() => entries.close());
          };
          if (this.isOwed) await scrub().catch(warnOfErased);
          await close();
        }),
      ),
    );
  }

  async #runScheduled(): Promise<void> {
    const { signal } = this.#interruption;
    try {
      const milliseconds = await this.#runs.take(() => (this.isOwed ? this.#run(signal) : 0));
      this.#restsUntil = performance.now() + RESTS_A_RUN * milliseconds;
    } catch (error) {
      if (!signal.aborted) warnOfErased(error);
      this.#restsUntil = performance.now() + RETRY_MS;
    }
    this.#timer = undefined;
    // Somebody may have been deleted during the run.
    this.scheduleIfOwed();
  }

  #run(signal: AbortSignal): Promise<number> {
    const { record, mutex } = this.writer;
    signal.throwIfAborted();
    const scrubOthers = () => this.trainer.dropFileIfNamesErased();
    return record.rewrite({ imports: this.imports, writes: mutex, scrubOthers, signal });
  }
}
