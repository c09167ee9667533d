import { addTo } from '../../collections.js';
import { IntColumn } from '../../graph/tables/column.js';
import type { Dictionary, Node } from '../../graph/tables/dictionary.js';
import type { Tastes } from '../../graph/tastes.js';
import type { FactFactors, Factors, LearnedLinks, LinkKind } from '../../model/learned.js';
import type { Sink } from '../tally.js';

/** The links that training found between items, by the nodes of one dictionary. */
export class ItemLinks {
  readonly #nodes: Int32Array;
  /** One more than a node's row. */
  readonly #rows = new IntColumn();
  /** By value. */
  readonly #factRows = new Map<Node, { route: Node; row: number }[]>();

  constructor(
    private readonly learned: LearnedLinks,
    terms: Dictionary,
  ) {
    this.#nodes = Int32Array.from(learned.items, (item) => terms.intern(item));
    this.#nodes.forEach((node, row) => this.#rows.set(node, row + 1));
    learned.factFactors?.facts.forEach(([route, value], row) =>
      addTo(this.#factRows, terms.intern(value), { route: terms.intern(route), row }),
    );
  }

  get factors(): Factors | undefined {
    return this.learned.factors;
  }

  get factFactors(): FactFactors | undefined {
    return this.learned.factFactors;
  }

  get mostPopularFirst(): Int32Array {
    return this.#nodes;
  }

  /** -1 for an item that training did not know. */
  rowOf(item: Node): number {
    return this.#rows.get(item) - 1;
  }

  rowOfFact(route: Node, value: Node): number {
    return this.#factRows.get(value)?.find((fact) => fact.route === route)?.row ?? -1;
  }

  has(kind: LinkKind): boolean {
    return this.learned.tables[kind] !== undefined;
  }

  /** Marks these items for `spread`, which then passes over the others. None means all. */
  maskOf(items: ArrayLike<Node>): Uint8Array | undefined {
    if (items.length === 0) return undefined;
    const mask = new Uint8Array(this.#nodes.length);
    for (let n = 0; n < items.length; n++) if (this.rowOf(items[n]) >= 0) mask[this.rowOf(items[n])] = 1;
    return mask;
  }

  /** Adds `weight` times each link from an item that has as many people behind it as `needed` asks. */
  spread(kind: LinkKind, from: Node, weight: number, needed: Quorum, sink: Sink, only?: Uint8Array): void {
    const [table, row] = [this.learned.tables[kind], this.#rows.get(from)];
    if (!table || !row) return;
    const { starts, targets, weights, people } = table;
    for (let n = starts[row - 1]; n < starts[row]; n++) {
      if (only?.[targets[n]] === 0) continue;
      const item = this.#nodes[targets[n]];
      if (needed.isMet(people[n], item)) sink.add(item, weight * weights[n]);
    }
  }

  between(kind: LinkKind, from: Node, to: Node, needed: Quorum): { weight: number; people: number } | undefined {
    const [table, row, target] = [this.learned.tables[kind], this.#rows.get(from), this.#rows.get(to) - 1];
    if (!table || !row) return undefined;
    const start = table.starts[row - 1];
    const n = start + table.targets.subarray(start, table.starts[row]).indexOf(target);
    return n >= start && needed.isMet(table.people[n], to)
      ? { weight: table.weights[n], people: table.people[n] }
      : undefined;
  }
}

/** The people behind a link must be others. For an item that the asker has seen, one of them may be the asker. */
export class Quorum {
  /** Spares most items the lookup. */
  readonly #maybeSeen = new Uint8Array(1024);

  constructor(
    private readonly size: number,
    private readonly seen: ReadonlyMap<Node, unknown>,
    private readonly tastes: Tastes,
  ) {
    for (const item of seen.keys()) this.#maybeSeen[item & 1023] = 1;
  }

  isMet(people: number, item: Node): boolean {
    // Feedback may have been taken back since the link was counted.
    const left = Math.min(people, this.tastes.fans(item));
    return left > this.size || (left === this.size && !(this.#maybeSeen[item & 1023] && this.seen.has(item)));
  }
}
