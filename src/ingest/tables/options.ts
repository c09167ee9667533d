import type { FeedbackKind } from '../../knowledge/definitions/feedback.js';
import type { ColumnRole, DateOrder, DecimalMark, FileForm, RowMeaning } from '../../knowledge/definitions/mapping.js';

export const TABLE_KINDS = ['feedback', 'items', 'users', 'interests', 'taxonomy'] as const;
export type TableKind = (typeof TABLE_KINDS)[number];

/** An empty name says that there is no such column. */
export type ColumnNames = Partial<Record<ColumnRole, string>>;

/** What the flags of an import say of its tables. They come before any mapping. */
export interface TableOptions extends FileForm {
  readonly as?: TableKind;
  readonly itemClasses?: readonly string[];
  readonly columns?: ColumnNames;
  /** For rows that do not give their own. */
  readonly kind?: FeedbackKind;
  /** What words in the kind column mean, as `share=LIKE` or `search=SKIP`. */
  readonly kindWord?: readonly string[];
  readonly unrated?: RowMeaning;
  /** Put before the plain id of each item, where two catalogues number theirs alike. */
  readonly itemPrefix?: string;
  readonly decimalMark?: DecimalMark;
  readonly dateOrder?: DateOrder;
  /** Goes on where the id column is in doubt, since nothing will be stored. */
  readonly dryRun?: boolean;
}
