import { needsWriter } from '../../../resolvers/build-schema.js';
import { badInput } from '../../common/errors.js';
import { isUntrusted } from '../access/caller.js';
import { mayAsk } from '../access/rules.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Executor } from '../graphql/executor.js';
import type { ReaderPool } from '../threads/reader-pool.js';
import type { Admission } from './admission.js';
import type { Metrics } from './metrics.js';
import type { Route } from './respond.js';

interface Parts {
  readonly admission: Admission;
  readonly executor: Executor;
  /** Without them, this thread answers everything. */
  readonly readers?: ReaderPool;
  readonly metrics: Metrics;
  readonly cluster?: Cluster;
  readonly cacheSeconds?: number;
}

export const graphqlRoute =
  ({ admission, executor, readers, metrics, cluster, cacheSeconds }: Parts): Route =>
  async (request, response, url, context) => {
    const { caller } = context;
    function send(status: number, headers: Record<string, string>, text: string, mayBeKept = false): void {
      if (mayBeKept) response.appendHeader('vary', 'authorization, accept');
      response.writeHead(status, {
        ...headers,
        ...(cluster && { 'semrec-position': cluster.status.position }),
        'cache-control': mayBeKept ? `public, max-age=${cacheSeconds}` : 'no-store',
        'content-length': Buffer.byteLength(text),
      });
      response.end(text);
    }

    const admitted = await admission.admit(request, url, isUntrusted(caller));
    if (!('operation' in admitted)) {
      const { status = 200, headers, body } = admitted;
      // graphql 16 has no incremental delivery, so a body is always complete.
      return send(status, Object.fromEntries(headers), body.kind === 'complete' ? body.string : '');
    }
    const after = request.headers['semrec-after'];
    if (after !== undefined && !/^\d{1,15}$/.test(String(after)))
      throw badInput('Semrec-After is what Semrec-Position gave.');
    if (after) await cluster?.reach(Number(after));

    const { operation, variables, contentType } = admitted;
    // A field that will be refused anyway must not bring a slow query onto this thread.
    const isForWriter =
      operation.isMutation || operation.rootFields.some((name) => needsWriter(name) && mayAsk(caller.role, name));
    const run = () =>
      readers && !isForWriter
        ? readers.answer({ text: operation.text, variables, caller })
        : executor.run(operation, variables, context);
    const answer = await (operation.isMutation ? run() : context.inLane(run));
    for (const note of answer.notes ?? []) context.engine.actOn(note);
    if (answer.hasHurried) metrics.hurried.inc();
    const mayBeKept =
      Boolean(cacheSeconds) && request.method === 'GET' && caller.role === 'public' && !answer.hasErrors;
    send(answer.status, { 'content-type': contentType }, `${answer.json}\n`, mayBeKept);
  };
