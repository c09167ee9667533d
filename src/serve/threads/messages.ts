import type { Revision } from '../../knowledge/writing/revision.js';
import type { PlacedModel } from '../../recommend/ranking/placed-model.js';
import type { Caller } from '../access/caller.js';
import type { Variables } from '../graphql/executor.js';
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

/** A base and a query each get one reply. */
export type ToReader =
  { readonly base: Base } | { readonly revisions: readonly Revision[] } | { readonly query: Query };

export interface ReaderOptions {
  readonly subgraph?: boolean;
  readonly logLevel: string;
}
