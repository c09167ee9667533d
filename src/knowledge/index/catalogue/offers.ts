import type { Caches } from '../derived.js';
import type { Variants } from '../identity/variants.js';
import type { BitSet } from '../tables/bit-set.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';
import type { Withdrawn } from './withdrawn.js';

interface Inputs {
  readonly caches: Caches;
  readonly items: NodeSet;
  readonly variants: Variants;
  readonly withdrawn: Withdrawn;
}

/**
 * What constraints are tested on: each variant that can be had, and each item that has none. A product then passes
 * where one variant meets all of a filter, and not where one has the size and another is in stock.
 */
export class Offers {
  readonly #all: { readonly value: BitSet };

  constructor(private readonly graph: Inputs) {
    this.#all = graph.caches.add({
      dependsOn: ['variants', 'membership', 'withdrawn'],
      create: () => this.#read(graph.items.bits),
    });
  }

  /** Of the whole catalogue. To be read, and never changed. */
  get all(): BitSet {
    return this.graph.variants.all.size === 0 ? this.graph.items.bits : this.#all.value;
  }

  of(items: BitSet): BitSet {
    const { variants, items: catalogue } = this.graph;
    return variants.all.size === 0 ? items : items.equals(catalogue.bits) ? this.all : this.#read(items);
  }

  itemsOf(offers: BitSet): BitSet {
    const { variants } = this.graph;
    if (variants.all.size === 0) return offers;
    const items = offers.new_difference(variants.all.bits);
    offers.new_intersection(variants.all.bits).forEach((variant) => items.add(variants.productOf(variant)));
    return items;
  }

  /** Visits the offers of each item one after the other. */
  forEach(offers: BitSet, visit: (offer: Node, item: Node) => void): void {
    const { variants } = this.graph;
    this.itemsOf(offers).forEach((item) => {
      if (offers.has(item)) visit(item, item);
      else for (const variant of variants.of(item)) if (offers.has(variant)) visit(variant, item);
    });
  }

  #read(items: BitSet): BitSet {
    const { variants, withdrawn } = this.graph;
    const gone = withdrawn.bits;
    const offers = items.clone();
    items.new_intersection(variants.products.bits).forEach((product) => {
      for (const variant of variants.of(product)) {
        if (gone.has(variant)) continue;
        offers.add(variant);
        offers.remove(product);
      }
    });
    return offers;
  }
}
