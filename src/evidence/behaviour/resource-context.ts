import { Adjacency } from '../../graph/tables/adjacency.js';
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
    // Stances from 0.5 up are whole choices, so this makes an item count 1 over its distance squared.
    const connectivity = new Adjacency();
    for (const [n, { context }] of people.entries()) {
      for (const [node, distance] of context) {
        // An item that a fact ties to the asker is as good as seen, even without feedback.
        const isOwn = own.get(node) === 1 && !profile.seeds.has(node);
        if (graph.items.has(node) && !isOwn) connectivity.add(n, node, 0.5 / distance ** 2);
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
