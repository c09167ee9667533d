import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { packageFile } from '../../common/package-files.js';
import type { Revision } from '../../knowledge/writing/revision.js';
import type { Engine } from '../engine/engine.js';
import type { Answer } from '../graphql/executor.js';
import type { Base, Query, ReaderOptions, ToReader } from './messages.js';
import { Publisher, type Subscriber } from './publisher.js';

const BYTES_A_THREAD = 256 * 2 ** 20;
/** Before a thread is replaced that died without ever being ready. */
const RESTART_PAUSE_MS = 1000;

/** One for each core, as far as a container's memory allows. */
export const usualThreadCount = (): number =>
  Math.max(1, Math.min(availableParallelism(), Math.floor((process.constrainedMemory() || Infinity) / BYTES_A_THREAD)));

interface Job {
  readonly query: Query;
  readonly resolve: (answer: Answer) => void;
  readonly reject: (error: unknown) => void;
}

interface Thread {
  readonly worker: Worker;
  /** Revisions mean nothing to it before its first base. */
  hasBase: boolean;
  isReady: boolean;
  /** What it has yet to reply to, in order. */
  readonly tasks: (Job | 'base')[];
}

const unavailable = () => new SemrecError('UNAVAILABLE', 'The thread that had this request has ended. Try again.');

/** Threads that answer queries, each from its own replica. A query waits here until one of them is free. */
export class ReaderPool implements Subscriber {
  /** How many threads have died. */
  deaths = 0;
  readonly #threads = new Set<Thread>();
  readonly #waiting: Job[] = [];
  readonly #publisher: Publisher;
  #isOpen = false;

  private constructor(
    { writer, trainer }: Engine,
    private readonly options: ReaderOptions,
  ) {
    this.#publisher = new Publisher(writer, trainer, this);
  }

  static async start(engine: Engine, count: number, subgraph?: boolean): Promise<ReaderPool> {
    const pool = new ReaderPool(engine, { subgraph, logLevel: log.level });
    const workers = Array.from({ length: count }, () => pool.#spawn());
    try {
      await Promise.all([pool.#publisher.start(), ...workers.map((worker) => once(worker, 'message'))]);
    } catch (error) {
      await pool.close();
      throw error;
    }
    pool.#isOpen = true;
    return pool;
  }

  get readyCount(): number {
    return [...this.#threads].filter(({ isReady }) => isReady).length;
  }

  get waitingCount(): number {
    return this.#waiting.length;
  }

  answer(query: Query): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (!this.#isOpen) throw unavailable();
      this.#waiting.push({ query, resolve, reject });
      this.#dispatch();
    });
  }

  rebase(base: Base): void {
    for (const thread of this.#threads) {
      thread.hasBase = true;
      thread.tasks.push('base');
      thread.worker.postMessage({ base } satisfies ToReader);
    }
  }

  follow(revisions: readonly Revision[]): void {
    for (const { worker, hasBase } of this.#threads) if (hasBase) worker.postMessage({ revisions } satisfies ToReader);
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    this.#publisher.stop();
    for (const { reject } of this.#waiting.splice(0)) reject(unavailable());
    await Promise.all(Array.from(this.#threads, ({ worker }) => worker.terminate()));
  }

  #dispatch(): void {
    for (const { worker, isReady, tasks } of this.#threads) {
      const job = isReady && tasks.length === 0 && this.#waiting.shift();
      if (!job) continue;
      tasks.push(job);
      worker.postMessage({ query: job.query } satisfies ToReader);
    }
  }

  #spawn(): Worker {
    const worker = new Worker(packageFile('dist', 'src', 'serve', 'threads', 'reader-thread.js'), {
      workerData: this.options,
    });
    const thread: Thread = { worker, hasBase: false, isReady: false, tasks: [] };
    this.#threads.add(thread);
    return worker
      .on('message', (reply: Answer) => this.#onReply(thread, reply))
      .on('error', (err) => log.error({ err }, 'A reader thread failed'))
      .on('exit', () => this.#onExit(thread));
  }

  #onReply(thread: Thread, reply: Answer): void {
    const task = thread.tasks.shift();
    if (task === 'base') {
      thread.isReady = true;
      // An open connection keeps the process alive, and an idle thread need not.
      thread.worker.unref();
    } else task?.resolve(reply);
    this.#dispatch();
  }

  #onExit(thread: Thread): void {
    this.#threads.delete(thread);
    for (const task of thread.tasks) if (task !== 'base') task.reject(unavailable());
    if (!this.#isOpen) return;
    this.deaths++;
    if (thread.isReady) return this.#replace();
    // Where no thread can start, queries must not wait for ever.
    if (this.readyCount === 0) for (const { reject } of this.#waiting.splice(0)) reject(unavailable());
    setTimeout(() => this.#isOpen && this.#replace(), RESTART_PAUSE_MS).unref();
  }

  #replace(): void {
    const worker = this.#spawn();
    this.#publisher.rebase().catch((err: unknown) => {
      log.error({ err }, 'A new reader thread got no base');
      return worker.terminate();
    });
  }
}
