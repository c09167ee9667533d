import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { codeOf, messageOf, SemrecError } from '../errors.js';
import { packageFile } from '../package-files.js';
import { demoCommand } from './demo.js';
import { evaluateCommand } from './evaluate.js';
import { exportCommand } from './export.js';
import { importCommand } from './import.js';
import { recommendCommand } from './recommend.js';
import { serveCommand } from './serve.js';
import { printable } from './terminal.js';
import { trainCommand } from './train.js';

export async function run(): Promise<void> {
  const { version, description } = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as Record<
    string,
    string
  >;
  const program = new Command('semrec').description(description).version(version);
  for (const command of [
    demoCommand,
    importCommand,
    trainCommand,
    serveCommand,
    recommendCommand,
    evaluateCommand,
    exportCommand,
  ])
    program.addCommand(command());
  try {
    await program.parseAsync();
  } catch (error) {
    // `semrec export | head` is no failure.
    if (codeOf(error) === 'EPIPE' && program.args[0] === 'export') return;
    const isExpected = error instanceof SemrecError || (error instanceof Error && 'syscall' in error);
    console.error(isExpected ? `semrec: ${printable(messageOf(error))}` : error);
    process.exitCode = 1;
  }
}
