import { Command } from 'commander';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { badInput } from '../common/errors.js';
import { packageFile } from '../common/package-files.js';
import { readFiles } from '../ingest/importing/files.js';
import type { DomainDocument } from '../knowledge/definitions/domain.js';
import { READY_SCENARIOS } from '../knowledge/definitions/ready-scenarios.js';
import type { SettingsInput } from '../knowledge/definitions/settings/settings.js';
import type { Engine } from '../serve/engine/engine.js';
import { readJson } from './json-file.js';
import { withAddressOptions, type ServeFlags } from './serve-options.js';
import { serveUntilStopped } from './serve.js';

const SOURCE = 'demo';

async function seed(engine: Engine): Promise<void> {
  if (engine.settings.sources.includes(SOURCE)) return;
  if (engine.graph.tables.statementCount > 0)
    throw badInput('That folder holds other data. The demo needs an empty one.');
  const filesIn = async (...folder: string[]) =>
    (await readdir(packageFile(...folder)))
      .filter((name) => /\.(ttl|csv|swrl)$/.test(name))
      .map((name) => packageFile(...folder, name));
  for (const [folder, itemClass] of [
    ['cars', 'schema:Car'],
    ['shop', 'schema:Product'],
  ]) {
    const options = { itemClasses: [itemClass] };
    await engine.import(await readFiles(await filesIn('seed', folder), options), options);
  }
  await engine.execute({
    type: 'updateSettings',
    settings: (await readJson(packageFile('seed', 'cars', 'settings.json'))) as SettingsInput,
  });
  for (const domain of (await readJson(packageFile('seed', 'domains.json'))) as DomainDocument[])
    await engine.setDomain(domain);
  await engine.import(await readFiles(await filesIn('seed'), { source: SOURCE }));
  await engine.trainer.train();
  for (const { arguments: saved, ...ready } of READY_SCENARIOS.shop)
    await engine.setScenario({ ...ready, holdout: 0, arguments: { ...saved, domain: 'shop' } });
}

async function run({ data, ...address }: Omit<ServeFlags, 'data'> & { data?: string }): Promise<void> {
  const folder = data ?? (await mkdtemp(join(tmpdir(), 'semrec-demo-')));
  const greeting = (url: string, key: string) => [
    'The demo is ready: films, books, music, Web APIs, cars and a shop. Open this link, and press Ctrl+C to stop.',
    `${url}/#key=${encodeURIComponent(key)}`,
  ];
  try {
    await serveUntilStopped({ ...address, data: folder }, { prepare: seed, greeting });
  } finally {
    if (data === undefined) await rm(folder, { recursive: true, force: true });
  }
}

export const demoCommand = (): Command =>
  withAddressOptions(
    new Command('demo')
      .description('Serve a small demo, and print a link that opens it ready to use.')
      .option('--data <folder>', 'keep the demo and your changes here (default: a temporary folder)'),
  ).action(run);
