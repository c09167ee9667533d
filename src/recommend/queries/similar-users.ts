import { topK } from '../../common/collections.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import { profileOf } from '../profile/profile.js';
import type { Recommender } from '../ranking/recommender.js';
import { Resource } from '../results/resource.js';
import { User } from '../results/user.js';

const MAX_SIMILAR_USERS = 100;
const MAX_SHARED = 50;

export interface SimilarUser {
  readonly user: User;
  readonly similarity: number;
  readonly shared: readonly Resource[];
}

/** By resource contexts. It shows what other people have, so it is for the admin alone. */
export function similarUsers({ graph, node }: User, recommender: Recommender, first: number): SimilarUser[] {
  const count = checkCount('first', first, MAX_SIMILAR_USERS);
  const { people } = recommender.workspace.contexts.compare(graph, profileOf(graph, { user: node }), count);
  const mostTelling = (a: Weighted, b: Weighted) => b.weight - a.weight || graph.terms.compare(a.node, b.node);
  return people.map((other) => ({
    user: new User(graph, other.node),
    similarity: other.weight,
    shared: topK(other.shared(), MAX_SHARED, mostTelling).map((resource) => new Resource(graph, resource.node)),
  }));
}
