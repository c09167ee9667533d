import { formatValue, readXlsx, type CellValue, type Sheet } from 'hucre';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { inBatches } from '../../common/collections.js';
import { messageOf, quoted } from '../../common/errors.js';
import { remark } from '../../common/remarks.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { findHeader, SAMPLE_SIZE } from './header.js';
import { textOfDate, textOfNumber } from './records.js';
import { isData, type HeaderTest, type Table, type TableRow } from './table.js';

/** Formats such as `00000` and `000-0000` make a code of a number, which is then known as it is shown. */
const CODE_FORMAT = /^0[0\\ -]*0$/;

const UNCALCULATED =
  'a formula has no result in the file; open the workbook in a spreadsheet program, and save it again';

function textOfCell(value: CellValue, format = ''): string {
  if (value instanceof Date) return textOfDate(new Date(Math.round(value.getTime() / 1000) * 1000));
  if (typeof value !== 'number') return String(value ?? '').trim();
  return CODE_FORMAT.test(format) ? formatValue(value, format) : textOfNumber(value);
}

function rowsOf({ rows, cells: details }: Sheet): (TableRow & { cells: string[] })[] {
  return rows.map((values, row) => {
    const detailsAt = (column: number) => details?.get(`${row},${column}`);
    const isUncalculated = values.some((value, column) => value === null && detailsAt(column)?.formula);
    return {
      cells: values.map((value, column) => textOfCell(value, detailsAt(column)?.style?.numFmt)),
      line: row + 1,
      fault: isUncalculated ? UNCALCULATED : undefined,
    };
  });
}

/** One sheet of an xlsx file, which is read whole. */
export async function openWorkbook(path: string, isWanted: HeaderTest, name?: string): Promise<Table | undefined> {
  const { sheets: all } = await readXlsx(await readFile(path), { readStyles: true }).catch((error: unknown) => {
    throw new ParseError(`this is not a readable xlsx file: ${messageOf(error)}`);
  });
  const sheets = all.filter((sheet) =>
    name === undefined ? sheet.rows.length > 0 : sheet.name.toLowerCase() === name.toLowerCase(),
  );
  if (sheets.length > 1 || (name !== undefined && sheets.length === 0))
    throw new ParseError(
      remark`choose one of its sheets with ${option('sheet')}: ${all.map((one) => quoted(one.name)).join(', ')}`,
    );
  if (sheets.length === 0) return undefined;

  const rows = rowsOf(sheets[0]);
  const found = findHeader([{ records: rows.slice(0, SAMPLE_SIZE).map(({ cells }) => cells) }], isWanted);
  if (!found) return undefined;
  const { position } = found;
  // A cell that spans rows counts for each of them.
  for (const { startRow, endRow, startCol } of sheets[0].merges ?? [])
    for (const { cells } of startRow > position ? rows.slice(startRow + 1, endRow + 1) : [])
      cells[startCol] = rows[startRow].cells[startCol];
  const header = rows[position].cells;
  const data = rows.slice(position + 1).filter(({ cells }) => isData(header, cells));
  return { header, headerLine: position + 1, batches: () => Readable.from(inBatches(data, 1000)) };
}
