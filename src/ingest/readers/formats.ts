import { extname } from 'node:path';
import { SemrecError } from '../../common/errors.js';
import { advised, remark } from '../../common/remarks.js';
import { option } from '../../knowledge/definitions/remedies.js';
import type { RdfFormat } from '../../knowledge/rdf/parsing/any-format.js';
import { isGzipped, type TextFile } from './text-file.js';

const TABLE_FORMATS = ['delimited', 'workbook', 'JSON', 'JSON Lines', 'Parquet', 'feed'] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];
export type Format = RdfFormat | 'SWRL' | TableFormat;

const FORMATS = {
  ttl: 'Turtle',
  n3: 'Turtle',
  trig: 'TriG',
  nt: 'N-Triples',
  nq: 'N-Quads',
  rdf: 'RDF/XML',
  owl: 'RDF/XML',
  xml: 'RDF/XML',
  jsonld: 'JSON-LD',
  swrl: 'SWRL',
  csv: 'delimited',
  tsv: 'delimited',
  txt: 'delimited',
  // MovieLens and RecBole name their tables so.
  dat: 'delimited',
  data: 'delimited',
  base: 'delimited',
  inter: 'delimited',
  item: 'delimited',
  user: 'delimited',
  xlsx: 'workbook',
  json: 'JSON',
  jsonl: 'JSON Lines',
  ndjson: 'JSON Lines',
  parquet: 'Parquet',
  rss: 'feed',
  atom: 'feed',
} as const satisfies Record<string, Format>;

export type Extension = keyof typeof FORMATS;

export const EXTENSIONS = Object.keys(FORMATS) as Extension[];

export const isTableFormat = (format: Format): format is TableFormat => TABLE_FORMATS.includes(format as TableFormat);

const FEED = /^[^<]{0,100}(<[?!][^>]*>\s*)*<(rss|feed)[\s>]/;
const JSON_LD = /"@(context|graph|id|type)"\s*:/;
const JSON_LINES = /^[^{["]{0,100}\{.*\}[ \t]*[\r\n]\s*\{/;

/** Two extensions stand for several formats each, which the text tells apart. */
export async function formatOf(path: string, text: TextFile, given?: Extension): Promise<Format> {
  const written = extname(isGzipped(path) ? path.slice(0, -3) : path).toLowerCase();
  const extension = given ?? EXTENSIONS.find((candidate) => `.${candidate}` === written);
  if (!extension)
    throw new SemrecError(
      'INVALID_FILE',
      advised(
        `${path}: its name does not tell its format`,
        remark`. Add ${option('format')} with one of ${EXTENSIONS.join(', ')}.`,
      ),
    );
  if (extension === 'xml' && FEED.test(await text.start())) return 'feed';
  if (extension !== 'json') return FORMATS[extension];
  const start = await text.start();
  return JSON_LINES.test(start) ? 'JSON Lines' : JSON_LD.test(start) ? 'JSON-LD' : 'JSON';
}
