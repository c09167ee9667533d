import type { MessagePort } from 'node:worker_threads';
import type { Quad } from '../../knowledge/rdf/term.js';
import type { Pattern } from './matching.js';

export interface SparqlTask {
  readonly query: string;
  readonly maxRows: number;
  /** For reading the index, which stays in the main thread. */
  readonly port: MessagePort;
}

/** The pages of one pattern are asked for under one `cursor`. */
export type IndexRequest = { readonly pattern: Pattern; readonly cursor?: number };

/** Replies come in the order of the requests. */
export type IndexReply = { readonly count: number; readonly quads: readonly Quad[]; readonly isLast: boolean };

export type SparqlAnswer = { readonly type: string; readonly body: string };
