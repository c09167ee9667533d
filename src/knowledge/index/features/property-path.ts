import type { Dictionary, Node } from '../tables/dictionary.js';

// A property path is one predicate, or a node that stands for several in a row.

export const propertyPathOf = (terms: Dictionary, predicates: readonly Node[]): Node =>
  predicates.length === 1 ? predicates[0] : terms.intern(predicates.map((node) => terms.term(node)).join(' '));

export const isChain = (terms: Dictionary, propertyPath: Node): boolean => terms.term(propertyPath).includes(' ');

export const predicatesOf = (terms: Dictionary, propertyPath: Node): Node[] =>
  terms
    .term(propertyPath)
    .split(' ')
    .map((iri) => terms.find(iri));
