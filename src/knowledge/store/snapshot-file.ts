import { type FileHandle, open, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { sharedLike } from '../../common/scheduling/shared-memory.js';

// A snapshot is the length and checksum of a table of contents, that table, and then the bytes of each part.

const ARRAYS = { Uint8Array, Int32Array, Uint32Array, Float64Array };
const HEAD_BYTES = 8;

interface Entry {
  /** Absent for a part that is not one of ARRAYS. */
  readonly array?: { readonly type: keyof typeof ARRAYS; readonly length: number };
  readonly bytes: number;
  readonly checksum: number;
}

interface Contents {
  readonly stamp: string;
  readonly entries: readonly Entry[];
}

const snapshotFile = (dataFolder: string) => join(dataFolder, 'snapshot.bin');

function packed(part: unknown): { entry: Entry; body: Uint8Array } {
  const withEntry = (body: Uint8Array, array?: Entry['array']) => ({
    entry: { array, bytes: body.length, checksum: crc32(body) },
    body,
  });
  const type = (Object.keys(ARRAYS) as (keyof typeof ARRAYS)[]).find((name) => part instanceof ARRAYS[name]);
  if (!type) return withEntry(serialize(part));
  const values = part as InstanceType<(typeof ARRAYS)[typeof type]>;
  // The zeros at the end are room to grow, which takes no memory as long as nothing is read into it.
  let used = values.length;
  while (used > 0 && values[used - 1] === 0) used--;
  return withEntry(new Uint8Array(values.buffer, values.byteOffset, used * values.BYTES_PER_ELEMENT), {
    type,
    length: values.length,
  });
}

/** `stamp` says what it is a snapshot of. A crash leaves no half of one. */
export async function saveSnapshot(dataFolder: string, stamp: string, parts: readonly unknown[]): Promise<void> {
  const all = parts.map(packed);
  const head = Buffer.alloc(HEAD_BYTES);
  const path = snapshotFile(dataFolder);
  const contents = serialize({ stamp, entries: all.map(({ entry }) => entry) } satisfies Contents);
  head.writeUInt32LE(contents.length);
  head.writeUInt32LE(crc32(contents), 4);
  await writeFile(`${path}.new`, [head, contents, ...all.map(({ body }) => body)], { mode: 0o600 });
  await rename(`${path}.new`, path);
}

export async function dropSnapshot(dataFolder: string): Promise<void> {
  await Promise.all(['', '.new'].map((ending) => rm(snapshotFile(dataFolder) + ending, { force: true })));
}

async function readChecked(file: FileHandle, into: Uint8Array, checksum: number): Promise<Uint8Array> {
  const { bytesRead } = await file.read(into, 0, into.length, null);
  if (bytesRead < into.length || crc32(into) !== checksum) throw new Error('The snapshot is damaged');
  return into;
}

async function readParts(file: FileHandle, stamp: string): Promise<unknown[] | undefined> {
  const { buffer: head } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, null);
  const table = Buffer.alloc(Math.min(head.readUInt32LE(), 2 ** 24));
  const contents = deserialize(await readChecked(file, table, head.readUInt32LE(4))) as Contents;
  if (contents.stamp !== stamp) return undefined;
  const parts: unknown[] = [];
  for (const { array, bytes, checksum } of contents.entries) {
    // Read into shared memory, an array is ready for other threads.
    const values = array && sharedLike(new ARRAYS[array.type](), array.length);
    const body = await readChecked(
      file,
      values ? new Uint8Array(values.buffer, 0, bytes) : new Uint8Array(bytes),
      checksum,
    );
    parts.push(values ?? deserialize(body));
  }
  return parts;
}

/** Undefined where there is none with this stamp that can be read whole. The record has all that a snapshot had. */
export async function loadSnapshot(dataFolder: string, stamp: string): Promise<unknown[] | undefined> {
  const file = await open(snapshotFile(dataFolder)).catch(() => undefined);
  return (
    file &&
    readParts(file, stamp)
      .catch(() => undefined)
      .finally(() => file.close())
  );
}
