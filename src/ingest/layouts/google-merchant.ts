import type { ColumnMapping } from '../../knowledge/definitions/mapping.js';
import { amount, IGNORED, text, type Layout } from './layout.js';

// support.google.com/merchants/answer/7052112. In XML the attributes have the prefix `g:`, but for those of RSS itself.

const FILTER = { role: 'FILTER' } as const;

const ATTRIBUTES: Record<string, ColumnMapping> = {
  id: text('id'),
  title: text('name'),
  description: text('description'),
  summary: text('description'),
  link: text('url'),
  image_link: text('image'),
  availability: text('availability'),
  expiration_date: { type: 'date', property: 'validThrough', ...FILTER },
  price: amount('price'),
  sale_price: amount('salePrice', FILTER),
  brand: text('brand'),
  gtin: text('gtin'),
  mpn: text('mpn', { role: 'DISPLAY' }),
  condition: text('condition', FILTER),
  product_type: { type: 'category', property: 'productType', split: ',' },
  // Google's own categories have commas in their names.
  google_product_category: { type: 'category', property: 'category' },
  color: text('color', { split: '/' }),
  material: text('material', { split: '/' }),
  pattern: text('pattern'),
  size: text('size', FILTER),
  gender: text('gender'),
  age_group: text('ageGroup'),
};

const feed = (layout: string, g: string, headers: Layout['headers'], label = 'title'): Layout => ({
  headers,
  mapping: {
    layout,
    as: 'items',
    class: 'schema:Product',
    id: [`${g}id`],
    // A group is often named after one of its variants.
    fallbackIds: [`{${g}id}/{${g}color}/{${g}size}`],
    label,
    variantOf: `${g}item_group_id`,
    soldOut: [{ [`${g}availability`]: ['out_of_stock', 'out of stock'] }],
    columns: {
      ...ATTRIBUTES,
      ...Object.fromEntries(Object.entries(ATTRIBUTES).map(([name, column]) => [g + name, column])),
      '*': IGNORED,
    },
  },
});

export const GOOGLE_MERCHANT = [
  feed('a Google Merchant feed', '', [
    ['id', 'title', 'price', 'item_group_id'],
    ['id', 'title', 'price', 'google_product_category'],
    ['id', 'title', 'price', 'image_link', 'availability'],
  ]),
  feed('a Google Merchant feed in XML', 'g:', [['g:id', 'g:title']], 'g:title'),
  feed('a Google Merchant feed in RSS or Atom', 'g:', [['g:id']]),
];
