// Measures predicted ratings on MovieLens 100K. Usage: node bench/ratings.js ML-100K_FOLDER [folds|given]
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inBatches } from '../dist/src/common/collections.js';
import { errorsOf } from '../dist/src/learn/training/metrics.js';
import { command, serve } from './product.js';

const [folder, only] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'semrec-bench-'));

const rowsOf = (name, separator) =>
  readFileSync(join(folder, name), 'latin1')
    .split(/\r?\n/)
    .filter(Boolean)
    .map((line) => line.split(separator));

function table(name, rows) {
  writeFileSync(join(scratch, name), rows.map((row) => `${row.join('\t')}\n`).join(''));
  return join(scratch, name);
}

/** Each film's year and genres, each person's age, gender and occupation, and these ratings. */
function imported(ratings) {
  const data = join(scratch, ratings);
  const genres = rowsOf('u.genre', '|').map(([name]) => name);
  const films = rowsOf('u.item', '|').map(([id, , released, , , ...flags]) => [
    id,
    released.slice(-4),
    genres.filter((_, n) => flags[n] === '1').join('|'),
  ]);
  const mapping = join(scratch, 'mapping.json');
  const columns = { year: { type: 'number' }, genre: { type: 'text', split: '|' } };
  writeFileSync(mapping, JSON.stringify({ as: 'items', id: ['id'], columns }));
  command('import', table('films.tsv', [['id', 'year', 'genre'], ...films]), '--mapping', mapping, '--data', data);
  const people = rowsOf('u.user', '|').map((row) => row.slice(0, 4));
  command(
    'import',
    table('people.tsv', [['id', 'age', 'gender', 'occupation'], ...people]),
    '--as',
    'users',
    '--data',
    data,
  );
  const events = rowsOf(ratings, '\t').map((row) => row.slice(0, 3));
  command('import', table('ratings.tsv', [['user', 'item', 'rating'], ...events]), '--data', data);
  return data;
}

async function fold(number) {
  const data = imported(`u${number}.base`);
  command('train', '--data', data);
  const server = await serve(data);
  const misses = [];
  try {
    for (const [user, rows] of Object.entries(groupedByUser(rowsOf(`u${number}.test`, '\t')))) {
      for (const some of inBatches(rows, 50)) {
        const fields = some.map(([, item], n) => `r${n}: predictedRating(item: "${item}") { value }`);
        const answer = await server.ask(`{ user(id: "${user}") { ${fields.join(' ')} } }`);
        misses.push(...some.map(([, , rating], n) => answer.user[`r${n}`].value - rating));
      }
    }
  } finally {
    await server.stop();
  }
  return errorsOf(misses);
}

function groupedByUser(rows) {
  const groups = {};
  for (const row of rows) (groups[row[0]] ??= []).push(row);
  return groups;
}

async function folds() {
  console.log('| Fold | RMSE | MAE |\n| --- | --: | --: |');
  const all = [];
  for (let number = 1; number <= 5; number++) {
    const { rmse, mae } = await fold(number);
    all.push(rmse);
    console.log(`| u${number} | ${rmse.toFixed(4)} | ${mae.toFixed(4)} |`);
  }
  console.log(`Mean RMSE: ${(all.reduce((a, b) => a + b) / all.length).toFixed(4)}\n`);
}

function givenN() {
  const report = join(scratch, 'given.json');
  const protocol = '--only ratings --strategy AUTO --given 5 10 20 --train-users 100 200 300 --test-users 200';
  command('evaluate', ...protocol.split(' '), '--json', report, '--data', imported('u.data'));
  console.log(
    '| Training users | Given | MAE | Biases | Gain | RMSE | Biases |\n| --: | --: | --: | --: | --: | --: | --: |',
  );
  const gains = JSON.parse(readFileSync(report, 'utf8')).map(({ trainUsers, given, errors: [ours, biases] }) => {
    const gain = 100 * (1 - ours.mae / biases.mae);
    const figures = [ours.mae, biases.mae, ours.rmse, biases.rmse].map((figure) => figure.toFixed(4));
    console.log(`| ${[trainUsers, given, ...figures.toSpliced(2, 0, `${gain.toFixed(1)}%`)].join(' | ')} |`);
    return gain;
  });
  console.log(`Mean gain: ${(gains.reduce((a, b) => a + b) / gains.length).toFixed(2)}%`);
}

try {
  if (!existsSync(join(folder ?? '', 'u.data'))) throw new Error('Name the folder that holds u.data.');
  if (only !== 'given') await folds();
  if (only !== 'folds') givenN();
} finally {
  rmSync(scratch, { recursive: true });
}
