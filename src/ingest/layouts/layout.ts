import type { ColumnMapping, FeedbackMapping, TableMapping } from '../../knowledge/definitions/mapping.js';

/** A ready mapping, and what tells the files that it is for. */
export interface Layout {
  readonly mapping: TableMapping & { readonly layout: string };
  /** A header has all the names of one of these lists. */
  readonly headers?: readonly (readonly string[])[];
  /** And it lacks this one. */
  readonly unless?: string;
  /** For names that any table might have, if in another letter case. */
  readonly isExact?: boolean;
  /** For a file without a header. Its mapping has the separator and the names. */
  readonly firstLine?: RegExp;
}

export const IGNORED: ColumnMapping = { type: 'ignore' };

export const text = (property: string, more: ColumnMapping = {}): ColumnMapping => ({
  type: 'text',
  property,
  ...more,
});

export const amount = (property: string, more: ColumnMapping = {}): ColumnMapping => ({
  type: 'number',
  property,
  ...more,
});

/** Maps these columns, and rules out a guess at the other roles. */
export const only = (columns: FeedbackMapping['columns']): FeedbackMapping['columns'] => ({
  kind: [],
  rating: [],
  value: [],
  context: [],
  id: [],
  order: [],
  amount: [],
  price: [],
  label: [],
  ...columns,
});
