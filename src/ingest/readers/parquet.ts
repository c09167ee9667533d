import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { inBatches } from '../../common/collections.js';
import { messageOf } from '../../common/errors.js';
import { ParseError } from '../../knowledge/rdf/parsing/document.js';
import { tableOfRecords } from './records.js';
import type { Table } from './table.js';

function unreadable(error: unknown): never {
  throw new ParseError(`this is not a readable Parquet file: ${messageOf(error)}`);
}

/** Opens a Parquet file as a table, which holds one row group in memory at a time. */
export async function openParquet(path: string, onBytes: (count: number) => void): Promise<Table | undefined> {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(unreadable);
  // Single precision has seven digits, and reads 4.1 as 4.099999904632568.
  const singles = metadata.schema.filter(({ type }) => type === 'FLOAT').map(({ name }) => name);

  return tableOfRecords(async function* (isLast) {
    let line = 0;
    for (const group of metadata.row_groups) {
      const rows = { rowStart: line, rowEnd: line + Number(group.num_rows) };
      const values = await parquetReadObjects({ file, metadata, compressors, ...rows }).catch(unreadable);
      for (const name of singles)
        for (const value of values)
          if (typeof value[name] === 'number') value[name] = Number(value[name].toPrecision(7));
      for (const some of inBatches(values, 1000)) yield some.map((value) => ({ value, line: ++line }));
      if (isLast) onBytes(file.byteLength / metadata.row_groups.length);
    }
  });
}
