import { workerData } from 'piscina';
import { outcomeOf, type Outcome } from '../../common/scheduling/outcome.js';
import { atOnce } from '../../common/scheduling/pacing.js';
import { Graph } from '../../knowledge/index/graph.js';
import { applyAblation, type Ablation } from './ablation.js';
import { perform, type Task } from './tasks.js';

const { parts, variant } = workerData as { parts: unknown[]; variant?: Ablation };
let graph: Graph | undefined;

function readGraph(): Graph {
  const copy = Graph.from(parts);
  if (!variant) return copy;
  applyAblation(copy.tables, variant);
  return atOnce(Graph.of(copy.tables));
}

export default (task: Task): Promise<Outcome<unknown>> => outcomeOf(() => perform((graph ??= readGraph()), task));
