import type { Term } from '../rdf/term.js';

/** A bare `name` stands for whatever is called so, in any vocabulary and letter case, and for the same word as text. */
export type Argument = { readonly variable: string } | { readonly term: Term } | { readonly name: string };

export interface Call {
  readonly builtIn: string;
  readonly args: readonly Argument[];
  readonly place?: string;
}
