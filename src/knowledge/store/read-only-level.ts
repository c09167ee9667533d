import type { ClassicLevel } from 'classic-level';
import { rmSync } from 'node:fs';
import { mkdtemp, readdir, rm, stat, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '../../common/errors.js';

// LevelDB cannot open without writing a few files, but it never changes one that it has finished.
// So where its disk is full, it opens a folder of links to its files on another. The link to LOCK keeps others out.

/** Memory comes first, since the temporary folder is often on the same disk. */
const PLACES = ['/dev/shm', tmpdir()];

export const isDiskFull = (error: unknown): boolean => /no space left|quota exceeded/i.test(messageOf(error));

async function prefixFor(folder: string): Promise<string> {
  const { dev, ino } = await stat(folder, { bigint: true });
  return `semrec-links-${dev}-${ino}-`;
}

async function openLinks(folder: string, links: string, open: (folder: string) => Promise<ClassicLevel>) {
  const removeLinks = () => rmSync(links, { recursive: true, force: true });
  try {
    for (const name of await readdir(folder)) await symlink(resolve(folder, name), join(links, name));
    const level = await open(links);
    // It would be acknowledged, and go with the links.
    level.hooks.prewrite.add(() => {
      throw new Error('the record was opened on a full disk, for reading only');
    });
    level.once('closed', removeLinks);
    return level;
  } catch (error) {
    removeLinks();
    throw error;
  }
}

/** Undefined where no other place will do. */
export async function openReadOnly(
  folder: string,
  open: (folder: string) => Promise<ClassicLevel>,
): Promise<ClassicLevel | undefined> {
  await sweepLinks(folder);
  for (const place of PLACES) {
    const level = await mkdtemp(join(place, await prefixFor(folder)))
      .then((links) => openLinks(folder, links, open))
      .catch(() => undefined);
    if (level) return level;
  }
  return undefined;
}

/** What a killed process left behind holds a copy of the last writes. */
export async function sweepLinks(folder: string): Promise<void> {
  const prefix = await prefixFor(folder);
  for (const place of PLACES)
    for (const name of await readdir(place).catch(() => []))
      if (name.startsWith(prefix)) await rm(join(place, name), { recursive: true }).catch(() => undefined);
}
