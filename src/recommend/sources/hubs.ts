import { memo } from '../../common/collections.js';
import { lagging } from '../../knowledge/index/caches.js';
import type { Feature, Features } from '../../knowledge/index/features/features.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';

const MOST_HOLDERS = 2000;
/** A choice may lag only until the number of holders has changed by this share. */
const DRIFT = 0.01;

type Choices = Map<Feature, { readonly count: number; readonly nodes: readonly Node[] }>;

/** They depend on the interactions also so that none reaches a fold that must not see it. */
const choicesIn = lagging(['facts', 'features', 'words', 'interactions'], () => new Map<Features, Choices>());

/**
 * The holders of a feature, or where they are very many, those with the most feedback. So a category of half a million
 * items, or an attribute of half of all users, costs a request no more than a small one.
 */
export function sampledHolders(graph: UserItemGraph, features: Features, feature: Feature): Iterable<Node> {
  const all = features.holders.targetsOf(feature);
  if (all.length <= MOST_HOLDERS) return all;
  const { interactions } = graph;
  const kept = memo(choicesIn(graph), features, (): Choices => new Map());
  if (Math.abs(all.length - (kept.get(feature)?.count ?? 0)) > DRIFT * all.length) kept.delete(feature);
  const { nodes } = memo(kept, feature, () => ({
    count: all.length,
    nodes: topByWeight(
      graph,
      all,
      (node) => 1 + interactions.fans(node) + interactions.byUser.count(node),
      MOST_HOLDERS,
    ).map(({ node }) => node),
  }));
  return nodes.filter((node) => features.held.has(node, feature));
}
