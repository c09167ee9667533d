import type { Feature } from '../../../knowledge/index/features/features.js';
import type { UserItemGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../../paths/path.js';
import { askerOf, type Profile } from '../../profile/profile.js';
import { groupTerm, learnedStep } from './people.js';

/** The asker's attributes and interests, each as strongly as it counts in the domain. */
export function ownAttributes(
  { profiles, attributes, aliases, users, roles }: UserItemGraph,
  { user, interests, domain, rejected }: Profile,
): Map<Feature, number> {
  const isInterest = (feature: Feature) => profiles.propertyPath.get(feature) === attributes.interestPath;
  const strengths = new Map<Feature, number>();
  const note = (feature: Feature, strength: number) => {
    const value = profiles.value.get(feature);
    const isBarred = users.has(value) || rejected.has(value) || rejected.has(profiles.propertyPath.get(feature));
    if (!isBarred && strength > (strengths.get(feature) ?? 0)) strengths.set(feature, strength);
  };
  const weightOf = (feature: Feature) =>
    domain?.userAttributes ? (roles.weightIn(domain.userAttributes, profiles.propertyPath.get(feature)) ?? 0) : 1;
  if (user)
    profiles.forEach(user, (feature, strength) => isInterest(feature) || note(feature, strength * weightOf(feature)));
  for (const { topic, weight } of interests) {
    const feature = profiles.withValue(aliases.canonical(topic)).find(isInterest);
    if (feature) note(feature, weight);
  }
  return strengths;
}

/** The asker → an attribute or an interest of theirs → the people who have it → item. */
export function attributeTrace(
  { graph, profile }: { graph: UserItemGraph; profile: Profile },
  feature: Feature,
  item: Node,
  count: number,
): Trace {
  const propertyPath = graph.profiles.propertyPath.get(feature);
  const value = graph.profiles.value.get(feature);
  const group = groupTerm(count);
  return {
    // An attribute may be a band of ages or lie behind several facts, so its step is derived rather than stated.
    steps: [
      learnedStep(graph, askerOf(graph, profile), 'has', value),
      learnedStep(graph, value, 'have', group, true),
      learnedStep(graph, group, 'chose', item),
    ],
    wording: {
      shape: propertyPath === graph.attributes.interestPath ? 'SHARED_INTEREST' : 'SHARED_ATTRIBUTE',
      predicate: propertyPath,
      value,
      item,
      count,
    },
  };
}
