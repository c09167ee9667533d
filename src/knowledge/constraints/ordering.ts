import { compareText, firstIndexWhere } from '../../common/collections.js';
import type { FactGraph, ItemGraph } from '../index/readers.js';
import { folded } from '../index/search/label-search.js';
import type { BitSet } from '../index/tables/bit-set.js';
import type { Node } from '../index/tables/dictionary.js';
import { looseQuantityOf } from '../rdf/quantity.js';

export interface Order {
  readonly property: string;
  readonly descending?: boolean;
}

/** Null where an item lacks the property. */
export type SortValue = number | string | null;

/** Numbers come before texts, and nothing last, whichever way the rest runs. */
function compareValues(a: SortValue, b: SortValue, descending = false): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a !== typeof b) return typeof a === 'number' ? -1 : 1;
  return (descending ? -1 : 1) * (typeof a === 'number' ? a - Number(b) : compareText(a, String(b)));
}

const sortValueOf = ({ terms, resources }: FactGraph, value: Node): SortValue =>
  looseQuantityOf(terms.term(value))?.value ?? folded(resources.label(value));

/** Sorts by properties, and then by IRI. An item with several values goes by the one that comes first. */
export class Ordering {
  readonly #readers: ((item: Node) => SortValue)[];

  constructor(
    private readonly graph: ItemGraph,
    private readonly orders: readonly Order[],
  ) {
    this.#readers = orders.map(({ property, descending }) => {
      const index = graph.valueIndexes.of([graph.properties.known(property)]);
      const { held } = index;
      const sortValues = index.derived(graph, sortValueOf);
      return (item) => {
        let first: SortValue = null;
        for (let n = held.start(item), end = held.end(item); n < end; n++) {
          const value = sortValues[held.targets[n]];
          if (compareValues(value, first, descending) < 0) first = value;
        }
        return first;
      };
    });
  }

  keyOf(item: Node): SortValue[] {
    return [...this.#readers.map((read) => read(item)), this.graph.terms.term(item)];
  }

  /** Where an item stands against a key. Most are told apart by the first property, so the others are read only if need be. */
  compare(item: Node, key: readonly SortValue[]): number {
    for (let n = 0; n < this.#readers.length; n++) {
      const order = compareValues(this.#readers[n](item), key[n], this.orders[n].descending);
      if (order !== 0) return order;
    }
    return compareValues(this.graph.terms.term(item), key[this.#readers.length]);
  }

  /** The first `count` of these items that come after a key, without sorting them all. */
  first(items: BitSet, count: number, after?: readonly SortValue[]): Node[] {
    const best: { item: Node; key: SortValue[] }[] = [];
    items.forEach((item) => {
      if (
        (best.length === count && this.compare(item, best[count - 1].key) > 0) ||
        (after && this.compare(item, after) <= 0)
      )
        return;
      best.splice(
        firstIndexWhere(best, ({ key }) => this.compare(item, key) < 0),
        0,
        { item, key: this.keyOf(item) },
      );
      if (best.length > count) best.pop();
    });
    return best.map(({ item }) => item);
  }
}
