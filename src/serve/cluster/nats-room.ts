import { JetStreamApiError, type JetStreamAccountStats } from '@nats-io/jetstream';
import { SemrecError } from '../../common/errors.js';

/** The `max_bytes` of each stream, for one replica. */
export interface Room {
  readonly log: number;
  readonly files: number;
  readonly keys: number;
}

const NO_LIMITS: Room = { log: -1, files: -1, keys: -1 };
const KEYS_BYTES = 2 ** 16;
/** For an account that asks for sizes, but has no limit to take them from. */
const USUAL_BYTES = 2 ** 32;
/** The files are two copies of the record, the model and any import. */
const LOG_SHARE = 1 / 4;

// The server's codes for "insufficient storage", "exceeds account limit", and a message that it could not store.
const TOO_LARGE = [10047, 10122];
const NOT_STORED = 10077;

/** Without `megabytes`, streams get a size only where the account requires one: half of what it has left. */
export function roomIn(account: JetStreamAccountStats, replicas: number, megabytes?: number): Room {
  const tier = account.tiers?.[`R${replicas}`];
  const { limits, storage, reserved_storage: reserved = 0 } = tier ?? account;
  if (megabytes === undefined && !limits.max_bytes_required) return NO_LIMITS;
  const left = (limits.max_storage - Math.max(storage, reserved)) / replicas;
  const bytes = megabytes ? megabytes * 2 ** 20 : limits.max_storage > 0 ? left / 2 : USUAL_BYTES;
  const largest = limits.storage_max_stream_bytes > 0 ? limits.storage_max_stream_bytes : Infinity;
  const part = (share: number) => Math.floor(Math.max(KEYS_BYTES, Math.min(largest, share * bytes)));
  return { log: part(LOG_SHARE), files: part(1 - LOG_SHARE), keys: KEYS_BYTES };
}

/** A lack of room must not be taken for a lost quorum, and tried again. */
export function rethrowNamingRoom(cause: unknown): never {
  if (!(cause instanceof JetStreamApiError)) throw cause;
  const noRoom = (message: string) => new SemrecError('STORE_UNWRITABLE', message, { cause });
  if (TOO_LARGE.includes(cause.code))
    throw noRoom(`NATS has no room for the cluster: ${cause.message}. Ask for less with --nats-megabytes.`);
  if (cause.code === NOT_STORED && /maximum bytes/.test(cause.message))
    throw noRoom("The cluster's streams in NATS are full. Reads go on; if it lasts, raise their max_bytes.");
  throw cause;
}
