// Times `semrec train` on your own files, beside another built semrec where one is named.
// Usage: node bench/training.js [--against FOLDER] FILE... [any other flags of `semrec import`]
import { commandOf, inScratch, milliseconds, printTable, programIn, seconds, timedCommand } from './product.js';

const given = process.argv.slice(2);
const [, against] = given[0] === '--against' ? given.splice(0, 2) : [];

const imported = (build, work) =>
  inScratch((data) => {
    commandOf(programIn(build))('import', ...given, '--data', data);
    return work(data);
  });

const ours = await imported(undefined, async (data) => [
  ['First training', await timedCommand('train', '--data', data)],
  ['Refresh', await timedCommand('train', '--refresh', '--data', data)],
]);
const timeOfOther = (data) => milliseconds(() => commandOf(programIn(against))('train', '--data', data));
const theirs = against ? [['The other build', seconds(await imported(against, timeOfOther))]] : [];
printTable([['Run', 'Time'], ...ours, ...theirs]);
