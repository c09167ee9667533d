import type { Work } from '../../../common/scheduling/pacing.js';
import { isShared, type Numbers } from '../../../common/scheduling/shared-memory.js';

/** Whatever can be archived has one method for both directions, so that writing and reading cannot fall out of step. */
export interface Archivable {
  transfer(archive: Archive): void;
}

/**
 * A large structure that threads hold in common. What lies in shared memory never changes: each thread keeps its
 * changes to itself (copy-on-write), until one of them shares the structure anew.
 */
export interface Shareable extends Archivable {
  readonly sharedBytes: number;
  /** Those that only this thread has, and that each other thread would need a copy of. */
  readonly ownBytes: number;
  /** Moves it into shared memory. It reads the same after each step, and may be changed between them. */
  share(): Work;
}

/** The state of the index as a list of plain parts, for a file or for another thread. */
export class Archive {
  readonly isReading: boolean;
  #next = 0;

  /** Without parts, it collects them. They are not copied, so they are good until the next change. */
  constructor(
    readonly parts: unknown[] = [],
    /** A file must hold nothing that has been replaced or deleted. */
    readonly isForFile = false,
  ) {
    this.isReading = parts.length > 0;
  }

  /** Gives back the value that it is given, or when reading, the one that it was given at this place. */
  keep<T>(value: T): T {
    return this.isReading ? (this.parts[this.#next++] as T) : (this.parts.push(value), value);
  }

  /** For an array that is changed in place, and so cannot be left in shared memory. */
  keepOwn<T extends Numbers>(values: T): T {
    const kept = this.keep(values);
    return isShared(kept) ? (kept.slice() as T) : kept;
  }

  keepAll(...things: Archivable[]): void {
    for (const thing of things) thing.transfer(this);
  }

  /** For what is only made when it is first needed. */
  keepOptional<T extends Archivable>(thing: T | undefined, makeEmpty: () => T): T | undefined {
    const kept = this.keep(thing !== undefined) ? (thing ?? makeEmpty()) : undefined;
    if (kept) this.keepAll(kept);
    return kept;
  }
}

/** An archive that only lists the shareable structures that it is given. */
export class Inventory extends Archive {
  readonly shareables: Shareable[] = [];

  override keepAll(...things: Archivable[]): void {
    for (const thing of things) {
      if ('share' in thing) this.shareables.push(thing as Shareable);
      else thing.transfer(this);
    }
  }
}
