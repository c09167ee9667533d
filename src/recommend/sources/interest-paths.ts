import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Accumulator, Slots } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import type { Interest } from '../../knowledge/index/taxonomy/interests.js';
import { stepsOut, type Trace } from '../paths/path.js';
import { specificity, topicTrails, type TopicTrail } from '../paths/topic-trails.js';
import { stagesOf } from '../paths/trails.js';
import { askerOf, stepToTopic, weightIn, type Profile } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import { FeatureWalk } from './feature-walk.js';
import type { FeatureList, PathPrefixes } from './path-prefixes.js';
import type { PathId, PathSink, Source, Walk } from './source.js';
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

class InterestWalk extends FeatureWalk implements Walk {
  readonly #starts: { interest: Interest; list: FeatureList }[] = [];
  /** By prefix, from 0. */
  readonly #ways: { interest: Interest; way: Way }[] = [];
  /** The interests whose topic is itself an item. */
  readonly #inItems: readonly Interest[];

  constructor(context: ScoringContext, held: readonly Interest[]) {
    const { graph, profile } = context;
    super(context, graph.features);
    const { rejected } = profile;
    const isOpen = ({ trail }: Way) => rejected.size === 0 || !stagesOf(trail).some(({ node }) => rejected.has(node));
    for (const interest of held) {
      const ways = waysFrom(graph, interest.topic).filter(isOpen);
      const list = { targets: new Int32Array(ways.length), weights: new Float64Array(ways.length) };
      ways.forEach((way, n) => {
        list.targets[n] = way.feature;
        list.weights[n] = way.weight;
        this.#ways.push({ interest, way });
      });
      this.#starts.push({ interest, list });
    }
    this.#inItems = held.filter(({ topic }) => graph.items.has(topic));
  }

  override nominate(candidates: Accumulator, budget: number): boolean {
    for (const interest of this.#inItems) candidates.add(interest.topic, this.#weightOf(interest));
    return super.nominate(candidates, budget);
  }

  override follow(targets: Slots, sink: PathSink): void {
    for (const [n, interest] of this.#inItems.entries()) {
      const { topic } = interest;
      if (targets.has(topic)) sink.add(targets.index[topic] - 1, this.#weightOf(interest), 0, topic, ~n, 0);
    }
    super.follow(targets, sink);
  }

  trace({ key }: PathId, item: Node): Trace {
    const { graph, profile } = this.context;
    if (key < 0) return traceToTopicItself(graph, profile, this.#inItems[~key]);
    return traceOf(graph, profile.user, this.#ways[key].interest, this.#ways[key].way, item);
  }

  protected writePrefixes(prefixes: PathPrefixes): void {
    for (const { interest, list } of this.#starts) prefixes.add(interest.topic, this.#weightOf(interest), list);
  }

  protected get leastHolders(): number {
    return 1;
  }

  protected atFeature(_: Feature, holders: number): number {
    return specificity(holders);
  }

  protected atItem(): number {
    return 1;
  }

  protected keyOf(prefix: number): number {
    return prefix - 1;
  }

  protected groupOf(): number {
    return 0;
  }

  protected isAnchor(item: Node): boolean {
    return this.#inItems.some(({ topic }) => topic === item);
  }

  #weightOf(interest: Interest): number {
    return weightIn(this.context.profile.context, interest);
  }
}

/**
 * User → topic → categories → item: the interest's weight times the annotation's strength, less for each step.
 * After Dell'Aglio, Celino and Cerizza (2010).
 */
export const interestPaths: Source = {
  name: 'interestPaths',
  kind: 'INTEREST',
  walk(context) {
    const held = context.profile.interests.filter(({ weight }) => weight !== 0);
    return held.length > 0 ? new InterestWalk(context, held) : undefined;
  },
};
