import { isWithin } from '../../knowledge/constraints/clauses.js';
import type { SentenceShape } from '../../knowledge/definitions/wording.js';
import { isChain } from '../../knowledge/index/features/property-path.js';
import { EVERYTHING, readsPropertyPath, showsFact, showsRow, type Scope } from '../../knowledge/index/privacy/scope.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { isLiteral } from '../../knowledge/rdf/term.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import type { Step, Trace, Wording } from '../paths/path.js';
import type { WeightedPath } from '../paths/weighted-path.js';

/** For a path that starts from no item or topic. Any other is FEATURED. */
const PLAINER: Partial<Record<SentenceShape, SentenceShape>> = {
  SIMILAR_CONTEXT: 'SIMILAR_CONTEXT',
  SHARED_ATTRIBUTE: 'SIMILAR_PROFILE',
  SHARED_INTEREST: 'SIMILAR_PROFILE',
  GROUP_LIKES: 'GROUP_LIKES',
  GROUP_DISLIKES: 'GROUP_DISLIKES',
  ATTRIBUTE_RATED_HIGHER: 'GROUP_LIKES',
  ATTRIBUTE_RATED_LOWER: 'GROUP_DISLIKES',
  AVOIDANCE: 'HELD_BACK',
};

/** In these the property is the asker's own, and in all others it is an item's. */
const OF_THE_ASKER: readonly SentenceShape[] = [
  'SHARED_ATTRIBUTE',
  'SHARED_INTEREST',
  'ATTRIBUTE_RATED_HIGHER',
  'ATTRIBUTE_RATED_LOWER',
  'SIMILAR_CONTEXT',
];

export const showsStep = (graph: Statements, scope: Scope, { from, predicate, to, inverse }: Step): boolean =>
  inverse ? showsFact(graph, scope, to, predicate, from) : showsFact(graph, scope, from, predicate, to);

/** The same, without the withdrawn items other than those that were asked about. */
export const withoutWithdrawn = ({ withdrawn }: ItemGraph, scope: Scope, ...asked: Node[]): Scope => ({
  sees: (node) => scope.sees(node) && (asked.includes(node) || !withdrawn.has(node)),
  reads: (subject, predicate) => scope.reads(subject, predicate),
  follows: (chain) => scope.follows(chain),
  knowsTopic: (id) => scope.knowsTopic(id),
});

const showsValue = ({ terms }: Statements, scope: Scope, node?: Node) =>
  !node || isLiteral(terms.term(node)) || scope.sees(node);

/** Whether the feature that a path arrives through is open. It spares making the path's steps, unless it is a chain. */
export function mayNameFeature(graph: ItemGraph, scope: Scope, item: Node, path: WeightedPath): boolean {
  const propertyPath = graph.features.propertyPath.get(path.feature);
  if (isChain(graph.terms, propertyPath)) return isOpen(graph, scope, path.trace());
  return (
    readsPropertyPath(graph, scope, item, propertyPath) &&
    showsValue(graph, scope, graph.features.value.get(path.feature))
  );
}

function isOpen(graph: Statements, scope: Scope, { steps, wording }: Trace): boolean {
  const { terms } = graph;
  const { shape, seed, value, ancestor, predicate, item, where: constraint } = wording;
  // The sentence of a rule is made from its premises. Those of other conclusions are only shown one by one.
  const premises = steps.flatMap((step) =>
    terms.term(step.predicate).startsWith(semrec('')) ? (step.premises ?? []) : [],
  );
  return (
    steps.every((step) => showsStep(graph, scope, step)) &&
    premises.every((fact) => showsRow(graph, scope, fact)) &&
    [seed, value, ancestor].every((node) => showsValue(graph, scope, node)) &&
    (!predicate || readsPropertyPath(graph, scope, OF_THE_ASKER.includes(shape) ? steps[0].from : item, predicate)) &&
    (!constraint || isWithin(scope, constraint))
  );
}

/** The trace itself, or where it passes through something closed or withdrawn, a true one that names none of that. */
export function redacted(graph: ItemGraph, readers: Scope, trace: Trace): Trace {
  if (readers === EVERYTHING && graph.withdrawn.isEmpty) return trace;
  const { shape, item, seed, cause, rating, event, count } = trace.wording;
  const scope = withoutWithdrawn(graph, readers, item);
  if (isOpen(graph, scope, trace)) return trace;

  const link = (from: Node, name: string): Step => ({
    from,
    predicate: graph.terms.intern(semrec(name)),
    to: item,
    inverse: false,
    origin: 'INFERRED',
  });
  const [first] = trace.steps;
  const user = first && graph.users.has(first.from) && scope.sees(first.from) ? first.from : undefined;
  const direct = (wording: Omit<Wording, 'item'>): Trace => ({
    steps: [link(user ?? graph.terms.intern(semrec('visitor')), 'isLedTo')],
    wording: { ...wording, item, isRedacted: true },
  });

  if (!seed || !cause) return direct({ shape: PLAINER[shape] ?? 'FEATURED', count });
  // To name the topic would tell that the item has it.
  if (cause.endsWith('INTEREST')) return direct({ shape: 'UNNAMED_INTEREST', cause });
  if (!scope.sees(seed)) return direct({ shape: 'UNNAMED_SEED', cause, event });
  return {
    steps: [...(user && first.to === seed ? [first] : []), link(seed, 'isSimilarTo')],
    wording: { shape: 'UNNAMED_LIKENESS', item, seed, cause, rating, event, isRedacted: true },
  };
}
