import type { FittedSources } from '../../knowledge/definitions/learned.js';
import { cached } from '../../knowledge/index/caches.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { REGISTRY, type Registration } from '../../recommend/sources/registry.js';
import { TrainingSet } from '../../recommend/sources/training-set.js';

/** Rarer predicates share one weight, since there is too little to learn theirs from. */
const WEIGHTED_PROPERTY_PATHS = 20;

const trainingSetOf = cached(['interactions'], (graph: UserItemGraph) => new TrainingSet(graph));

type Choice = (source: Registration) => unknown;

export const trainingItems = (graph: UserItemGraph): Term[] =>
  trainingSetOf(graph).items.map((item) => graph.terms.term(item));

export const fittedBy = (graph: UserItemGraph, isWanted: Choice): FittedSources['fitted'] =>
  Object.fromEntries(REGISTRY.filter(isWanted).map(({ source }) => [source.name, source.fit?.(trainingSetOf(graph))]));

export const fitSources = (graph: UserItemGraph, isWanted: Choice = () => true): FittedSources => ({
  items: trainingItems(graph),
  fitted: fittedBy(graph, isWanted),
});

/** The sources as they would nearly be if these items had no feedback, for far less than fitting them again. */
export function withoutItems(
  graph: UserItemGraph,
  { items, fitted }: FittedSources,
  hidden: ReadonlySet<Node>,
): FittedSources {
  const nodes = items.map((item) => graph.terms.find(item)).map((node) => (hidden.has(node) ? NONE : node));
  const refitted = ({ source }: Registration) => {
    const state = fitted[source.name];
    return [source.name, state && (source.refit?.(state, graph, nodes) ?? state)] as const;
  };
  return { items: nodes.map((node) => graph.terms.term(node)), fitted: Object.fromEntries(REGISTRY.map(refitted)) };
}

/** The predicates that items use most. */
export function commonPropertyPaths({ features, terms }: ItemGraph): Term[] {
  const propertyPaths = new Set(Array.from({ length: features.highest }, (_, n) => features.propertyPath.get(n + 1)));
  return [...propertyPaths]
    .filter((propertyPath) => features.uses(propertyPath) > 0)
    .sort((a, b) => features.uses(b) - features.uses(a) || terms.compare(a, b))
    .slice(0, WEIGHTED_PROPERTY_PATHS)
    .map((propertyPath) => terms.term(propertyPath));
}
