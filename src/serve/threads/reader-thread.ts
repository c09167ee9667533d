// The program of a reader thread. An error that reaches its top ends the thread, and the pool starts another.
import { parentPort, workerData } from 'node:worker_threads';
import { log } from '../../common/log.js';
import { atOnce } from '../../common/scheduling/pacing.js';
import { releaseSharedMemory } from '../../common/scheduling/shared-memory.js';
import { GraphIndex } from '../../knowledge/index/graph-index.js';
import { Graph } from '../../knowledge/index/graph.js';
import { follow } from '../../knowledge/writing/revision.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { Reader, type ReadNote } from '../engine/reader.js';
import { warmUpRanking } from '../engine/warm-up.js';
import { Executor, type Answer } from '../graphql/executor.js';
import type { Base, Query, ReaderOptions, ToReader } from './messages.js';

interface Replica {
  readonly index: GraphIndex;
  readonly recommender: Recommender;
}

/** For one query. */
class ReplicaReader extends Reader {
  readonly notes: ReadNote[] = [];

  constructor(
    readonly graph: Graph,
    protected readonly recommender: Recommender,
    protected readonly isTrusted: boolean,
  ) {
    super();
  }

  protected now(): number {
    return Date.now();
  }

  protected note(note: ReadNote): void {
    this.notes.push(note);
  }
}

const options = workerData as ReaderOptions;
const executor = new Executor(options);
log.level = options.logLevel;

function replicaOf({ parts, model }: Base): Replica {
  const graph = Graph.from(parts);
  atOnce(graph.warmUp());
  return { index: new GraphIndex(graph.tables, graph), recommender: new Recommender(model) };
}

function answer({ index, recommender }: Replica, { text, variables, caller }: Query): Promise<Answer> {
  const engine = new ReplicaReader(index.graph, recommender, caller.role === 'admin');
  return executor.run(executor.operations.of(text), variables, { engine, caller, notes: engine.notes });
}

parentPort?.once('message', ({ base }: { base: Base }) => {
  let replica = replicaOf(base);
  warmUpRanking(replica.index.graph, replica.recommender);
  parentPort?.postMessage('ready');
  parentPort?.on('message', (message: ToReader) => {
    if ('query' in message) void answer(replica, message.query).then((reply) => parentPort?.postMessage(reply));
    else if ('revisions' in message) for (const revision of message.revisions) follow(replica.index, revision);
    else {
      replica = replicaOf(message.base);
      releaseSharedMemory();
      parentPort?.postMessage('ready');
    }
  });
});
