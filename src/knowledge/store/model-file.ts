import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { codeOf } from '../../common/errors.js';
import type { StoredModel, TrainingReport } from '../definitions/learned.js';

/** A model is derived data, so one of another version is dropped and trained again, not migrated. */
const MODEL_VERSION = 5;

export const modelFile = (dataFolder: string) => join(dataFolder, 'model.bin');

/** A version, a checksum, and the model. A crash leaves the old file or the new one. */
export async function saveModel(dataFolder: string, model: StoredModel): Promise<void> {
  const body = serialize(model);
  const head = Buffer.alloc(8);
  const path = modelFile(dataFolder);
  head.writeUInt32LE(MODEL_VERSION);
  head.writeUInt32LE(crc32(body), 4);
  await writeFile(`${path}.new`, [head, body], { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
}

export async function dropModel(dataFolder: string): Promise<void> {
  await rm(modelFile(dataFolder), { force: true });
}

/** Whether it is whole, but of another version. */
const isOutdated = (bytes: Buffer) =>
  bytes.length >= 8 && bytes.readUInt32LE() !== MODEL_VERSION && bytes.readUInt32LE(4) === crc32(bytes.subarray(8));

/** Undefined where there is none. For the start, since it also removes what a crash left half written. */
export async function loadModel(dataFolder: string): Promise<StoredModel | 'outdated' | undefined> {
  await rm(`${modelFile(dataFolder)}.new`, { force: true }).catch(() => undefined);
  const bytes = await readFile(modelFile(dataFolder)).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (!bytes) return undefined;
  return isOutdated(bytes) ? 'outdated' : modelIn(bytes);
}

export function modelIn(bytes: Buffer): StoredModel {
  const body = bytes.subarray(8);
  if (bytes.length < 8 || bytes.readUInt32LE() !== MODEL_VERSION || bytes.readUInt32LE(4) !== crc32(body)) {
    throw new Error('the stored model is damaged, or from another version');
  }
  // Release 0.2.0 noted no tuning, so one is due at the next run.
  const model = deserialize(body) as Omit<StoredModel, 'tunedOn' | 'report'> & {
    report: Omit<TrainingReport, 'tunedAt'>;
  };
  return { tunedOn: { facts: 0, events: 0 }, ...model, report: { tunedAt: model.report.trainedAt, ...model.report } };
}
