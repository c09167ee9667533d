import { createReadStream, createWriteStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';

// Files on their way to or from the object store, so that a failure of the network is never taken for bad content.

/** As gzipped JSON Lines. */
export async function writeValues(path: string, values: AsyncIterable<unknown> | Iterable<unknown>): Promise<void> {
  async function* lines() {
    for await (const value of values) yield `${JSON.stringify(value)}\n`;
  }
  await pipeline(lines, createGzip({ level: 1 }), createWriteStream(path, { mode: 0o600 }));
}

export async function* readValues<T>(path: string): AsyncGenerator<T> {
  const text = createGunzip();
  const reading = pipeline(createReadStream(path), text);
  reading.catch(() => undefined);
  try {
    for await (const line of createInterface({ input: text })) yield JSON.parse(line) as T;
    await reading;
  } finally {
    text.destroy();
  }
}
