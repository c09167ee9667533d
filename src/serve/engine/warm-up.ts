import type { Graph } from '../../knowledge/index/graph.js';
import { profileOf } from '../../recommend/profile/profile.js';
import { rankedPage } from '../../recommend/queries/recommending.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';

/** One request for this many users, which keeps it a small share of any start-up. */
const USERS_A_REQUEST = 2500;
const MOST_REQUESTS = 200;

/**
 * Ranks and explains for a sample of users, and drops the answers. Until V8 has compiled that code and the common
 * labels and links have been read, a request on a large graph takes four times as long.
 */
export function warmUpRanking(graph: Graph, recommender: Recommender): void {
  const users = graph.users.sorted;
  const step = Math.max(USERS_A_REQUEST, Math.ceil(users.length / MOST_REQUESTS));
  for (let n = step; n < users.length; n += step) {
    for (const node of rankedPage(graph, recommender, profileOf(graph, { user: users[n] }), { first: 10 }).nodes) {
      for (const reason of node.reasons(3)) reason.sentence();
      for (const path of node.paths(3)) path.sentence();
    }
  }
}
