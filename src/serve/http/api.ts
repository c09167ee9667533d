import type { IncomingMessage, ServerResponse } from 'node:http';
import { badInput, SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { Role } from '../access/caller.js';
import type { AccessOptions } from '../access/credentials.js';
import type { RateOptions } from '../access/rates.js';
import type { Cluster } from '../cluster/cluster.js';
import type { Engine } from '../engine/engine.js';
import { Executor } from '../graphql/executor.js';
import { SparqlEndpoint, type SparqlLimits } from '../sparql/endpoint.js';
import { ReaderPool, usualThreadCount } from '../threads/reader-pool.js';
import { Admission } from './admission.js';
import { ContextFactory } from './context-factory.js';
import { graphqlRoute } from './graphql-route.js';
import { Metrics } from './metrics.js';
import { allowing } from './origins.js';
import { PAGE_ROUTES, type Page } from './page-routes.js';
import { sendError, sendJson, type Route } from './respond.js';
import { sparqlRoute } from './sparql-route.js';
import { evaluateRoute, exportRoute, importRoute, listsRoute, uploadRoute } from './transfer-routes.js';

export interface ApiOptions extends AccessOptions, RateOptions {
  /** The origins whose pages may call /graphql. */
  readonly allowOrigin?: readonly string[];
  /** For how long browsers and proxies may keep the answer to a GET query without a token. By default, not at all. */
  readonly cacheSeconds?: number;
  readonly cluster?: Cluster;
  /** How many threads answer queries: by default, one for each core. With 1, it is the calling thread. */
  readonly threads?: number;
  /** Adds what an Apollo Federation router needs. */
  readonly subgraph?: boolean;
  readonly sparqlLimits?: Partial<SparqlLimits>;
}

/** As much of Fastify as we use, so that it need not be installed. */
interface FastifyScope {
  readonly prefix: string;
  removeAllContentTypeParsers(): void;
  addContentTypeParser(
    type: string,
    parser: (request: unknown, body: unknown, done: (error: null) => void) => void,
  ): void;
  all(
    path: string,
    handler: (request: { raw: IncomingMessage }, reply: { raw: ServerResponse; hijack(): void }) => void,
  ): unknown;
}

/** Everything that `semrec serve` serves, for a server of one's own. */
export interface Api {
  /** For `http.createServer`, or for Express under any path. */
  readonly handler: (request: IncomingMessage, response: ServerResponse) => void;
  /** For `register`, under any prefix. */
  readonly fastifyPlugin: (scope: FastifyScope) => Promise<void>;
  /** Makes /health say that no more requests should come. */
  drain(): void;
  /** The engine stays open. */
  close(): Promise<void>;
}

const SLOW_MS = 1000;

export async function createApi(engine: Engine, options: ApiOptions): Promise<Api> {
  const { subgraph, sparqlLimits, cluster, allowOrigin = [], threads = usualThreadCount() } = options;
  if (!Number.isInteger(threads) || threads < 1) throw badInput('threads must be a whole number, and at least 1.');
  const contexts = new ContextFactory(engine, options);
  engine.outcomes.signWith(options.keys);
  const answeredPreflight = allowing(allowOrigin);
  const executor = new Executor({ subgraph });
  const admission = new Admission(executor);
  await admission.apollo.start();
  const readers = threads > 1 ? await ReaderPool.start(engine, threads, subgraph) : void engine.warmUp();
  const metrics = new Metrics(engine, readers, cluster);
  const sparql = new SparqlEndpoint(engine.writer.index, sparqlLimits);
  let isDraining = false;

  const pages = new Map<string, Page>(
    Object.entries<Page>({
      ...PAGE_ROUTES,
      '/health/live': (_request, response) => sendJson(response, 200, { status: 'live' }),
      // A node that cannot write can still read, so only a shutdown takes it out of a balancer.
      '/health': (_request, response) =>
        sendJson(response, isDraining ? 503 : 200, { status: isDraining ? 'stopping' : 'ready' }),
    }),
  );
  /** Each with the roles that may use it beside the admin. */
  const routes = new Map(
    Object.entries<[Route, Role[]?]>({
      '/graphql': [
        graphqlRoute({ ...options, admission, executor, readers, metrics }),
        ['backend', 'feed', 'user', 'public'],
      ],
      '/metrics': [metrics.route, ['monitor']],
      '/sparql': [sparqlRoute(sparql)],
      '/admin/import': [importRoute, ['feed']],
      '/admin/upload': [uploadRoute],
      '/admin/evaluate': [evaluateRoute],
      '/admin/lists': [listsRoute],
      '/admin/export': [exportRoute],
    }),
  );

  async function answer(
    request: IncomingMessage,
    response: ServerResponse,
    prefix: string,
    labels: { route: string; role: string },
  ): Promise<void> {
    const url = URL.parse(request.url ?? '/', 'http://localhost');
    const path = url?.pathname.slice(prefix.length) || '/';
    const [page, [route, roles] = []] = [pages.get(path), routes.get(path)];
    if (!url || !(page ?? route)) throw new SemrecError('NOT_FOUND', 'There is nothing here. The API is at /graphql.');
    labels.route = path;
    if (!route) return page?.(request, response);
    if (path === '/graphql' && answeredPreflight(request, response)) return;
    const context = await contexts.contextOf(request);
    const { role } = context.caller;
    labels.role = role;
    if (role !== 'admin' && !roles?.includes(role))
      throw new SemrecError(role === 'public' ? 'UNAUTHENTICATED' : 'FORBIDDEN', `${path} needs another key.`);
    await route(request, response, url, context);
  }

  function handle(request: IncomingMessage, response: ServerResponse, prefix = ''): void {
    const labels = { route: 'other', role: 'none' };
    const started = performance.now();
    if (isDraining) response.setHeader('connection', 'close');
    void answer(request, response, prefix, labels)
      .catch((error: unknown) => sendError(response, error))
      .then(() => {
        const entry = { ...labels, status: response.statusCode };
        const milliseconds = performance.now() - started;
        metrics.count(entry, milliseconds);
        log[milliseconds > SLOW_MS ? 'info' : 'debug']({ ...entry, milliseconds }, 'Answered');
      });
  }

  return {
    handler: (request, response) => handle(request, response),
    fastifyPlugin(scope) {
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', (_request, _body, done) => done(null));
      for (const path of ['/', '/*'])
        scope.all(path, ({ raw }, reply) => (reply.hijack(), handle(raw, reply.raw, scope.prefix.replace(/\/$/, ''))));
      return Promise.resolve();
    },
    drain: () => void (isDraining = true),
    close: async () => void (await Promise.all([admission.apollo.stop(), sparql.close(), readers?.close()])),
  };
}
