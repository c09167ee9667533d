import { Command } from 'commander';
import { badInput } from '../common/errors.js';
import { log } from '../common/log.js';
import { LIMITED_KEYS } from '../serve/access/caller.js';
import type { Cluster } from '../serve/cluster/cluster.js';
import type { Engine } from '../serve/engine/engine.js';
import { adminKeyFile, newKey, storedAdminKey } from '../serve/http/admin-key.js';
import { postNotice, removeNotice } from '../serve/http/notice.js';
import { openEngine } from './knowledge-base.js';
import { secretIn, switchIn, withServeOptions, type ServeFlags } from './serve-options.js';
import { dataOption, print } from './terminal.js';

interface Hooks {
  readonly prepare?: (engine: Engine) => Promise<void>;
  readonly greeting: (url: string, adminKey: string) => string[];
}

async function clusterOf(engine: Engine, { nats, ...options }: ServeFlags): Promise<Cluster | undefined> {
  if (nats?.length) return (await import('../serve/cluster/cluster.js')).Cluster.join(engine, { ...options, nats });
  if (engine.writer.journal.logPosition)
    throw badInput(
      'This folder belongs to a cluster, so give --nats. To leave the cluster, restore a backup of it into an empty folder.',
    );
  return undefined;
}

export async function serveUntilStopped(flags: ServeFlags, { prepare, greeting }: Hooks): Promise<void> {
  const { data, host, logLevel = 'warn', allowFetch, publicFetch, contact, reserveMegabytes } = flags;
  const [enrich, subgraph, isPublic] = (['enrich', 'subgraph', 'public'] as const).map(
    (name) => flags[name] ?? switchIn(`SEMREC_${name.toUpperCase()}`),
  );
  const trainsByItself = switchIn('SEMREC_AUTO_TRAIN') ?? true;
  const [givenKey, jwtSecret] = ['SEMREC_ADMIN_KEY', 'SEMREC_JWT_SECRET'].map(secretIn);
  const limitedKeys = Object.fromEntries(LIMITED_KEYS.map(({ option, variable }) => [option, secretIn(variable)]));
  if (flags.nats?.length && !givenKey) throw badInput('Give every node of a cluster the same SEMREC_ADMIN_KEY.');
  log.level = logLevel;

  const [engine, { startServer }] = await Promise.all([
    openEngine(data, { allowFetch, publicFetch, contact, reserveMegabytes }),
    import('../serve/http/server.js'),
  ]);
  let cluster: Cluster | undefined;
  try {
    const adminKey = givenKey ?? (await storedAdminKey(data));
    const commandKey = newKey();
    const access = { ...flags, ...limitedKeys, keys: [adminKey, commandKey], jwtSecret, public: isPublic };
    cluster = await clusterOf(engine, flags);
    await prepare?.(engine);
    if (enrich) engine.enricher.enrichInBackground((err) => log.error({ err }, 'Enrichment failed'));
    engine.trainer.replaceOutdated().catch((err: unknown) => log.error({ err }, 'Training failed'));
    if (trainsByItself) engine.trainer.retrainWhenDue((err) => log.error({ err }, 'Training failed'));
    const stopped = new Promise((resolve) => ['SIGINT', 'SIGTERM'].forEach((signal) => process.once(signal, resolve)));
    // Node reads an empty host as every address.
    const server = await startServer(engine, { ...access, host: host || '127.0.0.1', subgraph, cluster });
    try {
      // On a full disk, reads must go on without it.
      await postNotice(data, { url: server.url, key: commandKey, publicFetch }).catch((err: unknown) =>
        log.warn({ err }, 'Commands will not find this server'),
      );
      print(greeting(server.url, adminKey));
      log.info({ url: server.url, statements: engine.graph.tables.statementCount, seconds: process.uptime() }, 'Ready');
      await stopped;
      log.info('Stopping');
    } finally {
      await removeNotice(data);
      await server.close();
    }
  } finally {
    await engine.outcomes.flush();
    await cluster?.close();
    await engine.close();
  }
}

export const serveCommand = (): Command =>
  withServeOptions(
    new Command('serve')
      .description('Serve the explorer at / and GraphQL at /graphql, with /graphiql, /sparql, /health and /metrics.')
      .addOption(dataOption()),
  ).action((flags: ServeFlags) =>
    serveUntilStopped(flags, {
      greeting: (url) => [
        `semrec is serving ${url}/graphql, the explorer at ${url}/ and GraphiQL at ${url}/graphiql`,
        `The admin key is in ${secretIn('SEMREC_ADMIN_KEY') ? 'SEMREC_ADMIN_KEY' : adminKeyFile(flags.data)}.`,
      ],
    }),
  );
