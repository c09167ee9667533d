import type { Graph } from '../../graph/graph.js';
import type { Node } from '../../graph/tables/dictionary.js';
import type { LinkKind } from '../../model/learned.js';
import { semrec } from '../../rdf/vocabulary.js';
import type { Reason, Step } from '../path.js';
import { pullOf, seedWording, stepToSeed, type Seed } from '../profile.js';
import type { EvidenceSource } from '../source.js';
import { groupNode, learnedStep } from './group.js';
import { Quorum } from './item-links.js';

/** The facet of seeds that were disliked. Unless training finds that they predict likes, it counts for next to nothing. */
export const DISLIKED = semrec('disliked');

export function stepsThroughPeople(graph: Graph, from: Node, people: number, to: Node): Step[] {
  const group = groupNode(graph, people);
  return [learnedStep(graph, from, 'know', group, true), learnedStep(graph, group, 'chose', to)];
}

export function alsoChosenReason(
  graph: Graph,
  user: Node,
  seed: Seed,
  count: number,
  item: Node,
  isAgainst = false,
): Reason {
  return {
    steps: [...stepToSeed(graph, user, seed), ...stepsThroughPeople(graph, seed.item, count, item)],
    wording: { shape: isAgainst ? 'ALSO_CHOSEN_AGAINST' : 'ALSO_CHOSEN', ...seedWording(seed), count, item },
  };
}

/** Seed → the people who know it → item, along the links that training found. */
const linkSource = (
  kind: LinkKind,
  weightOf: (seed: Seed) => number,
  facetOf?: (seed: Seed) => string,
): EvidenceSource => ({
  name: `${kind}Links`,
  kind: 'SIMILAR_TASTE',
  walk({ graph, profile, links, minGroupSize }) {
    const quorum = new Quorum(minGroupSize, profile.seeds);
    const starts = (links.has(kind) ? [...profile.seeds.values()] : [])
      .map((seed) => ({ seed, weight: weightOf(seed), facet: facetOf && graph.terms.intern(facetOf(seed)) }))
      .filter(({ weight }) => weight !== 0);
    return {
      accumulate(sinkFor) {
        for (const { seed, weight, facet } of starts) links.spread(kind, seed.item, weight, quorum, sinkFor(facet));
      },
      pathsTo: (item) =>
        starts.flatMap(({ seed, weight, facet }) => {
          const link = links.between(kind, seed.item, item, quorum);
          if (!link) return [];
          const reason = (isAgainst: boolean) =>
            alsoChosenReason(graph, profile.user, seed, link.people, item, isAgainst);
          return [{ weight: weight * link.weight, facet, via: [seed.item], reason }];
        }),
    };
  },
});

const kindFacet = ({ kind }: Seed) => semrec(kind === 'VIEW' ? 'viewed' : kind === 'CONSUME' ? 'consumed' : 'liked');

export const likedLinks = linkSource('liked', pullOf, kindFacet);

export const walkLinks = linkSource('walk', pullOf, kindFacet);

/** What somebody bothered to try says where their interests lie, even if it let them down. */
export const seenLinks = linkSource(
  'seen',
  ({ recency = 1 }) => recency,
  (seed) => (seed.weight > 0 ? kindFacet(seed) : seed.weight < 0 ? DISLIKED : semrec('ratedLow')),
);
