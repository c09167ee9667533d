import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { Write } from '../../knowledge/definitions/command.js';
import type { ImportPart, ImportSummary } from '../../knowledge/definitions/import.js';
import type { LogPosition, Stamp } from '../../knowledge/store/journal.js';
import type { Spool } from '../engine/spool.js';
import type { Writes } from '../engine/writes.js';
import { WRITE_FILE, type LoggedWrite } from './logged-write.js';
import type { Nats } from './nats.js';
import type { RecordCopies } from './record-copies.js';
import { readValues } from './value-files.js';

const POLL_MS = 250;
const READ_AHEAD = 32;

/** These say something about this node. Any other refusal is the same on all, and so is part of the history. */
const isOurFault = (error: unknown) => /^(STORE_|LEVEL_|E[A-Z]+$)/.test(String(codeOf(error)));

/** Applies the log to this node, in order, for as long as it runs. */
export class Follower {
  /** The highest position that is known to exist. */
  latest = 0;
  /** Why it is not following just now. */
  trouble?: string;

  readonly #events = new EventEmitter().setMaxListeners(0);
  /** For the imports that began on this node. */
  readonly summaries = new Map<string, ImportSummary | undefined>();
  readonly #stopping = new AbortController();
  #running?: Promise<void>;
  #position: number;

  constructor(
    private readonly nats: Nats,
    private readonly writes: Writes,
    private readonly spool: Spool,
    private readonly copies: RecordCopies,
  ) {
    this.#position = this.#logPosition.position;
  }

  /** The last that queries can see. */
  get position(): number {
    return this.#position;
  }

  start(): void {
    this.nats.onAppend((position) => this.expect(position));
    this.#running = this.#follow();
  }

  expect(position: number): void {
    if (position > this.latest) this.latest = position;
    this.#events.emit('expected');
  }

  /** Tells whether it came that far before the signal. */
  async reach(position: number, signal: AbortSignal): Promise<boolean> {
    const stopped = [signal, this.#stopping.signal];
    while (this.#position < position && !stopped.some(({ aborted }) => aborted))
      await once(this.#events, 'moved', { signal }).catch(() => undefined);
    return this.#position >= position;
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#events.emit('moved');
    this.#events.emit('expected');
    await this.#running;
  }

  get #logPosition(): LogPosition {
    return this.writes.writer.journal.logPosition ?? { cluster: '', position: 0, time: 0 };
  }

  async #follow(): Promise<void> {
    for (let mustVerify = true; !this.#stopping.signal.aborted;) {
      try {
        if (mustVerify || this.latest <= this.#position) await this.#look(mustVerify);
        await this.#applyNext();
        if (this.trouble) log.info('Following the log again');
        mustVerify = false;
        this.trouble = undefined;
        if (this.latest <= this.#position)
          await once(this.#events, 'expected', { signal: AbortSignal.timeout(POLL_MS) }).catch(() => undefined);
      } catch (error) {
        if (this.#stopping.signal.aborted) return;
        if (!this.trouble) log.warn({ cause: messageOf(error) }, 'Cannot follow the log');
        mustVerify = true;
        this.trouble = messageOf(error);
        await sleep(POLL_MS);
      }
    }
  }

  async #look(mustVerify: boolean): Promise<void> {
    const { first, last } = await this.nats.extent();
    const { position, id } = this.#logPosition;
    const own =
      mustVerify && id !== undefined && position >= first && position <= last
        ? await this.nats.entryAt(position)
        : undefined;
    // After a power cut on a quorum, NATS may have lost writes that it had acknowledged, and used their positions again.
    if (last < position || (own && (JSON.parse(own.json) as LoggedWrite).id !== id))
      throw new Error('this node has applied writes that the log no longer has');
    this.latest = last;
    if (first > position + 1) await this.#restore();
  }

  async #restore(): Promise<void> {
    await this.copies.restore();
    this.#moved();
  }

  async #applyNext(): Promise<void> {
    const positions = Array.from(
      { length: Math.min(READ_AHEAD, this.latest - this.#position) },
      (_, n) => this.#position + 1 + n,
    );
    for (const [n, entry] of (await Promise.all(positions.map((position) => this.nats.entryAt(position)))).entries()) {
      if (this.#stopping.signal.aborted) return;
      if (!entry) return this.#look(true).then(() => sleep(10));
      const write = JSON.parse(entry.json) as LoggedWrite;
      const { cluster } = this.#logPosition;
      const stamp = { id: write.id, logged: { cluster, position: positions[n], time: entry.time } };
      // Its file went with a trimming that is under way.
      if (!(await this.#apply(write, stamp))) return this.#restore();
      this.#moved();
    }
  }

  #moved(): void {
    this.#position = this.#logPosition.position;
    this.#events.emit('moved');
  }

  /** Tells whether it could. */
  async #apply(write: LoggedWrite, stamp: Stamp): Promise<boolean> {
    const { writer } = this.writes;
    const earlier = await writer.mutex.take(() => writer.earlierOutcome(stamp));
    if (earlier) await writer.mutex.take(() => writer.pass(stamp, earlier));
    else if (write.type === 'command' && write.command)
      await this.#settle(stamp, () => this.writes.apply(write.command as Write, stamp));
    else {
      return this.spool.withFile(async (path) => {
        if (!(await this.nats.download(WRITE_FILE + write.id, path))) return false;
        await this.#settle(stamp, async () => {
          if (write.type === 'command')
            for await (const command of readValues<Write>(path)) await this.writes.apply(command, stamp);
          else {
            const summary = await this.writes.applyImport(readValues<ImportPart>(path), write.options, stamp);
            if (this.summaries.has(write.id)) this.summaries.set(write.id, summary);
          }
        });
        return true;
      });
    }
    return true;
  }

  /** A write that is refused, even by a fault of ours, must not hold up all later ones. */
  async #settle(stamp: Stamp, work: () => Promise<unknown>): Promise<void> {
    const { writer } = this.writes;
    try {
      await work();
    } catch (error) {
      const wasCommitted = this.#logPosition.position === stamp.logged?.position;
      if (isOurFault(error) && !wasCommitted) throw error;
      if (!(error instanceof SemrecError)) log.error({ err: error }, 'A logged write failed');
      const refusal =
        error instanceof SemrecError
          ? ([error.code, error.message, { data: error.data }] as const)
          : (['UNAVAILABLE', 'The write failed. The log has the cause.'] as const);
      if (!wasCommitted) await writer.mutex.take(() => writer.pass(stamp, { refusal }));
    }
  }
}
