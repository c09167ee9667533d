/** A key or a token, or a function that gives the present one. */
export type Key = string | (() => string | undefined | Promise<string | undefined>);

/** Remembers the last key, since a page that is closing cannot wait for a function to fetch the next. */
export class Keys {
  #last?: string;

  constructor(private readonly key?: Key) {}

  get last(): string | undefined {
    return this.#last;
  }

  async present(): Promise<string | undefined> {
    const key = typeof this.key === 'function' ? this.key() : this.key;
    return (this.#last = typeof key === 'object' ? await key : key);
  }

  /** Brings `last` up to date: at once where the key is at hand, and otherwise when it has been fetched. */
  refresh(): void {
    this.present().catch(() => undefined);
  }
}
