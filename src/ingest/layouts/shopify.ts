import type { ColumnMapping } from '../../knowledge/definitions/mapping.js';
import { amount, IGNORED, only, text, type Layout } from './layout.js';

// help.shopify.com/manual/products/import-export/using-csv and /manual/fulfillment/managing-orders/exporting-orders

const CLASSIC = {
  handle: 'Handle',
  description: 'Body (HTML)',
  published: 'Published',
  sku: 'Variant SKU',
  price: 'Variant Price',
  formerPrice: 'Variant Compare At Price',
  barcode: 'Variant Barcode',
  tracker: 'Variant Inventory Tracker',
  quantity: 'Variant Inventory Qty',
  policy: 'Variant Inventory Policy',
  image: 'Image Src',
  variantImage: 'Variant Image',
};

const CURRENT: typeof CLASSIC = {
  handle: 'URL handle',
  description: 'Description',
  published: 'Published on online store',
  sku: 'SKU',
  price: 'Price',
  formerPrice: 'Compare-at price',
  barcode: 'Barcode',
  tracker: 'Inventory tracker',
  quantity: 'Inventory quantity',
  policy: 'Continue selling when out of stock',
  image: 'Product image URL',
  variantImage: 'Variant image URL',
};

const of = 'product';
/** The value of the one option that a product without options has. */
const absent = ['Default Title'];
/** An apostrophe keeps a spreadsheet from taking a code for a number. */
const CODE: ColumnMapping = { without: "'" };
const OPTIONS = '{Option1 Value} / {Option2 Value} / {Option3 Value}';

const products = (layout: string, names: typeof CLASSIC): Layout => ({
  headers: [names.sku, names.price, 'Option1 Value', ...(names === CLASSIC ? [names.description] : [])].map((name) => [
    names.handle,
    name,
  ]),
  mapping: {
    layout,
    as: 'items',
    class: 'schema:Product',
    id: [names.sku],
    // The first is what the export of orders calls a variant.
    fallbackIds: [`{Title} - ${OPTIONS}`, `{${names.handle}} / ${OPTIONS}`],
    label: 'Title',
    variantOf: names.handle,
    hidden: [{ Status: ['draft', 'archived', 'unlisted'] }, { [names.published]: ['false'] }],
    soldOut: [{ [names.quantity]: ['0', '-*'], [names.tracker]: ['*'], [names.policy]: ['deny', 'false', ''] }],
    attributes: { name: 'Option* Name', value: 'Option* Value', column: { role: 'FILTER', absent } },
    columns: {
      [names.handle]: text('handle', { of, role: 'DISPLAY' }),
      Title: text('name', { of }),
      [names.description]: text('description', { of }),
      Vendor: text('brand', { of }),
      'Product Category': { type: 'category', property: 'category', of, absent: ['Uncategorized'] },
      Type: text('productType', { of }),
      Tags: text('tags', { of, split: ',' }),
      [names.image]: text('image', { of }),
      Status: { ...IGNORED, of },
      [names.published]: { ...IGNORED, of },
      'Option* Name': { ...IGNORED, of },
      'Option* Value': { ...IGNORED, absent },
      [names.sku]: text('sku', CODE),
      [names.barcode]: text('gtin', CODE),
      [names.price]: amount('price'),
      [names.formerPrice]: amount('compareAtPrice', { role: 'FILTER' }),
      [names.quantity]: amount('stock', { role: 'FILTER' }),
      [names.variantImage]: text('variantImage'),
      '*': IGNORED,
    },
  },
});

const ORDERS: Layout = {
  headers: ['Lineitem sku', 'Lineitem name'].map((name) => ['Name', 'Lineitem quantity', name]),
  mapping: {
    layout: 'Shopify orders',
    as: 'feedback',
    kind: 'CONSUME',
    columns: only({
      user: ['Email', 'Phone'],
      item: ['Lineitem sku', 'Lineitem name'],
      value: ['Lineitem quantity'],
      at: ['Created at', 'Paid at'],
      order: ['Name'],
      price: ['Lineitem price'],
      discount: ['Discount Amount'],
      refunded: ['Refunded Amount'],
      label: ['Lineitem name'],
    }),
    cancelled: [
      { 'Financial Status': ['refunded', 'voided', 'expired'] },
      { 'Cancelled at': ['*'] },
      { 'Canceled at': ['*'] },
    ],
  },
};

export const SHOPIFY = [
  products('Shopify products', CLASSIC),
  products('Shopify products (URL handle)', CURRENT),
  ORDERS,
];
