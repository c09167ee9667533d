import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { quoted } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import type { FileForm, QuoteStyle } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { MAX_TERM_LENGTH } from '../../knowledge/rdf/term.js';
import { findHeader, SAMPLE_SIZE } from './header.js';
import { isData, type HeaderTest, type Table, type TableRow } from './table.js';
import { inLines, LINE_BREAK, type TextFile } from './text-file.js';

const SEPARATORS = [',', '\t', ';', '|', '::'];

const QUOTING: Record<QuoteStyle, Options> = { doubled: {}, backslash: { escape: '\\' }, none: { quote: false } };

const dialect = (delimiter: string, quotes: QuoteStyle = 'doubled'): Options => ({
  ...QUOTING[quotes],
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  // Spaces before an opening quote are common; trimming would also eat empty tab-separated cells.
  ltrim: delimiter !== '\t',
  max_record_size: MAX_TERM_LENGTH,
});

const sampleOf = (start: string, options: Options): string[][] =>
  parseAtOnce(start, { ...options, to: SAMPLE_SIZE, skip_records_with_error: true }).map((record) =>
    record.map((cell) => cell.trim()),
  );

/** Finds the header, below any title, and the separator that it uses. An empty file has no table. */
export async function openDelimited(file: TextFile, form: FileForm, isWanted: HeaderTest): Promise<Table | undefined> {
  const start = await file.start();
  if (start.trim() === '') return undefined;
  const readings = (form.separator ? [form.separator] : SEPARATORS).map((separator) => ({
    separator,
    records: sampleOf(start, dialect(separator, form.quotes)),
  }));
  const found = findHeader(readings, isWanted);
  if (!found) throw new ParseError('no header can be found near its start', 1);
  const { separator } = found;
  const position = form.header ? -1 : found.position;
  const header = form.header ?? found.records[position];
  const quotes = form.quotes ?? (await quoteStyleOf(file, separator, header.length));
  const options = dialect(separator, quotes);
  const shape = { header, separator, isRagged: form.shortRows ?? isRagged(sampleOf(start, options), position, header) };

  async function* batches(isLast?: boolean): AsyncGenerator<TableRow[]> {
    let above = position;
    let line = 1;
    try {
      for await (const { records, isUnfinished } of recordsOf(file.pieces(isLast), options)) {
        const rows: TableRow[] = [];
        for (const record of records) {
          const breaks = breaksIn(record);
          const cells = record.map((cell) => (quotes === 'none' ? unquoted(cell.trim()) : cell.trim()));
          const isCut = isUnfinished && record === records.at(-1) && !form.shortRows;
          if (above-- < 0 && isData(header, cells)) {
            const fault = breaks > 0 && !form.quotes ? swallowingIn(record, shape) : undefined;
            rows.push({ cells, line, fault: fault ?? widthFaultOf(cells, shape, isCut) });
          }
          line += 1 + breaks;
        }
        yield rows;
      }
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      throw new ParseError(
        advised(
          'a quote is opened and never closed, or the row is too long',
          remark`; if quotes are just text here, add ${option('quotes')} none`,
        ),
        Math.max(line, 1 + Number(error.records)),
      );
    }
  }
  return { header, headerLine: position + 1 || undefined, separator, batches };
}

/** Yields the records of each piece of the text. The last `isUnfinished` where no line break follows it. */
async function* recordsOf(pieces: AsyncIterable<string>, options: Options) {
  const records: string[][] = [];
  const parser = parse(options).on('data', (record: string[]) => records.push(record));
  const write = promisify((piece: string, done: (error?: Error | null) => void) => parser.write(piece, done));
  const end = finished(parser);
  // The failure of a write is reported by that write.
  end.catch(() => undefined);
  let last = '';
  for await (const piece of pieces) {
    await write(piece);
    last = piece || last;
    yield { records: records.splice(0), isUnfinished: false };
  }
  parser.end();
  await end;
  yield { records, isUnfinished: !/[\r\n]$/.test(last) };
}

const breaksIn = (record: readonly string[]) =>
  record.reduce((breaks, cell) => breaks + (LINE_BREAK.test(cell) ? cell.split(LINE_BREAK).length - 1 : 0), 0);

const unquoted = (cell: string) =>
  cell.startsWith('"') && /^"[^"]*(""[^"]*)*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;

/** Tab-separated text is often written with no quoting at all. It is so where each line with a quote is a whole row. */
async function quoteStyleOf(file: TextFile, separator: string, width: number): Promise<QuoteStyle> {
  if (separator === '\t' || separator === '::') {
    const needsQuoting = (line: string) => line.includes('"') && line.split(separator).length !== width;
    for await (const lines of inLines(file.pieces())) if (lines.some(needsQuoting)) return 'doubled';
    return 'none';
  }
  for await (const piece of file.pieces()) if (/(?<!\\)\\"[^\r\n",;|]/.test(piece)) return 'backslash';
  return 'doubled';
}

interface Shape {
  readonly header: readonly string[];
  readonly separator: string;
  readonly isRagged: boolean;
}

const namedWidth = (header: readonly string[]) => header.findLastIndex(Boolean) + 1;

/** Whether its writer leaves out the empty cells at the end of a row: several rows are short, and none ends in one. */
function isRagged(sample: readonly (readonly string[])[], position: number, header: readonly string[]): boolean {
  const rows = sample.slice(position + 1).filter((cells) => cells.some(Boolean));
  const width = namedWidth(header);
  return rows.filter(({ length }) => length < width).length > 1 && rows.every((cells) => cells[width - 1] !== '');
}

function widthFaultOf(cells: readonly string[], shape: Shape, isCut: boolean): TableRow['fault'] {
  const { header, separator } = shape;
  if (cells.length === header.length) return undefined;
  const counts = `the row has ${cells.length} cells and the header ${header.length}`;
  if (cells.slice(header.length).some(Boolean)) return `${counts}; quote any cell that holds ${quoted(separator)}`;
  return cells.length < namedWidth(header) && (isCut || !shape.isRagged)
    ? advised(
        `${counts}, so ${quoted(cells.join(separator))} looks cut short`,
        remark`; if its other cells are just empty, add ${option('shortRows')}`,
      )
    : undefined;
}

/** A stray quote makes one cell of all the rows up to the next. Prose has a space after its commas. */
function swallowingIn(record: readonly string[], { header, separator }: Shape): TableRow['fault'] {
  const lines = record.join(separator).split(LINE_BREAK);
  const isRow = (line: string) => line.split(separator).length === header.length && !line.includes(`${separator} `);
  return header.length > 2 && lines.every(isRow)
    ? advised(
        `a quote makes one cell of what looks like ${lines.length} rows`,
        remark`; say which it is with ${option('quotes')} none or ${option('quotes')} doubled`,
      )
    : undefined;
}
