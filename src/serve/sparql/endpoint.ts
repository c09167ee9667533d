import { setImmediate as nextTurn } from 'node:timers/promises';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { memo } from '../../common/collections.js';
import { codeOf, SemrecError } from '../../common/errors.js';
import { packageFile } from '../../common/package-files.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { resultOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { estimate, pagesOf } from './matching.js';
import type { IndexReply, IndexRequest, SparqlAnswer, SparqlTask } from './messages.js';

const LIMITS = { seconds: 30, rows: 100_000, megabytes: 1024 };
export type SparqlLimits = typeof LIMITS;

/** Each page waits for a turn of the event loop, so other requests never queue behind many of them. */
function serveIndex(tables: Tables, port: MessagePort): void {
  const cursors = new Map<number, ReturnType<typeof pagesOf>>();
  const mutex = new Mutex();
  const replyTo = ({ pattern, cursor }: IndexRequest): IndexReply => {
    if (cursor === undefined) return { count: estimate(tables, pattern), quads: [], isLast: true };
    const { value: quads, done: isLast = false } = memo(cursors, cursor, () => pagesOf(tables, pattern)).next();
    if (isLast) cursors.delete(cursor);
    return { count: quads.length, quads, isLast };
  };
  port.on(
    'message',
    (request: IndexRequest) => void mutex.take(() => nextTurn().then(() => port.postMessage(replyTo(request)))),
  );
}

/** Runs one query at a time in another thread, which is ended if the query overruns. Only matching is done here. */
export class SparqlEndpoint {
  readonly #limits: SparqlLimits;
  readonly #mutex = new Mutex();
  #pool?: Piscina;
  #onWorkerError?: (error: unknown) => void;

  constructor(
    private readonly index: GraphIndex,
    limits?: Partial<SparqlLimits>,
  ) {
    this.#limits = { ...LIMITS, ...limits };
  }

  /** Known prefixes need no declaration. */
  query(text: string, abandoned: AbortSignal): Promise<SparqlAnswer> {
    const { seconds, rows, megabytes } = this.#limits;
    const prefixes = this.index.tables.settings.writablePrefixes.map(
      ([name, namespace]) => `PREFIX ${name}: <${namespace}> `,
    );
    return this.#mutex.take(async () => {
      this.#pool ??= new Piscina({
        filename: packageFile('dist', 'src', 'serve', 'sparql', 'worker.js'),
        minThreads: 0,
        maxThreads: 1,
        idleTimeout: 300_000,
        resourceLimits: { maxOldGenerationSizeMb: megabytes },
      }).on('error', (error) => this.#onWorkerError?.(error));
      // A thread that cannot load fails no task, which would leave the query waiting until it is overdue.
      const broken = new AbortController();
      this.#onWorkerError = (error) => broken.abort(error);
      const { port1, port2: port } = new MessageChannel();
      const overdue = AbortSignal.timeout(1000 * seconds);
      serveIndex(this.index.tables, port1);
      try {
        const task: SparqlTask = { query: prefixes.join('') + text, maxRows: rows, port };
        const signal = AbortSignal.any([overdue, abandoned, broken.signal]);
        return resultOf((await this.#pool.run(task, { transferList: [port], signal })) as Outcome<SparqlAnswer>);
      } catch (error) {
        if (overdue.aborted) throw new SemrecError('LIMIT_EXCEEDED', `The query took over ${seconds} seconds.`);
        const cause: unknown = broken.signal.reason ?? error;
        if (codeOf(cause) === 'ERR_WORKER_OUT_OF_MEMORY')
          throw new SemrecError('LIMIT_EXCEEDED', `The query needs over ${megabytes} MB.`);
        throw cause;
      } finally {
        port1.close();
      }
    });
  }

  async close(): Promise<void> {
    await this.#pool?.destroy();
  }
}
