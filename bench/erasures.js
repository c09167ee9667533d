// How long writes wait while users are being erased.
import { createHash } from 'node:crypto';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate, HEAVY_USER, ITEM_CLASS } from './generate.js';
import { percentile } from './load.js';
import { commandOf, milliseconds, programIn, started, using } from './product.js';

const SIZE = { items: 100_000, users: 20_000 };
/** Of each kind: erasures, merges and removals. */
const MARKERS = 50_000;
const WRITE =
  'mutation ($user: ID!, $item: ID!) { recordFeedback(feedback: [{ user: $user, item: $item, kind: VIEW }]) { added } }';
const PAUSE_MS = 5;
const LEAST_SECONDS = 30;
const HEAVY_AT = 15;

/** What a server that has run for years remembers of those who left, as a backup has it. */
function writeMarkers(folder) {
  const marker = (text) => createHash('sha256').update(text).digest('hex');
  const line = (section, key, value) =>
    `<urn:semrec:setting:${section}> <urn:semrec:key:${key}> "${value}" <urn:semrec:source:_settings> .\n`;
  const lines = Array.from({ length: MARKERS }, (_, n) => [
    line('erased', marker(`erased ${n}`), 1),
    line('merged', marker(`merged ${n}`), `urn:semrec:user:${n % SIZE.users}`),
    line('removedFeedback', `${marker(`urn:semrec:user:${n % SIZE.users}`)}%20${marker(`item ${n}`)}`, 1),
  ]);
  const file = join(folder, 'markers.nq');
  writeFileSync(file, lines.flat().join(''));
  return file;
}

/** Each rewrite gives the record a new folder. */
const identityOfRecord = (data) => statSync(join(data, 'record'), { throwIfNoEntry: false })?.birthtimeMs;

async function measure(program, data, files) {
  commandOf(program)('import', ...files, '--item-class', ITEM_CLASS, '--data', data);
  const flags = ['serve', '--data', data, '--port', '0', '--log-level', 'error'];
  return using(started([program, ...flags]), async (server) => {
    // A server that has stood still for seconds closes its idle connections, with a request unread.
    const ask = (...call) =>
      server.ask(...call).catch((error) => (error.code === 'ECONNRESET' ? ask(...call) : Promise.reject(error)));
    const first = identityOfRecord(data);
    const records = new Set([first]);
    const erasures = [];
    const end = performance.now() + 1000 * LEAST_SECONDS;
    let isRunning = true;
    async function erase() {
      // It goes on until the record has been rewritten, and the model that the first erasure calls for serves.
      for (let n = 0, afterTraining = 0; performance.now() < end || afterTraining < 3 || records.size < 2; n++) {
        erasures.push(
          milliseconds(() => ask(`mutation { deleteUser(id: "${n === HEAVY_AT ? HEAVY_USER : n}") { removed } }`)),
        );
        await Promise.all([sleep(1000), n === 0 && ask('mutation { train { state } }')]);
        records.add(identityOfRecord(data) ?? first);
        if (readdirSync(data).includes('model.bin')) afterTraining++;
      }
      return Promise.all(erasures);
    }
    async function write(goesOn) {
      const waits = [];
      for (let n = 0; goesOn(n); n++) {
        waits.push(await milliseconds(() => ask(WRITE, { user: `writer ${n % 2000}`, item: n % SIZE.items })));
        await sleep(PAUSE_MS);
      }
      return waits;
    }
    await write((n) => n < 200);
    const [waits, times] = await Promise.all([write(() => isRunning), erase().finally(() => (isRunning = false))]);
    const ms = (time) => `${time.toFixed(1)} ms`;
    return {
      Erasures: erasures.length,
      'Rewrites of the record': records.size - 1,
      Writes: waits.length,
      'Median write': ms(percentile(waits, 0.5)),
      '99th percentile': ms(percentile(waits, 0.99)),
      'Longest write': ms(percentile(waits, 1)),
      'Writes over 100 ms': waits.filter((wait) => wait > 100).length,
      'Median erasure': ms(percentile(times, 0.5)),
      'The erasure of 50,000 events': ms(times[HEAVY_AT]),
    };
  });
}

/** A table of this build, and of the one in the folder `against`. One of the users has 50,000 events. */
export async function erasures(folder, against) {
  const files = [...generate(folder, SIZE).files, writeMarkers(folder)];
  const builds = [undefined, ...(against ? [against] : [])];
  const columns = [];
  for (const [n, build] of builds.entries())
    columns.push(await measure(programIn(build), join(folder, `data${n}`), files));
  return [
    ['An erasure every second', ...builds.map((build) => build ?? 'semrec')],
    ...Object.keys(columns[0]).map((row) => [row, ...columns.map((column) => column[row])]),
  ];
}
