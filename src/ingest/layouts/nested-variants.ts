import type { Layout } from './layout.js';

/** Products that each have a list `variants`, as the APIs of most shops give them. */
export const NESTED_VARIANTS: Layout = {
  headers: ['variants.sku', 'variants.id'].map((name) => ['id', name]),
  mapping: {
    layout: 'products with nested variants',
    as: 'items',
    class: 'schema:Product',
    each: 'variants',
    id: ['variants.sku'],
    fallbackIds: ['{variants.id}', '{id}'],
    otherId: 'variants.id',
    variantOf: 'id',
    hidden: [{ status: ['draft', 'archived'] }],
    columns: {
      'variants.price': { property: 'price' },
      // What tells variants apart is no reason to like their product.
      'variants.*': { property: '*', role: 'FILTER' },
      '*': { of: 'product' },
    },
  },
};
