import type { Write } from '../../knowledge/definitions/command.js';
import type { ImportOptions } from '../../knowledge/definitions/import.js';

/** An entry of the log. An import's parts, and a command too large for an entry, are in a file named by its id. */
export type LoggedWrite = { readonly id: string } & (
  { readonly type: 'command'; readonly command?: Write } | { readonly type: 'import'; readonly options: ImportOptions }
);

export const WRITE_FILE = 'write-';
