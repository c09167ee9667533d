import type { FeedbackMapping, FileForm, Mapping, TableMapping } from '../../knowledge/definitions/mapping.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { layoutOf, layoutOfFirstLine } from '../layouts/layouts.js';
import { openTable, type TableFile } from '../readers/open-table.js';
import { MAX_COLUMNS, type Table } from '../readers/table.js';
import { TextFile } from '../readers/text-file.js';
import { forOtherRows, formOf, startingPoints, type EarlierMappings } from './earlier-mappings.js';
import { entityMapping } from './entity-mapping.js';
import { readEntities } from './entity-table.js';
import { isFeedbackHeader } from './feedback-columns.js';
import { feedbackMapping } from './feedback-mapping.js';
import { readFeedback } from './feedback-table.js';
import { readInterests } from './interest-table.js';
import type { TableOptions } from './options.js';
import { atLine, noteOf, type Parts } from './parts.js';
import { fitsFeedback, kindOf, noHeader } from './table-kind.js';

// A table is read in four stages: its file is opened as columns of text, its kind is told, its mapping is settled,
// and its rows are read by that mapping.

interface Opened {
  readonly table: Table;
  readonly form: FileForm;
  /** The ready mapping of the layout that it has. */
  readonly found?: TableMapping;
}

const layoutNotes = (ready?: TableMapping) => (ready?.layout ? [noteOf(`read as ${ready.layout}`)] : []);

async function* asEntities(
  { table, form, found }: Opened,
  as: Mapping['as'],
  options: TableOptions,
  stored?: Mapping,
): Parts {
  const known = startingPoints(as, stored && stored.as !== as ? forOtherRows(stored, as) : stored, found);
  yield* layoutNotes(known.ready);
  const drafted = await entityMapping(table, as, options, known);
  yield* readEntities({ ...drafted, mapping: { ...drafted.mapping, ...form } });
}

async function* asFeedback({ table, form, found }: Opened, options: TableOptions, stored?: FeedbackMapping): Parts {
  const { earlier, ready } = startingPoints('feedback', stored, found);
  const known = ready ? { ...ready, ...earlier, columns: { ...ready.columns, ...earlier?.columns } } : earlier;
  const fits = (ready && ready === found) || (known && fitsFeedback(table.header, known));
  if (!fits && !isFeedbackHeader(table.header, options.columns)) throw noHeader(table.header, options.columns);
  yield* layoutNotes(ready);
  yield* readFeedback(table, { ...(await feedbackMapping(table, options, known)), ...form });
}

/** Opens a file as a table, and recognises its layout. An empty file gives undefined. */
export async function opened(
  file: TableFile,
  options: TableOptions,
  earlier: EarlierMappings,
): Promise<Opened | undefined> {
  const encoding = options.encoding ?? earlier.form.encoding;
  const headless =
    file.format === 'delimited' ? layoutOfFirstLine(await new TextFile(file.path, encoding).start()) : undefined;
  const form = formOf(options, headless ?? {}, earlier.form);
  const isWanted = (cells: readonly string[]) =>
    layoutOf({ header: cells }) !== undefined ||
    ((options.as ?? 'feedback') === 'feedback' &&
      (isFeedbackHeader(cells, options.columns) ||
        (earlier.feedback !== undefined && fitsFeedback(cells, earlier.feedback))));
  const table = await openTable(file, form, isWanted);
  if (!table) return undefined;
  if (table.header.length > MAX_COLUMNS) throw new ParseError(`it has over ${MAX_COLUMNS} columns`, table.headerLine);
  return { table, form, found: headless ?? layoutOf(table) };
}

/** Reads any kind of table. */
export async function* readTable(file: TableFile, options: TableOptions, earlier: EarlierMappings): Parts {
  const open = await opened(file, options, earlier);
  if (!open) return;
  const { table } = open;
  try {
    const kind = await kindOf(table, options, earlier, open.found);
    if (kind === 'feedback') yield* asFeedback(open, options, earlier.feedback);
    else if (kind === 'items' || kind === 'users') yield* asEntities(open, kind, options, earlier.entities);
    else yield* readInterests(table, options);
  } catch (error) {
    throw atLine(table.headerLine, error);
  }
}
