import { HeaderMap } from '@apollo/server';
import { LRUCache } from 'lru-cache';
import type { IncomingMessage } from 'node:http';
import { buildSchema } from '../../../resolvers/build-schema.js';
import { asSubgraph } from '../../../resolvers/subgraph.js';
import { badInput, messageOf } from '../../common/errors.js';
import { isUntrusted } from '../access/caller.js';
import { checkQuery } from '../access/limits.js';
import type { Context } from '../access/request-context.js';
import type { Cluster } from '../cluster/cluster.js';
import { Apollo, MAX_CHARACTERS_KEPT } from './apollo.js';
import { bodyOf } from './body.js';
import { Executor } from './executor.js';
import type { Route } from './respond.js';

const STRANGERS_MEGABYTES = 0.25;
const MAX_ACCEPT_HEADERS_KEPT = 100;

export async function startApollo({ subgraph = false } = {}): Promise<Apollo> {
  const apollo = new Apollo(new Executor(subgraph ? asSubgraph(buildSchema()) : buildSchema()));
  await apollo.start();
  return apollo;
}

async function jsonBody(request: IncomingMessage & { body?: unknown }, megabytes?: number): Promise<unknown> {
  if (request.method !== 'POST') return undefined;
  // An app that we are mounted in may have read it already.
  if (request.readableEnded) return request.body;
  if (!/^application\/json\b/i.test(request.headers['content-type'] ?? ''))
    throw badInput('Send the request as application/json.');
  const text = await bodyOf(request, megabytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`The request is not JSON: ${messageOf(error)}`);
  }
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Runs a well-formed request for a query that is known, which spares it Apollo's pipeline. */
function repeat(executor: Executor, body: unknown, context: Context) {
  if (!isRecord(body)) return undefined;
  const { query, operationName = null } = body;
  const variables = body.variables ?? {};
  const extensions = body.extensions ?? {};
  if (typeof query !== 'string' || (operationName !== null && typeof operationName !== 'string')) return undefined;
  if (!isRecord(variables) || !isRecord(extensions) || 'persistedQuery' in extensions) return undefined;
  const known = executor.known(context.caller, query, operationName);
  return known && executor.execute(known, variables, context);
}

const rememberingCheck = (isLimited: boolean) =>
  new LRUCache<string, true>({
    maxSize: MAX_CHARACTERS_KEPT,
    sizeCalculation: (_, query) => query.length + 1,
    memoMethod(query) {
      checkQuery(query, isLimited);
      return true;
    },
  });

export function graphqlRoute(
  apollo: Apollo,
  { cluster, cacheSeconds }: { cluster?: Cluster; cacheSeconds?: number },
): Route {
  /** What Apollo chose for each Accept header. */
  const contentTypes = new LRUCache<string, string>({ max: MAX_ACCEPT_HEADERS_KEPT });
  const checks = { limited: rememberingCheck(true), withKey: rememberingCheck(false) };

  return async (request, response, url, context) => {
    const isLimited = isUntrusted(context.caller);
    const body = await jsonBody(request, isLimited ? STRANGERS_MEGABYTES : undefined);
    const query = isRecord(body) ? body.query : url.searchParams.get('query');
    if (typeof query === 'string') checks[isLimited ? 'limited' : 'withKey'].memo(query);
    const { accept = '', 'semrec-after': after } = request.headers;
    if (after !== undefined && !/^\d{1,15}$/.test(String(after)))
      throw badInput('Semrec-After is what Semrec-Position gave.');
    if (after) await cluster?.reach(Number(after));

    function send(status: number, headers: Record<string, string>, text: string): void {
      const bytes = Buffer.from(text);
      const mayBeKept =
        cacheSeconds &&
        request.method === 'GET' &&
        context.caller.role === 'public' &&
        status === 200 &&
        !('errors' in JSON.parse(text));
      if (mayBeKept) response.appendHeader('vary', 'authorization, accept');
      response.writeHead(status, {
        ...headers,
        ...(cluster && { 'semrec-position': cluster.status.position }),
        'cache-control': mayBeKept ? `public, max-age=${cacheSeconds}` : 'no-store',
        'content-length': bytes.length,
      });
      response.end(bytes);
    }

    const contentType = contentTypes.get(accept);
    const result = contentType ? await repeat(apollo.executor, body, context) : undefined;
    if (contentType && result && !result.errors)
      return send(200, { 'content-type': contentType }, `${JSON.stringify(result)}\n`);

    const headers = new HeaderMap(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
    const answer = await apollo.executeHTTPGraphQLRequest({
      httpGraphQLRequest: { method: request.method ?? 'GET', headers, search: url.search, body },
      context: () => Promise.resolve({ ...context, result }),
    });
    const status = answer.status ?? 200;
    if (status === 200) contentTypes.set(accept, answer.headers.get('content-type'));
    // graphql 16 has no incremental delivery, so a body is always complete.
    send(status, Object.fromEntries(answer.headers), answer.body.kind === 'complete' ? answer.body.string : '');
  };
}
