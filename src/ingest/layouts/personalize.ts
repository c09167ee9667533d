import type { Layout } from './layout.js';

// docs.aws.amazon.com/personalize/latest/dg/how-it-works-dataset-schema.html. A bar separates categorical values.

const split = '|';

export const PERSONALIZE: Layout[] = [
  {
    headers: [['USER_ID', 'ITEM_ID', 'TIMESTAMP', 'EVENT_TYPE']],
    isExact: true,
    mapping: {
      layout: 'Amazon Personalize interactions',
      as: 'feedback',
      columns: {
        user: ['USER_ID'],
        item: ['ITEM_ID'],
        kind: ['EVENT_TYPE'],
        value: ['EVENT_VALUE'],
        at: ['TIMESTAMP'],
      },
      // For other events it is a price or a share watched, and no count.
      valueFor: ['RATING'],
    },
  },
  {
    headers: [['ITEM_ID']],
    unless: 'USER_ID',
    isExact: true,
    mapping: {
      layout: 'Amazon Personalize items',
      as: 'items',
      id: ['ITEM_ID'],
      columns: {
        CREATION_TIMESTAMP: { type: 'date', property: 'created' },
        PRODUCT_DESCRIPTION: { type: 'text', property: 'description' },
        'CATEGORY_L*': { type: 'text', property: 'category*', split },
        'GENRE_L*': { type: 'text', property: 'genre*', split },
        GENRES: { type: 'text', split },
      },
    },
  },
  {
    headers: [['USER_ID']],
    unless: 'ITEM_ID',
    isExact: true,
    mapping: { layout: 'Amazon Personalize users', as: 'users', id: ['USER_ID'], columns: {} },
  },
];
