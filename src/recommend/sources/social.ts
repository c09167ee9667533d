import { cachedByNode } from '../../knowledge/index/caches.js';
import { levelled } from '../../knowledge/index/interactions/minimum-support.js';
import type { FactGraph } from '../../knowledge/index/readers.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import { namesFollowing, namesFriend } from '../../knowledge/naming/property-words.js';
import { choicesOf, groupWalk } from './group-walk.js';
import type { Source } from './source.js';
import { FRIENDS, groupTrace } from './traces/people.js';

const MAX_FRIENDS = 500;
const CIRCLE_SIZE = 40;

const friendsOf = cachedByNode(
  ['facts'],
  ({ resources, roles, aliases, terms, facts }: FactGraph, user: Node): Node[] => {
    const words = (row: Row) => (facts.isLocal(row) ? roles.words(facts.predicate.get(row)) : '');
    const named = resources.factsFrom(user).filter((row) => namesFriend(words(row)) || namesFollowing(words(row)));
    const naming = resources.factsTo(user).filter((row) => namesFriend(words(row)));
    const ends = [...named.map((row) => facts.object.get(row)), ...naming.map((row) => facts.subject.get(row))];
    return [...new Set(ends.map((end) => aliases.representative(end)))]
      .filter((other) => other !== user)
      .sort(terms.compare)
      .slice(0, MAX_FRIENDS);
  },
);

/** Friends, and the friends of friends to whom most of them lead, the closest first. */
const circleOf = cachedByNode(['facts'], (graph: FactGraph, user: Node): Weighted[] => {
  const reach = (other: Node) => Math.sqrt(1 + graph.resources.degree(other));
  const closeness = new Map(friendsOf(graph, user).map((friend) => [friend, reach(friend)]));
  for (const friend of friendsOf(graph, user)) {
    const theirs = friendsOf(graph, friend);
    for (const other of theirs) closeness.set(other, (closeness.get(other) ?? 0) + 1 / Math.sqrt(theirs.length));
  }
  closeness.delete(user);
  return topByWeight(graph, [...closeness.keys()], (other) => (closeness.get(other) ?? 0) / reach(other), CIRCLE_SIZE);
});

/** User → the people they know, and those whom these know → item: social filtering (Groh and Ehmig 2007). */
export const social: Source = {
  name: 'social',
  kind: 'SOCIAL',
  walk(context) {
    const { graph, profile, minGroupSize } = context;
    // Somebody without feedback would hide nobody.
    const circle = circleOf(graph, profile.user).filter(({ node }) => graph.interactions.byUser.count(node) > 0);
    if (circle.length === 0) return undefined;
    // The asker knows who is closest, so that many count alike as it takes to hide the choosers among them.
    const members = levelled(
      { minGroupSize: 2 * minGroupSize, isVisitor: (person) => context.isVisitor(person) },
      circle,
    );
    return groupWalk([choicesOf(context, graph.terms.intern(FRIENDS), members)], (_, item) => {
      const areAllFriends = members.every(({ node }) => friendsOf(graph, profile.user).includes(node));
      // It gives the least number that stands behind any such path, since the true one could tell who they are.
      return groupTrace(context, 'isNear', areAllFriends ? 'FRIENDS' : 'CIRCLE', item, minGroupSize, 'several');
    });
  },
};
