import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Cluster } from '../cluster/cluster.js';
import type { Engine } from '../engine/engine.js';
import type { ReaderPool } from '../threads/reader-pool.js';
import type { Route } from './respond.js';

/** For Prometheus. No label holds anything that a caller chose. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Histogram({
    name: 'semrec_request_seconds',
    help: 'HTTP requests, by route, role and status',
    labelNames: ['route', 'role', 'status'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    registers: [this.#registry],
  });
  readonly hurried = new Counter({
    name: 'semrec_hurried_queries_total',
    help: 'Queries in which a list was cut short, since time ran out',
    registers: [this.#registry],
  });
  #collectsDefaults = false;

  constructor(engine: Engine, readers?: ReaderPool, cluster?: Cluster) {
    const gauges: Record<string, [help: string, read: () => number | boolean]> = {
      items: ['Items in the catalogue', () => engine.graph.items.size],
      users: ['Users', () => engine.graph.users.size],
      statements: ['Facts and events', () => engine.graph.statementCount],
      threads: ['Threads that can answer queries', () => readers?.readyCount ?? 1],
      threads_replaced: ['Those that have died since the start', () => readers?.deaths ?? 0],
      queries_waiting: ['Queries that wait for a thread', () => readers?.waitingCount ?? 0],
      store_failed: ['1 once the disk has failed a write', () => engine.writer.record.failure !== undefined],
      training_failed: ['1 where the last training failed', () => engine.trainer.status.state === 'FAILED'],
      model_timestamp_seconds: [
        'When the model was trained',
        () => (engine.trainer.status.model?.trainedAt.getTime() ?? 0) / 1000,
      ],
      ...(cluster && {
        log_position: ['The last write that this node has applied', () => cluster.status.position],
        log_lag: ['Writes that it knows of and has not applied', () => cluster.status.lag],
        log_following: ['0 while it cannot reach or apply the log', () => cluster.status.isFollowing],
        in_charge: ['1 on the node that trains and trims', () => cluster.status.isInCharge],
      }),
    };
    for (const [name, [help, read]] of Object.entries(gauges)) {
      const gauge: Gauge = new Gauge({
        name: `semrec_${name}`,
        help,
        registers: [this.#registry],
        collect: () => gauge.set(Number(read())),
      });
    }
  }

  count(labels: { route: string; role: string; status: number }, milliseconds: number): void {
    this.#requests.observe(labels, milliseconds / 1000);
  }

  readonly route: Route = async (_request, response) => {
    // They sample the event loop for good, which a server that nobody watches can spare.
    if (!this.#collectsDefaults) collectDefaultMetrics({ register: this.#registry });
    this.#collectsDefaults = true;
    const text = await this.#registry.metrics();
    response.writeHead(200, { 'content-type': this.#registry.contentType }).end(text);
  };
}
