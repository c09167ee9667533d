import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { packageFile } from '../../common/package-files.js';
import { resultOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { Work } from '../../common/scheduling/pacing.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';

export interface ThreadOptions {
  readonly signal: AbortSignal;
  /** How many cores to leave to other work, where there is more than one. */
  readonly spareCores: number;
  /** For threads that build indexes of their own: there are only as many as keep these under so many statements. */
  readonly statementsInAll: number;
  readonly mostThreads: number;
  /** Under `dist/src`. Its default export takes a task, and gives an outcome. */
  readonly worker: string;
  readonly data?: object;
}

/** Other threads, each with the graph as it was when they started. Writes and queries go on meanwhile. */
export class Threads {
  readonly count: number;
  readonly #pool: Piscina;
  readonly #signal: AbortSignal;

  /** Writes may go on between the steps of this work. */
  static *start(index: GraphIndex, options: ThreadOptions): Work<Threads> {
    // The pool would hand them to a thread that it starts later, by when they may have changed.
    const parts = structuredClone(yield* index.share());
    return new Threads(parts, index.graph.statementCount, options);
  }

  private constructor(
    parts: unknown[],
    statements: number,
    { signal, spareCores, statementsInAll, mostThreads, worker, data }: ThreadOptions,
  ) {
    signal.throwIfAborted();
    const affordable = Math.floor(statementsInAll / (1 + statements));
    this.count = Math.max(1, Math.min(mostThreads, affordable, availableParallelism() - spareCores));
    this.#signal = signal;
    this.#pool = new Piscina({
      filename: packageFile('dist', 'src', worker),
      workerData: { parts, ...data },
      minThreads: this.count,
      maxThreads: this.count,
      // Ranking makes many short-lived objects, and collecting them less often saves time.
      resourceLimits: { maxYoungGenerationSizeMb: 128 },
    });
    // The tasks of a thread that dies fail with the same error.
    this.#pool.on('error', () => undefined);
  }

  async run<T>(task: unknown): Promise<T> {
    return resultOf((await this.#pool.run(task, { signal: AbortSignal.any([this.#signal]) })) as Outcome<T>);
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }
}
