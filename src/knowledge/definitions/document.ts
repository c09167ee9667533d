import type { Term } from '../rdf/term.js';
import type { IdScheme } from './web-source.js';

/** A question to the Web of Data. */
export type Lookup =
  /** `as` files the answer under another name of the same thing. */
  | { readonly type: 'description'; readonly about: Term; readonly as?: Term }
  | { readonly type: 'openId'; readonly about: Term; readonly source: string }
  /** `class` may be several, with spaces between. A `scan` finds names that are spelled otherwise, at a higher cost. */
  | { readonly type: 'name' | 'scan'; readonly name: string; readonly class: string; readonly source: string }
  | { readonly type: 'id'; readonly scheme: IdScheme; readonly id: string; readonly source: string };

/** What a source offers for a name or an identifier. */
export interface Hit {
  readonly iri: Term;
  readonly labels: readonly string[];
  readonly otherNames: readonly string[];
}

/** What a document says of a thing that may not count as a fact, since anybody could say it. */
export interface Claims {
  readonly sameAs: readonly Term[];
  readonly interests: readonly { readonly topic: Term; readonly weight: number; readonly context?: string }[];
}

/** What the cache knows of a document beside its facts. Times are in milliseconds. */
export interface CachedDocument {
  /** Names its graph: the URL that was asked for, or an endpoint with the question as a fragment. */
  readonly id: string;
  readonly lookup: Lookup;
  /** A checksum of the request, which changes with the source's template. */
  readonly request: number;
  /** Nothing is asked again before this time, whether the last try worked or not. */
  readonly freshUntil: number;
  /** Why the last try failed. */
  readonly failure?: string;
  /** Its source has withdrawn it. */
  readonly isGone?: boolean;
  /** Absent where no try has worked. */
  readonly copy?: Copy;
}

export interface Copy {
  /** Where the redirects ended. */
  readonly url: string;
  readonly fetchedAt: number;
  readonly lifetime: number;
  readonly etag?: string;
  readonly lastModified?: string;
  readonly facts: number;
  readonly bytes: number;
  readonly claims: Readonly<Partial<Record<Term, Claims>>>;
  readonly hits?: readonly Hit[];
}

export const readDocument = (json: string): CachedDocument => JSON.parse(json) as CachedDocument;

/** What a profiler works out about one thing: its public names, its match by name, or a user's interests. */
export const FINDINGS = ['names', 'match', 'interests'] as const;
export type Finding = (typeof FINDINGS)[number];
