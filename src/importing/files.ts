import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { text as wholeText } from 'node:stream/consumers';
import { inBatches } from '../collections.js';
import { badInput, codeOf, messageOf, SemrecError } from '../errors.js';
import type { ImportPart } from '../model/import.js';
import type { Mapping } from '../model/mapping.js';
import { isAbsoluteIri } from '../rdf/ids.js';
import { readRdf } from '../rdf/parsing/any-format.js';
import { ParseError, type Parsed } from '../rdf/parsing/document.js';
import { formatOf, type Extension, type Format } from './formats.js';
import { openText, type TableOpener } from './tables/rows.js';
import { readTable, type TableContext } from './tables/table.js';
import { looksLikeTaxonomy, readTaxonomy } from './taxonomy-file.js';

import { blankScopeOf, textOfFile } from './text-file.js';

/** A server takes in a part without a break, so its queries wait that long. */
const QUADS_A_PART = 250;

export interface FileOptions extends TableContext {
  readonly sheet?: string;
  /** What an earlier import or the user has laid down for a source. */
  readonly findMapping?: (source: string) => Promise<Mapping | undefined>;
  /** By default, each file is a source under its own name. */
  readonly source?: string;
  readonly format?: Extension;
  readonly base?: string;
  readonly skipInvalid?: boolean;
  readonly onProgress?: (bytesRead: number, bytesInAll: number) => void;
}

interface InputFile {
  readonly path: string;
  readonly format: Format;
  readonly size: number;
}

async function inspect(path: string, format?: Extension): Promise<InputFile> {
  const stats = await stat(path).catch((error: unknown) => {
    throw fileError(path, error);
  });
  if (!stats.isFile()) throw new SemrecError('INVALID_FILE', `${path}: this is not a file`);
  return { path, format: formatOf(path, format), size: stats.size };
}

const isTable = ({ format }: InputFile) => format === 'table' || format === 'workbook';

async function isTaxonomy(path: string, { as }: FileOptions): Promise<boolean> {
  if (as ? as !== 'taxonomy' : !/\.txt(\.gz)?$/i.test(path)) return false;
  for await (const start of textOfFile(path)) {
    if (looksLikeTaxonomy(start)) return true;
    if (as && /^.*[\t;|,]/.test(start))
      throw new ParseError('a taxonomy has one "A > B > C" in each line, with no header and no other column', 1);
    break;
  }
  return as !== undefined;
}

const placeOf = (path: string, { line, message }: ParseError) => `${path}${line ? `:${line}` : ''}: ${message}`;

function fileError(path: string, cause: unknown): unknown {
  const code = codeOf(cause);
  const invalid = (message: string) => new SemrecError('INVALID_FILE', message, { cause });
  if (cause instanceof ParseError) return invalid(placeOf(path, cause));
  if (cause instanceof SemrecError) return cause;
  if (code === 'ENOENT') return invalid(`${path}: there is no such file`);
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return invalid(`${path}: this is not UTF-8 text; save it as UTF-8`);
  return typeof code === 'string' ? invalid(`${path}: it cannot be read: ${messageOf(cause)}`) : cause;
}

async function* contentsOf(
  { path, format }: InputFile,
  source: string,
  options: FileOptions,
  onBytes: (count: number) => void,
) {
  const text = textOfFile(path, onBytes);
  if (format === 'SWRL') {
    yield { type: 'rules', swrl: await wholeText(text) } satisfies ImportPart;
    return;
  }
  if (format === 'table' && (await isTaxonomy(path, options))) {
    yield* readTaxonomy(text);
    return;
  }
  if (format === 'table' || format === 'workbook') {
    // Only the first reading counts as progress.
    const readings = [text];
    const open: TableOpener =
      format === 'table'
        ? (isWanted) => openText(readings.pop() ?? textOfFile(path), isWanted)
        : await (await import('./tables/workbook.js')).workbookOpener(path, options.sheet);
    yield* readTable(open, options, () => options.findMapping?.(source) ?? Promise.resolve(undefined));
    return;
  }
  // The default base leaves out the folder, so that a file means the same wherever it lies.
  const base = options.base ?? `file:///${encodeURIComponent(basename(path))}`;
  const document = { base, blankScope: await blankScopeOf(path, source) };
  for await (const parsed of readRdf(format, text, document, options.skipInvalid ?? false)) {
    if (parsed instanceof ParseError) yield parsed;
    else yield* smallParts(parsed);
  }
}

function* smallParts({ prefixes, quads: all }: Parsed): Generator<ImportPart> {
  if (prefixes.length > 0) yield { type: 'rdf', prefixes, quads: [] };
  for (const quads of inBatches(all, QUADS_A_PART)) yield { type: 'rdf', prefixes: [], quads };
}

/** Checks that the files are there, and gives a stream of what they hold. */
export async function readFiles(
  paths: readonly string[],
  options: FileOptions = {},
): Promise<AsyncGenerator<ImportPart>> {
  if (options.base !== undefined && !isAbsoluteIri(options.base)) throw badInput('the base must be an absolute IRI');
  const files = await Promise.all(paths.map((path) => inspect(path, options.format)));
  // Tables come last, since their ids may use prefixes that the other files declare.
  files.sort((a, b) => Number(isTable(a)) - Number(isTable(b)));
  return partsOf(files, options);
}

async function* partsOf(files: readonly InputFile[], options: FileOptions): AsyncGenerator<ImportPart> {
  const bytesInAll = files.reduce((total, { size }) => total + size, 0);
  let bytesRead = 0;
  const onBytes = (count: number) => options.onProgress?.((bytesRead += count), bytesInAll);
  for (const file of files) {
    const source = options.source ?? basename(file.path);
    yield { type: 'file', name: file.path, source };
    try {
      for await (const part of contentsOf(file, source, options, onBytes)) {
        if (!(part instanceof ParseError)) yield part;
        else if (options.skipInvalid) yield { type: 'skipped', reason: placeOf(file.path, part) };
        else throw part;
      }
    } catch (error) {
      throw fileError(file.path, error);
    }
  }
}
