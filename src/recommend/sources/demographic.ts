import type { Feature } from '../../knowledge/index/features/features.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import type { ScoringContext } from './context.js';
import { choicesOf, groupWalk } from './group-walk.js';
import { sampledHolders } from './hubs.js';
import type { Source } from './source.js';
import { attributeTrace, ownAttributes } from './traces/attributes.js';

const GROUP_SIZE = 500;
const LEAST_MEMBERS = 50;
const MAX_ATTRIBUTES = 20;
/** About how many entries of histories are read for one attribute. */
const READS = 6000;

/** Those who have the attribute and have given feedback. It says most about those who have few others. */
function membersWith({ graph, profile }: ScoringContext, feature: Feature): Weighted[] {
  const { profiles, interactions } = graph;
  const others = Array.from(sampledHolders(graph, profiles, feature)).filter(
    (other) => other !== profile.user && interactions.byUser.count(other) > 0,
  );
  // Most have the same number of attributes, and then their sample key decides who is asked.
  const first = topByWeight(
    graph,
    others,
    (other) => 1 / (profiles.count(other) + interactions.sampleKeyOf(other)),
    GROUP_SIZE,
  );
  let left = READS;
  return first
    .filter(({ node }, n) => (left -= interactions.byUser.count(node)) > 0 || n < LEAST_MEMBERS)
    .map(({ node }) => ({ node, weight: 1 / profiles.count(node) }));
}

/** User → one attribute or interest → the people who have it → item: demographic filtering (Pazzani 1999). */
export const demographic: Source = {
  name: 'demographic',
  kind: 'SIMILAR_PROFILE',
  walk(context) {
    const { profiles } = context.graph;
    const own = ownAttributes(context.graph, context.profile);
    if (own.size === 0) return undefined;
    const sizeOf = (feature: Feature) => profiles.holders.count(feature);
    const attributes = [...own]
      .filter(([feature]) => sizeOf(feature) > context.minGroupSize)
      .sort(([a, weak], [b, strong]) => strong - weak || sizeOf(a) - sizeOf(b) || profiles.compare(a, b))
      .slice(0, MAX_ATTRIBUTES);
    return groupWalk(
      attributes.map(([feature, strength]) =>
        choicesOf(context, profiles.value.get(feature), membersWith(context, feature), strength),
      ),
      (n, item, people) => attributeTrace(context, attributes[n][0], item, people),
    );
  },
};
