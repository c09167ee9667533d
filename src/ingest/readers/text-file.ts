import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { SemrecError } from '../../common/errors.js';
import { MAX_TERM_LENGTH } from '../../knowledge/rdf/term.js';

/** Real data shrinks to a tenth or a thirtieth. */
const MAX_RATIO = 200;
const UNPACKED_ANYWAY = 64 * 2 ** 20;
const START_LENGTH = 2 ** 16;
const MAX_LINE_LENGTH = 16 * MAX_TERM_LENGTH;

export const LINE_BREAK = /\r\n|\n|\r/;

export const isGzipped = (path: string): boolean => /\.gz$/i.test(path);

/** A file's text, which can be read any number of times. `onBytes` hears how much of the file each counted read took. */
export class TextFile {
  constructor(
    private readonly path: string,
    private readonly encoding = 'utf-8',
    private readonly onBytes?: (count: number) => void,
  ) {}

  async *pieces(isCounted = false): AsyncGenerator<string> {
    const { path } = this;
    const decoder = new TextDecoder(this.encoding, { fatal: true });
    const file = createReadStream(path, { highWaterMark: 2 ** 18 });
    const bytes = isGzipped(path) ? pipeline(file, createGunzip({ chunkSize: 2 ** 18 }), () => undefined) : file;
    let reported = 0;
    let unpacked = 0;
    for await (const chunk of bytes as AsyncIterable<Buffer>) {
      if (isCounted) this.onBytes?.(file.bytesRead - reported);
      reported = file.bytesRead;
      if ((unpacked += chunk.length) > UNPACKED_ANYWAY + MAX_RATIO * reported)
        throw new SemrecError(
          'LIMIT_EXCEEDED',
          `${path}: it unpacks to over ${MAX_RATIO} times its size; unpack it yourself if that is right`,
        );
      yield decoder.decode(chunk, { stream: true });
    }
    yield decoder.decode();
  }

  /** Enough of it to tell its form by. */
  async start(): Promise<string> {
    let start = '';
    for await (const piece of this.pieces()) if ((start += piece).trim().length >= START_LENGTH) break;
    return start;
  }
}

/** The whole lines of each piece. */
export async function* inLines(pieces: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = '';
  for await (const piece of pieces) {
    if (rest.length > MAX_LINE_LENGTH) throw new SemrecError('LIMIT_EXCEEDED', 'a line is too long');
    // A carriage return may be the first half of a break.
    const text = rest + piece;
    const end = text.endsWith('\r') ? text.length - 1 : text.length;
    const lines = text.slice(0, end).split(LINE_BREAK);
    rest = (lines.pop() ?? '') + text.slice(end);
    yield lines;
  }
  yield [rest.trimEnd()];
}

/** A scope for a file's blank nodes, so that they never mix with another's. It follows from the file and its source. */
export async function blankScopeOf(path: string, source: string): Promise<string> {
  const hash = createHash('sha256').update(`${source}\n`);
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>)
    hash.update(chunk);
  return hash.digest('hex').slice(0, 16);
}
