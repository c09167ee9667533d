// Times the built product from outside, beside its baselines. docs/performance.md says how to run each part.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { busy } from './busy.js';
import { erasures } from './erasures.js';
import { report, verdicts } from './experiments.js';
import { generate, ITEM_CLASS, USUAL } from './generate.js';
import { orders } from './orders.js';
import { inScratch, printTable } from './product.js';
import { rates } from './rates.js';
import { recovery } from './recovery.js';
import { serving } from './serving.js';
import { shop } from './shop.js';
import { heavyRequests, stalls } from './stalls.js';
import { importing, memory, startUp } from './storage.js';
import { soak, threadsMemory, width } from './width.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    file: { type: 'string', multiple: true },
    'item-class': { type: 'string', default: ITEM_CLASS },
    size: { type: 'string', multiple: true, default: ['1', '10'] },
    against: { type: 'string' },
    gorse: { type: 'string' },
    python: { type: 'string' },
    keep: { type: 'string' },
    rounds: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '2' },
    untrained: { type: 'boolean' },
    queries: { type: 'string', default: '300' },
    minutes: { type: 'string', default: '10' },
  },
});

const importArguments = (folder) => [
  ...(options.file ?? generate(folder, USUAL).files),
  '--item-class',
  options['item-class'],
];

const COMPARISONS = {
  serving: (folder) => serving(folder, importArguments(folder)),
  import: importing,
  orders: (folder) => orders(folder, options.against),
  shop: (folder) => shop(folder, { trains: !options.untrained }),
  'start-up': startUp,
  memory,
  'threads-memory': (folder) => threadsMemory(folder, options.keep),
};
const BY_SIZE = { width: (folder, size) => width(folder, size, { trains: !options.untrained }), recovery };
const WAITS = {
  stalls: (folder) =>
    stalls(folder, {
      importArguments: options.file && importArguments(folder),
      count: Number(options.queries),
    }),
  heavy: heavyRequests,
};
/** These make their own tables. */
const TABLES = {
  rates: (folder) =>
    rates(folder, importArguments(folder), {
      ...options,
      rounds: Number(options.rounds),
      seconds: Number(options.seconds),
    }),
  busy: async (folder) => [await busy(folder, importArguments(folder), { trains: !options.untrained })],
  erasures: async (folder) => [await erasures(folder, options.against)],
  experiments: async (folder) => [verdicts(), await report(folder)],
  soak: async (folder) => [[['Minute', 'Requests', 'MB'], ...(await soak(folder, Number(options.minutes)))]],
};
const parts = positionals.length > 0 ? positionals : ['rates', ...Object.keys(COMPARISONS)];
const unknown = parts.find((part) => !(part in { ...COMPARISONS, ...BY_SIZE, ...WAITS, ...TABLES }));
if (unknown) throw new Error(`There is no part called ${unknown}.`);
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n`);

const rows = [];
for (const part of parts) if (part in COMPARISONS) rows.push(...(await inScratch(COMPARISONS[part])));
if (rows.length > 0) printTable([['Measure', 'semrec', 'Baseline', 'Ratio'], ...rows]);

for (const part of parts.filter((name) => name in BY_SIZE)) {
  const columns = [];
  for (const size of options.size) columns.push(await inScratch((folder) => BY_SIZE[part](folder, Number(size))));
  printTable([
    ['', ...options.size.map((size) => `${size}×`)],
    ...Object.keys(columns[0]).map((row) => [row, ...columns.map((column) => column[row])]),
  ]);
}
for (const part of parts.filter((name) => name in WAITS))
  printTable([['Request', 'Outcomes', 'Longest time', 'Longest wait of another'], ...(await inScratch(WAITS[part]))]);
for (const part of parts.filter((name) => name in TABLES)) (await inScratch(TABLES[part])).forEach(printTable);
