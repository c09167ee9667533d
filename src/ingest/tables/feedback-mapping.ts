import { badInput } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import type { FeedbackKind } from '../../knowledge/definitions/feedback.js';
import {
  ROW_MEANINGS,
  type DateOrder,
  type FeedbackMapping,
  type RowMeaning,
} from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { positionOf, type Table } from '../readers/table.js';
import { isAbsent } from './cells.js';
import { chosenColumns, presentIn } from './feedback-columns.js';
import { cancellingConditions, isCountName, isDescriptionName, kindOfFlag } from './names.js';
import type { TableOptions } from './options.js';
import { isWithinList } from './reshaping.js';
import { dateOrdersOf } from './times.js';
import { checkUnread, unreadColumns } from './unread-columns.js';

type Header = readonly string[];
type Columns = FeedbackMapping['columns'];

const has = (header: Header, names?: readonly string[]) => presentIn(header, names).length > 0;

function meaningsIn(kindWords: readonly string[] = []): Record<string, RowMeaning> {
  return Object.fromEntries(
    kindWords.map((text) => {
      const [word, name = ''] = text.split('=');
      const meaning = ROW_MEANINGS.find((known) => known === name.trim().toUpperCase());
      if (!meaning)
        throw badInput(remark`${option('kindWord')} takes a word, "=" and one of ${ROW_MEANINGS.join(', ')}`);
      return [word, meaning];
    }),
  );
}

const DAY_AND_MONTH = /^\d\d?[/-]\d\d?[/-]/;

/** Tells whether days or months come first, by the first time that shows it, however far down that is. */
async function dateOrderIn(table: Table, names?: readonly string[]): Promise<DateOrder | undefined> {
  const position = positionOf(table.header, presentIn(table.header, names).at(0));
  for await (const rows of position >= 0 ? table.batches() : []) {
    for (const { cells } of rows) {
      if (isAbsent(cells[position] ?? '')) continue;
      const orders = dateOrdersOf(cells[position]);
      if (!DAY_AND_MONTH.test(cells[position]) && orders.length > 0) return undefined;
      if (orders.length === 1) return orders[0];
    }
  }
  return undefined;
}

/** Some columns mean another thing beside others. */
function inContext(
  header: Header,
  chosen: Columns,
  { kind, columns: flags = {} }: TableOptions,
  each?: string,
): Columns {
  const columns = { ...chosen };
  // The id of a record with a list of items is that of an order.
  if (each && has(header, columns.id) && !has(header, columns.order) && flags.id === undefined) {
    columns.order = columns.id;
    columns.id = [];
  }
  if (has(header, columns.order)) columns.label ??= header.filter(isDescriptionName);
  // Where every row is said to be a use, a lone "score" is how often.
  const isLone = has(header, columns.rating) && !has(header, columns.value) && !has(header, columns.kind);
  if (isLone && kind && kind !== 'RATING' && !flags.rating) {
    columns.value = columns.rating;
    columns.rating = [];
  }
  return columns;
}

/** Finds yes-or-no columns such as `clicked`, which count only where nothing else tells the kind of a row. */
function flagsIn(header: Header, mapping: FeedbackMapping): FeedbackMapping['flags'] {
  const { kind, value, rating } = mapping.columns;
  if (mapping.kind ?? [kind, value, rating].some((names) => has(header, names))) return undefined;
  const guessed = unreadColumns(header, mapping).flatMap((name) =>
    [kindOfFlag(name) ?? []].flat().map((flag) => [name, flag] as const),
  );
  const flags = [...Object.entries(mapping.flags ?? {}), ...guessed].filter(([name]) => has(header, [name]));
  return flags.some(([, flag]) => flag !== 'RETURN') ? Object.fromEntries(flags) : undefined;
}

const unlessEmpty = <T extends object>(some: T) => (Object.keys(some).length > 0 ? some : undefined);

/** `known` is the earlier mapping on top of the ready one. */
export async function feedbackMapping(
  table: Table,
  options: TableOptions,
  known?: FeedbackMapping,
): Promise<FeedbackMapping> {
  const { header, lists = [] } = table;
  const chosen = chosenColumns(header, options.columns ?? {}, known?.columns ?? {});
  const each =
    known?.each ?? lists.find((list) => presentIn(header, chosen.item).some((name) => isWithinList(name, list)));
  const stated: FeedbackMapping = {
    ...known,
    as: 'feedback',
    columns: inContext(header, chosen, options, each),
    each,
    kind: options.kind ?? known?.kind,
    words: unlessEmpty({ ...known?.words, ...meaningsIn(options.kindWord) }),
    unrated: options.unrated ?? known?.unrated,
    itemPrefix: options.itemPrefix ?? known?.itemPrefix,
    decimalMark: options.decimalMark ?? known?.decimalMark,
    dateOrder: options.dateOrder ?? (await dateOrderIn(table, chosen.at)) ?? known?.dateOrder,
  };
  const flagged = { ...stated, flags: flagsIn(header, stated) };
  const cancelled = stated.cancelled ?? unlessEmpty(cancellingConditions(unreadColumns(header, flagged)));
  await checkUnread(table, { ...flagged, cancelled });
  return { ...flagged, cancelled };
}

/** The kind of the rows that give none. Undefined where each must give one, or where flags do. */
export function usualKind(header: Header, { columns, kind, flags }: FeedbackMapping): FeedbackKind | undefined {
  if (kind ?? flags ?? has(header, columns.kind)) return kind;
  if (presentIn(header, columns.value).some(isCountName)) return 'CONSUME';
  if (has(header, columns.rating)) return 'RATING';
  if (has(header, columns.value))
    throw badInput(
      advised(
        'the values could be ratings or counts',
        remark`; say which with ${option('kind')} RATING or ${option('kind')} CONSUME`,
      ),
    );
  return has(header, columns.order) ? 'CONSUME' : 'LIKE';
}
