import { sampledHolders } from '../evidence/hubs.js';
import { profileOf } from '../evidence/profile.js';
import { specificity } from '../evidence/topic-trails.js';
import { BitSet } from '../graph/tables/bit-set.js';
import type { Node } from '../graph/tables/dictionary.js';
import { topByWeight } from '../graph/tables/top-by-weight.js';
import { checkCount } from '../model/limits.js';
import { Filter } from '../ranking/filter.js';
import type { Recommender } from '../ranking/recommender.js';
import { recommendationsOf, type Recommendation } from '../views/recommendation.js';
import type { Item } from '../views/resource.js';
import { User } from '../views/user.js';
import { requestedFilter } from './request.js';

export interface Prospect {
  readonly user: User;
  readonly recommendation: Recommendation;
}

export interface ProspectsRequest {
  readonly first: number;
}

const MAX_PROSPECTS = 100;
const SIMILAR_ITEMS = 50;
const MOST_FANS_READ = 2000;
/** How many users are scored beyond those asked for. */
const SPARE = 50;

/** Those who liked similar items, or are interested in what the item has, by a rough count. */
function likelyUsers({ graph, node: item }: Item, recommender: Recommender, count: number): Node[] {
  const { interactions, profiles, features, taxonomy } = graph;
  const around = profileOf(graph, { seeds: [{ item, weight: 1, kind: 'SIMILAR' }] });
  const similar = recommender.ranking(graph, around).top(SIMILAR_ITEMS, new Filter(around, {}));
  const votes = new Map<Node, number>();
  const vote = (user: Node, weight: number) => votes.set(user, (votes.get(user) ?? 0) + weight);
  for (const { item: other, score } of similar) {
    if (interactions.byItem.count(other) <= MOST_FANS_READ)
      interactions.byItem.toMap(other).forEach((preference, user) => vote(user, score * preference));
  }
  const topics = [
    item,
    ...[...features.of(item).keys()].flatMap((feature) =>
      taxonomy.ancestorsOf(taxonomy.conceptOf(features.value.get(feature))),
    ),
  ];
  for (const feature of new Set(topics.flatMap((topic) => profiles.withValue(topic)))) {
    for (const user of sampledHolders(graph, profiles, feature))
      vote(user, specificity(profiles.holders.count(feature)));
  }
  const seen = new BitSet(interactions.byItem.targetsOf(item));
  return topByWeight(graph, [...votes.keys()], (user) => (seen.has(user) ? 0 : (votes.get(user) ?? 0)), count).map(
    ({ node }) => node,
  );
}

/** The users for whom an item scores highest, among those who could be offered it. */
export function prospectsFor(item: Item, recommender: Recommender, { first }: ProspectsRequest): Prospect[] {
  const { graph, node } = item;
  const prospects = likelyUsers(item, recommender, checkCount('first', first, MAX_PROSPECTS) + SPARE).flatMap(
    (user) => {
      const profile = profileOf(graph, { user });
      const ranking = recommender.ranking(graph, profile);
      const filter = requestedFilter(graph, profile, {}, []);
      return ranking
        .scored([node])
        .filter(({ score }) => score > 0 && filter.admits(node))
        .map((scored) => ({ user: new User(graph, user), recommendation: recommendationsOf(ranking, [scored])[0] }));
    },
  );
  return prospects
    .sort((a, b) => b.recommendation.score - a.recommendation.score || graph.terms.compare(a.user.node, b.user.node))
    .slice(0, first);
}
