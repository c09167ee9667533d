import { compareText } from '../../common/collections.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from './path.js';

/** What a path from one item says of it and another, where that is no fact. `reasons/language.ts` words each. */
export type PathClaim =
  /** The same people chose both. */
  | 'sharedAudience'
  /** Latent factors put them near each other. */
  | 'likeness'
  /** People went on from the one to the other. */
  | 'followed'
  | 'sharedWords'
  | 'nextInSeries'
  | 'boughtTogether';

/** A path with its share of an item's score. */
export interface WeightedPath {
  readonly kind: PathKind;
  readonly contribution: number;
  /** What of the person's own it belongs to, or NONE. */
  readonly anchor: Node;
  /** The feature of the item that it arrives through, or 0. */
  readonly feature: Feature;
  readonly claim?: PathClaim;
  /** Worked out only for the few paths that are shown. */
  trace(): Trace;
}

/** The paths to one item that belong to one thing of the person's own, or else one path that belongs to nothing. */
export interface PathBundle {
  readonly anchor: Node;
  readonly contribution: number;
  readonly paths: readonly WeightedPath[];
}

export const bundleOf = (kind: PathKind, contribution: number, trace: () => Trace): PathBundle => ({
  anchor: NONE,
  contribution,
  paths: [{ kind, contribution, anchor: NONE, feature: 0, trace }],
});

/** The largest absolute contribution first, and among equals in an order that does not depend on how the data was loaded. */
export const byWeight =
  ({ terms, features }: ItemGraph) =>
  (a: WeightedPath, b: WeightedPath): number =>
    Math.abs(b.contribution) - Math.abs(a.contribution) ||
    terms.compare(a.anchor, b.anchor) ||
    features.compare(a.feature, b.feature) ||
    compareText(a.kind, b.kind);

export function pathsIn(bundles: readonly PathBundle[]): WeightedPath[] {
  const all: WeightedPath[] = [];
  for (const { paths } of bundles) for (const path of paths) all.push(path);
  return all;
}
