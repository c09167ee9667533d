import { availableParallelism } from 'node:os';
import { log } from '../../common/log.js';
import type { Revision } from '../../knowledge/writing/revision.js';
import type { Engine } from '../engine/engine.js';
import type { Answer } from '../graphql/executor.js';
import type { Base, Query } from './messages.js';
import { Publisher, type Subscriber } from './publisher.js';
import { ReaderHandle, threadEnded, type Job, type Owner } from './reader-handle.js';

const BYTES_A_THREAD = 256 * 2 ** 20;
/** Waking a thread costs a quarter of a list, so queries that have had to wait go out together. */
const LARGEST_BATCH = 8;
/** Before a thread is replaced that died without ever being ready. */
const RESTART_PAUSE_MS = 1000;

/** With the status that nginx logs where a client has gone. */
const UNREAD: Answer = { status: 499, json: '{}', hasErrors: true };

/** One for each core, as far as a container's memory allows. */
export const usualThreadCount = (): number =>
  Math.max(1, Math.min(availableParallelism(), Math.floor((process.constrainedMemory() || Infinity) / BYTES_A_THREAD)));

/** Threads that answer queries, each from its own replica. A query waits here until one of them is free. */
export class ReaderPool implements Subscriber, Owner {
  /** How many threads have died. */
  deaths = 0;
  readonly #readers = new Set<ReaderHandle>();
  readonly #waiting: Job[] = [];
  readonly #publisher: Publisher;
  #isOpen = false;

  private constructor(
    private readonly engine: Engine,
    private readonly subgraph?: boolean,
  ) {
    this.#publisher = new Publisher(engine.writer, engine.trainer, this);
  }

  static async start(engine: Engine, count: number, subgraph?: boolean): Promise<ReaderPool> {
    const pool = new ReaderPool(engine, subgraph);
    const starts = Array.from({ length: count }, () => pool.#spawn().started);
    try {
      await Promise.all([pool.#publisher.start(), ...starts]);
    } catch (error) {
      await pool.close();
      throw error;
    }
    pool.#isOpen = true;
    return pool;
  }

  get readyCount(): number {
    return [...this.#readers].filter(({ isReady }) => isReady).length;
  }

  get waitingCount(): number {
    return this.#waiting.length;
  }

  answer(query: Query, isAbandoned: () => boolean): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ query, isAbandoned, resolve, reject });
      this.#dispatch();
    });
  }

  rebase(base: Base): void {
    for (const reader of this.#readers) reader.rebase(base);
  }

  follow(revisions: readonly Revision[]): void {
    for (const reader of this.#readers) reader.follow(revisions);
  }

  takeBack(jobs: readonly Job[]): void {
    this.#waiting.unshift(...jobs);
    this.#dispatch();
  }

  onExit(reader: ReaderHandle): void {
    this.#readers.delete(reader);
    if (!this.#isOpen) return;
    this.deaths++;
    if (reader.isReady) return this.#replace();
    // Where no thread can start, queries must not wait for ever.
    if (this.readyCount === 0) this.#turnAway();
    setTimeout(() => this.#isOpen && this.#replace(), RESTART_PAUSE_MS).unref();
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    this.#publisher.stop();
    this.#turnAway();
    await Promise.all(Array.from(this.#readers, (reader) => reader.end()));
  }

  #dispatch(): void {
    if (!this.#isOpen) return this.#turnAway();
    for (const reader of this.#readers) {
      const batch = reader.isFree ? this.#nextBatch() : [];
      if (batch.length > 0) reader.ask(batch);
    }
  }

  /** One thread's fair share of the queries that somebody still waits for. */
  #nextBatch(): Job[] {
    const size = Math.min(LARGEST_BATCH, Math.ceil(this.#waiting.length / this.#readers.size));
    const batch: Job[] = [];
    for (let job; batch.length < size && (job = this.#waiting.shift());)
      if (job.isAbandoned()) job.resolve(UNREAD);
      else batch.push(job);
    return batch;
  }

  #turnAway(): void {
    for (const { reject } of this.#waiting.splice(0)) reject(threadEnded());
  }

  #spawn(): ReaderHandle {
    const { statementCount } = this.engine.writer.index.tables;
    const [listKey] = this.engine.outcomes.listKeys;
    const reader = new ReaderHandle(this, { subgraph: this.subgraph, logLevel: log.level, listKey }, statementCount);
    this.#readers.add(reader);
    return reader;
  }

  #replace(): void {
    const reader = this.#spawn();
    Promise.all([reader.started, this.#publisher.rebase()]).catch((err: unknown) => {
      if (this.#isOpen) log.error({ err }, 'A new reader thread did not start');
      return reader.end();
    });
  }
}
