import { workerData } from 'node:worker_threads';
import { outcomeOf, type Outcome } from '../../common/scheduling/outcome.js';
import { Graph } from '../../knowledge/index/graph.js';
import type { PlacedModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { textOfLists, type ListTask } from './lists.js';

const { parts, model } = workerData as { parts: unknown[]; model: PlacedModel };
const graph = Graph.from(parts);
const recommender = new Recommender(model);

export default ({ users, request }: ListTask): Promise<Outcome<string>> =>
  outcomeOf(() => textOfLists(graph, recommender, users, request));
