import { pipeline, Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { parse as parseAtOnce } from 'csv-parse/sync';
import { ParseError } from '../../rdf/parsing/document.js';
import { MAX_TERM_LENGTH } from '../../rdf/term.js';

const SEPARATORS = [',', '\t', ';', '|'];
const LINES_ABOVE_HEADER = 30;
const LINE_BREAK = /\r\n|\n|\r/;

export interface Table {
  readonly separator: string;
  readonly header: readonly string[];
  readonly headerLine: number;
  /** Trimmed, without the empty ones and without repeats of the header. */
  readonly rows: AsyncIterable<{ readonly cells: readonly string[]; readonly line: number }>;
}

const dialect = (delimiter: string) => ({
  delimiter,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  // Spaces before an opening quote are common; trimming would also eat empty tab-separated cells.
  ltrim: delimiter !== '\t',
  max_record_size: MAX_TERM_LENGTH,
});

function cellsOf(line: string, separator: string): string[] {
  try {
    return (parseAtOnce(line, dialect(separator)).at(0) ?? []).map((cell) => cell.trim());
  } catch {
    return [];
  }
}

/** Finds the header, below any title, and the separator that it uses. `missing` words the error where there is none. An empty file has no table. */
export async function openTable(
  text: AsyncGenerator<string>,
  isHeader: (cells: readonly string[]) => boolean,
  missing: (firstLine: string) => string,
): Promise<Table | undefined> {
  let start = '';
  while (start.length < 2 ** 16) {
    const piece = await text.next();
    if (piece.done) break;
    start += piece.value;
  }
  if (start.trim() === '' && start.length < 2 ** 16) return undefined;
  const lines = start.split(/(?<=\n|\r(?!\n))/, LINES_ABOVE_HEADER);
  for (const [n, line] of lines.entries()) {
    for (const separator of SEPARATORS) {
      const header = cellsOf(line, separator);
      if (!isHeader(header)) continue;
      const body = start.slice(lines.slice(0, n + 1).join('').length);
      return { separator, header, headerLine: n + 1, rows: rowsOf(body, text, separator, header, n + 2) };
    }
  }
  throw new ParseError(missing(lines.find((line) => line.trim())?.trim() ?? ''), 1);
}

async function* rowsOf(
  start: string,
  rest: AsyncIterable<string>,
  separator: string,
  header: readonly string[],
  firstLine: number,
): Table['rows'] {
  async function* text() {
    yield start;
    yield* rest;
  }
  const records = pipeline(Readable.from(text()), parse(dialect(separator)), () => undefined);
  let line = firstLine;
  try {
    for await (const record of records as AsyncIterable<string[]>) {
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean) && !header.every((name, n) => name === cells[n])) yield { cells, line };
      line += record.reduce(
        (lines, cell) => lines + (LINE_BREAK.test(cell) ? cell.split(LINE_BREAK).length - 1 : 0),
        1,
      );
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ParseError(
      'a quote is opened and never closed, or the row is too long',
      Math.max(line, firstLine + Number(error.records)),
    );
  }
}
