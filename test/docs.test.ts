import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { createProgram } from '../src/cli/program.js';
import { running } from './support/cli.js';
import { scratch } from './support/folders.js';
import { clientOf } from './support/http.js';

const run = promisify(execFile);
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  Array.from(
    readFileSync(page, 'utf8').matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\`$`, 'gm')),
    ([, text]) => text,
  );

const EXAMPLE = /^```graphql\n([^]*?)^```$(?:\s*^```json\n([^]*?)^```$)?/dgm;
const rounded = (_key, value) => (typeof value === 'number' ? Number(value.toFixed(2)) : value);

/** Numbers may differ a little, since a trained model's last digits depend on the version of Node. */
function isAlike(shown, given) {
  if (typeof given === 'number') return typeof shown === 'number' && Math.abs(shown - given) <= 0.02;
  if (!(given instanceof Object && shown instanceof Object)) return shown === given;
  const keys = Object.keys(given);
  return keys.join() === Object.keys(shown).join() && keys.every((key) => isAlike(shown[key], given[key]));
}

/** The page with the server's answer in each JSON block that directly follows an operation. */
async function withAnswers(page, { post }) {
  const text = readFileSync(page, 'utf8');
  let renewed = '';
  let position = 0;
  for (const { 1: operation, 2: shown, indices } of text.matchAll(EXAMPLE)) {
    const { data, errors } = await post(operation);
    expect(errors, operation).toBeUndefined();
    if (shown === undefined || isAlike(JSON.parse(shown), data)) continue;
    renewed += `${text.slice(position, indices[2][0])}${JSON.stringify(data, rounded)}\n`;
    position = indices[2][1];
  }
  return format(renewed + text.slice(position), { ...(await resolveConfig(page)), filepath: page });
}

// `npx vitest run docs --update` writes the answers into the pages.
it("shows the demo's answer to every query and mutation of the manual", { timeout: 300_000 }, async () => {
  const seeded = scratch();
  await (await running(['demo', '--data', seeded])).stop();
  const pages = PAGES.filter((page) => blocksOf(page, 'graphql').length > 0);
  expect(pages.length).toBeGreaterThan(10);
  for (const page of pages) {
    // Each page starts from the demo as it is shipped.
    const folder = scratch();
    cpSync(seeded, folder, { recursive: true });
    const { greeting, url, stop } = await running(['demo', '--data', folder]);
    const renewed = await withAnswers(page, clientOf(url, /#key=(\S+)/.exec(greeting)[1]));
    await expect(renewed).toMatchFileSnapshot(resolve(page));
    await stop();
  }
});

it('names only source files that exist', () => {
  const named = PAGES.filter((page) => page !== 'CHANGELOG.md').flatMap(
    (page) => readFileSync(page, 'utf8').match(/(?<=`)(src|test|scripts|resolvers|examples)\/[\w./-]+(?=`)/g) ?? [],
  );
  expect(named.length).toBeGreaterThan(20);
  expect(named.filter((path) => !existsSync(path))).toEqual([]);
});

it('shows only commands that the command line accepts', async () => {
  const lines = PAGES.flatMap((page) => blocksOf(page, 'sh')).flatMap(
    (block) => block.replaceAll('\\\n', '').match(/(?<=^(npx )?semrec )[^#>\n]+/gm) ?? [],
  );
  expect(lines.length).toBeGreaterThan(20);
  for (const line of lines) {
    const program = createProgram();
    const disarm = (command) => (
      command.exitOverride(),
      command.commands.length > 0 ? command.commands.forEach(disarm) : command.action(() => undefined)
    );
    disarm(program);
    const words = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    await expect(program.parseAsync(words, { from: 'user' }), line).resolves.toBeDefined();
  }
});

it('links only to pages and headings that exist', () => {
  const anchorsOf = (path) =>
    Array.from(readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g))
      .filter(([, file, anchor]) => {
        const path = file ? join(dirname(page), file) : page;
        return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it('gives what the guide says, when it is followed in an empty folder', async () => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules', 'semrec'));
  const [steps, [script], outputs] = ['sh', 'js', 'text'].map((language) => blocksOf('docs/guide.md', language));
  const commands = steps
    .filter((step) => !step.includes('semrec serve'))
    .join('')
    .replaceAll('npx semrec', 'node node_modules/semrec/dist/src/cli/main.js');
  const { stdout } = await run('bash', ['-ec', commands], { cwd });
  const page = outputs.pop();
  expect(outputs.length).toBeGreaterThan(2);
  for (const output of outputs) expect(stdout).toContain(output);

  const flags = /semrec serve(.*)/.exec(steps.join(''))[1].split(' ').filter(Boolean);
  const SEMREC_BACKEND_KEY = 'a-backend-key-for-the-guide';
  writeFileSync(join(cwd, 'backend.key'), SEMREC_BACKEND_KEY);
  const { url } = await running(['serve', ...flags, '--data', join(cwd, 'semrec-data')], { SEMREC_BACKEND_KEY });
  writeFileSync(join(cwd, 'page.mjs'), script.replace('http://127.0.0.1:4000', url));
  const shown = async () => (await run(process.execPath, ['page.mjs'], { cwd })).stdout;
  expect(await shown()).toContain(page);
  expect(await shown()).not.toContain('Head torch:');
});
