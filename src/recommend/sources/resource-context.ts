import { addTo, memo } from '../../common/collections.js';
import { levelled, supportedGroups } from '../../knowledge/index/interactions/minimum-support.js';
import type { FactGraph } from '../../knowledge/index/readers.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';
import { askerOf, seedWording, stepToSeed, type Profile } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import type { SimilarPerson } from './resource-contexts.js';
import type { Source } from './source.js';
import { groupTerm, learnedStep } from './traces/people.js';

const NEIGHBOURS = 50;

interface Connected extends Weighted {
  readonly person: SimilarPerson;
  readonly distance: number;
}

/** For each item, the people who stand behind it, each with their part of its relevance. */
function connections(context: ScoringContext): Map<Node, Connected[]> {
  const { graph, profile, workspace, minGroupSize } = context;
  const { own, people } = workspace.contexts.compare(graph, profile, NEIGHBOURS, context);
  const byItem = new Map<Node, Connected[]>();
  for (const person of people) {
    const { nodes, distances } = person.context;
    nodes.forEach((item, n) => {
      if (graph.items.has(item))
        addTo(byItem, item, { node: person.node, weight: person.weight, person, distance: distances[n] });
    });
  }
  // An item that a fact ties to the asker is as good as seen, even without feedback.
  own.nodes.forEach((node, n) => own.distances[n] === 1 && !profile.seeds.has(node) && byItem.delete(node));
  for (const [item, all] of byItem) {
    const groups = all.length < minGroupSize ? [] : supportedGroups(context, all, ({ node }) => node);
    const parts = groups.flatMap((group) => {
      // Nobody counts as nearer than the last person needed, or what one of them likes would stand out.
      const nearest = group.map(({ distance }) => distance).sort((a, b) => a - b)[minGroupSize - 1];
      return levelled(context, group).map((one) => ({
        ...one,
        weight: one.weight / Math.max(one.distance, nearest) ** 2,
      }));
    });
    if (parts.length > 0) byItem.set(item, parts);
    else byItem.delete(item);
  }
  return byItem;
}

/** The people behind an item by what of the asker's own they resemble them through, where they are enough to be named. */
function byOrigin(context: ScoringContext, item: Node, connected: readonly Connected[]): Map<Node, Weighted[]> {
  const shares = new Map<Node, Map<Node, number>>();
  for (const { person, weight } of connected) {
    for (const part of person.shared()) {
      const byPerson = memo(shares, part.origin, () => new Map<Node, number>());
      byPerson.set(person.node, (byPerson.get(person.node) ?? 0) + (weight * part.weight) / person.weight);
    }
  }
  const supported = Array.from(shares, ([origin, byPerson]) => {
    const members = Array.from(byPerson, ([node, weight]) => ({ node, weight }));
    return [origin, supportedGroups(context, members, ({ node }) => node).flat()] as const;
  });
  return new Map(supported.filter(([origin, members]) => origin !== item && members.length > 0));
}

const totalOf = (parts: readonly Weighted[]) => parts.reduce((total, { weight }) => total + weight, 0);

/**
 * An item's relevance is the sum, over the users with the most similar resource contexts, of their similarity times
 * their connectivity to it (Dojchinovski and Vitvar 2014).
 */
export const resourceContext: Source = {
  name: 'resourceContext',
  kind: 'SIMILAR_TASTE',
  walk(context) {
    const byItem = connections(context);
    const originsOf = (item: Node) => byOrigin(context, item, byItem.get(item) ?? []);
    return {
      nominate(candidates) {
        for (const [item, parts] of byItem) candidates.add(item, totalOf(parts));
        return true;
      },
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) {
          const total = totalOf(byItem.get(keys[slot]) ?? []);
          const origins = sink.isItemised ? [...originsOf(keys[slot])] : [];
          const named = totalOf(origins.flatMap(([, members]) => members));
          if (origins.length === 0) sink.add(slot, total, 0, NONE, 0, 0);
          for (const [origin, members] of origins) sink.add(slot, (total * totalOf(members)) / named, 0, origin, 0, 0);
        }
      },
      trace({ anchor }, item) {
        const { length } = originsOf(item).get(anchor) ?? byItem.get(item) ?? [];
        return contextTrace(context, anchor, item, length);
      },
    };
  },
};

/** The property that ties the asker to an origin which is no interest of theirs. A sentence may have to keep quiet about it. */
function linkTo(
  { resources, facts, aliases }: FactGraph,
  { user, interests }: Profile,
  origin: Node,
): Node | undefined {
  if (!origin || interests.some(({ topic }) => topic === origin)) return undefined;
  const link = [...resources.factsFrom(user), ...resources.factsTo(user)].find((row) =>
    [facts.subject, facts.object].some((end) => aliases.representative(end.get(row)) === origin),
  );
  return link && facts.predicate.get(link);
}

function contextTrace({ graph, profile }: ScoringContext, origin: Node, item: Node, count: number): Trace {
  const seed = profile.seeds.get(origin);
  const asker = askerOf(graph, profile);
  const group = groupTerm(count);
  const opening = seed
    ? stepToSeed(graph, profile.user, seed)
    : origin
      ? [learnedStep(graph, asker, 'has', origin)]
      : [];
  return {
    steps: [
      ...opening,
      learnedStep(graph, origin || asker, 'sharesContextWith', group),
      learnedStep(graph, group, 'areConnectedTo', item),
    ],
    wording: {
      shape: 'SIMILAR_CONTEXT',
      item,
      count,
      ...(seed ? seedWording(graph, seed) : { seed: origin || undefined, predicate: linkTo(graph, profile, origin) }),
    },
  };
}
