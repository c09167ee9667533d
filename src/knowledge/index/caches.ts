import { memo } from '../../common/collections.js';
import type { Caches, Dependency, Effect } from './derived.js';
import type { Node } from './tables/dictionary.js';

// For the layers above the graph: each graph gets a cache of its own, which it keeps current with its other indexes.

interface HasCaches {
  readonly caches: Caches;
}

export function cached<G extends HasCaches, T>(
  dependsOn: readonly Dependency[],
  create: (graph: G) => T,
  update?: (cache: T) => Effect,
): (graph: G) => T {
  const byGraph = new WeakMap<Caches, { readonly value: T }>();
  const addTo = (graph: G) =>
    memo(byGraph, graph.caches, () => graph.caches.add({ dependsOn, create: () => create(graph), update }));
  return (graph) => (byGraph.get(graph.caches) ?? addTo(graph)).value;
}

/** Making a summary of them takes about a hundredth as long. */
const STATEMENTS_A_MS_OF_LAG = 100;

/**
 * A summary that is too slow to make after every write. It catches up after a while that grows with the data, or at
 * once where it `isFarBehind`. So threads that made theirs at different moments soon agree.
 */
export function lagging<G extends HasCaches & { readonly statementCount: number }, T>(
  dependsOn: readonly Dependency[],
  create: (graph: G) => T,
  isFarBehind?: (summary: T) => boolean,
): (graph: G) => T {
  const fresh = (graph: G) => ({ summary: create(graph), madeAt: Date.now(), isBehind: false });
  const entryOf = cached(dependsOn, fresh, (entry) => {
    entry.isBehind = true;
    return isFarBehind?.(entry.summary) ? 'stale' : 'unchanged';
  });
  return (graph) => {
    const entry = entryOf(graph);
    const isDue = entry.isBehind && Date.now() - entry.madeAt >= graph.statementCount / STATEMENTS_A_MS_OF_LAG;
    return (isDue ? Object.assign(entry, fresh(graph)) : entry).summary;
  };
}

/** Counted in the elements of its lists. Each thread has its own. */
const MAX_SIZE = 100_000;

/** A list for each node that is asked about. */
export function cachedByNode<G extends HasCaches, T>(
  dependsOn: readonly Dependency[],
  read: (graph: G, node: Node) => readonly T[],
): (graph: G, node: Node) => readonly T[] {
  const cacheOf = cached(dependsOn, () => ({ lists: new Map<Node, readonly T[]>(), size: 0 }));
  return (graph, node) => {
    const cache = cacheOf(graph);
    const known = cache.lists.get(node);
    if (known) return known;
    if (cache.size > MAX_SIZE) Object.assign(cache, { lists: new Map(), size: 0 });
    const list = read(graph, node);
    cache.lists.set(node, list);
    cache.size += 4 + list.length;
    return list;
  };
}
