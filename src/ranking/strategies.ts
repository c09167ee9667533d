import { likedLinks } from '../evidence/behaviour/also-chosen.js';
import { carriedFacts, carriedLinks } from '../evidence/behaviour/carried.js';
import { broadTaste, fineTaste, middleTaste } from '../evidence/behaviour/overall-taste.js';
import { predictedTaste } from '../evidence/behaviour/predicted-taste.js';
import { resourceContexts } from '../evidence/behaviour/resource-context.js';
import { profileNeighbours, sharedAttributes } from '../evidence/behaviour/similar-profile.js';
import { closeNeighbours } from '../evidence/behaviour/similar-taste.js';
import { circle, friends } from '../evidence/behaviour/social.js';
import { directLinks } from '../evidence/direct-link.js';
import { interests } from '../evidence/interest.js';
import { suggestions } from '../evidence/rules.js';
import { sharedFacts } from '../evidence/shared-fact.js';
import { joined, type EvidenceSource } from '../evidence/source.js';
import { inferredInterests, taxonomyMatches } from '../evidence/taxonomy-match.js';
import { trending } from '../evidence/trending.js';
import { NO_NORMS, USUAL_BLEND, type Blend } from './blend.js';
import { Mix } from './mix.js';

export const STRATEGIES = [
  'AUTO',
  'INTEREST_PATHS',
  'TAXONOMY',
  'CONTENT',
  'COLLABORATIVE',
  'RESOURCE_CONTEXT',
  'DEMOGRAPHIC',
  'POPULAR',
] as const;
export type Strategy = (typeof STRATEGIES)[number];

function rawBlend(sources: readonly EvidenceSource[], countsPopularity = false): Blend {
  const mix = Mix.raw(sources.length + Number(countsPopularity));
  return { sources, countsPopularity, norms: NO_NORMS, facetWeight: () => 1, mixFor: () => mix };
}

/** Training changes only AUTO's. */
export const BLENDS: Record<Strategy, Blend> = {
  AUTO: USUAL_BLEND,
  INTEREST_PATHS: rawBlend([interests]),
  TAXONOMY: rawBlend([taxonomyMatches]),
  CONTENT: rawBlend([sharedFacts, directLinks, suggestions]),
  COLLABORATIVE: rawBlend([likedLinks, closeNeighbours]),
  RESOURCE_CONTEXT: rawBlend([resourceContexts]),
  DEMOGRAPHIC: rawBlend([profileNeighbours, sharedAttributes]),
  POPULAR: rawBlend([], true),
};

const OF_OTHERS_ALONE: readonly EvidenceSource[] = [
  inferredInterests,
  carriedFacts,
  carriedLinks,
  broadTaste,
  middleTaste,
  fineTaste,
  predictedTaste,
  profileNeighbours,
  sharedAttributes,
  friends,
  circle,
  trending,
];

/** "More like this" is about the item. What training learned of people with one like would fill it with hits. */
export const SIMILARITY_BLEND: Blend = {
  ...USUAL_BLEND,
  sources: USUAL_BLEND.sources.map((source) =>
    OF_OTHERS_ALONE.includes(source) ? { ...source, walk: () => joined([]) } : source,
  ),
};
