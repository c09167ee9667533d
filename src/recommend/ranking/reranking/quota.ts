import type { Node } from '../../../knowledge/index/tables/dictionary.js';

/** At most this share of a page may have any one of some values. */
export interface Cap {
  readonly share: number;
  readonly valuesOf: (item: Node) => readonly string[];
}

/** Counts the values of a page's items against its caps. */
export class Quota {
  readonly #counts: Map<string, number>[];

  constructor(
    private readonly caps: readonly Cap[],
    private readonly size: number,
  ) {
    this.#counts = caps.map(() => new Map<string, number>());
  }

  hasRoomFor(item: Node): boolean {
    return this.caps.every(({ share, valuesOf }, n) => {
      const most = Math.max(1, Math.floor(share * this.size + 1e-9));
      return valuesOf(item).every((value) => (this.#counts[n].get(value) ?? 0) < most);
    });
  }

  count(item: Node): void {
    this.caps.forEach(({ valuesOf }, n) => {
      for (const value of valuesOf(item)) this.#counts[n].set(value, (this.#counts[n].get(value) ?? 0) + 1);
    });
  }
}
