import { workerData } from 'node:worker_threads';
import { outcomeOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { Model } from '../../knowledge/definitions/learned.js';
import { Graph } from '../../knowledge/index/graph.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { textOfLists, type ListTask } from './lists.js';

const { parts, model } = workerData as { parts: unknown[]; model?: Model };
const graph = Graph.from(parts);
const recommender = new Recommender(placeModel(graph.terms, model));

export default ({ users, request }: ListTask): Promise<Outcome<string>> =>
  outcomeOf(() => textOfLists(graph, recommender, users, request));
