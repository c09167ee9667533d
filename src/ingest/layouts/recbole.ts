import type { Mapping } from '../../knowledge/definitions/mapping.js';
import { amount, IGNORED, only, text, type Layout } from './layout.js';

// recbole.io/docs/user_guide/data/atomic_files.html. Each header is `name:type`, and a sequence is split at spaces.

const FIELDS: Mapping['columns'] = {
  // A title is written as a sequence of words too.
  '*title:token_seq': text('title'),
  '*name:token_seq': text('name'),
  '*description:token_seq': text('description'),
  '*:token_seq': text('*', { split: ' ' }),
  '*year:token': { property: '*year' },
  '*:token': text('*'),
  '*:float': amount('*'),
  '*:float_seq': IGNORED,
};

export const RECBOLE: Layout[] = [
  {
    headers: [['user_id:token', 'item_id:token']],
    mapping: {
      layout: 'RecBole interactions',
      as: 'feedback',
      columns: {
        ...only({
          user: ['user_id:token'],
          item: ['item_id:token'],
          rating: ['rating:float'],
          at: ['timestamp:float'],
        }),
        kind: ['event_type:token', 'behavior_type:token'],
      },
      flags: { 'label:float': 'LIKE' },
    },
  },
  {
    headers: [['item_id:token']],
    mapping: { layout: 'RecBole items', as: 'items', id: ['item_id:token'], columns: FIELDS },
  },
  {
    headers: [['user_id:token']],
    mapping: { layout: 'RecBole users', as: 'users', id: ['user_id:token'], columns: FIELDS },
  },
];
