import type { Revision } from '../../knowledge/writing/revision.js';
import type { PlacedModel } from '../../recommend/ranking/placed-model.js';
import type { Caller } from '../access/caller.js';
import type { Answer, Variables } from '../graphql/executor.js';
import type { OperationText } from '../graphql/operations.js';

// A reader gets these in the order in which they were sent. So it has every acknowledged write before the next query.

/** The graph and the model of one moment. Their bulk is in shared memory. */
export interface Base {
  readonly parts: unknown[];
  readonly model: PlacedModel;
}

/** A valid query, from a caller who has been admitted. */
export interface Query {
  readonly text: OperationText;
  readonly variables: Variables;
  readonly caller: Caller;
}

export type ToReader =
  { readonly base: Base } | { readonly revisions: readonly Revision[] } | { readonly queries: readonly Query[] };

/** To a base, and to a batch of queries. The answers are those of its first queries, and at least one. */
export type FromReader = 'loaded' | readonly Answer[];

export interface ReaderData {
  readonly subgraph?: boolean;
  readonly logLevel: string;
  readonly listKey: string;
  /** In shared memory. Its one number says which query of its batch the reader is at. */
  readonly progress: Int32Array;
}
