// The program of a reader thread. An error that reaches its top ends the thread, and the pool starts another.
import { parentPort, workerData } from 'node:worker_threads';
import { log } from '../../common/log.js';
import { atOnce, paced } from '../../common/scheduling/pacing.js';
import { releaseSharedMemory } from '../../common/scheduling/shared-memory.js';
import { GraphIndex } from '../../knowledge/index/graph-index.js';
import { Graph } from '../../knowledge/index/graph.js';
import { follow } from '../../knowledge/writing/revision.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { Reader, type ReadNote } from '../engine/reader.js';
import { warmUpRanking } from '../engine/warm-up.js';
import { Executor, type Answer } from '../graphql/executor.js';
import type { Base, FromReader, Query, ReaderData, ToReader } from './messages.js';

const { subgraph, logLevel, listKey, progress } = workerData as ReaderData;

interface Replica {
  readonly index: GraphIndex;
  readonly recommender: Recommender;
}

/** For one query. */
class ReplicaReader extends Reader {
  readonly notes: ReadNote[] = [];
  protected readonly listKey = listKey;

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

/** Then it sends the answers that it has, and leaves the rest of the batch to whichever thread is free. */
const BATCH_MS = 3;

const executor = new Executor({ subgraph });
const reply = (message: FromReader) => parentPort?.postMessage(message);
log.level = logLevel;

function replicaOf({ parts, model }: Base, isFirst: boolean): Replica {
  const graph = Graph.from(parts);
  const recommender = new Recommender(model);
  if (isFirst) {
    atOnce(graph.warmUp());
    warmUpRanking(graph, recommender);
  }
  // Queries are waiting by now, and this is the one slow cache that does not come with the base.
  else void paced(graph.hierarchy.warmUp());
  return { index: new GraphIndex(graph.tables, graph), recommender };
}

async function answersTo(queries: readonly Query[], { index, recommender }: Replica): Promise<Answer[]> {
  const until = performance.now() + BATCH_MS;
  const answers: Answer[] = [];
  for (const { text, variables, caller } of queries) {
    Atomics.store(progress, 0, answers.length);
    const engine = new ReplicaReader(index.graph, recommender, caller.role === 'admin');
    answers.push(await executor.run(executor.operations.of(text), variables, { engine, caller, notes: engine.notes }));
    if (performance.now() > until) break;
  }
  return answers;
}

let replica: Replica | undefined;

parentPort?.on('message', (message: ToReader) => {
  if ('base' in message) {
    replica = replicaOf(message.base, replica === undefined);
    releaseSharedMemory();
    reply('loaded');
  } else if (!replica) throw new Error('A reader needs a base first');
  else if ('queries' in message) void answersTo(message.queries, replica).then(reply);
  else for (const revision of message.revisions) follow(replica.index, revision);
});
