import { randomUUID } from 'node:crypto';
import { badInput } from '../../common/errors.js';
import { log } from '../../common/log.js';
import type { LogPosition } from '../../knowledge/store/journal.js';
import type { Entry } from '../../knowledge/store/level.js';
import { LOG_POSITION_KEY } from '../../knowledge/store/record.js';
import type { Spool } from '../engine/spool.js';
import type { Writes } from '../engine/writes.js';
import { WRITE_FILE } from './logged-write.js';
import type { Nats } from './nats.js';
import { readValues, writeValues } from './value-files.js';

const IDENTITY = 'cluster';
const COPY = 'record-';
/** A write's file that no entry has claimed for this long never will be. */
const ORPHAN_MS = 86_400_000;

/** Whole copies of the record in the object store, from which a node can start, and up to which the log can be trimmed. */
export class RecordCopies {
  #cluster = '';

  constructor(
    private readonly nats: Nats,
    private readonly writes: Writes,
    private readonly spool: Spool,
  ) {}

  /** Founds the cluster from this folder where there is none, and otherwise makes the folder one of its nodes. */
  async enrol(): Promise<void> {
    const { journal, index } = this.writes.writer;
    const known = (await this.nats.identity.get(IDENTITY))?.string();
    if (!known) return this.#found();
    this.#cluster = known;
    if (journal.logPosition?.cluster === known) return;
    if (!index.tables.quads().next().done)
      throw badInput(
        'This folder holds other data than the cluster. A new node needs an empty folder; to found a cluster from this one, start it first, on a fresh NATS.',
      );
    await this.restore();
  }

  async #found(): Promise<void> {
    const { record, journal } = this.writes.writer;
    this.#cluster = randomUUID();
    const logPosition = {
      cluster: this.#cluster,
      position: (await this.nats.extent()).last,
      time: Math.max(Date.now(), journal.logPosition?.time ?? 0),
    };
    // The copy comes first, so that whoever sees the cluster can join it.
    const name = await this.#upload(logPosition);
    await this.nats.identity.create(IDENTITY, this.#cluster).catch(async (error: unknown) => {
      if ((await this.nats.identity.get(IDENTITY))?.string() === this.#cluster) return;
      await this.nats.removeFile(name);
      throw error;
    });
    await this.writes.alone(() =>
      record.commit({ remove: [], add: [] }, undefined, { [LOG_POSITION_KEY]: JSON.stringify(logPosition) }),
    );
  }

  async restore(): Promise<void> {
    const latest = await this.latest();
    const { logPosition } = this.writes.writer.journal;
    if (!latest || (logPosition?.cluster === this.#cluster && latest.position <= logPosition.position))
      throw new Error('the object store has no newer copy of the record');
    await this.spool.withFile(async (path) => {
      if (!(await this.nats.download(latest.name, path)))
        throw new Error('the copy of the record was replaced meanwhile');
      await this.writes.adopt(readValues<Entry[]>(path));
    });
    log.info({ position: latest.position }, 'Started from a copy of the record');
  }

  async latest(): Promise<{ name: string; position: number; madeAt: number } | undefined> {
    const prefix = `${COPY}${this.#cluster}-`;
    return (await this.nats.listFiles())
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ name, mtime }) => ({ name, position: Number(name.slice(prefix.length)), madeAt: Date.parse(mtime) }))
      .sort((a, b) => b.position - a.position)
      .at(0);
  }

  /** Stores a copy, and then drops all that it makes needless, which is how a deletion takes effect in NATS. */
  async trim(): Promise<void> {
    const { journal, mutex } = this.writes.writer;
    const files = await this.nats.listFiles();
    const isApplied = ({ name, mtime }: (typeof files)[number]) =>
      name.startsWith(WRITE_FILE) &&
      (journal.outcomeOf(name.slice(WRITE_FILE.length), Date.now()) !== undefined ||
        Date.now() - Date.parse(mtime) > ORPHAN_MS);
    const applied = await mutex.take(() => files.filter(isApplied));
    const name = await this.#upload();
    const position = Number(name.split('-').at(-1));
    await this.nats.trimThrough(position);
    const isOlder = (other: string) =>
      other.startsWith(COPY) && other !== name && Number(other.split('-').at(-1)) <= position;
    for (const file of [...applied, ...files.filter((one) => isOlder(one.name))]) await this.nats.removeFile(file.name);
    log.info({ position }, 'Trimmed the log');
  }

  async #upload(founding?: LogPosition): Promise<string> {
    const { record, journal } = this.writes.writer;
    const [entries, logPosition] = await this.writes.alone(
      () => [record.entries(), founding ?? journal.logPosition] as const,
    );
    async function* all() {
      yield* entries;
      yield [[LOG_POSITION_KEY, JSON.stringify(logPosition)]];
    }
    const name = `${COPY}${this.#cluster}-${logPosition?.position}`;
    await this.spool
      .withFile((path) => writeValues(path, all()).then(() => this.nats.upload(name, path)))
      .finally(() => entries.close());
    return name;
  }
}
