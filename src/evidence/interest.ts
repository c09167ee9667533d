import { addTo } from '../collections.js';
import type { Feature } from '../graph/features.js';
import type { Graph } from '../graph/graph.js';
import { contextKey, type Interest } from '../graph/interests.js';
import type { Relation } from '../graph/roles.js';
import type { Node } from '../graph/tables/dictionary.js';
import { semrec } from '../rdf/vocabulary.js';
import { factStep, mainPredicate, reversed, stepsOut, type Path, type Reason, type Wording } from './path.js';
import { stepToTopic, type Profile } from './profile.js';
import type { EvidenceSource } from './source.js';
import { specificity, topicTrails, type TopicTrail } from './topic-trails.js';
import { stagesOf } from './trails.js';

export const IN_CONTEXT_FACTOR = 2;
export const OUT_OF_CONTEXT_FACTOR = 0.25;

/** The first part of a path, from an interest through the hierarchy to a feature. */
interface Lead {
  readonly interest: Interest;
  readonly trail: TopicTrail;
  readonly weight: number;
}

function weightIn(context: string | undefined, interest: Interest): number {
  const [asked, held] = [contextKey(context), contextKey(interest.context)];
  return interest.weight * (!asked || !held ? 1 : asked === held ? IN_CONTEXT_FACTOR : OUT_OF_CONTEXT_FACTOR);
}

function leadsOf({ hierarchy, features, aliases }: Graph, { interests, context }: Profile): Map<Feature, Lead[]> {
  const leads = new Map<Feature, Lead[]>();
  for (const interest of interests.filter(({ weight }) => weight !== 0)) {
    const held = weightIn(context, interest);
    for (const trail of topicTrails(hierarchy, aliases.canonical(interest.topic))) {
      for (const feature of features.withValue(trail.node)) {
        addTo(leads, feature, {
          interest,
          trail,
          weight: held * trail.weight * specificity(features.holders.count(feature)),
        });
      }
    }
  }
  return leads;
}

const causeOf = ({ weight }: Interest) => (weight < 0 ? 'DISINTEREST' : 'INTEREST');

/** A reader sees no step between the topic Jazz and the category Jazz. */
function shapeOf({ things }: Graph, trail: TopicTrail): Pick<Wording, 'shape' | 'ancestor'> {
  const stages = stagesOf(trail);
  const name = things.label(stages[0].node).toLowerCase();
  const moves = stages.slice(stages.findLastIndex(({ node }) => things.label(node).toLowerCase() === name) + 1);
  const takes = (relation: Relation) => moves.findLast(({ last }) => last?.move.relation === relation);
  const [summit, descent] = [takes('broader'), takes('narrower')];
  if (takes('related')) return { shape: 'RELATED_INTEREST' };
  if (summit && descent) return { shape: 'RELATED_INTEREST', ancestor: summit.node };
  return { shape: summit ? 'BROADER_INTEREST' : descent ? 'NARROWER_INTEREST' : 'INTEREST' };
}

function reasonFor(graph: Graph, user: Node, { interest, trail }: Lead, feature: Feature, item: Node): Reason {
  const shown = (stage: TopicTrail) => (stage.last ? stage.node : interest.topic);
  const through = stagesOf(trail).flatMap((stage) =>
    stage.last
      ? [factStep(graph, stage.last.move.fact, shown(stage.last.trail), stage.node, stage.last.move.inverse)]
      : [],
  );
  const annotation = stepsOut(graph, item, graph.features.traitOf(item, feature).facts, shown(trail));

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

function pathToTopicItself(graph: Graph, { user, context }: Profile, interest: Interest): Path {
  const { topic } = interest;
  return {
    weight: weightIn(context, interest),
    via: [topic],
    reason: () => ({
      steps: stepToTopic(graph, user || graph.terms.intern(semrec('visitor')), interest),
      wording: { shape: 'INTEREST_IN_ITEM', cause: causeOf(interest), seed: topic, item: topic },
    }),
  };
}

/** User → topic → categories → item: the interest's weight times the annotation's strength, less for each step. */
export const interests: EvidenceSource = {
  kind: 'INTEREST',
  walk(graph, profile) {
    const { features, items } = graph;
    const leads = leadsOf(graph, profile);
    const inItems = profile.interests.filter(({ topic, weight }) => items.has(topic) && weight !== 0);
    return {
      accumulate(tally) {
        const { holders } = features;
        for (const interest of inItems) tally.add(interest.topic, weightIn(profile.context, interest));
        for (const [feature, all] of leads) {
          for (const { interest, weight } of all) {
            for (let n = holders.start(feature), end = holders.end(feature); n < end; n++) {
              if (holders.targets[n] !== interest.topic) tally.add(holders.targets[n], weight * holders.weights[n]);
            }
          }
        }
      },
      pathsTo: (item) => [
        ...inItems.filter(({ topic }) => topic === item).map((interest) => pathToTopicItself(graph, profile, interest)),
        ...[...features.of(item)].flatMap(([feature, strength]) =>
          (leads.get(feature) ?? [])
            .filter(({ interest }) => interest.topic !== item)
            .map((lead) => ({
              weight: lead.weight * strength,
              via: [...stagesOf(lead.trail).map(({ node }) => node), features.route.get(feature)],
              reason: () => reasonFor(graph, profile.user, lead, feature, item),
            })),
        ),
      ],
    };
  },
};
