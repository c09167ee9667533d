import { pipeline } from 'node:stream/promises';
import { Command } from 'commander';
import { withKnowledgeBase } from './knowledge-base.js';
import { dataOption } from './terminal.js';

export const exportCommand = (): Command =>
  new Command('export')
    .description('Write the whole knowledge base to standard output, as N-Quads that `import` restores.')
    .addOption(dataOption())
    .option('--source <name>', "only this source's statements, as they came")
    .action(({ data, source }: { data: string; source?: string }) =>
      withKnowledgeBase(data, { create: false }, (base) => pipeline(base.export(source), process.stdout)),
    );
