import type { Graph } from '../../graph/graph.js';
import type { Node } from '../../graph/tables/dictionary.js';
import type { LinkKind } from '../../model/learned.js';
import type { Term } from '../../rdf/term.js';
import { semrec } from '../../rdf/vocabulary.js';
import type { Reason, Step } from '../path.js';
import { pullOf, seedWording, stepToSeed, type Seed } from '../profile.js';
import type { EvidenceSource } from '../source.js';
import type { Viewpoint } from '../viewpoint.js';
import { groupNode, learnedStep } from './group.js';
import { Quorum } from './item-links.js';

const [DISLIKED, RATED_LOW] = [semrec('disliked'), semrec('ratedLow')];

/** Unless training finds that these predict likes, they count for next to nothing. */
export const LETDOWNS = [DISLIKED, RATED_LOW];

/** Training weighs each kind of feedback, and uses by whether they are many or few for this person. */
function feedbackFacets({ profile }: Viewpoint): (seed: Seed) => Term {
  const counts = Float64Array.from(
    [...profile.seeds.values()].filter(({ kind }) => kind === 'CONSUME'),
    ({ value = 1 }) => value,
  ).sort();
  const usual = counts[counts.length >> 1];
  return ({ kind, weight, value = 1 }) => {
    if (weight <= 0) return weight < 0 ? DISLIKED : RATED_LOW;
    if (kind === 'CONSUME')
      return semrec(value > 1.5 * usual ? 'usedMuch' : value < usual / 1.5 ? 'usedLittle' : 'used');
    return semrec(kind === 'VIEW' ? 'viewed' : weight < 1 ? 'ratedWell' : 'liked');
  };
}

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
    wording: {
      shape: isAgainst ? 'ALSO_CHOSEN_AGAINST' : 'ALSO_CHOSEN',
      ...seedWording(seed),
      isLetdown: seed.weight <= 0,
      count,
      item,
    },
  };
}

/** Seed → the people who know it → item, along the links that training found. */
const linkSource = (kind: LinkKind, weightOf: (seed: Seed) => number): EvidenceSource => ({
  name: `${kind}Links`,
  kind: 'SIMILAR_TASTE',
  walk(viewpoint) {
    const { graph, profile, links, minGroupSize } = viewpoint;
    const facetOf = viewpoint.once(feedbackFacets);
    const quorum = new Quorum(minGroupSize, profile.seeds, graph.tastes);
    const starts = (links.has(kind) ? [...profile.seeds.values()] : [])
      .map((seed) => ({
        seed,
        weight: weightOf(seed),
        facet: kind !== 'seen' && seed.weight < 0 ? undefined : graph.terms.intern(facetOf(seed)),
      }))
      .filter(({ weight }) => weight !== 0);
    return {
      accumulate(sinkFor, items) {
        const only = links.maskOf(items);
        for (const { seed, weight, facet } of starts)
          links.spread(kind, seed.item, weight, quorum, sinkFor(facet), only);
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

export const likedLinks = linkSource('liked', pullOf);

export const walkLinks = linkSource('walk', pullOf);

/** What somebody bothered to try says where their interests lie, even if it let them down. */
export const seenLinks = linkSource('seen', ({ recency = 1 }) => recency);
