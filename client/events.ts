import { ClientError } from './error.js';
import type { FeedbackInput } from './generated.js';
import type { Keys } from './keys.js';
import { Outbox, type EventStorage, type Waiting } from './outbox.js';

export interface EventOptions {
  /** How long an event waits for others. By default, a second. */
  readonly waitMs?: number;
  /** Is told of each event that the server has refused, or that could not be sent for too long. */
  readonly onDropped?: (event: FeedbackInput, error: unknown) => void;
  /** Where events outlive their page. By default, a page's `localStorage`. With null, they wait in memory alone. */
  readonly storage?: EventStorage | null;
}

export interface Events {
  /** Gives the event the present time, and an id unless it is part of an order, so that a retry counts once. */
  track(event: FeedbackInput): void;
  /** Sends all that waits. True if all has arrived, and nothing was dropped since the last call. It never throws. */
  flush(): Promise<boolean>;
}

export interface Channel {
  /** Tells one server's events from another's in the storage. */
  readonly name: string;
  readonly keys: Keys;
  record(feedback: FeedbackInput[], key: string | undefined, keepalive: boolean): Promise<unknown>;
}

/** The requests that outlive a page may have 64 kB together. The rest is left for their queries. */
const KEEPALIVE_BYTES = 60_000;
const BATCH = { events: 40, bytes: KEEPALIVE_BYTES / 2 };
const MOST_WAITING = 1000;
const LONGEST_WAIT_MS = 60_000;
const KEPT_MS = 30 * 86_400_000;

/** Only these are about an event. Any other failure is about the key, the server or the way to it, and may pass. */
const isRefusal = (error: unknown) =>
  error instanceof ClientError &&
  (/^(BAD_USER_INPUT|NOT_FOUND|LIMIT_EXCEEDED)$/.test(error.code) || error.status === 413);
const isOverQuota = (error: unknown) => error instanceof ClientError && error.extensions.isQuota === true;
const isForbidden = (error: unknown) => error instanceof ClientError && error.code === 'FORBIDDEN';

/** As much of a browser as is needed here. Node has none of it. */
interface Page {
  addEventListener?(type: string, listener: () => void): void;
  readonly document?: { readonly visibilityState: string };
  readonly localStorage?: EventStorage;
}

/** `crypto.randomUUID` is missing on pages without https. */
const newId = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join('-');

const bytesIn = (all: Iterable<Waiting>) => [...all].reduce((total, { bytes }) => total + bytes, 0);

/** The first so many that fit. */
function fitting(all: readonly Waiting[], bytes: number): Waiting[] {
  return all.filter((waiting) => (bytes -= waiting.bytes) >= 0);
}

const byUser = (all: readonly Waiting[]) =>
  [...new Set(all.map(({ event }) => event.user))].map((user) => all.filter(({ event }) => event.user === user));

/** The server adds up an order's lines of one item only within a request, and these could go in two. */
const isSameLine = (a: FeedbackInput, b: FeedbackInput) =>
  Boolean(a.order) &&
  a.kind === 'CONSUME' &&
  !a.id &&
  !b.id &&
  (['user', 'item', 'kind', 'order'] as const).every((key) => a[key] === b[key]);

const addedUp = (a: FeedbackInput, b: FeedbackInput): FeedbackInput => ({
  ...a,
  ...b,
  value: (a.value ?? 1) + (b.value ?? 1),
  amount: a.amount === undefined ? b.amount : (a.amount ?? 0) + (b.amount ?? 0),
});

class Sender {
  readonly #outbox: Outbox;
  /** Those in requests that will outlive the page. */
  readonly #underWay = new Set<Waiting>();
  /** By user: the key that may not write for them. Their events wait until they sign in again. */
  readonly #barred = new Map<string, string | undefined>();
  #rounds: Promise<unknown> = Promise.resolve();
  #next?: { at: number; timer: ReturnType<typeof setTimeout> };
  #failures = 0;
  #hasDropped = false;

  constructor(
    private readonly channel: Channel,
    private readonly options: EventOptions,
  ) {
    const page = globalThis as Page;
    const storage = () => (options.storage === undefined ? page.document && page.localStorage : options.storage);
    this.#outbox = new Outbox(storage, `semrec:event:${channel.name}:`);
    if (this.#outbox.all.length > 0) this.#schedule();
    if (page.document) channel.keys.refresh();
    page.addEventListener?.('pagehide', () => this.#leave());
    page.addEventListener?.('visibilitychange', () => page.document?.visibilityState === 'hidden' && this.#leave());
    page.addEventListener?.('online', () => void this.#round());
  }

  track(event: FeedbackInput): void {
    const id = newId();
    const earlier = this.#outbox.all.find((waiting) => !waiting.isInherited && isSameLine(waiting.event, event));
    if (earlier) this.#outbox.remove(earlier);
    const whole = earlier ? addedUp(earlier.event, event) : event;
    // The server knows a line by its order and its item.
    this.#outbox.add(
      { ...whole, id: event.id ?? (event.order ? undefined : id), at: whole.at ?? new Date().toISOString() },
      id,
    );
    for (const oldest of this.#outbox.all.slice(0, -MOST_WAITING))
      this.#drop(oldest, new Error('Too many events are waiting to be sent.'));
    this.#schedule();
  }

  async flush(): Promise<boolean> {
    const waiting = this.#outbox.all;
    // A visitor may have been merged into this key's account since.
    for (const { event, isInherited } of waiting) if (!isInherited) this.#barred.delete(event.user);
    await this.#round();
    const hasDropped = this.#hasDropped;
    this.#hasDropped = false;
    return !hasDropped && !waiting.some((one) => this.#isOwed(one));
  }

  /** What somebody else left in this browser is not this page's to deliver. */
  #isOwed(waiting: Waiting): boolean {
    return this.#outbox.has(waiting) && !(waiting.isInherited && this.#barred.has(waiting.event.user));
  }

  #sendable(key: string | undefined): Waiting[] {
    for (const [user, barredKey] of this.#barred) if (barredKey !== key) this.#barred.delete(user);
    return this.#outbox.all.filter(({ event }) => !this.#barred.has(event.user));
  }

  /** Unless a round is due sooner anyway. */
  #schedule(wait = Math.min(LONGEST_WAIT_MS, (this.options.waitMs ?? 1000) * 2 ** this.#failures)): void {
    if (this.#next && this.#next.at <= Date.now() + wait) return;
    clearTimeout(this.#next?.timer);
    this.#next = { at: Date.now() + wait, timer: setTimeout(() => void this.#round(), wait) };
  }

  /** One after the other, so that no event is sent twice at once. */
  #round(): Promise<unknown> {
    return (this.#rounds = this.#rounds.then(async () => {
      clearTimeout(this.#next?.timer);
      this.#next = undefined;
      const hasWorked = await this.#sendAll().then(
        () => true,
        () => false,
      );
      this.#failures = hasWorked ? 0 : this.#failures + 1;
      // After a round that has worked, only those wait whose user has to sign in again.
      if (this.#outbox.all.some((waiting) => this.#isOwed(waiting)))
        this.#schedule(hasWorked ? LONGEST_WAIT_MS : undefined);
    }));
  }

  async #sendAll(): Promise<void> {
    for (const waiting of this.#outbox.all)
      if (!(waiting.since > Date.now() - KEPT_MS)) this.#drop(waiting, new Error('It could not be sent for 30 days.'));
    const due = new Set(this.#outbox.all);
    if (due.size === 0) return;
    const key = await this.channel.keys.present();
    for (;;) {
      const next = this.#sendable(key)
        .filter((waiting) => due.has(waiting))
        .slice(0, BATCH.events);
      if (next.length === 0) return;
      await this.#deliver(next[0].bytes > BATCH.bytes ? [next[0]] : fitting(next, BATCH.bytes), key);
    }
  }

  /** The server takes a batch whole or not at all, so one that it refuses is divided until the cause is alone. */
  async #deliver(batch: readonly Waiting[], key: string | undefined): Promise<void> {
    try {
      await this.#send(batch, key);
    } catch (error) {
      if (!isForbidden(error) && !isRefusal(error)) throw error;
      if (isOverQuota(error)) return batch.forEach((waiting) => this.#drop(waiting, error));
      const half = batch.length >> 1;
      const parts = isForbidden(error) ? byUser(batch) : half > 0 ? [batch.slice(0, half), batch.slice(half)] : [];
      if (parts.length > 1) for (const part of parts) await this.#deliver(part, key);
      else if (isForbidden(error)) this.#barred.set(batch[0].event.user, key);
      else this.#drop(batch[0], error);
    }
  }

  async #send(batch: readonly Waiting[], key: string | undefined): Promise<void> {
    const keepalive = bytesIn(this.#underWay) + bytesIn(batch) <= KEEPALIVE_BYTES;
    if (keepalive) for (const waiting of batch) this.#underWay.add(waiting);
    try {
      await this.channel.record(
        batch.map(({ event }) => event),
        key,
        keepalive,
      );
      for (const waiting of batch) this.#outbox.remove(waiting);
    } finally {
      if (keepalive) for (const waiting of batch) this.#underWay.delete(waiting);
    }
  }

  /** The page may be gone before any answer, so this waits for nothing. What fails or does not fit stays stored. */
  #leave(): void {
    const { keys } = this.channel;
    if (this.#outbox.all.length === 0) return;
    keys.refresh();
    const unsent = this.#sendable(keys.last).filter((waiting) => !this.#underWay.has(waiting));
    for (const batch of byUser(fitting(unsent, KEEPALIVE_BYTES - bytesIn(this.#underWay))))
      this.#send(batch, keys.last).catch(() => undefined);
  }

  #drop(waiting: Waiting, error: unknown): void {
    if (!this.#outbox.has(waiting)) return;
    this.#hasDropped ||= this.#isOwed(waiting);
    this.#outbox.remove(waiting);
    this.options.onDropped?.(waiting.event, error);
  }
}

export function createEvents(channel: Channel, options: EventOptions = {}): Events {
  const sender = new Sender(channel, options);
  return { track: (event) => sender.track(event), flush: () => sender.flush() };
}
