import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** How commands reach the server that holds a data folder. Whoever can read it could read the data too. */
export interface Notice {
  readonly url: string;
  /** Good for this run of the server only. */
  readonly key: string;
  readonly publicFetch?: boolean;
}

const noticeFile = (dataFolder: string) => join(dataFolder, 'server.json');

export const postNotice = (dataFolder: string, notice: Notice): Promise<void> =>
  writeFile(noticeFile(dataFolder), JSON.stringify(notice), { mode: 0o600 });

export const removeNotice = (dataFolder: string): Promise<void> => rm(noticeFile(dataFolder), { force: true });

export const readNotice = (dataFolder: string): Promise<Notice | undefined> =>
  readFile(noticeFile(dataFolder), 'utf8')
    .then((text) => JSON.parse(text) as Notice)
    .catch(() => undefined);
