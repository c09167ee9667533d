import { opened, type GrowingList } from './shared-parts.js';

/** Whatever can be archived has one method for both directions, so that writing and reading cannot fall out of step. */
export interface Archivable {
  transfer(archive: Archive): void;
}

/** The state of the index as a list of plain parts, for a file or for another thread. */
export class Archive {
  readonly isReading: boolean;
  #next = 0;

  /** Without parts, it collects them. They are not copied, so they are good until the next change. */
  constructor(readonly parts: unknown[] = []) {
    this.isReading = parts.length > 0;
  }

  /** Gives back the value that it is given, or when reading, the one that it was given at this place. */
  keep<T>(value: T): T {
    return this.isReading ? (opened(this.parts[this.#next++]) as T) : (this.parts.push(value), value);
  }

  /** For a list that only ever grows at its end, and so can be copied bit by bit while it is in use. */
  keepGrowing(texts: string[]): string[] {
    return this.keep<GrowingList>({ texts }).texts;
  }

  keepAll(...resources: Archivable[]): void {
    for (const thing of resources) thing.transfer(this);
  }

  /** For what is only made when it is first needed. */
  keepOptional<T extends Archivable>(thing: T | undefined, makeEmpty: () => T): T | undefined {
    const kept = this.keep(thing !== undefined) ? (thing ?? makeEmpty()) : undefined;
    kept?.transfer(this);
    return kept;
  }
}
