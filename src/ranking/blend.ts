import { LETDOWNS, likedLinks, seenLinks, walkLinks } from '../evidence/behaviour/also-chosen.js';
import { carriedFacts, carriedLinks } from '../evidence/behaviour/carried.js';
import { broadTaste, fineTaste, middleTaste } from '../evidence/behaviour/overall-taste.js';
import { predictedTaste } from '../evidence/behaviour/predicted-taste.js';
import { profileNeighbours, sharedAttributes } from '../evidence/behaviour/similar-profile.js';
import { allNeighbours, closeNeighbours } from '../evidence/behaviour/similar-taste.js';
import { circle, friends } from '../evidence/behaviour/social.js';
import { directLinks } from '../evidence/direct-link.js';
import { interests } from '../evidence/interest.js';
import { suggestions } from '../evidence/rules.js';
import { likedShares, sharedFacts } from '../evidence/shared-fact.js';
import type { EvidenceSource } from '../evidence/source.js';
import { inferredInterests } from '../evidence/taxonomy-match.js';
import { trending } from '../evidence/trending.js';
import type { LearnedBlend } from '../model/learned.js';
import type { Term } from '../rdf/term.js';
import type { Mix } from './mix.js';
import { BLOCKS, FIRST_HISTORY_BLOCK, Layout, type Situation } from './parameters.js';

export interface Blend {
  readonly sources: readonly EvidenceSource[];
  /** If so, it is the mix's last input, every item has a score, and only the promising ones are given theirs. */
  readonly countsPopularity: boolean;

  readonly norms: LearnedBlend['norms'];
  facetWeight(source: EvidenceSource, facet: Term): number;
  mixFor(situation: Situation): Mix;
}

/** Each unit's worth before training. */
const UNITS = { interests: 1, facts: 1, links: 0.5, taste: 1.2, people: 0.7, popularity: 0.4 };
type Unit = keyof typeof UNITS;

/** AUTO's inputs before training: the unit that each feeds, and the total that counts as 1 there. */
const INPUTS: readonly [source: EvidenceSource, unit: Unit, typical: number][] = [
  [interests, 'interests', 0.2],
  [inferredInterests, 'interests', 0.6],
  [sharedFacts, 'facts', 0.4],
  [likedShares, 'facts', 1],
  [carriedFacts, 'facts', 6],
  [predictedTaste, 'facts', 0.1],
  [directLinks, 'links', 0.3],
  [suggestions, 'links', 0.1],
  [likedLinks, 'taste', 0.06],
  [seenLinks, 'taste', 0.15],
  [walkLinks, 'taste', 0.15],
  [carriedLinks, 'taste', 0.5],
  [closeNeighbours, 'taste', 0.1],
  [allNeighbours, 'taste', 0.3],
  [broadTaste, 'taste', 0.1],
  [middleTaste, 'taste', 0.2],
  [fineTaste, 'taste', 0.2],
  [profileNeighbours, 'people', 0.05],
  [sharedAttributes, 'people', 0.3],
  [friends, 'people', 0.1],
  [circle, 'people', 0.1],
  [trending, 'popularity', 0.3],
];
const TYPICAL_FANS = 3;
/** By length of history: who somebody is says less once we know what they do. */
const PROFILE_FACTORS = [1, 0.4, 0.25, 0.25, 0.25];

export const AUTO_SOURCES = INPUTS.map(([source]) => source);
export const AUTO_LAYOUT = new Layout(INPUTS.length + 1, Object.keys(UNITS).length);

export const usualFacetWeight = (facet: Term): number => (LETDOWNS.includes(facet) ? 0.02 : 1);

/** `spill` is how much of each input the other units get. */
export function usualParameters(spill = 0): Float64Array {
  const parameters = new Float64Array(BLOCKS * AUTO_LAYOUT.size);
  const units = Object.keys(UNITS) as Unit[];
  const inputs = [
    ...INPUTS.map(([, unit, typical]) => ({ unit, typical })),
    { unit: 'popularity', typical: TYPICAL_FANS },
  ];
  inputs.forEach(({ unit, typical }, source) => {
    parameters.set(
      units.map((other) => (other === unit ? 0 : Math.log(spill))),
      source * units.length,
    );
    parameters[AUTO_LAYOUT.gain + source] = -Math.log(typical);
  });
  for (const [source, { kind }] of AUTO_SOURCES.entries()) {
    for (const [knot, factor] of kind === 'SIMILAR_PROFILE' ? PROFILE_FACTORS.entries() : [])
      parameters[(FIRST_HISTORY_BLOCK + knot) * AUTO_LAYOUT.size + AUTO_LAYOUT.gain + source] = Math.log(factor);
  }
  parameters.set(Object.values(UNITS).map(Math.log), AUTO_LAYOUT.outer);
  return parameters;
}

export function autoBlend({ parameters, facets, norms }: Omit<LearnedBlend, 'sources'>): Blend {
  const weights = new Map(AUTO_SOURCES.map(({ name }) => [name, new Map<Term, number>()]));
  for (const { source, facet, weight } of facets) weights.get(source)?.set(facet, weight);

  return {
    sources: AUTO_SOURCES,
    countsPopularity: true,
    norms,
    facetWeight: ({ name }, facet) => weights.get(name)?.get(facet) ?? usualFacetWeight(facet),
    mixFor: (situation) => AUTO_LAYOUT.mixFor(parameters, situation),
  };
}

export const NO_NORMS = { item: [], person: [] };

export const USUAL_BLEND = autoBlend({ parameters: usualParameters(), facets: [], norms: NO_NORMS });
