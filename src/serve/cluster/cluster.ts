import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { badInput, messageOf, SemrecError } from '../../common/errors.js';
import { resultOf } from '../../common/scheduling/outcome.js';
import type { WriteResult } from '../../knowledge/definitions/change.js';
import type { Write } from '../../knowledge/definitions/command.js';
import type { ImportOptions, ImportPart, ImportSummary } from '../../knowledge/definitions/import.js';
import type { Engine } from '../engine/engine.js';
import { Spool } from '../engine/spool.js';
import type { WriteLog } from '../engine/writes.js';
import { Duties } from './duties.js';
import { Follower } from './follower.js';
import { WRITE_FILE, type LoggedWrite } from './logged-write.js';
import { Nats, type NatsOptions } from './nats.js';
import { RecordCopies } from './record-copies.js';
import { writeValues } from './value-files.js';

export interface ClusterOptions extends NatsOptions {
  /** How many writes the log may gather before it is trimmed. */
  readonly trimAfter?: number;
}

const JOINING_MS = 30_000;
const WRITING_MS = 10_000;
const APPLYING_MS = 60_000;
const WAITING_MS = 5000;
const USUAL_TRIM_AFTER = 100_000;

const unavailable = (message: string, cause?: unknown) => new SemrecError('UNAVAILABLE', message, { cause });

/** Electing a leader takes NATS a few seconds, in which every request fails. */
async function persistently<T>(
  milliseconds: number,
  attempt: () => Promise<T>,
  failure: (cause: unknown) => Error,
): Promise<T> {
  for (const deadline = performance.now() + milliseconds; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof SemrecError) throw error;
      if (performance.now() > deadline) throw failure(error);
    }
  }
}

/** Puts a replicated log in front of an engine's writer. NATS does the consensus. */
export class Cluster implements WriteLog {
  private constructor(
    private readonly engine: Engine,
    private readonly nats: Nats,
    private readonly spool: Spool,
    private readonly follower: Follower,
    private readonly duties: Duties,
  ) {}

  /** Resolves once this node has caught up. */
  static async join(engine: Engine, { trimAfter = USUAL_TRIM_AFTER, ...options }: ClusterOptions): Promise<Cluster> {
    if (!/^[\w-]+$/.test(options.natsName ?? 'semrec'))
      throw badInput("A cluster's name has only letters, digits, - and _.");
    const joining = <T>(attempt: () => Promise<T>) =>
      persistently(JOINING_MS, attempt, (cause) => unavailable(`Cannot join the cluster: ${messageOf(cause)}.`, cause));
    const { writes, trainer } = engine;
    const spool = new Spool(engine.writer.record.folder);
    const nats = await joining(() => Nats.connect(options));
    const copies = new RecordCopies(nats, writes, spool);
    let cluster: Cluster | undefined;
    try {
      await joining(() => copies.enrol());
      const follower = new Follower(nats, writes, spool, copies);
      const duties = new Duties(nats, engine, spool, copies, trimAfter);
      cluster = new Cluster(engine, nats, spool, follower, duties);
      follower.start();
      const { last } = await joining(() => nats.extent());
      // However long catching up takes, it is given up only where it stands still for a reason.
      for (let before = -1; !(await follower.reach(last, AbortSignal.timeout(JOINING_MS))); before = follower.position)
        if (follower.trouble && follower.position === before)
          throw unavailable(`Cannot catch up with the cluster: ${follower.trouble}.`);
      await joining(() => duties.start());
      writes.log = cluster;
      trainer.sharing = duties;
      return cluster;
    } catch (error) {
      await (cluster ?? nats).close();
      throw error;
    }
  }

  get status(): { position: number; lag: number; isFollowing: boolean; isInCharge: boolean } {
    const { position, latest, trouble } = this.follower;
    return {
      position,
      lag: Math.max(0, latest - position),
      isFollowing: !trouble,
      isInCharge: this.isInCharge(),
    };
  }

  isInCharge(): boolean {
    return this.duties.isInCharge();
  }

  /** For reading one's own writes on any node. */
  async reach(position: number): Promise<void> {
    if (position <= this.follower.position) return;
    if (!(await this.follower.reach(position, AbortSignal.timeout(WAITING_MS))))
      throw unavailable('This node has not yet applied that write. Try again, or ask another.');
  }

  async catchUp(): Promise<void> {
    const { last } = await persistently(
      WRITING_MS,
      () => this.nats.extent(),
      (cause) => unavailable('The cluster has no quorum, so nothing was written. Send it again.', cause),
    );
    this.follower.expect(last);
    if (!(await this.follower.reach(last, AbortSignal.timeout(APPLYING_MS))))
      throw unavailable('This node is behind the cluster, so nothing was written. Try again, or ask another.');
  }

  async execute(command: Write, id: string = randomUUID()): Promise<WriteResult> {
    const isLarge = Buffer.byteLength(JSON.stringify(command)) > this.nats.mostEntryBytes;
    return this.#write(
      { id, type: 'command', command: isLarge ? undefined : command },
      isLarge ? [command] : undefined,
      APPLYING_MS,
    );
  }

  async import(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportSummary> {
    const id = randomUUID();
    const { summaries } = this.follower;
    summaries.set(id, undefined);
    try {
      await this.#write({ id, type: 'import', options }, parts, 2 ** 31 - 1);
      const summary = summaries.get(id);
      if (!summary)
        throw unavailable('The import went in, but this node took it from a copy of the record, and has no summary.');
      return summary;
    } finally {
      summaries.delete(id);
    }
  }

  async close(): Promise<void> {
    const stopping = Promise.all([this.follower.stop(), this.duties.stop()]);
    await this.nats.close();
    await stopping;
  }

  async #write(
    write: LoggedWrite,
    file: AsyncIterable<unknown> | unknown[] | undefined,
    patienceMs: number,
  ): Promise<WriteResult> {
    const { nats, follower } = this;
    const { writer } = this.engine;
    writer.record.checkWritable();
    const sending = <T>(attempt: () => Promise<T>) =>
      persistently(WRITING_MS, attempt, (cause) =>
        unavailable(
          `The cluster has no quorum, so this write may or may not take effect. Send it again${write.type === 'command' ? ' with the same Idempotency-Key' : ''}.`,
          cause,
        ),
      );
    if (file)
      await this.spool.withFile((path) =>
        writeValues(path, file).then(() => sending(() => nats.upload(WRITE_FILE + write.id, path))),
      );
    const position = await sending(() => nats.append(write.id, JSON.stringify(write)));
    follower.expect(position);
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), patienceMs);
    const hasReached = await follower.reach(position, patience.signal).finally(() => clearTimeout(timer));
    const outcome =
      hasReached &&
      (await writer.mutex.take(() => writer.journal.outcomeOf(write.id, writer.journal.logPosition?.time ?? 0)));
    if (!outcome)
      throw unavailable('The write is in the log and will take effect, but this node has not applied it yet.');
    return resultOf(outcome);
  }
}
