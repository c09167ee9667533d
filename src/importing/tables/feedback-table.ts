import { badInput, quoted, SemrecError } from '../../errors.js';
import { checkFeedback, type FeedbackEvent, type FeedbackKind } from '../../model/feedback.js';
import type { ImportPart } from '../../model/import.js';
import { ParseError } from '../../rdf/parsing/document.js';
import { isHeader, readHeader, readKind, type ColumnNames, type ColumnRole } from './feedback-columns.js';
import { readNumber, type DecimalMark } from './numbers.js';
import { openTable, type Table } from './rows.js';
import { timeReader, type DateOrder } from './times.js';

export interface TableOptions {
  readonly columns?: ColumnNames;
  /** For rows that do not give their own. */
  readonly kind?: FeedbackKind;
  readonly decimalMark?: DecimalMark;
  readonly dateOrder?: DateOrder;
}

/** How spreadsheets and databases write a number or a time that is not there. */
const ABSENT = /^(|-|n\/?a|null|none|nan|\\N)$/i;

function atLine<T>(line: number, work: () => T): T | ParseError {
  try {
    return work();
  } catch (error) {
    if (error instanceof SemrecError) return new ParseError(error.message, line);
    throw error;
  }
}

function rowReader({ header, separator }: Table, options: TableOptions) {
  const { positions, impliedKind, unused } = readHeader(header, options.columns ?? {});
  const hasKinds = positions.kind !== undefined;
  const defaultKind = options.kind ?? (hasKinds ? undefined : positions.value === undefined ? 'LIKE' : impliedKind);
  if (!defaultKind && !hasKinds)
    throw badInput('the values could be ratings or counts; say which with --kind RATING or --kind CONSUME');
  const readTime = timeReader(options.dateOrder);
  const pairsById = new Map<string, string>();

  const read = (cells: readonly string[]): FeedbackEvent => {
    const cell = (role: ColumnRole) => cells[positions[role] ?? -1] ?? '';
    if (cells.slice(header.length).some(Boolean)) {
      throw badInput(
        `the row has ${cells.length} cells and the header ${header.length}; quote any cell that holds ${quoted(separator)}`,
      );
    }
    const [user, item, value, at, id] = [cell('user'), cell('item'), cell('value'), cell('at'), cell('id')];
    const kind = cell('kind') ? readKind(cell('kind')) : defaultKind;
    if (!user || !item || !kind) throw badInput(`the ${user ? (item ? 'kind' : 'item') : 'user'} is missing`);
    if (id) {
      const pair = `${user}\n${item}`;
      if ((pairsById.get(id) ?? pair) !== pair) {
        throw badInput(
          `the id ${quoted(id)} was used for another user or item; if these are not event ids, add --id-column ""`,
        );
      }
      pairsById.set(id, pair);
    }
    return checkFeedback({
      user,
      item,
      kind,
      value: ABSENT.test(value) ? undefined : readNumber(value, separator, options.decimalMark),
      at: ABSENT.test(at) ? undefined : readTime(at),
      context: cell('context') || undefined,
      id: id || (cell('order') && [cell('order'), user, item, kind].join('/')) || undefined,
    });
  };
  const notes = [
    ...(unused.length > 0 ? [`did not read the columns ${unused.map(quoted).join(', ')}`] : []),
    ...(hasKinds || options.kind ? [] : [`read every row as ${defaultKind}; --kind says otherwise`]),
  ];
  return { read, notes };
}

const noHeader = (firstLine: string) =>
  `no header names a user and an item column; the first line is ${quoted(firstLine)}. Name them with --user-column and --item-column`;

/** Yields the faults of bad rows among the events of good ones. */
export async function* readFeedbackTable(
  text: AsyncGenerator<string>,
  options: TableOptions,
): AsyncGenerator<ImportPart | ParseError> {
  const table = await openTable(text, (cells) => isHeader(cells, options.columns ?? {}), noHeader);
  if (!table) return;
  const reader = atLine(table.headerLine, () => rowReader(table, options));
  if (reader instanceof ParseError) throw reader;
  for (const note of reader.notes) yield { type: 'note', note };

  let events: FeedbackEvent[] = [];
  for await (const { cells, line } of table.rows) {
    const event = atLine(line, () => reader.read(cells));
    if (event instanceof ParseError) yield event;
    else if (events.push(event) >= 2000) {
      yield { type: 'feedback', events };
      events = [];
    }
  }
  yield { type: 'feedback', events };
}
