import {
  DiscardPolicy,
  jetstream,
  type JetStreamClient,
  type JetStreamManager,
  jetstreamManager,
  StorageType,
} from '@nats-io/jetstream';
import { type KV, Kvm } from '@nats-io/kv';
import { type ObjectInfo, type ObjectStore, Objm } from '@nats-io/obj';
import type { NatsConnection } from '@nats-io/transport-node';
import { createReadStream, createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { lastingConnection, type NatsAccess } from './nats-connection.js';
import { rethrowNamingRoom, roomIn } from './nats-room.js';

export interface NatsOptions extends NatsAccess {
  /** Several clusters can share one NATS. */
  readonly natsName?: string;
  readonly natsReplicas?: number;
  /** What the streams may hold together, on each replica. It counts when they are made. */
  readonly natsMegabytes?: number;
}

const REQUEST_MS = 1500;
/** The log is read many entries at a time, so a larger one belongs in a file whatever the server would take. */
const MAX_PAYLOAD = 2 ** 20;
export const LEASE_MS = 10_000;

export interface LogEntry {
  readonly time: number;
  readonly json: string;
}

/** The little that we need of JetStream: a log, files, and two keys. Every read names what it wants, so none has state to lose. */
export class Nats {
  private constructor(
    private readonly connection: NatsConnection,
    private readonly client: JetStreamClient,
    private readonly manager: JetStreamManager,
    private readonly name: string,
    private readonly files: ObjectStore,
    readonly identity: KV,
    readonly lease: KV,
  ) {}

  static async connect(options: NatsOptions): Promise<Nats> {
    const { natsName: name = 'semrec', natsReplicas: replicas = 3, natsMegabytes } = options;
    const connection = await lastingConnection(options);
    try {
      const client = jetstream(connection, { timeout: REQUEST_MS });
      const manager = await jetstreamManager(connection, { timeout: REQUEST_MS });
      const room = roomIn(await manager.getAccountInfo(), replicas, natsMegabytes);
      await manager.streams.info(name).catch(() =>
        manager.streams.add({
          name,
          subjects: [`${name}.writes`],
          storage: StorageType.File,
          num_replicas: replicas,
          max_bytes: room.log,
          // By default, a full stream would drop writes that no copy of the record has yet.
          discard: DiscardPolicy.New,
        }),
      );
      const keys = new Kvm(client);
      // A follower may not yet have what was just written.
      const bucket = { replicas, max_bytes: room.keys, allow_direct: false };
      return new Nats(
        connection,
        client,
        manager,
        name,
        await new Objm(client).create(name, { replicas, max_bytes: room.files }),
        await keys.create(`${name}-identity`, bucket),
        await keys.create(`${name}-lease`, { ...bucket, ttl: LEASE_MS }),
      );
    } catch (error) {
      await connection.close();
      rethrowNamingRoom(error);
    }
  }

  /** Half of the server's `max_payload`, since an entry is read back in Base64, which makes it a third longer. */
  get mostEntryBytes(): number {
    return Math.min(MAX_PAYLOAD, this.connection.info?.max_payload ?? MAX_PAYLOAD) / 2;
  }

  /** Resolves with its position once a quorum has it. Sending an id again within two minutes adds nothing. */
  async append(id: string, json: string): Promise<number> {
    const { seq } = await this.client.publish(`${this.name}.writes`, json, { msgID: id }).catch(rethrowNamingRoom);
    this.connection.publish(`${this.name}.written`, String(seq));
    return seq;
  }

  /** A hint that spares waiting for the next poll. It may get lost. */
  onAppend(listener: (position: number) => void): void {
    this.connection.subscribe(`${this.name}.written`, {
      callback: (error, message) => void (error || listener(Number(message.string()))),
    });
  }

  /** Undefined where it has not been written yet, or has been trimmed. */
  async entryAt(position: number): Promise<LogEntry | undefined> {
    const message = await this.manager.streams.getMessage(this.name, { seq: position });
    return message ? { time: message.time.getTime(), json: message.string() } : undefined;
  }

  async extent(): Promise<{ first: number; last: number }> {
    const { state } = await this.manager.streams.info(this.name);
    return { first: state.first_seq, last: state.last_seq };
  }

  /** Never, where the log has no limit. */
  async isLogHalfFull(): Promise<boolean> {
    const { config, state } = await this.manager.streams.info(this.name);
    return config.max_bytes > 0 && state.bytes > config.max_bytes / 2;
  }

  async trimThrough(position: number): Promise<void> {
    await this.manager.streams.purge(this.name, { seq: position + 1 });
  }

  async upload(name: string, path: string): Promise<void> {
    await this.files
      .put({ name }, Readable.toWeb(createReadStream(path, { highWaterMark: 2 ** 17 })) as ReadableStream<Uint8Array>)
      .catch(rethrowNamingRoom);
  }

  /** Tells whether there is such a file. */
  async download(name: string, path: string): Promise<boolean> {
    const file = await this.files.get(name);
    if (!file) return false;
    const stalled = new AbortController();
    const patience = setTimeout(() => stalled.abort(), 10 * REQUEST_MS);
    async function* chunks(source: AsyncIterable<Uint8Array>) {
      for await (const chunk of source) yield (patience.refresh(), chunk);
    }
    await pipeline(
      Readable.fromWeb(file.data as Parameters<typeof Readable.fromWeb>[0]),
      chunks,
      createWriteStream(path, { mode: 0o600 }),
      { signal: stalled.signal },
    ).finally(() => clearTimeout(patience));
    const failure = await file.error;
    if (failure) throw failure;
    return true;
  }

  async fileNamed(name: string): Promise<ObjectInfo | undefined> {
    const info = await this.files.info(name);
    return info && !info.deleted ? info : undefined;
  }

  listFiles(): Promise<ObjectInfo[]> {
    return this.files.list();
  }

  async removeFile(name: string): Promise<void> {
    await this.files.delete(name);
  }

  close(): Promise<void> {
    return this.connection.close();
  }
}
