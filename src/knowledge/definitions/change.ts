import type { Quad } from '../rdf/term.js';

/** Writes that need no staging belong to this generation, which is always published. */
export const DIRECT = 0;

/** A quad of the record. Its graph names its source (see source.ts); its generation, the import that brought it. */
export interface StoredQuad extends Quad {
  readonly generation: number;
}

export interface Change {
  readonly remove: Iterable<StoredQuad>;
  readonly add: Iterable<StoredQuad>;
}

export interface ListedChange extends Change {
  readonly remove: readonly StoredQuad[];
  readonly add: readonly StoredQuad[];
}

export interface WriteResult {
  readonly added: number;
  readonly removed: number;
}
