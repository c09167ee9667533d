/** Runs tasks one at a time, in the order that they were asked for. */
export class Mutex {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(() => task());
    this.#last = result.catch(() => undefined);
    return result;
  }
}
