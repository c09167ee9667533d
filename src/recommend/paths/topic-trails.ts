import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Relation } from '../../knowledge/index/features/roles.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Hierarchy, TopicLink } from '../../knowledge/index/taxonomy/hierarchy.js';
import { trailsFrom, type Extension, type Trail } from './trails.js';

export type TopicTrail = Trail<TopicLink>;

const MAX_TOPIC_STEPS = 6;

/** What is left of a path's weight after one step. Whoever likes jazz likes bebop more surely than all of music. */
const STEP_FACTORS: Record<Relation, number> = {
  broader: 0.6,
  narrower: 0.7,
  same: 0.9,
  close: 0.8,
  related: 0.4,
};
const TOP_LEVEL_FACTOR = 0.3;
/** Going up and then down reaches a mere relative of the topic. */
const TURN_FACTOR = 0.4;

/** Weaker trails could not change an order that anyone would notice. */
const MIN_TRAIL_WEIGHT = 0.005;

const FEW = 20;

/** 1 for a node that groups a few things, and less the more general it is. */
export const specificity = (members: number): number => (members <= FEW ? 1 : Math.sqrt(FEW / members));

const hasMoved = (relation: Relation, { last }: TopicTrail): boolean =>
  last !== undefined && (last.move.relation === relation || hasMoved(relation, last.trail));

/** Up, then down, and never up again: two categories are not alike for sharing a member. */
function* extensionsOf(hierarchy: Hierarchy, trail: TopicTrail): Generator<Extension<TopicLink>> {
  const mayClimb = !hasMoved('narrower', trail);
  const turn = mayClimb && hasMoved('broader', trail) ? TURN_FACTOR : 1;
  for (const link of hierarchy.linksOf(trail.node)) {
    const climbs = link.relation === 'broader';
    if ((climbs && !mayClimb) || trail.weight * STEP_FACTORS[link.relation] < MIN_TRAIL_WEIGHT) continue;
    const generality =
      specificity(hierarchy.breadth(link.to)) * (climbs && hierarchy.isTopLevel(link.to) ? TOP_LEVEL_FACTOR : 1);
    const factor = STEP_FACTORS[link.relation] * generality * (link.relation === 'narrower' ? turn : 1);
    if (trail.weight * factor >= MIN_TRAIL_WEIGHT) yield { to: link.to, factor, move: link };
  }
}

/** The ways from a topic to others that say something about it. */
export const topicTrails = cachedByNode(['hierarchy'], ({ hierarchy }: ItemGraph, topic: Node): TopicTrail[] =>
  trailsFrom<TopicLink>(topic, MAX_TOPIC_STEPS, (trail) => extensionsOf(hierarchy, trail)),
);
