import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, SemrecError } from '../../common/errors.js';

export const adminKeyFile = (dataFolder: string): string => join(dataFolder, 'admin.key');

export const newKey = (): string => randomBytes(32).toString('base64url');

/** The key in the data folder, made at first use and readable by its owner alone. */
export async function storedAdminKey(dataFolder: string): Promise<string> {
  const path = adminKeyFile(dataFolder);
  const stored = await readFile(path, 'utf8').catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
    return '';
  });
  if (stored.trim()) return stored.trim();
  const key = newKey();
  await writeFile(path, `${key}\n`, { mode: 0o600, flush: true }).catch((cause: unknown) => {
    throw new SemrecError(
      'STORE_UNWRITABLE',
      `An admin key cannot be stored: ${messageOf(cause)}. Give one in SEMREC_ADMIN_KEY.`,
      { cause },
    );
  });
  return key;
}
