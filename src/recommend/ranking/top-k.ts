import { firstIndexWhere } from '../../common/collections.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';

export interface Scored {
  readonly item: Node;
  readonly score: number;
}

export interface Verdict extends Scored {
  /** More counts against it than for it, so that a list leaves it out unless asked not to. */
  readonly isUnwanted: boolean;
}

/** Higher scores first, and among equal ones the lower IRI. */
export const outranks = (terms: Dictionary, item: Node, score: number, other: Scored): boolean =>
  score === other.score ? terms.compare(item, other.item) < 0 : score > other.score;

/** The best few of many. Nearly all are turned away by one comparison, so a sorted list does as well as a heap. */
export class TopK {
  readonly list: Scored[] = [];
  readonly #byKey = new Map<string, Scored>();

  /** Of items with the same key, only the best is kept. */
  constructor(
    private readonly terms: Dictionary,
    private readonly size: number,
    private readonly keyOf?: (item: Node) => string | undefined,
  ) {}

  wouldTake(item: Node, score: number): boolean {
    return this.list.length < this.size || outranks(this.terms, item, score, this.list[this.size - 1]);
  }

  take(entry: Scored): void {
    const { item, score } = entry;
    const key = this.keyOf?.(item);
    if (key !== undefined) {
      const twin = this.#byKey.get(key);
      if (twin && !outranks(this.terms, item, score, twin)) return;
      if (twin && this.list.includes(twin)) this.list.splice(this.list.indexOf(twin), 1);
      this.#byKey.set(key, entry);
    }
    this.list.splice(
      firstIndexWhere(this.list, (other) => outranks(this.terms, item, score, other)),
      0,
      entry,
    );
    if (this.list.length > this.size) this.list.pop();
  }
}
