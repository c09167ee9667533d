import { badInput } from '../../common/errors.js';
import { isUntrusted } from '../access/caller.js';
import type { Cluster } from '../cluster/cluster.js';
import { answerOn, type Threads } from '../threads/routing.js';
import type { Admission } from './admission.js';
import type { Metrics } from './metrics.js';
import type { Route } from './respond.js';

interface Parts extends Threads {
  readonly admission: Admission;
  readonly metrics: Metrics;
  readonly cluster?: Cluster;
  readonly cacheSeconds?: number;
}

export const graphqlRoute =
  ({ admission, metrics, cluster, cacheSeconds, ...threads }: Parts): Route =>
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
    const run = () => answerOn(threads, { operation, variables, context, isAbandoned: () => response.destroyed });
    const answer = await (operation.isMutation ? run() : context.inLane(run));
    if (answer.notes?.length) await Promise.all(answer.notes.flatMap((note) => context.engine.actOn(note) ?? []));
    if (answer.retryAfter) response.setHeader('retry-after', answer.retryAfter);
    if (answer.hasHurried) metrics.hurried.inc();
    const mayBeKept =
      Boolean(cacheSeconds) && request.method === 'GET' && caller.role === 'public' && !answer.hasErrors;
    send(answer.status, { 'content-type': contentType }, `${answer.json}\n`, mayBeKept);
  };
