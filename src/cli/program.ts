import { Command } from 'commander';
import { codeOf, messageOf, SemrecError } from '../common/errors.js';
import { PACKAGE } from '../common/package-files.js';
import { cacheCommand } from './cache.js';
import { checkProfilesCommand } from './check-profiles.js';
import { demoCommand } from './demo.js';
import { domainCommand } from './domain.js';
import { enrichCommand } from './enrich.js';
import { evaluateCommand } from './evaluate.js';
import { importCommand } from './import.js';
import { matchesCommand } from './matches.js';
import { publishCommand, unpublishCommand } from './publish.js';
import { recommendCommand } from './recommend.js';
import { reportCommand } from './report.js';
import { scenariosCommand } from './scenarios.js';
import { serveCommand } from './serve.js';
import { settingsCommand } from './settings.js';
import { printable } from './terminal.js';
import { trainCommand } from './train.js';
import { backupCommand, checkCommand, compactCommand, exportCommand, restoreCommand } from './upkeep.js';

export function createProgram(): Command {
  const program = new Command('semrec').description(PACKAGE.description).version(PACKAGE.version);
  for (const command of [
    demoCommand,
    importCommand,
    enrichCommand,
    matchesCommand,
    trainCommand,
    serveCommand,
    recommendCommand,
    scenariosCommand,
    reportCommand,
    evaluateCommand,
    exportCommand,
    backupCommand,
    restoreCommand,
    checkCommand,
    compactCommand,
    settingsCommand,
    publishCommand,
    unpublishCommand,
    domainCommand,
    cacheCommand,
    checkProfilesCommand,
  ])
    program.addCommand(command());
  return program;
}

export async function run(): Promise<void> {
  const program = createProgram();
  try {
    await program.parseAsync();
  } catch (error) {
    // `semrec export | head` is no failure.
    if (codeOf(error) === 'EPIPE' && ['export', 'recommend'].includes(program.args[0])) return;
    const isExpected = error instanceof SemrecError || (error instanceof Error && 'syscall' in error);
    console.error(isExpected ? `semrec: ${printable(messageOf(error))}` : error);
    process.exitCode = 1;
  }
}
