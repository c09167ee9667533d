import type { FileForm } from '../../knowledge/definitions/mapping.js';
import { openDelimited } from './delimited.js';
import type { TableFormat } from './formats.js';
import type { HeaderTest, Table } from './table.js';
import { TextFile } from './text-file.js';

export interface TableFile {
  readonly path: string;
  readonly format: TableFormat;
  readonly onBytes: (count: number) => void;
}

/** Opens a table of any format, unless it is empty. The libraries of the rarer formats are loaded on demand. */
export async function openTable(
  { path, format, onBytes }: TableFile,
  form: FileForm,
  isWanted: HeaderTest,
): Promise<Table | undefined> {
  const text = new TextFile(path, form.encoding, onBytes);
  switch (format) {
    case 'delimited':
      return openDelimited(text, form, isWanted);
    case 'workbook':
      return (await import('./workbook.js')).openWorkbook(path, isWanted, form.sheet);
    case 'JSON':
      return (await import('./json.js')).openJson(text, form.sheet);
    case 'JSON Lines':
      return (await import('./json.js')).openJsonLines(text);
    case 'Parquet':
      return (await import('./parquet.js')).openParquet(path, onBytes);
    case 'feed':
      return (await import('./feed.js')).openFeed(text);
  }
}
