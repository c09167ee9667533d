import type { Term } from '../rdf/term.js';

export interface MatchCandidate {
  readonly iri: Term;
  readonly label: string;
  /** What speaks for it and against it. */
  readonly why: string;
}

/** What came of looking for one item at a web source, and what the admin said to that. */
export interface Match {
  readonly source: string;
  /** The best first. */
  readonly candidates: readonly MatchCandidate[];
  readonly link?: Term;
  /** Why the link was made, or why none was. */
  readonly why: string;
  readonly rejected: readonly Term[];
}

export const MATCH_STATUSES = ['LINKED', 'DOUBTFUL', 'REJECTED', 'NOT_FOUND'] as const;
export type MatchStatus = (typeof MATCH_STATUSES)[number];

export const readMatch = (json: string): Match => JSON.parse(json) as Match;
