import { z } from 'zod';
import { badInput } from '../../common/errors.js';
import { FEEDBACK_KINDS } from '../../knowledge/definitions/feedback.js';
import {
  COLUMN_ROLES,
  COLUMN_TYPES,
  DATE_ORDERS,
  DECIMAL_MARKS,
  QUOTE_STYLES,
  ROW_MEANINGS,
  type TableMapping,
} from '../../knowledge/definitions/mapping.js';
import { PROPERTY_ROLES } from '../../knowledge/definitions/roles.js';

const text = z.string();
const name = text.min(1);
/** One, or a list of them. */
const names = z.union([text.transform((one) => [one]), z.array(text)]);
const conditions = z.array(z.record(name, names));
const kind = z.enum(FEEDBACK_KINDS);
const meaning = z.enum(ROW_MEANINGS);

const SPELLING = { dateOrder: z.enum(DATE_ORDERS), decimalMark: z.enum(DECIMAL_MARKS), absent: z.array(text) };

const COLUMN = z
  .strictObject({
    ...SPELLING,
    type: z.enum(COLUMN_TYPES),
    property: name,
    role: z.enum(PROPERTY_ROLES),
    published: z.boolean(),
    unit: text,
    split: name,
    prefix: text,
    without: name,
    values: z.record(text, text),
    first: z.int().min(1),
    of: z.literal('product'),
  })
  .partial();

const COMMON = z
  .strictObject({
    layout: name,
    encoding: name,
    sheet: name,
    separator: name,
    quotes: z.enum(QUOTE_STYLES),
    header: z.array(text),
    shortRows: z.boolean(),
    each: name,
  })
  .partial();

const ENTITIES = COMMON.extend({
  as: z.enum(['items', 'users']).default('items'),
  class: name.optional(),
  id: names.nullable().default(null),
  idPrefix: text.optional(),
  fallbackIds: names.optional(),
  otherId: name.optional(),
  label: text.optional(),
  variantOf: name.optional(),
  hidden: conditions.optional(),
  soldOut: conditions.optional(),
  attributes: z.strictObject({ name, value: name, column: COLUMN.optional() }).optional(),
  columns: z.record(text, COLUMN).default({}),
});

const FEEDBACK = COMMON.extend({
  ...SPELLING,
  kind,
  words: z.record(text, meaning),
  flags: z.record(name, kind),
  valueFor: z.array(kind),
  unrated: meaning,
  cancelled: conditions,
  itemPrefix: text,
})
  .partial()
  .extend({ as: z.literal('feedback'), columns: z.partialRecord(z.enum(COLUMN_ROLES), names).default({}) });

export const MAPPING: z.ZodType<TableMapping> = z.union([ENTITIES, FEEDBACK]);

export function checkedMapping(json: unknown): TableMapping {
  const isFeedback = json instanceof Object && 'as' in json && json.as === 'feedback';
  const { data, error } = isFeedback ? FEEDBACK.safeParse(json) : ENTITIES.safeParse(json);
  if (error)
    throw badInput(
      error.issues.map(({ path, message }) => `${path.join('.') || 'the mapping'}: ${message}`).join('; '),
    );
  return data;
}

/** A line for each column. */
export function mappingText({ columns, ...rest }: TableMapping): string {
  const lines = (entries: object, indent: string) =>
    Object.entries(entries)
      .filter(([, value]) => value !== undefined)
      .map(
        ([key, value]) =>
          `${indent}${JSON.stringify(key)}: ${JSON.stringify(value, undefined, 1).replace(/\n */g, ' ')}`,
      );
  return `{\n${[...lines(rest, '  '), `  "columns": {\n${lines(columns, '    ').join(',\n')}\n  }`].join(',\n')}\n}\n`;
}
