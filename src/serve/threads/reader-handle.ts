import { Worker, type ResourceLimits } from 'node:worker_threads';
import { SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { packageFile } from '../../common/package-files.js';
import { sharedLike } from '../../common/scheduling/shared-memory.js';
import type { Revision } from '../../knowledge/writing/revision.js';
import type { Answer } from '../graphql/executor.js';
import type { Base, FromReader, Query, ReaderData, ToReader } from './messages.js';

export interface Job {
  readonly query: Query;
  readonly isAbandoned: () => boolean;
  readonly resolve: (answer: Answer) => void;
  readonly reject: (error: unknown) => void;
}

export interface Owner {
  /** The thread may be free now, and these jobs of its batch are for any thread to do. */
  takeBack(jobs: readonly Job[]): void;
  onExit(reader: ReaderHandle): void;
}

/** A batch that is out for longer has met a slow query, and the others should not wait for that. */
const RECALL_MS = 20;

/** A thread's heap holds little but caches. V8 lets garbage grow with the limit, up to four times what is alive. */
const heapFor = (statements: number): ResourceLimits => ({
  maxYoungGenerationSizeMb: 24,
  maxOldGenerationSizeMb: 768 + Math.ceil(statements / 10_000),
});

export const threadEnded = (): SemrecError =>
  new SemrecError('UNAVAILABLE', 'The thread that had this request has ended. Try again.');

/** One reader thread, as the writer's thread sees it. */
export class ReaderHandle {
  /** Settles once it has taken its first base, or has ended without. */
  readonly started: Promise<void>;
  isReady = false;
  readonly #worker: Worker;
  readonly #progress = sharedLike(new Int32Array(1));
  #hasBase = false;
  #basesToLoad = 0;
  /** With gaps where jobs were recalled. */
  #batch: readonly (Job | undefined)[] = [];
  #recall?: NodeJS.Timeout;

  constructor(
    private readonly owner: Owner,
    options: Omit<ReaderData, 'progress'>,
    statements: number,
  ) {
    this.#worker = new Worker(packageFile('dist', 'src', 'serve', 'threads', 'reader-thread.js'), {
      workerData: { ...options, progress: this.#progress } satisfies ReaderData,
      resourceLimits: heapFor(statements),
    })
      .on('message', (reply: FromReader) => (reply === 'loaded' ? this.#onLoaded() : this.#onAnswers(reply)))
      .on('error', (err) => log.error({ err }, 'A reader thread failed'))
      .on('exit', () => this.#onExit());
    this.started = new Promise((resolve, reject) => {
      this.#worker
        .once('message', () => resolve())
        .once('error', reject)
        .once('exit', () => reject(threadEnded()));
    });
  }

  get isFree(): boolean {
    return this.isReady && this.#basesToLoad === 0 && this.#batch.length === 0;
  }

  rebase(base: Base): void {
    this.#post({ base });
    this.#hasBase = true;
    this.#basesToLoad++;
  }

  follow(revisions: readonly Revision[]): void {
    if (this.#hasBase) this.#post({ revisions });
  }

  ask(batch: readonly Job[]): void {
    this.#batch = batch;
    Atomics.store(this.#progress, 0, 0);
    this.#post({ queries: batch.map(({ query }) => query) });
    if (batch.length > 1) this.#recall = setTimeout(() => this.owner.takeBack(this.#allButRunning()), RECALL_MS);
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }

  #post(message: ToReader): void {
    this.#worker.postMessage(message);
  }

  #onLoaded(): void {
    this.isReady = true;
    this.#basesToLoad--;
    // An open connection keeps the process alive, and an idle thread need not.
    this.#worker.unref();
    this.owner.takeBack([]);
  }

  #onAnswers(answers: readonly Answer[]): void {
    const batch = this.#batch;
    clearTimeout(this.#recall);
    this.#batch = [];
    answers.forEach((answer, n) => batch[n]?.resolve(answer));
    this.owner.takeBack(batch.slice(answers.length).filter((job) => job !== undefined));
  }

  #onExit(): void {
    const others = this.#allButRunning();
    clearTimeout(this.#recall);
    for (const job of this.#batch) job?.reject(threadEnded());
    this.owner.onExit(this);
    this.owner.takeBack(others);
  }

  /** Takes them out of the batch. Some may have run already, which does no harm, since a query changes nothing. */
  #allButRunning(): Job[] {
    const running = Atomics.load(this.#progress, 0);
    const others = this.#batch.flatMap((job, n) => (job && n !== running ? job : []));
    this.#batch = this.#batch.map((job, n) => (n === running ? job : undefined));
    return others;
  }
}
