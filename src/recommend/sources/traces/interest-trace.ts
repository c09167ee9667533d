import type { Relation } from '../../../knowledge/index/features/roles.js';
import type { FactGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Interest } from '../../../knowledge/index/taxonomy/interests.js';
import { factStep, mainPredicate, reversed, type Step, type Trace, type Wording } from '../../paths/path.js';
import type { TopicTrail } from '../../paths/topic-trails.js';
import { stagesOf } from '../../paths/trails.js';
import { stepToTopic } from '../../profile/profile.js';

export const causeOf = ({ weight }: Interest) => (weight < 0 ? 'DISINTEREST' : 'INTEREST');

/** A reader sees no step between the topic Jazz and the category Jazz. */
function shapeOf({ resources }: FactGraph, trail: TopicTrail): Pick<Wording, 'shape' | 'ancestor'> {
  const stages = stagesOf(trail);
  const name = resources.label(stages[0].node).toLowerCase();
  const moves = stages.slice(stages.findLastIndex(({ node }) => resources.label(node).toLowerCase() === name) + 1);
  const takes = (relation: Relation) => moves.findLast(({ last }) => last?.move.relation === relation);
  const summit = takes('broader');
  const descent = takes('narrower');
  if (takes('related')) return { shape: 'RELATED_INTEREST' };
  if (summit && descent) return { shape: 'RELATED_INTEREST', ancestor: summit.node };
  return { shape: summit ? 'BROADER_INTEREST' : descent ? 'NARROWER_INTEREST' : 'INTEREST' };
}

/** User → interest → a trail of concepts ← item. `annotationTo` gives the steps from the item to the last of them. */
export function interestTrace(
  graph: FactGraph,
  user: Node,
  interest: Interest,
  trail: TopicTrail,
  item: Node,
  annotationTo: (concept: Node) => Step[],
): Trace {
  const shown = (stage: TopicTrail) => (stage.last ? stage.node : interest.topic);
  const through = stagesOf(trail).flatMap((stage) =>
    stage.last
      ? [factStep(graph, stage.last.move.fact, shown(stage.last.trail), stage.node, stage.last.move.inverse)]
      : [],
  );
  const annotation = annotationTo(shown(trail));

  return {
    steps: [...stepToTopic(graph, user, interest), ...through, ...reversed(annotation)],
    wording: {
      ...shapeOf(graph, trail),
      cause: causeOf(interest),
      seed: interest.topic,
      predicate: mainPredicate(graph, annotation),
      value: shown(trail),
      item,
    },
  };
}
