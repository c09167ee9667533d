import { Command } from 'commander';
import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { badInput, codeOf, messageOf, SemrecError } from '../common/errors.js';
import { readFiles } from '../ingest/importing/files.js';
import { isGzipped, TextFile } from '../ingest/readers/text-file.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { counted, dataOption, print } from './terminal.js';

// A backup is the record as N-Quads between two comments, gzipped. gzip's checksum shows damage, and the last line that it is whole.
const FIRST_LINE = '# semrec backup, format 1\n';
const LAST_LINE = '# end of the backup\n';

/** Reads all of it, and tells how many statements it has. */
async function verified(path: string): Promise<number> {
  let start = '';
  let end = '';
  let lines = 0;
  const refuse = (why: string): never => {
    throw new SemrecError('INVALID_FILE', `${path} ${why}.`);
  };
  try {
    for await (const piece of new TextFile(path).pieces()) {
      start = (start + piece).slice(0, FIRST_LINE.length);
      end = (end + piece).slice(-LAST_LINE.length);
      lines += piece.split('\n').length - 1;
    }
  } catch (error) {
    refuse(codeOf(error) === 'ENOENT' ? 'does not exist' : `is damaged: ${messageOf(error)}`);
  }
  if (start !== FIRST_LINE)
    refuse(
      start.startsWith('# semrec backup')
        ? 'is from a newer semrec; upgrade'
        : 'is not a backup. If it is an export, use semrec import',
    );
  return end === LAST_LINE ? lines - 2 : refuse('is cut short');
}

async function backup(path: string, { data }: { data: string }): Promise<void> {
  if (!isGzipped(path)) throw badInput('A backup is gzipped N-Quads, so give it a name that ends in .nq.gz.');
  const partial = `${path}.partial.gz`;
  try {
    await withKnowledgeBase(data, { create: false }, async (base) => {
      async function* text() {
        yield FIRST_LINE;
        yield* base.backup();
        yield LAST_LINE;
      }
      await pipeline(text, createGzip(), createWriteStream(partial, { mode: 0o600, flush: true }));
    });
    const count = await verified(partial);
    await rename(partial, path);
    print([`Wrote ${counted(count, 'statement')} to ${path}.`]);
  } finally {
    await rm(partial, { force: true });
  }
}

const statementsIn = async (base: KnowledgeBase) =>
  (await base.query<{ check: number }>('mutation { check }', {})).check;

async function restore(path: string, { data }: { data: string }): Promise<void> {
  const expected = await verified(path);
  await withKnowledgeBase(data, { create: true }, async (base) => {
    if ((await statementsIn(base)) > 0)
      throw badInput(`${data} is not empty. Restore into a new folder, and then put that in its place.`);
    await base.import(await readFiles([path], { format: 'nq' }), {});
    const found = await statementsIn(base);
    if (found !== expected)
      throw new SemrecError('INVALID_FILE', `The backup has ${expected} statements, and the restored folder ${found}.`);
    print([`Restored and checked ${counted(found, 'statement')}. Run semrec train for a model.`]);
  });
}

export const exportCommand = (): Command =>
  new Command('export')
    .description('Write the whole knowledge base to standard output, as N-Quads that `import` restores.')
    .addOption(dataOption())
    .option('--source <name>', "only this source's statements, as they came")
    .action(({ data, source }: { data: string; source?: string }) =>
      withKnowledgeBase(data, { create: false }, (base) => pipeline(base.export(source), process.stdout)),
    );

export const backupCommand = (): Command =>
  new Command('backup')
    .description('Write the knowledge base as of one moment to a file. A server keeps serving meanwhile.')
    .argument('<file>', 'such as backup.nq.gz')
    .addOption(dataOption())
    .action(backup);

export const restoreCommand = (): Command =>
  new Command('restore')
    .description('Check a backup, and read it into an empty folder.')
    .argument('<file>')
    .addOption(dataOption())
    .action(restore);

export const checkCommand = (): Command =>
  new Command('check')
    .description('Read all of a backup, or without one all of the record, and report any damage.')
    .argument('[file]')
    .addOption(dataOption())
    .action(async (path: string | undefined, { data }: { data: string }) => {
      const count = await (path === undefined
        ? withKnowledgeBase(data, { create: false }, statementsIn)
        : verified(path));
      print([`${path ?? data} is whole: ${counted(count, 'statement')}.`]);
    });

export const compactCommand = (): Command =>
  new Command('compact')
    .description('Write the record anew, so that nothing deleted stays on the disk.')
    .addOption(dataOption())
    .action(async ({ data }: { data: string }) => {
      await withKnowledgeBase(data, { create: false }, (base) => base.query('mutation { compact }', {}));
      print(['The record is compacted.']);
    });
