import type { Adjacency } from '../../../knowledge/index/tables/adjacency.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { NodeSet } from '../../../knowledge/index/tables/node-set.js';
import type { Seed } from '../../profile/profile.js';
import type { ScoringContext } from '../../sources/context.js';
import type { Segment } from './parameters.js';

const COLD_ITEM = 1;
const CROSS_DOMAIN = 2;
const REPEAT = 4;
/** An item's flags are a number below this. */
export const SEGMENTS = 2 * REPEAT;

export type UserSegment = Pick<Segment, 'history' | 'userZScores' | 'hasCart'>;

/** The segment of one person and an item with these flags. */
export const segmentOf = ({ history, userZScores, hasCart }: UserSegment, flags: number): Segment => ({
  history,
  userZScores,
  hasCart,
  isColdItem: (flags & COLD_ITEM) > 0,
  isCrossDomain: (flags & CROSS_DOMAIN) > 0,
  isRepeat: (flags & REPEAT) > 0,
});

/** Tells which segment each item is in for one profile. */
export class Segments {
  readonly #familiar: NodeSet[];
  readonly #unfamiliar: NodeSet[];

  readonly #byItem: Adjacency;

  readonly #repeatable?: ReadonlyMap<Node, Seed>;

  constructor({ graph, seeds, profile }: ScoringContext) {
    this.#repeatable = profile.includesSeen ? profile.seeds : undefined;
    this.#byItem = graph.interactions.byItem;
    const domains = seeds.length > 0 ? graph.domains.apart : [];
    this.#familiar = domains.filter((domain) => seeds.some(({ item }) => domain.has(item)));
    this.#unfamiliar = domains.filter((domain) => !this.#familiar.includes(domain));
  }

  get hasCrossDomain(): boolean {
    return this.#unfamiliar.length > 0;
  }

  flagsOf(item: Node): number {
    const isCrossDomain =
      this.hasCrossDomain &&
      this.#unfamiliar.some((domain) => domain.has(item)) &&
      !this.#familiar.some((domain) => domain.has(item));
    return (
      (this.#byItem.count(item) === 0 ? COLD_ITEM : 0) +
      (isCrossDomain ? CROSS_DOMAIN : 0) +
      (this.#repeatable?.has(item) ? REPEAT : 0)
    );
  }
}
