import { sum } from '../../../common/collections.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Events } from '../tables/statements.js';

/** One product in one order, or one purchase or use without an order. */
export interface Purchase {
  readonly item: Node;
  /** NONE where it has none. */
  readonly order: Node;
  /** NaN where it has none. */
  readonly time: number;
  /** The buyer's events that stand for it: one for each variant. */
  readonly events: readonly Row[];
  /** Every event that tells of it, whoever's it is. */
  readonly reports: readonly Row[];
  readonly isConfirmed: boolean;
  readonly bought: number;
  /** The units that were not returned. */
  readonly kept: number;
  /** The same, but that a claim takes back nothing that is confirmed. */
  readonly sold: number;
  /** What a key or an import has confirmed, less what they say went back. */
  readonly revenue: number;
}

/** A use that counts no times was never returned. */
export const isKept = ({ bought, kept }: Purchase): boolean => kept > 0 || bought === 0;

/** Who has told of a return. */
export const SIDES = ['claim', 'key', 'export'] as const;
type Side = (typeof SIDES)[number];

export const sideOf = (events: Events, row: Row): Side =>
  events.isClaimed(row) ? 'claim' : events.isLive(row) ? 'key' : 'export';

/** What is left after sharing a sum out is rounding, and no money. */
const LEAST_SUM = 1e-6;

/** A purchase, while its returns are taken off. Each side tells of the same returns, so the one that knows of most is believed. */
export class OrderLine implements Purchase {
  readonly order: Node;
  readonly time: number;
  readonly isConfirmed: boolean;
  readonly bought: number;
  readonly #priced: readonly Row[];
  readonly #unitsBack = { claim: 0, key: 0, export: 0 };
  readonly #moneyBack = { claim: 0, key: 0, export: 0 };

  /** Each of the `versions` is all that one side has said of it. The most trusted comes first. */
  constructor(
    private readonly table: Events,
    readonly item: Node,
    readonly events: readonly Row[],
    private readonly versions: readonly (readonly Row[])[],
  ) {
    this.order = table.order.get(events[0]);
    this.time = table.at.get(events[0]);
    this.isConfirmed = !table.isClaimed(versions[0][0]);
    this.bought = table.unitsIn(versions[0]);
    this.#priced = versions.find((rows) => rows.some((row) => table.amount.get(row) && !table.isClaimed(row))) ?? [];
  }

  get reports(): Row[] {
    return this.versions.flat();
  }

  get kept(): number {
    return Math.max(0, this.bought - Math.max(this.#unitsBack.claim, this.#unitsBack.key, this.#unitsBack.export));
  }

  get sold(): number {
    return this.isConfirmed
      ? Math.max(0, this.bought - Math.max(this.#unitsBack.key, this.#unitsBack.export))
      : this.kept;
  }

  get revenue(): number {
    const left = this.#priceIn(this.#priced) * this.bought - Math.max(this.#moneyBack.key, this.#moneyBack.export);
    return left > LEAST_SUM ? left : 0;
  }

  /** How many more units this side could take back. */
  leftFor(side: Side): number {
    return Math.max(0, this.bought - this.#unitsBack[side]);
  }

  /** All of a return, or so many of its units. */
  takeBack(row: Row, some?: number): void {
    const { table } = this;
    const [side, all] = [sideOf(table, row), table.unitsIn([row])];
    const ofItsVariant = this.#priced.filter((line) => table.object.get(line) === table.object.get(row));
    const money = table.amount.get(row) || all * this.#priceIn(ofItsVariant.length > 0 ? ofItsVariant : this.#priced);
    this.#unitsBack[side] += some ?? all;
    this.#moneyBack[side] += some === undefined ? money : (money * some) / all;
  }

  #priceIn(rows: readonly Row[]): number {
    return sum(rows.map((row) => this.table.amount.get(row))) / (this.table.unitsIn(rows) || 1);
  }
}
