import { parentPort, workerData } from 'node:worker_threads';
import { SemrecError } from '../errors.js';
import { Graph } from '../graph/graph.js';
import { tablesOf } from '../graph/tables/snapshot.js';
import { evaluate } from './evaluate.js';
import type { Assignment, Message } from './jobs.js';
import { train } from './train.js';

const send = (message: Message<unknown>) => parentPort?.postMessage(message);

const { job, snapshot } = workerData as Assignment;
const graph = new Graph(tablesOf(snapshot));
try {
  send({
    result: job.type === 'train' ? train(graph, (progress) => send({ progress })) : evaluate(graph, job.options),
  });
} catch (error) {
  if (!(error instanceof SemrecError)) throw error;
  send({ refusal: { code: error.code, message: error.message } });
}
