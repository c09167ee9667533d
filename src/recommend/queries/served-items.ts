import { crc32 } from 'node:zlib';
import { badInput } from '../../common/errors.js';

/** A list of recommendations ends here, which keeps a cursor under 11 kB. */
export const MAX_DEPTH = 1000;

const MARK = 'r';

/** The items of earlier pages, as checksums. The next page is ranked live without them, so it never repeats one. */
export class ServedItems {
  private constructor(
    readonly depth: number,
    private readonly checksums: ReadonlySet<number>,
  ) {}

  /** A cursor is a checksum of its rest, the depth, and then the checksums. */
  static fromCursor(cursor?: string): ServedItems {
    if (cursor === undefined) return new ServedItems(0, new Set());
    const bytes = Buffer.from(cursor.slice(MARK.length), 'base64url');
    const [check, depth, ...checksums] = Array.from(
      { length: Math.min(bytes.length >> 2, 2 * MAX_DEPTH + 2) },
      (_, n) => bytes.readUInt32LE(4 * n),
    );
    if (!cursor.startsWith(MARK) || !(depth >= 1 && depth <= MAX_DEPTH) || crc32(bytes.subarray(4)) !== check) {
      throw badInput('after: this is not a cursor from a list of recommendations');
    }
    return new ServedItems(depth, new Set(checksums));
  }

  /** `name` is an item's IRI, or its key among near-duplicates. */
  has(name: string): boolean {
    return this.checksums.has(crc32(name));
  }

  /** Takes the names of each item served since. */
  cursorAfter(items: readonly (readonly string[])[]): string {
    const numbers = [0, this.depth + items.length, ...this.checksums, ...items.flat().map((name) => crc32(name))];
    const bytes = Buffer.alloc(4 * numbers.length);
    numbers.forEach((number, n) => bytes.writeUInt32LE(number, 4 * n));
    bytes.writeUInt32LE(crc32(bytes.subarray(4)));
    return MARK + bytes.toString('base64url');
  }
}
