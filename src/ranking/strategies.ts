import { directLinks } from '../evidence/direct-link.js';
import { interests } from '../evidence/interest.js';
import { sharedFacts } from '../evidence/shared-fact.js';
import type { EvidenceSource } from '../evidence/source.js';

export const STRATEGIES = ['AUTO', 'INTEREST_PATHS', 'CONTENT', 'POPULAR'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** Turns the total of a source's positive paths, or of its negative ones, into its share of the score. */
export type Curve = (total: number) => number;

export interface Blend {
  readonly sources: readonly { readonly source: EvidenceSource; readonly curve: Curve }[];
  /** Where present, popularity counts, and fills the list when nothing else reaches an item. */
  readonly popularity?: Curve;
}

const raw: Curve = (total) => total;

/** Grows in step with a total up to its typical size, and slowly after, so that no one source drowns the others. */
const diminishing =
  (weight: number, typical: number): Curve =>
  (total) =>
    weight * Math.log1p(total / typical);

export const BLENDS: Record<Strategy, Blend> = {
  AUTO: {
    sources: [
      { source: interests, curve: diminishing(1, 0.2) },
      { source: sharedFacts, curve: diminishing(1, 0.3) },
      { source: directLinks, curve: diminishing(0.5, 0.3) },
    ],
    popularity: diminishing(0.5, 3),
  },
  INTEREST_PATHS: { sources: [{ source: interests, curve: raw }] },
  CONTENT: { sources: [sharedFacts, directLinks].map((source) => ({ source, curve: raw })) },
  POPULAR: { sources: [], popularity: raw },
};
