import { plainIri } from '../rdf/ids.js';
import type { Value } from '../rdf/term.js';
import { FEEDBACK_KINDS, type FeedbackKind } from './feedback.js';
import type { PropertyRole } from './roles.js';

/** A category is written `A > B > C`. The last three make links: to any resource, to an item, or to a user. */
export const COLUMN_TYPES = [
  'text',
  'number',
  'date',
  'boolean',
  'category',
  'ignore',
  'resource',
  'item',
  'user',
] as const;
export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface ColumnMapping {
  /** Where it is left out, the next file that has values decides. */
  readonly type?: ColumnType;
  /** By default, the column's name. */
  readonly property?: string;
  readonly role?: PropertyRole;
  /** Whether users and the public may read it. By default, its name decides. */
  readonly published?: boolean;
  /** What stands beside a number: "km", "$". A number with another is not read. */
  readonly unit?: string;
  /** Between the values of one cell. */
  readonly split?: string;
  /** Put in front of each value of a link. */
  readonly prefix?: string;
  /** The texts that mean "no value", in place of the usual ones. */
  readonly absent?: readonly string[];
  /** What is dropped from the start of a value. */
  readonly without?: string;
  /** Texts that stand for others. */
  readonly values?: Readonly<Record<string, string>>;
  /** How many of a cell's values are kept. */
  readonly first?: number;
  /** In a table of variants, it describes their product, and one of its rows is enough to say it. */
  readonly of?: 'product';
  /** As the last file showed them, for a file that does not. */
  readonly dateOrder?: DateOrder;
  readonly decimalMark?: DecimalMark;
}

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

export const DECIMAL_MARKS = ['.', ','] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** How a quote inside a quoted cell is written, or that quotes are text like any other. */
export const QUOTE_STYLES = ['doubled', 'backslash', 'none'] as const;
export type QuoteStyle = (typeof QUOTE_STYLES)[number];

/** It holds in a row where each column has one of its texts, in which `*` stands for anything. */
export type Condition = Readonly<Record<string, readonly string[]>>;

/** How a file becomes rows and cells. What is left out is seen from the file. */
export interface FileForm {
  readonly encoding?: string;
  readonly sheet?: string;
  readonly separator?: string;
  readonly quotes?: QuoteStyle;
  /** The names of the columns, for a file that has no line with them. */
  readonly header?: readonly string[];
  /** Whether a row may leave out empty cells at its end. */
  readonly shortRows?: boolean;
}

interface CommonMapping extends FileForm {
  /** The ready mapping that it started from, which also reads the columns that later files add. */
  readonly layout?: string;
  /** A nested list, of which each element makes a row. */
  readonly each?: string;
}

/** How a table of items or of users is read. */
export interface Mapping extends CommonMapping {
  readonly as: 'items' | 'users';
  readonly class?: string;
  /** The columns that together identify a row. With none, its content does. Null until somebody has chosen. */
  readonly id: readonly string[] | null;
  /** Put before each id. */
  readonly idPrefix?: string;
  /** Templates such as `{Handle}/{Size}`, for a row without an id and for a variant whose id is taken. */
  readonly fallbackIds?: readonly string[];
  /** A column with a second id that feedback may use. */
  readonly otherId?: string;
  readonly label?: string;
  /** The column with the id of the product that a row is a variant of. */
  readonly variantOf?: string;
  /** Rows in which any of these holds are not offered. */
  readonly hidden?: readonly Condition[];
  /** Gives each row the property `inStock`, which is false where any of these holds. */
  readonly soldOut?: readonly Condition[];
  /** Pairs of columns, of which one names a property and the other has its value. `*` stands for the pair's number. */
  readonly attributes?: { readonly name: string; readonly value: string; readonly column?: ColumnMapping };
  /** By header, in which `*` stands for any text. The same text then stands for a `*` in the property. */
  readonly columns: Readonly<Record<string, ColumnMapping>>;
}

/** What each column of a table of feedback holds. */
export const COLUMN_MEANINGS = {
  user: 'user ids',
  item: 'item ids',
  kind: 'kinds of feedback',
  rating: 'ratings',
  value: 'counts, or of ratings',
  at: 'times',
  context: 'contexts',
  id: 'event ids',
  order: 'order numbers',
  amount: 'what whole lines cost',
  price: 'what one unit cost',
  discount: 'discounts on whole orders',
  refunded: 'what was paid back of whole orders',
  device: 'a tracker’s anonymous ids',
  label: 'names for the items that have none',
};
export type ColumnRole = keyof typeof COLUMN_MEANINGS;
export const COLUMN_ROLES = Object.keys(COLUMN_MEANINGS) as ColumnRole[];

export const ROW_MEANINGS = [...FEEDBACK_KINDS, 'SKIP'] as const;
export type RowMeaning = (typeof ROW_MEANINGS)[number];

/** How a table of feedback is read. */
export interface FeedbackMapping extends CommonMapping {
  readonly as: 'feedback';
  /** Of several, the first that a row has filled counts. An empty list says that there is none. */
  readonly columns: Readonly<Partial<Record<ColumnRole, readonly string[]>>>;
  /** For rows that do not give their own. */
  readonly kind?: FeedbackKind;
  /** What the words in the kind column mean. With `*` for all others, a row without an item is passed over too. */
  readonly words?: Readonly<Record<string, RowMeaning>>;
  /** Columns of yes and no, each of which gives an event where it holds. */
  readonly flags?: Readonly<Record<string, FeedbackKind>>;
  /** The kinds that the value column is about, where it is not about all. */
  readonly valueFor?: readonly FeedbackKind[];
  /** What a rating of 0, or an empty one, means. */
  readonly unrated?: RowMeaning;
  /** A purchase in which any of these holds was taken back. */
  readonly cancelled?: readonly Condition[];
  /** Texts that stand for an empty cell. */
  readonly absent?: readonly string[];
  readonly itemPrefix?: string;
  readonly dateOrder?: DateOrder;
  readonly decimalMark?: DecimalMark;
}

export type TableMapping = Mapping | FeedbackMapping;

export const isOfTracker = (mapping?: TableMapping): boolean =>
  mapping?.as === 'feedback' && Boolean(mapping.columns.device?.length);

export const tellsStates = (mapping?: TableMapping): boolean =>
  mapping?.as === 'feedback' && Boolean(mapping.cancelled?.length);

/** A source keeps one mapping of each, since its catalogue and its orders may come together. */
export type MappingFamily = 'entities' | 'feedback';

export const familyOf = ({ as }: Pick<TableMapping, 'as'>): MappingFamily => (as === 'feedback' ? as : 'entities');

/** `cells` has the values of each column of the mapping, in its order. */
export interface MappedRow {
  readonly id: string;
  readonly label?: string;
  readonly cells: readonly (readonly Value[])[];
  readonly otherId?: string;
  readonly variantOf?: string;
  readonly isHidden?: boolean;
  readonly inStock?: boolean;
}

/** A header is a name, even where it has a colon in it, unless it is a whole prefixed name. */
export const propertyOfColumn = (header: string, { property }: ColumnMapping): string =>
  property ?? (/\s/.test(header) ? plainIri('property', header) : header);

export const isLink = (type?: ColumnType): type is 'resource' | 'item' | 'user' =>
  type === 'resource' || type === 'item' || type === 'user';
