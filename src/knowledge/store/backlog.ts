import type { ClassicLevel } from 'classic-level';
import { inBatches } from '../../common/collections.js';
import type { Replacement } from './level.js';

type Operation = { type: 'put'; key: string; value: string } | { type: 'del'; key: string; value?: undefined };
interface Range {
  readonly gte: string;
  readonly lt: string;
}

const BATCH = 1000;

/** What a database is given while it is being copied, so that the copy can catch up. */
export class Backlog {
  #operations: Operation[][] = [];
  #cleared: Range[] = [];
  readonly #onWrite = (operations: Operation[]) => this.#operations.push(operations);
  readonly #onClear = (range: Range) => this.#cleared.push(range);

  /** No batch may be under way, since one that was begun unheard is never reported. */
  constructor(private readonly level: ClassicLevel) {
    level.on('write', this.#onWrite).on('clear', this.#onClear);
  }

  /** Whether the copy would catch up in about the time of one write. */
  get isShort(): boolean {
    return this.#cleared.length === 0 && this.#operations.reduce((size, { length }) => size + length, 0) <= BATCH;
  }

  async passTo(copy: Replacement): Promise<void> {
    const [operations, cleared] = [this.#operations.flat(), this.#cleared];
    this.#operations = [];
    this.#cleared = [];
    for (const batch of inBatches(operations, BATCH)) await copy.write(batch.map(({ key, value }) => [key, value]));
    // These can come last, since nothing is written into a range once it has been cleared.
    for (const range of cleared) await copy.level.clear(range);
  }

  close(): void {
    this.level.off('write', this.#onWrite).off('clear', this.#onClear);
  }
}
