import { addTo } from '../../collections.js';
import { Adjacency } from '../../graph/tables/adjacency.js';
import type { Node } from '../../graph/tables/dictionary.js';
import type { EvidenceSource } from '../source.js';
import { contextAround, ContextComparison, startsOf } from './contexts.js';
import { choicesOf, walkThrough } from './group.js';

const NEIGHBOURS = 50;

/** An item's relevance is the sum, over similar users, of their similarity times their connectivity to it. */
export const resourceContexts: EvidenceSource = {
  name: 'resourceContexts',
  kind: 'SIMILAR_TASTE',
  walk(viewpoint) {
    const { graph, profile, minGroupSize } = viewpoint;
    const own = contextAround(graph, startsOf(graph, profile));
    const people = new ContextComparison(graph, profile.user, own, minGroupSize).mostSimilar(NEIGHBOURS);
    const distances = new Map<Node, number[]>();
    for (const { context } of people)
      for (const [node, distance] of context) if (graph.items.has(node)) addTo(distances, node, distance);
    for (const all of distances.values()) all.sort((a, b) => a - b);

    const connectivity = new Adjacency();
    for (const [n, { context }] of people.entries()) {
      for (const [node, distance] of context) {
        // Nobody counts as nearer than the last person needed, or what one of them likes would stand out.
        const nearest = distances.get(node)?.at(minGroupSize - 1);
        // An item that a fact ties to the asker is as good as seen, even without feedback.
        const isOwn = own.get(node) === 1 && !profile.seeds.has(node);
        // A stance of 0.5 is a whole choice, so the item counts 1 over its distance squared.
        if (nearest && !isOwn) connectivity.add(n, node, 0.5 / Math.max(distance, nearest) ** 2);
      }
    }
    const choices = choicesOf(
      viewpoint,
      people.map(({ weight }, n) => ({ node: n, weight })),
      connectivity,
    );
    return walkThrough(viewpoint, choices, 'sharesContextWith', 'SIMILAR_CONTEXT');
  },
};
