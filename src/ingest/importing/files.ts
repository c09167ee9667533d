import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { text as wholeText } from 'node:stream/consumers';
import { inBatches } from '../../common/collections.js';
import { badInput, codeOf, messageOf, SemrecError } from '../../common/errors.js';
import { advised, remark, worded, type Remark } from '../../common/remarks.js';
import type { ImportOptions, ImportPart } from '../../knowledge/definitions/import.js';
import type { MappingFamily, TableMapping } from '../../knowledge/definitions/mapping.js';
import { option } from '../../knowledge/definitions/remedies.js';
import { isAbsoluteIri } from '../../knowledge/rdf/ids.js';
import { readRdf } from '../../knowledge/rdf/parsing/any-format.js';
import { ParseError, type Parsed } from '../../knowledge/rdf/parsing/document.js';
import { formatOf, isTableFormat, type Extension, type Format } from '../readers/formats.js';
import { firstRowsOf } from '../readers/table.js';
import { blankScopeOf, TextFile } from '../readers/text-file.js';
import { earlierMappings } from '../tables/earlier-mappings.js';
import type { TableOptions } from '../tables/options.js';
import type { Parts } from '../tables/parts.js';
import { opened, readTable } from '../tables/read-table.js';
import { looksLikeTaxonomy, readTaxonomy } from './taxonomy-file.js';

/** A server takes in a part without a break, so its queries wait that long. */
const QUADS_A_PART = 250;

export interface FileOptions extends TableOptions, Pick<ImportOptions, 'inPlainWords'> {
  /** What an earlier import or the user has laid down for a source. */
  readonly findMapping?: (source: string, family: MappingFamily) => Promise<TableMapping | undefined>;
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

async function inspect(path: string, { format }: FileOptions): Promise<InputFile> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new SemrecError('INVALID_FILE', `${path}: this is not a file`);
    // What tells a format is ASCII, and this encoding takes any bytes.
    return { path, format: await formatOf(path, new TextFile(path, 'latin1'), format), size: stats.size };
  } catch (error) {
    throw fileError(path, error);
  }
}

async function isTaxonomy(path: string, text: TextFile, { as }: FileOptions): Promise<boolean> {
  if (as ? as !== 'taxonomy' : !/\.txt(\.gz)?$/i.test(path)) return false;
  const start = await text.start();
  if (looksLikeTaxonomy(start)) return true;
  if (as && /^.*[\t;|,]/.test(start))
    throw new ParseError('a taxonomy has one "A > B > C" in each line, with no header and no other column', 1);
  return as !== undefined;
}

const placeOf = (path: string, { line, remark: fault }: ParseError) =>
  remark`${path}${line ? `:${line}` : ''}: ${fault}`;

/** A fault in one line that nothing else mends can be skipped. */
function skippable(path: string, error: ParseError): Remark {
  const placed = placeOf(path, error);
  return error.line && placed.remedies.length === 0 ? { ...placed, remedies: option('skipInvalid').remedies } : placed;
}

function fileError(path: string, cause: unknown, encoding = 'UTF-8'): unknown {
  const code = codeOf(cause);
  const invalid = (said: Remark | string) => new SemrecError('INVALID_FILE', said, { cause });
  if (cause instanceof ParseError) return invalid(skippable(path, cause));
  if (cause instanceof SemrecError) return cause;
  if (code === 'ENOENT') return invalid(`${path}: there is no such file`);
  if (code === 'ERR_ENCODING_NOT_SUPPORTED') return badInput(remark`${option('encoding')}: ${messageOf(cause)}`);
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA')
    return invalid(
      advised(
        `${path}: this is not ${encoding} text`,
        remark`; name its encoding with ${option('encoding')}, such as windows-1252, or utf-16 for Excel's "Unicode text"`,
      ),
    );
  return typeof code === 'string' ? invalid(`${path}: it cannot be read: ${messageOf(cause)}`) : cause;
}

async function* contentsOf(
  { path, format }: InputFile,
  source: string,
  options: FileOptions,
  onBytes: (count: number) => void,
): Parts {
  if (isTableFormat(format)) {
    const earlier = await earlierMappings(async (family) => options.findMapping?.(source, family));
    const text = new TextFile(path, options.encoding ?? earlier.form.encoding, onBytes);
    if (format === 'delimited' && (await isTaxonomy(path, text, options))) yield* readTaxonomy(text.pieces(true));
    else yield* readTable({ path, format, onBytes }, options, earlier);
    return;
  }
  const text = new TextFile(path, options.encoding, onBytes).pieces(true);
  if (format === 'SWRL') {
    yield { type: 'rules', swrl: await wholeText(text) };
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
  const files = await Promise.all(paths.map((path) => inspect(path, options)));
  // Tables come last, since their ids may use prefixes that the other files declare.
  files.sort((a, b) => Number(isTableFormat(a.format)) - Number(isTableFormat(b.format)));
  return partsOf(files, options);
}

/** A table's header and its first rows, before any mapping. Empty for any other file. */
export async function firstLinesOf(path: string, count: number, options: FileOptions): Promise<(readonly string[])[]> {
  const { format } = await inspect(path, options);
  if (!isTableFormat(format)) return [];
  try {
    const earlier = await earlierMappings(async (family) =>
      options.findMapping?.(options.source ?? basename(path), family),
    );
    const table = (await opened({ path, format, onBytes: () => undefined }, options, earlier))?.table;
    return table ? [table.header, ...(await firstRowsOf(table, count)).map(({ cells }) => cells)] : [];
  } catch (error) {
    throw fileError(path, error, options.encoding);
  }
}

async function* partsOf(files: readonly InputFile[], options: FileOptions): AsyncGenerator<ImportPart> {
  const bytesInAll = files.reduce((total, { size }) => total + size, 0);
  const { inPlainWords } = options;
  let bytesRead = 0;
  const onBytes = (count: number) => options.onProgress?.((bytesRead += count), bytesInAll);
  for (const file of files) {
    const source = options.source ?? basename(file.path);
    yield { type: 'file', name: file.path, source };
    try {
      for await (const part of contentsOf(file, source, options, onBytes)) {
        if (!(part instanceof ParseError))
          yield part.type === 'remark' ? { type: 'note', note: worded(part.remark, inPlainWords) } : part;
        else if (options.skipInvalid) yield { type: 'skipped', reason: worded(placeOf(file.path, part), inPlainWords) };
        else throw part;
      }
    } catch (error) {
      throw fileError(file.path, error, options.encoding);
    }
  }
}
