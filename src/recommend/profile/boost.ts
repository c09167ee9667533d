import type { Localized } from '../../knowledge/definitions/localized.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { SentenceShape } from '../../knowledge/definitions/wording.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Trace } from '../paths/path.js';

/** An amount that some items' scores gain or lose, outside the blend, by one path each. */
export interface Boost {
  readonly kind: PathKind;
  readonly weight: number;
  readonly items: BitSet;
  /** From 0 to 1, where the items get different shares of the weight. */
  readonly shareOf?: (item: Node) => number;
  readonly traceTo: (item: Node) => Trace;
}

export const boostTo = ({ weight, shareOf }: Boost, item: Node): number => (shareOf ? weight * shareOf(item) : weight);

/** For a boost whose path has no steps. */
export const saying =
  (shape: SentenceShape, ownWords?: readonly Localized[]) =>
  (item: Node): Trace => ({ steps: [], wording: { shape, item, ownWords } });

export function totalBoost(boosts: readonly Boost[], item: Node): number {
  let total = 0;
  for (const boost of boosts) if (boost.items.has(item)) total += boostTo(boost, item);
  return total;
}
