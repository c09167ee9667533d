import { amount, IGNORED, text, type Layout } from './layout.js';

// As WC_Product_CSV_Exporter writes it. A link to a product is its SKU, or `id:` and its number where it has none.

const split = ',';
/** An apostrophe keeps a spreadsheet from taking a cell for a formula. */
const without = "'";
const LINKS = { type: 'item', split, without: 'id:' } as const;

export const WOOCOMMERCE: Layout = {
  headers: [
    ['ID', 'Name', 'Regular price'],
    ['Type', 'SKU', 'Name', 'Regular price'],
    ['ID', 'Type', 'Name', 'Published', 'In stock?'],
  ],
  mapping: {
    layout: 'WooCommerce products',
    as: 'items',
    class: 'schema:Product',
    id: ['SKU'],
    fallbackIds: ['{ID}'],
    otherId: 'ID',
    label: 'Name',
    variantOf: 'Parent',
    hidden: [
      // Private, a draft or waiting for review.
      { Published: ['0', '-1', "'-1", '2'] },
      { 'Visibility in catalog': ['hidden'] },
      { 'Visibility in catalogue': ['hidden'] },
    ],
    soldOut: [{ 'In stock?': ['0'] }],
    attributes: { name: 'Attribute * name', value: 'Attribute * value(s)', column: { split } },
    columns: {
      ID: text('id'),
      SKU: text('sku', { without }),
      'GTIN, UPC, EAN, or ISBN': text('gtin'),
      Name: text('name'),
      Parent: { ...IGNORED, without: 'id:' },
      'Short description': text('shortDescription', { without }),
      Description: text('description', { without }),
      'Regular price': amount('price'),
      'Sale price': amount('salePrice', { role: 'FILTER' }),
      Stock: amount('stock', { role: 'FILTER', without, absent: ['parent'] }),
      Categories: { type: 'category', property: 'category', split, absent: ['Uncategorized', 'Uncategorised'] },
      Tags: text('tags', { split }),
      Brands: text('brand', { split }),
      Images: text('image', { split, first: 1 }),
      Upsells: { ...LINKS, property: 'similarTo' },
      'Cross-sells': { ...LINKS, property: 'relatedTo' },
      '*': IGNORED,
    },
  },
};
