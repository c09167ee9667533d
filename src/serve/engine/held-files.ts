import { createWriteStream } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LRUCache } from 'lru-cache';
import { codeOf, SemrecError } from '../../common/errors.js';
import type { Spool } from './spool.js';

export const MAX_UPLOAD_BYTES = 2 ** 31;
const HELD = { max: 8, ttl: 3_600_000 };

export const tooLarge = (): SemrecError =>
  new SemrecError('LIMIT_EXCEEDED', 'An upload can be at most 2 GB. Gzip the file, or use semrec import.');

const notHeld = () => new SemrecError('NOT_FOUND', 'This server does not hold that file any more. Choose it again.');

/** Files that were sent once, to be previewed many times and then imported. Each goes an hour after its last use. */
export class HeldFiles {
  readonly #paths = new LRUCache<string, string>({
    ...HELD,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose: (path) => void rm(path, { force: true }),
  });

  /** `checkRoom` throws where the disk, which the record needs too, is nearly full. */
  constructor(
    private readonly spool: Spool,
    private readonly checkRoom: () => void,
  ) {}

  /** Gives the id by which an upload names it. */
  async hold(bytes: AsyncIterable<Buffer>): Promise<string> {
    this.checkRoom();
    const path = await this.spool.newPath();
    await pipeline(this.#limited(bytes), createWriteStream(path, { mode: 0o600 })).catch(async (error: unknown) => {
      await rm(path, { force: true });
      throw error;
    });
    this.#paths.set(basename(path), path);
    return basename(path);
  }

  /** Gives the file a second name, under which it outlasts being dropped. */
  async linkTo(id: string, path: string): Promise<void> {
    const held = this.#paths.get(id);
    if (!held) throw notHeld();
    await link(held, path).catch((error: unknown) => {
      throw codeOf(error) === 'ENOENT' ? notHeld() : error;
    });
  }

  /** They are off the disk when it resolves. */
  async dropAll(): Promise<void> {
    const paths = [...this.#paths.values()];
    this.#paths.clear();
    await Promise.all(paths.map((path) => rm(path, { force: true })));
  }

  async *#limited(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const piece of bytes) {
      if ((size += piece.length) > MAX_UPLOAD_BYTES) throw tooLarge();
      this.checkRoom();
      yield piece;
    }
  }
}
