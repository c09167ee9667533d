import { forEach, type Work } from '../../../common/scheduling/pacing.js';
import { Links, type Adjacency } from '../tables/adjacency.js';
import type { Archive } from '../tables/archive.js';
import { FloatColumn, IntColumn } from '../tables/column.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Interaction } from './interaction.js';
import type { Population } from './minimum-support.js';
import { onUnitScale, type Scales } from './scales.js';

interface InteractionSource extends Population {
  readonly scales: Scales;
  interactionsOf(user: Node): Map<Node, Interaction>;
}

/**
 * Who gave which rating, from -1 to 1 whatever its scale. Sums and means have minimum support: they leave out an item's
 * ratings by account holders, and those by visitors, while there are too few of that kind.
 */
export class Ratings {
  readonly #links = new Links();
  /** By twice the item for account holders, and by one more for visitors. */
  readonly #sums = new FloatColumn();
  readonly #counts = new IntColumn();
  /** Over all items, for one group size. */
  #supported = { minGroupSize: 0, sum: 0, count: 0 };
  count = 0;

  constructor(
    private readonly interactions: InteractionSource,
    private readonly users: NodeSet,
  ) {}

  *fill(): Work<this> {
    yield* forEach(this.users, (user) => this.refreshUser(user, this.interactions.interactionsOf(user)));
    this.received.compact();
    return this;
  }

  transfer(archive: Archive): void {
    archive.keepAll(this.#links, this.#sums, this.#counts);
    this.count = archive.keep(this.count);
  }

  get given(): Adjacency {
    return this.#links.forward;
  }

  get received(): Adjacency {
    return this.#links.backward;
  }

  get mean(): number {
    const { minGroupSize } = this.interactions;
    if (this.#supported.minGroupSize !== minGroupSize) {
      this.#supported = { minGroupSize, sum: 0, count: 0 };
      for (let key = 0; key < this.#counts.extent; key++) this.#noteSupported(key, 1);
    }
    return this.#supported.sum / Math.max(1, this.#supported.count);
  }

  /** Whether this person's rating of the item, or that of another of their kind, counts in its sum. */
  isSupported(item: Node, rater: Node, minGroupSize: number): boolean {
    return this.#counts.get(this.#keyOf(item, rater)) >= minGroupSize;
  }

  countFor(item: Node, minGroupSize: number): number {
    const holders = this.#counts.get(2 * item);
    const visitors = this.#counts.get(2 * item + 1);
    return (holders >= minGroupSize ? holders : 0) + (visitors >= minGroupSize ? visitors : 0);
  }

  sumFor(item: Node, minGroupSize: number): number {
    const sumAt = (key: number) => (this.#counts.get(key) >= minGroupSize ? this.#sums.get(key) : 0);
    return sumAt(2 * item) + sumAt(2 * item + 1);
  }

  refreshUser(user: Node, interactions: ReadonlyMap<Node, Interaction>, items?: ReadonlySet<Node>): void {
    const now = new Map<Node, number>();
    for (const [item, { kind, value }] of interactions) {
      if (kind === 'RATING') now.set(item, onUnitScale(value, this.interactions.scales.of(item)));
    }
    for (const [item, rating] of this.#links.replace(user, now, items)) this.#note(this.#keyOf(item, user), rating, -1);
    for (const [item, rating] of now) this.#note(this.#keyOf(item, user), rating, 1);
  }

  #keyOf(item: Node, rater: Node): number {
    return 2 * item + Number(this.interactions.isVisitor(rater));
  }

  #note(key: number, rating: number, sign: 1 | -1): void {
    this.#noteSupported(key, -1);
    this.#sums.set(key, this.#sums.get(key) + sign * rating);
    this.#counts.set(key, this.#counts.get(key) + sign);
    this.count += sign;
    this.#noteSupported(key, 1);
  }

  #noteSupported(key: number, sign: 1 | -1): void {
    if (this.#counts.get(key) < this.#supported.minGroupSize) return;
    this.#supported.sum += sign * this.#sums.get(key);
    this.#supported.count += sign * this.#counts.get(key);
  }
}
