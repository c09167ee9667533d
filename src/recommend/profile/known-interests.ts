import { memo, sum } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { onUnitScale } from '../../knowledge/index/interactions/scales.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { TopicLink } from '../../knowledge/index/taxonomy/hierarchy.js';
import { contextKey, type Interest } from '../../knowledge/index/taxonomy/interests.js';
import { factStep, stepsOut, type Step } from '../paths/path.js';
import { OUT_OF_CONTEXT_FACTOR, ratingOf, stepToSeed, stepToTopic, type Profile, type Seed } from './profile.js';

/** How much somebody cares for a concept, and how we know. */
export type KnownInterest = { readonly topic: Node; readonly weight: number } & (
  | { readonly basis: 'stated'; readonly stated: Interest }
  /** The mean of the feedback on the items that have the concept, the most telling first. */
  | {
      readonly basis: 'learned';
      readonly seeds: readonly { readonly seed: Seed; readonly feature: Feature; readonly weight: number }[];
    }
  /** The mean of a family's known children: for their parent, or for a sibling that `down` leads to. */
  | {
      readonly basis: 'inferred';
      readonly children: readonly Child[];
      readonly down?: TopicLink;
      readonly parent: Node;
    }
);

interface Child {
  readonly interest: KnownInterest;
  /** From the parent. */
  readonly link: TopicLink;
}

export type KnownInterests = ReadonlyMap<Node, KnownInterest>;

/** Here a low rating counts against, since an interest has a sign. */
export function signedWeight(graph: UserItemGraph, seed: Seed): number {
  const rating = ratingOf(graph, seed);
  return rating === undefined ? seed.weight : onUnitScale(rating, graph.interactions.scales.of(seed.item));
}

interface Teaching {
  readonly seed: Seed;
  readonly feature: Feature;
  readonly weight: number;
  readonly strength: number;
}

function learnedInterests(graph: UserItemGraph, { seeds }: Profile): KnownInterest[] {
  const { features, taxonomy, terms, items, users } = graph;
  const byConcept = new Map<Node, Map<Node, Teaching>>();
  for (const seed of seeds.values()) {
    for (const [feature, strength] of features.of(seed.item)) {
      const concept = taxonomy.isConcept(feature) ? taxonomy.conceptOf(features.value.get(feature)) : NONE;
      if (!concept || items.has(concept) || users.has(concept)) continue;
      const entries = memo(byConcept, concept, () => new Map<Node, Teaching>());
      const rival = entries.get(seed.item);
      if (!rival || (strength - rival.strength || features.compare(rival.feature, feature)) > 0)
        entries.set(seed.item, { seed, feature, weight: signedWeight(graph, seed), strength });
    }
  }
  return Array.from(byConcept, ([topic, entries]) => {
    const all = [...entries.values()];
    const weight = stablyRounded(
      sum(all.map((one) => one.weight * one.strength)) / sum(all.map(({ strength }) => strength)),
    );
    return {
      topic,
      weight,
      basis: 'learned',
      seeds: all.sort((a, b) => (b.weight - a.weight) * Math.sign(weight) || terms.compare(a.seed.item, b.seed.item)),
    };
  });
}

/** Works from the deepest families up, so that what is inferred for a parent counts in its own family. */
function infer(
  { taxonomy, settings, terms }: ItemGraph,
  known: Map<Node, KnownInterest>,
  rejected: ReadonlySet<Node>,
): void {
  const upward = settings.get('upwardThreshold');
  const sideward = settings.get('sidewardThreshold');
  const waiting = new Set<Node>();
  const noteParentsOf = (topic: Node) => taxonomy.toward(topic, 'broader').forEach(({ to }) => waiting.add(to));
  for (const topic of known.keys()) noteParentsOf(topic);
  const siblings: KnownInterest[] = [];
  while (waiting.size > 0) {
    const deepest = [...waiting].reduce((level, parent) => Math.max(level, taxonomy.levelOf(parent)), 0);
    for (const parent of [...waiting].filter((one) => taxonomy.levelOf(one) === deepest).sort(terms.compare)) {
      waiting.delete(parent);
      if (taxonomy.hierarchy.breadth(parent) * Math.min(upward, sideward) >= known.size) continue;
      const links = taxonomy.toward(parent, 'narrower');
      const children = links.flatMap((link) =>
        [known.get(link.to) ?? []].flat().map((interest) => ({ interest, link })),
      );
      const share = children.length / links.length;
      const weight = stablyRounded(sum(children.map(({ interest }) => interest.weight)) / children.length);
      children.sort(
        (a, b) => (b.interest.weight - a.interest.weight) * Math.sign(weight) || terms.compare(a.link.to, b.link.to),
      );
      const family = { weight, basis: 'inferred', children, parent } as const;
      if (share > sideward)
        siblings.push(...links.filter(({ to }) => !known.has(to)).map((down) => ({ ...family, topic: down.to, down })));
      if (share <= upward || known.has(parent) || rejected.has(parent)) continue;
      known.set(parent, { ...family, topic: parent });
      noteParentsOf(parent);
    }
  }
  // A guess about a sibling is no evidence for its other parents.
  for (const sibling of siblings)
    if (!known.has(sibling.topic) && !rejected.has(sibling.topic)) known.set(sibling.topic, sibling);
}

/** By concept. A stated interest wins over a learned one, and that over an inferred one. */
export function knownInterests({ graph, profile }: { graph: UserItemGraph; profile: Profile }): KnownInterests {
  const { interests, context, rejected } = profile;
  const known = new Map<Node, KnownInterest>();
  for (const learned of learnedInterests(graph, profile))
    if (!rejected.has(learned.topic)) known.set(learned.topic, learned);
  const fit = ({ context: held }: Interest) => (contextKey(held) === contextKey(context) ? 2 : held ? 0 : 1);
  for (const stated of interests.toSorted((a, b) => fit(a) - fit(b))) {
    const weight = stated.weight * (context && fit(stated) === 0 ? OUT_OF_CONTEXT_FACTOR : 1);
    const topic = graph.taxonomy.conceptOf(stated.topic);
    for (const name of graph.taxonomy.valuesOf(topic)) known.delete(name);
    known.set(topic, { topic, weight, basis: 'stated', stated });
  }
  infer(graph, known, rejected);
  return known;
}

/** From the user to an interest, by the most telling thing that it rests on. */
export function stepsToInterest(graph: ItemGraph, user: Node, interest: KnownInterest): Step[] {
  if (interest.basis === 'stated') return stepToTopic(graph, user, { ...interest.stated, topic: interest.topic });
  if (interest.basis === 'learned') {
    const [{ seed, feature }] = interest.seeds;
    return [
      ...stepToSeed(graph, user, seed),
      ...stepsOut(graph, seed.item, graph.features.extracted(seed.item, feature).facts, interest.topic),
    ];
  }
  const { parent, down } = interest;
  const [{ interest: child, link }] = interest.children;
  return [
    ...stepsToInterest(graph, user, child),
    factStep(graph, link.fact, child.topic, parent, !link.inverse),
    ...(down ? [factStep(graph, down.fact, parent, down.to, down.inverse)] : []),
  ];
}

/** How many items an interest rests on. What was stated needs none. */
export const supportOf = (interest: KnownInterest): number =>
  interest.basis === 'inferred'
    ? sum(interest.children.map((child) => supportOf(child.interest)))
    : interest.basis === 'learned'
      ? interest.seeds.length
      : Infinity;

const SHRINKAGE = 3;

/** From 0 to 1. One liked film makes a weight of 1, and little reason to believe it. */
export const confidenceIn = (interest: KnownInterest): number => 1 - SHRINKAGE / (supportOf(interest) + SHRINKAGE);
