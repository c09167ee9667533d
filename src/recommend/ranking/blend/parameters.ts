import { ITEM_COVARIATES, USER_COVARIATES } from './covariates.js';
import { Mix } from './mix.js';

/** What is known of the person and of the item, as far as it changes the mix. */
export interface Segment {
  /** How many items the person has seen. */
  readonly history: number;
  /** The z-scores of the person's covariates. */
  readonly userZScores: readonly number[];
  /** Nobody has given feedback on the item. */
  readonly isColdItem: boolean;
  /** The person has seen other things, but none of the item's class. */
  readonly isCrossDomain: boolean;
  /** The person has had the item, and may be offered it again. */
  readonly isRepeat: boolean;
  readonly hasCart: boolean;
}

/** The lengths of history that have parameters of their own. Others lie between two of them. */
export const HISTORY_KNOTS = [0, 2, 8, 32, 128];

// Parameters come in blocks. The first applies always; each other is an offset that a segment adds to it.
export const FIRST_HISTORY_BLOCK = 1;
const FIRST_USER_BLOCK = FIRST_HISTORY_BLOCK + HISTORY_KNOTS.length;
export const COLD_ITEM_BLOCK = FIRST_USER_BLOCK + USER_COVARIATES;
export const CROSS_DOMAIN_BLOCK = COLD_ITEM_BLOCK + 1;
const REPEAT_BLOCK = CROSS_DOMAIN_BLOCK + 1;
const CART_BLOCK = REPEAT_BLOCK + 1;
export const BLOCKS = CART_BLOCK + 1;

/** However little dislikes turn out to predict, they count against an item. */
export const LEAST_AGAINST = 0.03;

/** The blocks that apply, each with its share. */
export function blocksOf({
  history,
  userZScores,
  isColdItem,
  isCrossDomain,
  isRepeat,
  hasCart,
}: Segment): [block: number, share: number][] {
  const below = Math.min(
    HISTORY_KNOTS.findLastIndex((knot) => knot <= history),
    HISTORY_KNOTS.length - 2,
  );
  const [low, high] = [HISTORY_KNOTS[below], HISTORY_KNOTS[below + 1]].map(Math.log1p);
  const upper = Math.min(1, (Math.log1p(history) - low) / (high - low));
  return [
    [0, 1],
    [FIRST_HISTORY_BLOCK + below, 1 - upper],
    [FIRST_HISTORY_BLOCK + below + 1, upper],
    ...userZScores.map((share, n): [number, number] => [FIRST_USER_BLOCK + n, share]),
    [COLD_ITEM_BLOCK, Number(isColdItem)],
    [CROSS_DOMAIN_BLOCK, Number(isCrossDomain)],
    [REPEAT_BLOCK, Number(isRepeat)],
    [CART_BLOCK, Number(hasCart)],
  ];
}

/** Where each parameter lies in a block. All but the exponents are logarithms, which keeps every weight positive. */
export class Layout {
  /** By source: a factor on all of its inner weights. */
  readonly gain: number;
  readonly exponents: number;
  readonly outer: number;
  readonly against: number;
  readonly size: number;

  /** The inner weights come first, by source and then by unit. */
  constructor(
    readonly sources: number,
    readonly units: number,
  ) {
    this.gain = sources * units;
    this.exponents = this.gain + sources;
    this.outer = this.exponents + sources * ITEM_COVARIATES;
    this.against = this.outer + units;
    this.size = this.against + 1;
  }

  /** Only the sources that have an entry in `active` get their weights. By default, all do. */
  mixFor(parameters: Float64Array, segment: Segment, active?: readonly unknown[]): Mix {
    const { size, gain, units, exponents } = this;
    const blocks = blocksOf(segment).filter(([, share]) => share !== 0);
    const block = new Float64Array(size);
    function addUp(start: number, end: number): void {
      for (let k = 0; k < blocks.length; k++) {
        const offset = blocks[k][0] * size;
        const share = blocks[k][1];
        for (let n = start; n < end; n++) block[n] += share * parameters[offset + n];
      }
    }
    for (let source = 0; source < this.sources; source++) {
      if (active && !active[source]) continue;
      addUp(source * units, (source + 1) * units);
      addUp(gain + source, gain + source + 1);
      addUp(exponents + source * ITEM_COVARIATES, exponents + (source + 1) * ITEM_COVARIATES);
      for (let n = source * units; n < (source + 1) * units; n++) block[n] = Math.exp(block[n] + block[gain + source]);
    }
    addUp(this.outer, size);
    for (let n = this.outer; n < size; n++) block[n] = Math.exp(block[n]);
    return new Mix(
      block.subarray(this.outer, this.against),
      block.subarray(0, gain),
      block.subarray(this.exponents, this.outer),
      LEAST_AGAINST + (1 - LEAST_AGAINST) * block[this.against],
    );
  }
}
