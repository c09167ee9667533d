import { isLiteral } from '../../rdf/term.js';
import { isChain, predicatesOf } from '../features/property-path.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';

/** What may be named in the answers to one caller. */
export interface Scope {
  /** Whether they may know of this item, person, resource, property or plain value. */
  sees(node: Node): boolean;
  /** Whether they may read what a thing that they see has for this property. */
  reads(subject: Node, predicate: Node): boolean;
  /** Whether they may filter, sort and count items by this chain of properties. */
  follows(chain: readonly string[]): boolean;
  /** Whether they may know of the topic with this id. */
  knowsTopic(id: string): boolean;
}

export interface Scoped {
  /** The guard adds it to the request of a user or the public. */
  readonly scope?: Scope;
}

/** The admin's. */
export const EVERYTHING: Scope = { sees: () => true, reads: () => true, follows: () => true, knowsTopic: () => true };

/** A plain value is as open as the property that has it. */
export const showsFact = ({ terms }: Statements, scope: Scope, subject: Node, predicate: Node, object: Node): boolean =>
  scope.sees(subject) && scope.reads(subject, predicate) && (isLiteral(terms.term(object)) || scope.sees(object));

export function showsRow(graph: Statements, scope: Scope, fact: Row): boolean {
  const [subject, predicate, object] = graph.facts.nodesAt(fact);
  return showsFact(graph, scope, subject, predicate, object);
}

export const readsPropertyPath = ({ terms }: Statements, scope: Scope, subject: Node, propertyPath: Node): boolean =>
  scope === EVERYTHING ||
  (isChain(terms, propertyPath)
    ? predicatesOf(terms, propertyPath).every((predicate) => scope.reads(subject, predicate))
    : scope.reads(subject, propertyPath));
