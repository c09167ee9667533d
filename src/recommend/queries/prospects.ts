import { compareText, topK } from '../../common/collections.js';
import { at, badInput } from '../../common/errors.js';
import { decodedList, encodedList } from '../../common/opaque.js';
import { usersMeeting } from '../../knowledge/constraints/users.js';
import type { Constraint } from '../../knowledge/definitions/constraint.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { isGuestIri } from '../../knowledge/definitions/visitor.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import { specificity } from '../paths/topic-trails.js';
import { profileOf } from '../profile/profile.js';
import { Filter } from '../ranking/filter.js';
import type { Recommender } from '../ranking/recommender.js';
import type { PageRequest } from '../results/paging.js';
import { recommendationsOf, type Recommendation } from '../results/recommendation.js';
import type { Item } from '../results/resource.js';
import { User } from '../results/user.js';
import { requestedFilter } from './request.js';

export interface Prospect {
  readonly user: User;
  readonly recommendation: Recommendation;
  readonly cursor: string;
}

export interface ProspectsRequest extends PageRequest {
  /** On the users' own facts. */
  readonly where?: Constraint;
}

const SIMILAR_ITEMS = 50;
/** Scoring a user takes as long as a list does, so this many are scored and put in order at a time, the likeliest first. */
const BATCH = 250;

/** Where a prospect stands among all. */
type Place = readonly [batch: number, score: number, user: string];

const comparePlaces = (a: Place, b: Place) => a[0] - b[0] || b[1] - a[1] || compareText(a[2], b[2]);

function placeIn(cursor: string): Place {
  const [batch, score, user] = decodedList(cursor) ?? [];
  if (!Number.isInteger(batch) || Number(batch) < 0 || typeof score !== 'number' || typeof user !== 'string')
    throw badInput('after: this is not the cursor of a prospect');
  return [Number(batch), score, user];
}

/** By user: a rough count of how much they liked similar items, and are interested in what the item has. */
function votesFor({ graph, node: item }: Item, recommender: Recommender): Map<Node, number> {
  const { interactions, profiles, features, taxonomy } = graph;
  const around = profileOf(graph, { seeds: [{ item, weight: 1, kind: 'SIMILAR' }] });
  const similar = recommender.ranking(graph, around).top(SIMILAR_ITEMS, new Filter(around, {}));
  const votes = new Map<Node, number>();
  const vote = (user: Node, weight: number) => votes.set(user, (votes.get(user) ?? 0) + weight);
  for (const { item: other, score } of similar)
    interactions.byItem.toMap(other).forEach((preference, user) => vote(user, score * preference));
  const topics = [
    item,
    ...[...features.of(item).keys()].flatMap((feature) =>
      taxonomy.ancestorsOf(taxonomy.conceptOf(features.value.get(feature))),
    ),
  ];
  for (const feature of new Set(topics.flatMap((topic) => profiles.withValue(topic)))) {
    for (const user of profiles.holders.targetsOf(feature)) vote(user, specificity(profiles.holders.count(feature)));
  }
  return votes;
}

/** Those who have not seen the item and who meet the constraint, the likeliest first. A guest cannot be written to. */
function likelyUsers(item: Item, recommender: Recommender, where: Constraint = {}): Node[] {
  const { graph, node } = item;
  const votes = votesFor(item, recommender);
  const unseen = new BitSet(votes.keys()).difference(new BitSet(graph.interactions.byItem.targetsOf(node)));
  const users = at('where', () => usersMeeting(graph, where, unseen))
    .array()
    .filter((user) => !isGuestIri(graph.terms.term(user)));
  return topByWeight(graph, users, (user) => votes.get(user) ?? 0, users.length).map((one) => one.node);
}

/** The users for whom an item scores highest, among those who could be offered it. */
export function prospectsFor(item: Item, recommender: Recommender, request: ProspectsRequest): Prospect[] {
  const { graph, node } = item;
  const first = checkCount('first', request.first);
  const last = request.after === undefined ? undefined : placeIn(request.after);
  const users = likelyUsers(item, recommender, request.where);
  const found: { place: Place; user: Node; recommendation: Recommendation }[] = [];
  for (let batch = last?.[0] ?? 0; found.length < first && batch * BATCH < users.length; batch++) {
    for (const user of users.slice(batch * BATCH, (batch + 1) * BATCH)) {
      const profile = profileOf(graph, { user });
      const ranking = recommender.ranking(graph, profile);
      const scored = ranking.scored([node]).at(0);
      if (!scored || scored.score <= 0 || !requestedFilter(graph, profile, {}, []).admits(node)) continue;
      const place = [batch, scored.score, graph.terms.term(user)] as const;
      if (!last || comparePlaces(place, last) > 0)
        found.push({ place, user, recommendation: recommendationsOf(ranking, [scored])[0] });
    }
  }
  return topK(found, first, (a, b) => comparePlaces(a.place, b.place)).map(({ place, user, recommendation }) => ({
    user: new User(graph, user),
    recommendation,
    cursor: encodedList(place),
  }));
}
