import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import type { Interest } from '../../knowledge/index/taxonomy/interests.js';
import { stepsOut, type Trace } from '../paths/path.js';
import { specificity, topicTrails, type TopicTrail } from '../paths/topic-trails.js';
import { stagesOf } from '../paths/trails.js';
import { askerOf, stepToTopic, weightIn, type Profile } from '../profile/profile.js';
import { featureWalk, PathPrefixes } from './feature-walk.js';
import type { Source } from './source.js';
import { causeOf, interestTrace } from './traces/interest-trace.js';

/** A way from a topic through the hierarchy to a feature. */
interface Way {
  readonly trail: TopicTrail;
  readonly feature: Feature;
  readonly weight: number;
}

const waysFrom = cachedByNode(['facts', 'features', 'hierarchy'], (graph: ItemGraph, topic: Node): Way[] =>
  topicTrails(graph, graph.taxonomy.conceptOf(topic)).flatMap((trail) =>
    graph.taxonomy
      .valuesOf(trail.node)
      .flatMap((value) => graph.features.withValue(value))
      .map((feature) => ({ trail, feature, weight: trail.weight })),
  ),
);

function traceOf(graph: UserItemGraph, user: Node, interest: Interest, { trail, feature }: Way, item: Node): Trace {
  const { facts } = graph.features.extracted(item, feature);
  return interestTrace(graph, user, interest, trail, item, (concept) => stepsOut(graph, item, facts, concept));
}

const traceToTopicItself = (graph: Statements, profile: Profile, interest: Interest): Trace => ({
  steps: stepToTopic(graph, askerOf(graph, profile), interest),
  wording: { shape: 'INTEREST_IN_ITEM', cause: causeOf(interest), seed: interest.topic, item: interest.topic },
});

/**
 * User → topic → categories → item: the interest's weight times the annotation's strength, less for each step.
 * After Dell'Aglio, Celino and Cerizza (2010).
 */
export const interestPaths: Source = {
  name: 'interestPaths',
  kind: 'INTEREST',
  walk(context) {
    const { graph, profile } = context;
    const { rejected } = profile;
    const held = profile.interests.filter(({ weight }) => weight !== 0);
    if (held.length === 0) return undefined;
    const isOpen = ({ trail }: Way) => rejected.size === 0 || !stagesOf(trail).some(({ node }) => rejected.has(node));
    const prefixes = new PathPrefixes(context);
    // By prefix.
    const interests: Interest[] = [];
    const ways: Way[] = [];
    for (const interest of held) {
      const weight = weightIn(profile.context, interest);
      const all = waysFrom(graph, interest.topic);
      for (const way of all) {
        if (!isOpen(way) || !prefixes.add(way.feature, weight * way.weight, interest.topic)) continue;
        interests.push(interest);
        ways.push(way);
      }
    }
    const throughFeatures = featureWalk(context, prefixes, {
      atFeature: (feature) => specificity(graph.features.holders.count(feature)),
      atItem: () => 1,
      keyOf: (prefix) => prefix,
      isWeighed: false,
    });
    const inItems = held.filter(({ topic }) => graph.items.has(topic));
    return {
      nominate(candidates, budget) {
        for (const interest of inItems) candidates.add(interest.topic, weightIn(profile.context, interest));
        return throughFeatures.nominate(candidates, budget);
      },
      follow(targets, sink) {
        for (const [n, interest] of inItems.entries()) {
          const { topic } = interest;
          if (targets.has(topic))
            sink.add(targets.index[topic] - 1, weightIn(profile.context, interest), 0, topic, ~n, 0);
        }
        throughFeatures.follow(targets, sink);
      },
      trace: ({ key }, item) =>
        key < 0
          ? traceToTopicItself(graph, profile, inItems[~key])
          : traceOf(graph, profile.user, interests[key], ways[key], item),
    };
  },
};
