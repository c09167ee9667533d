import type { ClassicLevel } from 'classic-level';
import { randomUUID } from 'node:crypto';
import { statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, SemrecError } from '../../common/errors.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { DIRECT, type Change, type StoredQuad } from '../definitions/change.js';
import { SOURCE_GRAPH } from '../definitions/source.js';
import type { Quad } from '../rdf/term.js';
import { Backlog } from './backlog.js';
import { openLevel, Replacement, type Entry } from './level.js';
import { REMEDY, SafeQuadstore } from './safe-quadstore.js';

const PUBLISHED_KEY = 'semrec:published';
const REVISION_KEY = 'semrec:revision';
/** Each commit adds one such key and deletes the last one's. LevelDB skips damage in its log without a word, and then two are left. */
const LINK = 'semrec:link:';
const ERASED_KEY = 'semrec:holds-erased';
export const LOG_POSITION_KEY = 'semrec:cluster';
/** These are kept in memory too, so that they can be read at any time. */
const STANDING_NOTES = [REVISION_KEY, ERASED_KEY, LOG_POSITION_KEY];
const RESERVE_MEGABYTES = 64;
const AWAIT_READERS_MS = 100;

// A storage graph is `g:`, a generation of fixed width, and the rest of a source graph's name.
const GENERATION_DIGITS = 6;
const LAST_GENERATION = 36 ** GENERATION_DIGITS - 1;
const graphPrefix = (generation: number) => `g:${generation.toString(36).padStart(GENERATION_DIGITS, '0')}`;

const toStorage = ({ subject, predicate, object, graph, generation }: StoredQuad): Quad => ({
  subject,
  predicate,
  object,
  graph: graphPrefix(generation) + graph.slice(SOURCE_GRAPH.length),
});

const diskFailure = (cause: unknown) =>
  new SemrecError(
    'STORE_UNWRITABLE',
    'The disk failed a write, most likely because it is full. Reads go on; make room, and restart the server.',
    { cause },
  );

/** Keys of our own, written with a change. */
export type Notes = Readonly<Record<string, string>>;

/** For a change that leaves bytes of a deleted user in LevelDB's files. */
export const HOLDS_ERASED: Notes = { [ERASED_KEY]: 'true' };

export interface Publication {
  /** Staged generations that become part of the record. */
  readonly publish: readonly number[];
  /** Generations that leave it. */
  readonly retire: readonly number[];
}

/** Every key and value of one moment. The record cannot be replaced until it is closed. */
export interface Entries extends AsyncIterable<Entry[]> {
  close(): Promise<void>;
}

export interface RewriteOptions {
  /** It begins between two imports, since what one has staged may be a deleted user's. */
  readonly imports: Mutex;
  /** The writer's turn, which it takes for a moment at the beginning and at the end. */
  readonly writes: Mutex;
  /** Clears other files of those who have been deleted, before the record stops saying that this is owed. */
  readonly scrubOthers: () => Promise<unknown>;
  readonly signal?: AbortSignal;
}

/** Everything that cannot be recomputed, on disk. */
export class RecordStore {
  #level: ClassicLevel;
  #quads: SafeQuadstore;
  #published: ReadonlySet<number> = new Set();
  #lastGeneration = DIRECT;
  readonly #commits = new Mutex();
  #standing = new Map<string, string | undefined>();
  /** Copies and sweeps. Like scans, they would be cut off by the swap at the end of a rewrite. */
  #longTasks = 0;
  #scans = 0;
  #hasWritten = false;
  /** After a failed write, only opening the record again can tell whether it took effect. */
  failure?: SemrecError;

  private constructor(
    level: ClassicLevel,
    readonly folder: string,
    private readonly reserveMegabytes: number,
  ) {
    this.#level = level;
    this.#quads = new SafeQuadstore(level);
  }

  /** Writes are refused while the disk has less than the reserve free, which LevelDB needs for its own tidying. */
  static async open(dataFolder: string, reserveMegabytes = RESERVE_MEGABYTES): Promise<RecordStore> {
    const record = new RecordStore(await openLevel(dataFolder), dataFolder, reserveMegabytes);
    try {
      if ((await record.#level.keys({ gt: LINK, lt: `${LINK}~`, limit: 2 }).all()).length > 1)
        throw new Error('some writes are missing from its log');
      record.#readStandingNotes();
      await record.#readGenerations();
      return record;
    } catch (cause) {
      await record.close();
      throw new SemrecError('STORE_UNREADABLE', `${dataFolder} is damaged: ${messageOf(cause)}. ${REMEDY}`, { cause });
    }
  }

  /** The published quads, as they stand at the first call of `next`. */
  async *scan(): AsyncGenerator<StoredQuad[]> {
    this.#scans++;
    try {
      yield* this.#scan();
    } finally {
      this.#scans--;
    }
  }

  get isBeingScanned(): boolean {
    return this.#scans > 0;
  }

  async *#scan(): AsyncGenerator<StoredQuad[]> {
    const published = this.#published;
    let storageGraph = '';
    let graph = '';
    let generation = DIRECT;
    for await (const quads of this.#quads.scan()) {
      const batch: StoredQuad[] = [];
      for (const { subject, predicate, object, graph: name } of quads) {
        if (name !== storageGraph) {
          storageGraph = name;
          generation = parseInt(name.slice(2, 2 + GENERATION_DIGITS), 36);
          graph = SOURCE_GRAPH + name.slice(2 + GENERATION_DIGITS);
        }
        if (published.has(generation)) batch.push({ subject, predicate, object, graph, generation });
      }
      yield batch;
    }
  }

  /** Every commit gives it a new value, which no copy of the record will ever come to by other commits. */
  get revision(): string | undefined {
    return this.note(REVISION_KEY);
  }

  /** Undefined for a record that has been neither written anew nor told of a deletion. */
  get holdsErased(): boolean | undefined {
    const note = this.note(ERASED_KEY);
    return note === undefined ? undefined : note === 'true';
  }

  /** Quads written under the returned number stay unseen until it is published. */
  newGeneration(): number {
    return ++this.#lastGeneration;
  }

  /** Atomic, and on disk when it resolves. */
  commit(change: Change, publication?: Publication, notes: Notes = {}): Promise<void> {
    return this.#commits.take(() => this.#commit(change, publication, notes));
  }

  async #commit({ remove, add }: Change, publication: Publication | undefined, notes: Notes): Promise<void> {
    this.checkWritable();
    const revision = randomUUID();
    const published = publication && new Set([...this.#published, ...publication.publish]);
    for (const generation of publication?.retire ?? []) published?.delete(generation);
    const keys: Record<string, string | undefined> = {
      ...notes,
      [REVISION_KEY]: revision,
      [LINK + this.revision]: undefined,
      [LINK + revision]: '',
      ...(published && { [PUBLISHED_KEY]: JSON.stringify([...published]) }),
    };
    try {
      await this.#quads.patch(Array.from(remove, toStorage), Array.from(add, toStorage), keys);
    } catch (cause) {
      if (!String(codeOf(cause)).startsWith('LEVEL_')) throw cause;
      throw (this.failure = diskFailure(cause));
    }
    this.#published = published ?? this.#published;
    for (const key of STANDING_NOTES) if (key in keys) this.#standing.set(key, keys[key]);
    this.#hasWritten = true;
  }

  checkWritable(): void {
    if (this.failure) throw this.failure;
    const { bavail, bsize } = statfsSync(this.folder);
    if (bavail * bsize < this.reserveMegabytes * 2 ** 20)
      throw new SemrecError(
        'STORE_UNWRITABLE',
        `The disk has under ${this.reserveMegabytes} MB free. Reads go on, and writes will once there is room.`,
      );
  }

  /** All but the standing notes need the writer's turn, since the database is closed while a rewrite swaps it. */
  note(key: string): string | undefined {
    return this.#standing.has(key) ? this.#standing.get(key) : this.#level.getSync(key);
  }

  /** Needs the writer's turn. */
  dropNotes(first: string, end: string): Promise<void> {
    return this.#level.clear({ gte: first, lt: end });
  }

  /** Needs the writer's turn. */
  entries(): Entries {
    const iterator = this.#level.iterator({ highWaterMarkBytes: 2 ** 18 });
    let closing: Promise<void> | undefined;
    this.#longTasks++;
    return {
      async *[Symbol.asyncIterator]() {
        for (let batch = await iterator.nextv(1000); batch.length > 0; batch = await iterator.nextv(1000)) yield batch;
      },
      close: () => (closing ??= iterator.close().finally(() => this.#longTasks--)),
    };
  }

  /** All of it or nothing. Nothing may write meanwhile. */
  async replaceWith(entries: AsyncIterable<readonly Entry[]>): Promise<void> {
    await this.#withReplacement(async (copy) => {
      await this.#fill(copy, entries);
      await this.#swapFor(copy);
    });
    await this.#readGenerations();
  }

  /**
   * Writes the record anew, so that nothing stays on the disk of what was deleted before. Writes and imports go on,
   * and the copy catches up with them. Gives the milliseconds that copying took. Only one may run at a time.
   */
  rewrite({ imports, writes, scrubOthers, signal }: RewriteOptions): Promise<number> {
    const isRead = () => this.#scans + this.#longTasks > 0;
    const betweenCommits = <T>(work: () => T | Promise<T>) => writes.take(() => this.#commits.take(work));
    return this.#withReplacement(async (copy) => {
      const [entries, backlog] = await imports.take(() =>
        betweenCommits(() => [this.entries(), new Backlog(this.#level)] as const),
      );
      const trySwap = async () => {
        if (isRead() || !backlog.isShort) return false;
        this.checkWritable();
        await backlog.passTo(copy);
        await this.#swapFor(copy);
        return true;
      };
      try {
        const started = performance.now();
        await this.#fill(copy, entries, signal).finally(() => entries.close());
        await scrubOthers();
        const milliseconds = performance.now() - started;
        do {
          for (; isRead() && !signal?.aborted; await sleep(AWAIT_READERS_MS)) await backlog.passTo(copy);
          signal?.throwIfAborted();
          await backlog.passTo(copy);
          await copy.settle();
          await backlog.passTo(copy);
        } while (!(await betweenCommits(trySwap)));
        return milliseconds;
      } finally {
        backlog.close();
      }
    });
  }

  async #withReplacement<T>(work: (copy: Replacement) => Promise<T>): Promise<T> {
    this.checkWritable();
    const copy = await Replacement.begin(this.folder);
    return work(copy).finally(() => copy.end());
  }

  async #fill(copy: Replacement, entries: AsyncIterable<readonly Entry[]>, signal?: AbortSignal): Promise<void> {
    for await (const batch of entries) {
      signal?.throwIfAborted();
      this.checkWritable();
      await copy.write(batch);
    }
    await copy.write([[ERASED_KEY, 'false']]);
    await copy.settle();
  }

  async #swapFor(copy: Replacement): Promise<void> {
    try {
      this.#level = await copy.takePlaceOf(this.#level);
    } catch (cause) {
      throw (this.failure = diskFailure(cause));
    }
    this.#quads = new SafeQuadstore(this.#level);
    this.#readStandingNotes();
  }

  #readStandingNotes(): void {
    this.#standing = new Map(STANDING_NOTES.map((key) => [key, this.#level.getSync(key)]));
  }

  /** Frees the space of those generations that are not published. */
  async sweep(generations: readonly number[]): Promise<void> {
    // It must not begin during a swap, nor hold up the commits after it.
    await this.#commits.take(() => this.#longTasks++);
    try {
      for (const generation of generations.filter((candidate) => !this.#published.has(candidate)))
        await this.#quads.dropGraphs(graphPrefix(generation), graphPrefix(generation + 1));
    } finally {
      this.#longTasks--;
    }
  }

  /** It sweeps those that were never published. */
  async #readGenerations(): Promise<void> {
    const kept = (JSON.parse(this.note(PUBLISHED_KEY) ?? `[${DIRECT}]`) as number[]).sort((a, b) => a - b);
    this.#published = new Set(kept);
    this.#lastGeneration = kept[kept.length - 1];
    for (const [n, generation] of kept.entries()) {
      const next = kept.at(n + 1) ?? LAST_GENERATION;
      if (next > generation + 1) await this.#quads.dropGraphs(graphPrefix(generation + 1), graphPrefix(next));
    }
  }

  /** It empties the log first, since damage at the end of that could not be told from a crash. */
  async close(): Promise<void> {
    if (this.#hasWritten && !this.failure) await this.#level.compactRange('', '').catch(() => undefined);
    await this.#level.close();
  }
}
