/**
 * The queries of one caller that are under way. As in TCP's slow start, one runs at a time at first, one more after
 * each quick one, and one again after a slow one. So a burst of slow queries holds one thread, and not all.
 */
export class Lane {
  /** How many requests the slow ones have counted as, beside themselves. */
  debt = 0;
  #width = 1;
  #running = 0;
  readonly #waiting: (() => void)[] = [];

  get isEmpty(): boolean {
    return this.#running === 0;
  }

  enter(): Promise<void> | undefined {
    if (this.#running >= this.#width) return new Promise((resolve) => this.#waiting.push(resolve));
    this.#running++;
    return undefined;
  }

  leave(penalty: number): void {
    this.debt += penalty;
    this.#width = penalty > 0 ? 1 : this.#width + 1;
    for (this.#running--; this.#running < this.#width && this.#waiting.length > 0; this.#running++)
      this.#waiting.shift()?.();
  }
}
