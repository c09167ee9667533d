import { ClassicLevel } from 'classic-level';
import { existsSync, renameSync } from 'node:fs';
import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { isDiskFull, openReadOnly, sweepLinks } from './read-only-level.js';
import { REMEDY } from './safe-quadstore.js';

const FORMAT_VERSION = 1;
const FORMAT_KEY = 'semrec:format';
const LEVEL_OPTIONS = { writeBufferSize: 32 * 2 ** 20 };

export type Entry = readonly [key: string, value: string];

const recordFolder = (dataFolder: string): string => join(dataFolder, 'record');
/** One that is to take the place of the present one. It is whole by the time that one goes. */
const nextFolder = (dataFolder: string) => join(dataFolder, 'record.next');
/** One that is being thrown away. */
const spareFolder = (dataFolder: string) => join(dataFolder, 'record.spare');

export const hasRecord = (dataFolder: string): boolean =>
  [recordFolder, nextFolder].some((folder) => existsSync(folder(dataFolder)));

async function opened(folder: string, name: string): Promise<ClassicLevel> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const files = await readdir(folder);
  // LevelDB would start an empty database, and delete the files of the old one.
  if (files.some((file) => file.endsWith('.ldb') || file.endsWith('.log')) && !files.includes('CURRENT'))
    throw new SemrecError('STORE_UNREADABLE', `${name} cannot be opened: the file CURRENT is missing. ${REMEDY}`);
  const level = new ClassicLevel(folder, LEVEL_OPTIONS);
  try {
    await level.open();
    return level;
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    throw codeOf(cause) === 'LEVEL_LOCKED'
      ? new SemrecError('STORE_LOCKED', `${name} is in use by another semrec process.`, { cause })
      : new SemrecError(
          'STORE_UNREADABLE',
          `${name} cannot be opened: ${messageOf(cause)}.${/corrupt/i.test(messageOf(cause)) ? ` ${REMEDY}` : ''}`,
          { cause },
        );
  }
}

async function checkFormat(level: ClassicLevel, dataFolder: string): Promise<void> {
  const format = await level.get(FORMAT_KEY).catch((cause: unknown) => {
    throw new SemrecError('STORE_UNREADABLE', `${dataFolder} is damaged. ${REMEDY}`, { cause });
  });
  if (format === String(FORMAT_VERSION)) return;
  if (format !== undefined)
    throw new SemrecError(
      'STORE_UNREADABLE',
      `${dataFolder} has format ${format}, and this semrec reads format ${FORMAT_VERSION}. Upgrade semrec.`,
    );
  if ((await level.keys({ limit: 1 }).all()).length > 0)
    throw new SemrecError('STORE_UNREADABLE', `${dataFolder} holds a database that semrec did not write.`);
  await level.put(FORMAT_KEY, String(FORMAT_VERSION), { sync: true });
}

async function openedAtLeastToRead(folder: string, name: string): Promise<ClassicLevel> {
  try {
    const level = await opened(folder, name);
    await sweepLinks(folder);
    return level;
  } catch (error) {
    const canBeRead = isDiskFull(error) && existsSync(join(folder, 'CURRENT'));
    const level = canBeRead && (await openReadOnly(folder, (links) => opened(links, name)));
    if (!level) throw error;
    log.warn('The disk is full, so the record is open for reading only. To write, make room and restart.');
    return level;
  }
}

async function removeLeftovers(dataFolder: string): Promise<void> {
  for (const folder of [nextFolder, spareFolder]) await rm(folder(dataFolder), { recursive: true, force: true });
}

/** It also finishes or undoes a replacement that a crash cut short. */
export async function openLevel(dataFolder: string): Promise<ClassicLevel> {
  const present = recordFolder(dataFolder);
  const next = nextFolder(dataFolder);
  if (!existsSync(present) && existsSync(next)) await rename(next, present);
  const level = await openedAtLeastToRead(present, dataFolder);
  try {
    await checkFormat(level, dataFolder);
    await removeLeftovers(dataFolder);
    return level;
  } catch (error) {
    await level.close();
    throw error;
  }
}

async function syncFolder(path: string): Promise<void> {
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}

/** A new database beside the present one, which then takes its place. No byte of the old one stays. */
export class Replacement {
  private constructor(
    readonly level: ClassicLevel,
    private readonly dataFolder: string,
  ) {}

  static async begin(dataFolder: string): Promise<Replacement> {
    await removeLeftovers(dataFolder);
    return new Replacement(await opened(nextFolder(dataFolder), 'The new record'), dataFolder);
  }

  /** An undefined value deletes its key. */
  write(entries: Iterable<readonly [key: string, value: string | undefined]>): Promise<void> {
    const batch = this.level.batch();
    for (const [key, value] of entries)
      if (value === undefined) batch.del(key);
      else batch.put(key, value);
    return batch.write({ sync: true });
  }

  /** Empties its log, which would otherwise be replayed while writes wait. */
  async settle(): Promise<void> {
    await checkFormat(this.level, 'The new record');
    await this.level.compactRange('', '');
  }

  /** Closes both, and gives the new one opened in its place. Its time does not depend on the size of either. */
  async takePlaceOf(old: ClassicLevel): Promise<ClassicLevel> {
    const { dataFolder } = this;
    const present = recordFolder(dataFolder);
    await Promise.all([this.level.close(), old.close()]);
    // Writes wait meanwhile, and on a busy machine each trip to another thread costs more than a renaming.
    renameSync(present, spareFolder(dataFolder));
    renameSync(nextFolder(dataFolder), present);
    const level = new ClassicLevel(present, { ...LEVEL_OPTIONS, createIfMissing: false });
    await Promise.all([level.open(), syncFolder(dataFolder)]);
    return level;
  }

  /** Removes whichever of the two is not the record. Where that is undecided, the next start does. */
  async end(): Promise<void> {
    await this.level.close();
    if (existsSync(recordFolder(this.dataFolder))) await removeLeftovers(this.dataFolder);
  }
}
