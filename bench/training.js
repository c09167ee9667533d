// Times `semrec train` on your own files. Usage: node bench/training.js FILE... [any other flags of `semrec import`]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { command, timedTraining } from './product.js';

const data = mkdtempSync(join(tmpdir(), 'semrec-bench-'));
try {
  command('import', ...process.argv.slice(2), '--data', data);
  console.log(await timedTraining(data));
} finally {
  rmSync(data, { recursive: true });
}
