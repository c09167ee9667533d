const SHOWN = 6;

/** Counts texts, for a note that names the commonest. */
export class Tally {
  readonly #counts = new Map<string, number>();

  get size(): number {
    return this.#counts.size;
  }

  add(text: string): void {
    this.#counts.set(text, (this.#counts.get(text) ?? 0) + 1);
  }

  toString(): string {
    const shown = [...this.#counts]
      .sort(([, few], [, more]) => more - few)
      .slice(0, SHOWN)
      .map(([text, count]) => `${text} (${count.toLocaleString('en')})`);
    return shown.join(', ') + (this.size > SHOWN ? ` and ${this.size - SHOWN} other sorts` : '');
  }
}
