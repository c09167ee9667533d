import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'semrec-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const scratch = () => mkdtempSync(join(root, 'f'));

/** Writes files into a new folder, and returns their paths. */
export function filesWith(contents) {
  const folder = scratch();
  return Object.entries(contents).map(([name, content]) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  });
}

/** Third-party samples are not part of the project. Tests that read them are skipped where they are absent. */
export function sample(path) {
  const full = resolve(process.env.SEMREC_SAMPLES ?? '../shared/samples', path);
  if (existsSync(full)) return full;
  console.warn(`Skipping the tests of ${path}: it is not under SEMREC_SAMPLES.`);
  return undefined;
}
