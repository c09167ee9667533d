import { crc32 } from 'node:zlib';
import { badInput } from '../errors.js';
import type { Term } from '../rdf/term.js';

/** A list of recommendations ends here, which keeps a cursor under 6 kB. */
export const MAX_DEPTH = 1000;

const MARK = 'r';

/** The items of earlier pages, as checksums. The next page is ranked live without them, so it never repeats one. */
export class Served {
  readonly #checksums: ReadonlySet<number>;

  private constructor(private readonly list: readonly number[]) {
    this.#checksums = new Set(list);
  }

  static fromCursor(cursor?: string): Served {
    if (cursor === undefined) return new Served([]);
    const bytes = Buffer.from(cursor.slice(MARK.length), 'base64url');
    const count = bytes.length / 4 - 1;
    if (
      !cursor.startsWith(MARK) ||
      !Number.isInteger(count) ||
      count < 1 ||
      count > MAX_DEPTH ||
      crc32(bytes.subarray(4)) !== bytes.readUInt32LE()
    ) {
      throw badInput('after: this is not a cursor from a list of recommendations');
    }
    return new Served(Array.from({ length: count }, (_, n) => bytes.readUInt32LE(4 * n + 4)));
  }

  get depth(): number {
    return this.list.length;
  }

  has(item: Term): boolean {
    return this.depth > 0 && this.#checksums.has(crc32(item));
  }

  cursorAfter(items: readonly Term[]): string {
    const checksums = [...this.list, ...items.map((item) => crc32(item))];
    const bytes = Buffer.alloc(4 * checksums.length + 4);
    checksums.forEach((checksum, n) => bytes.writeUInt32LE(checksum, 4 * n + 4));
    bytes.writeUInt32LE(crc32(bytes.subarray(4)));
    return MARK + bytes.toString('base64url');
  }
}
