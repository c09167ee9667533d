import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/**
 * The place of files that pass through: uploads, and a cluster's writes and copies. They may name people, so they lie
 * in the data folder, where the next start finds what a crash has left.
 */
export class Spool {
  readonly #folder: string;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'spool');
  }

  /** Only for the process that holds the data folder. */
  clear(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }

  /** A path that nothing has yet. The folder is made each time, since a cleaner may have removed it. */
  async newPath(): Promise<string> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    return join(this.#folder, randomUUID());
  }

  /** Removes the file or the folder that `work` makes at the path. */
  async withFile<T>(work: (path: string) => Promise<T>): Promise<T> {
    const path = await this.newPath();
    return work(path).finally(() => rm(path, { recursive: true, force: true }));
  }
}
