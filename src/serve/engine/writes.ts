import { crc32 } from 'node:zlib';
import { SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { forEach, paced } from '../../common/scheduling/pacing.js';
import { runImport } from '../../ingest/importing/importer.js';
import type { WriteResult } from '../../knowledge/definitions/change.js';
import { stepsOf, type Command, type Write } from '../../knowledge/definitions/command.js';
import type { ImportOptions, ImportPart, ImportSummary } from '../../knowledge/definitions/import.js';
import { isVisitorIri } from '../../knowledge/definitions/visitor.js';
import type { Quad } from '../../knowledge/rdf/term.js';
import type { Stamp } from '../../knowledge/store/journal.js';
import type { Entry } from '../../knowledge/store/level.js';
import { REMEDY } from '../../knowledge/store/safe-quadstore.js';
import { MOST_ARRIVALS } from '../../knowledge/writing/arrivals.js';
import { eventsOfUser } from '../../knowledge/writing/erasure.js';
import type { Writer } from '../../knowledge/writing/writer.js';
import type { HeldFiles } from './held-files.js';
import { Scrubber } from './scrubber.js';
import { shed } from './shedding.js';
import { indexOf, type Snapshots } from './snapshots.js';
import type { Trainer } from './trainer.js';
import { expireVisitors } from './visitor-expiry.js';

/** Where writes go first in a cluster. It hands each to `Writes` on every node, in one order. */
export interface WriteLog {
  execute(write: Write, id?: string): Promise<WriteResult>;
  /** Resolves once this node has applied all that the log has now. */
  catchUp(): Promise<void>;
  /** Whether this node is the one to do the chores of all. */
  isInCharge(): boolean;
  import(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportSummary>;
}

const EXPIRE_EVERY_MS = 900_000;
const TAKING_BACK: readonly Command['type'][] = ['deleteUser', 'removeFeedback', 'removeEvent'];

const keyOf = ({ subject, predicate, object, graph }: Quad) => crc32(`${subject} ${predicate} ${object} ${graph}`);

/** All that changes the record or needs it to stand still. */
export class Writes {
  log?: WriteLog;
  readonly #imports = new Mutex();
  readonly #scrubber: Scrubber;
  readonly #expiries = new Mutex();
  readonly #expiryTimer = setInterval(() => {
    if (this.log?.isInCharge() === false) return;
    this.expireVisitors().catch((err: unknown) => {
      if (!this.#closing) log.warn({ err }, 'Abandoned visitors stay until the next try');
    });
  }, EXPIRE_EVERY_MS).unref();
  #closing?: Promise<void>;
  /** How far a cluster's log may hold somebody who has been deleted. */
  erasedThrough = 0;

  constructor(
    readonly writer: Writer,
    private readonly trainer: Trainer,
    private readonly snapshots: Snapshots,
    private readonly held: HeldFiles,
  ) {
    this.#scrubber = new Scrubber(writer, this.#imports, trainer);
    this.#scrubIfOwed();
  }

  execute(write: Write, id?: string): Promise<WriteResult> {
    return write.type === 'deleteUser' ? this.#erase(write, id) : this.#submit(write, id);
  }

  #submit(write: Write, id?: string): Promise<WriteResult> {
    return this.log ? this.log.execute(write, id) : this.apply(write, { id });
  }

  /** A retry must not touch somebody who has come back since. */
  async #erase(command: Command & { type: 'deleteUser' }, id?: string): Promise<WriteResult> {
    const inAdvance = await shed(this, ({ graph }) =>
      this.writer.earlierOutcome({ id }) ? [] : eventsOfUser(graph, command.id),
    );
    const { added, removed } = await this.#submit(command, id);
    return { added, removed: inAdvance + removed };
  }

  /** It runs by itself every quarter of an hour. */
  expireVisitors(): Promise<void> {
    return this.#expiries.take(() => expireVisitors(this));
  }

  async import(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportSummary> {
    const before = this.writer.index.graph.items.bits.clone();
    const sources: string[] = [];
    const joins: Command[] = [];
    async function* watched(): AsyncGenerator<ImportPart> {
      for await (const part of parts) {
        if (part.type === 'file') sources.push(part.source);
        if (part.type === 'joins') joins.push({ type: 'joinUsers', joins: part.joins });
        yield part;
      }
    }
    const summary = await (this.log ? this.log.import(watched(), options) : this.applyImport(watched(), options, {}));
    for (const command of joins) await this.execute(command);
    const { items, terms } = this.writer.index.graph;
    const added = items.bits.new_difference(before).array();
    // More than this is a catalogue being loaded, and no news.
    const arrivals = added.length <= Math.min(MOST_ARRIVALS, before.size()) ? added : [];
    const notes: Command[] = [
      { type: 'noteImport', sources },
      { type: 'noteArrivals', items: arrivals.map((item) => terms.term(item)).sort() },
    ];
    // The import stands even where this cannot be noted.
    await this.execute({ type: 'together', steps: notes.map((command) => ({ command })) }).catch((error: unknown) =>
      log.warn({ err: error }, 'The time of an import was not noted'),
    );
    return summary;
  }

  async apply(write: Write, stamp: Stamp): Promise<WriteResult> {
    const result = await this.writer.execute(write, stamp);
    const types = stepsOf(write).map(({ command }) => command.type);
    const deleted = stepsOf(write).flatMap(({ command }) => (command.type === 'deleteUser' ? command.id : []));
    if (deleted.length > 0) await this.#dropCopiesOf(deleted);
    const tookFeedbackBack = result.removed > 0 && types.some((type) => TAKING_BACK.includes(type));
    this.trainer.noteChanges(result.added + result.removed, tookFeedbackBack);
    return result;
  }

  /** Any held upload may name them. Anybody can be a visitor, though, and could then keep the admin from ever importing. */
  async #dropCopiesOf(users: readonly string[]): Promise<void> {
    const { ids } = this.writer.index.graph;
    this.#scrubIfOwed();
    await this.snapshots.drop();
    if (users.some((id) => !isVisitorIri(ids.term(id, 'user')))) await this.held.dropAll();
  }

  async applyImport(parts: AsyncIterable<ImportPart>, options: ImportOptions, stamp: Stamp): Promise<ImportSummary> {
    const summary = await this.#imports.take(() =>
      runImport(this.writer, parts, options, stamp).finally(() => this.#scrubIfOwed()),
    );
    this.trainer.noteChanges(summary.addedFacts + summary.addedFeedback + summary.removed, summary.removed > 0);
    return summary;
  }

  #scrubIfOwed(): void {
    if (this.#scrubber.isOwed) this.erasedThrough = this.writer.journal.logPosition?.position ?? 0;
    this.#scrubber.scheduleIfOwed();
  }

  /** Runs `work` between writes, when no import is under way either. */
  alone<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#imports.take(() => this.writer.mutex.take(work));
  }

  /** Writes the record anew, so that nothing deleted stays on the disk. */
  compact(): Promise<void> {
    return this.#scrubber.runNow();
  }

  /** Takes on another node's record. Queries go on with the old index until the new one is ready. */
  adopt(entries: AsyncIterable<readonly Entry[]>): Promise<void> {
    const { record, index } = this.writer;
    const replace = async () => {
      await record.replaceWith(entries);
      await this.snapshots.drop();
      await paced(index.switchTo((await indexOf(record, index.tables.terms)).tables));
      await this.writer.publish();
      await this.trainer.dropFileIfNamesErased();
    };
    return this.#scrubber.interruptFor(() => this.alone(replace));
  }

  /** Reads every quad of the record, and compares them with the index. Tells how many there are. */
  check(): Promise<number> {
    const { record, index } = this.writer;
    return this.alone(async () => {
      const stored = { count: 0, sum: 0 };
      const indexed = { count: 0, sum: 0 };
      const add = (total: typeof stored) => (quad: Quad) =>
        Object.assign(total, { count: total.count + 1, sum: (total.sum + keyOf(quad)) >>> 0 });
      for await (const quads of record.scan()) quads.forEach(add(stored));
      await paced(forEach(index.tables.quads(), add(indexed)));
      const differ = stored.count !== indexed.count || stored.sum !== indexed.sum;
      const problem = `The record (${stored.count} statements) and the index (${indexed.count}) differ, so the disk has lost something. ${REMEDY}`;
      if (differ) throw new SemrecError('STORE_UNREADABLE', problem);
      return stored.count;
    });
  }

  close(): Promise<void> {
    const { record, index } = this.writer;
    clearInterval(this.#expiryTimer);
    return (this.#closing ??= this.#scrubber.stop(() => this.snapshots.save(index).finally(() => record.close())));
  }
}
