import { only, type Layout } from './layout.js';

/** The BigQuery export (support.google.com/analytics/answer/7029846), nested or with its items unnested. */
export const GA4: Layout = {
  headers: [['event_name', 'user_pseudo_id']],
  mapping: {
    layout: 'GA4 events',
    as: 'feedback',
    columns: only({
      user: ['user_id', 'user_pseudo_id'],
      item: ['items.item_id', 'items_item_id', 'item_id'],
      kind: ['event_name'],
      value: ['items.quantity', 'items_quantity', 'quantity'],
      at: ['event_timestamp', 'event_date'],
      order: ['ecommerce.transaction_id', 'ecommerce_transaction_id', 'transaction_id'],
      amount: ['items.item_revenue', 'items_item_revenue', 'item_revenue'],
      price: ['items.price', 'items_price', 'price'],
      refunded: ['ecommerce.refund_value', 'ecommerce_refund_value', 'refund_value'],
      device: ['user_pseudo_id'],
      label: ['items.item_name', 'items_item_name', 'item_name'],
    }),
    words: {
      page_view: 'VIEW',
      view_item: 'VIEW',
      select_item: 'VIEW',
      add_to_wishlist: 'LIKE',
      add_to_cart: 'CART',
      purchase: 'CONSUME',
      refund: 'RETURN',
      '*': 'SKIP',
    },
    valueFor: ['CART', 'CONSUME', 'RETURN'],
    absent: ['(not set)', 'null', 'NULL'],
  },
};

const inProducts = (...names: string[]) =>
  ['properties.products.', 'properties.'].flatMap((path) => names.map((name) => path + name));

/** Track calls under the e-commerce spec (segment.com/docs/connections/spec/ecommerce/v2), with the names of its first version. */
export const SEGMENT: Layout = {
  headers: ['userId', 'anonymousId'].flatMap((user) =>
    [...inProducts('product_id', 'sku', 'id'), 'properties.order_id'].map((about) => ['event', user, about]),
  ),
  mapping: {
    layout: 'Segment events',
    as: 'feedback',
    each: 'properties.products',
    columns: only({
      user: ['userId', 'anonymousId'],
      item: inProducts('product_id', 'sku', 'id'),
      kind: ['event'],
      rating: ['properties.rating'],
      value: inProducts('quantity'),
      at: ['timestamp', 'originalTimestamp', 'sentAt', 'receivedAt'],
      order: ['properties.order_id'],
      price: inProducts('price'),
      refunded: ['properties.total'],
      device: ['anonymousId'],
      label: inProducts('name'),
    }),
    words: {
      'Product Clicked': 'VIEW',
      'Clicked Product': 'VIEW',
      'Product Viewed': 'VIEW',
      'Viewed Product': 'VIEW',
      'Product Added to Wishlist': 'LIKE',
      'Product Added': 'CART',
      'Added Product': 'CART',
      'Wishlist Product Added to Cart': 'CART',
      'Order Completed': 'CONSUME',
      'Completed Order': 'CONSUME',
      'Order Refunded': 'RETURN',
      'Refunded Order': 'RETURN',
      'Order Cancelled': 'RETURN',
      'Product Reviewed': 'RATING',
      '*': 'SKIP',
    },
    valueFor: ['CART', 'CONSUME', 'RETURN'],
  },
};
