import type { FeedbackInput } from './generated.js';

/** As much of `localStorage` as is needed. */
export interface EventStorage {
  readonly length: number;
  key(index: number): string | null;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

export interface Waiting {
  readonly event: FeedbackInput;
  /** When it was tracked. */
  readonly since: number;
  readonly bytes: number;
  /** Whether another page tracked it. */
  readonly isInherited: boolean;
}

/** A browser may refuse any access to its storage, and then events wait in memory alone. */
function ifAllowed<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}

const bytesOf = (event: FeedbackInput) => new TextEncoder().encode(JSON.stringify(event)).length + 1;

/**
 * The events that the server has not yet acknowledged, the oldest first. Each is stored under a key of its own, so
 * that no tab overwrites what another has written. Two tabs may then send one event, which its id makes count once.
 */
export class Outbox {
  readonly #keys = new Map<Waiting, string>();
  readonly #storage?: EventStorage | null;

  constructor(
    storage: () => EventStorage | null | undefined,
    private readonly prefix: string,
  ) {
    this.#storage = ifAllowed(storage);
    const keys = ifAllowed(() => Array.from({ length: this.#storage?.length ?? 0 }, (_, n) => this.#storage?.key(n)));
    const left = (keys ?? []).flatMap((key) =>
      key?.startsWith(prefix) ? (ifAllowed(() => this.#read(key)) ?? []) : [],
    );
    for (const { key, waiting } of left.sort((a, b) => a.waiting.since - b.waiting.since)) this.#keys.set(waiting, key);
  }

  get all(): Waiting[] {
    return [...this.#keys.keys()];
  }

  has(waiting: Waiting): boolean {
    return this.#keys.has(waiting);
  }

  add(event: FeedbackInput, uniqueId: string): void {
    const since = Date.now();
    this.#keys.set({ event, since, bytes: bytesOf(event), isInherited: false }, this.prefix + uniqueId);
    ifAllowed(() => this.#storage?.setItem(this.prefix + uniqueId, JSON.stringify({ event, since })));
  }

  remove(waiting: Waiting): void {
    const key = this.#keys.get(waiting);
    this.#keys.delete(waiting);
    if (key) ifAllowed(() => this.#storage?.removeItem(key));
  }

  #read(key: string): { key: string; waiting: Waiting } {
    const { event, since } = JSON.parse(this.#storage?.getItem(key) ?? '') as Pick<Waiting, 'event' | 'since'>;
    return { key, waiting: { event: { ...event }, since, bytes: bytesOf(event), isInherited: true } };
  }
}
