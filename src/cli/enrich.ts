import { SingleBar } from 'cli-progress';
import { Command } from 'commander';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EnrichmentProgress } from '../ingest/linked-data/crawl.js';
import type { Forecast } from '../ingest/linked-data/forecast.js';
import type { WebOptions } from '../ingest/linked-data/options.js';
import { MAX_ENRICH_DEPTH, USUAL_ASSIGNMENT, type EnrichRequest } from '../serve/engine/enricher.js';
import { RESULT, summaryLines, type Result } from './enrich-summary.js';
import { withKnowledgeBase } from './knowledge-base.js';
import type { KnowledgeBase } from './remote.js';
import { changeSettings } from './settings.js';
import { collect, counted, dataOption, print, wholeNumber, withFetchOptions } from './terminal.js';

/** Runs a mutation that gives an EnrichResult, with a progress bar and a summary. `call` is its variables and its field. */
export async function runWithProgress(
  base: KnowledgeBase,
  [declared, field]: [string, string],
  variables: object,
): Promise<void> {
  const bar = new SingleBar({ format: '{stage} {bar} {value}/{total}', clearOnComplete: true });
  const running = base.query<{ result: Result }>(`mutation (${declared}) { result: ${field} { ${RESULT} } }`, {
    ...variables,
  });
  const ended = running.then(
    () => true,
    () => true,
  );
  bar.start(0, 0, { stage: 'Starting' });
  try {
    while (!(await Promise.race([ended, sleep(200, false)]))) {
      const { enrichment } = await base.query<{ enrichment?: EnrichmentProgress }>(
        '{ enrichment { stage done total } }',
        {},
      );
      bar.setTotal(enrichment?.total ?? 0);
      bar.update(enrichment?.done ?? 0, { ...enrichment });
    }
  } finally {
    bar.stop();
  }
  const { result } = await running;
  print(summaryLines(result));
  if (result.failureCount > 0 && result.fetched + result.fromCache === 0) process.exitCode = 1;
}

type Flags = WebOptions & EnrichRequest & { data: string; language?: string[]; dryRun?: boolean };

const DECLARED = '$depth: Int!, $match: String, $requests: Int!, $seconds: Int!';
const GIVEN = 'depth: $depth, match: $match, requests: $requests, seconds: $seconds';
const FORECAST = `query ($ids: [ID!], ${DECLARED}) { forecast: enrichmentForecast(ids: $ids, ${GIVEN}) { requests seconds needsContact } }`;

const duration = (seconds: number) =>
  seconds < 90
    ? counted(seconds, 'second')
    : seconds < 5400
      ? counted(Math.round(seconds / 60), 'minute')
      : counted(Math.round(seconds / 3600), 'hour');

async function askForContact(base: KnowledgeBase): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const contact = await terminal
    .question('Wikimedia wants to be able to reach you. Your e-mail address, or nothing to leave Wikimedia out: ')
    .finally(() => terminal.close());
  await changeSettings(base, { contact });
}

function run(ids: string[], { data, depth, match, requests, seconds, language, dryRun, ...web }: Flags): Promise<void> {
  const variables = { ids: ids.length > 0 ? ids : undefined, depth, match, requests, seconds };
  const call: [string, string] = variables.ids
    ? [`$ids: [ID!]!, ${DECLARED}`, `enrich(ids: $ids, ${GIVEN})`]
    : [DECLARED, `enrichAll(${GIVEN})`];
  return withKnowledgeBase(data, { create: false, web }, async (base) => {
    if (!dryRun && (web.contact || language))
      await changeSettings(base, { contact: web.contact, fetchLanguages: language });
    const { forecast } = await base.query<{ forecast: Forecast }>(FORECAST, variables);
    const cost = `This needs about ${counted(forecast.requests, 'request')}, which will take about ${duration(forecast.seconds)}.`;
    if (dryRun) return print([cost, ...(forecast.needsContact ? ['Some are to Wikimedia, and need --contact.'] : [])]);
    if (forecast.requests > 0) console.error(cost);
    if (forecast.needsContact && process.stdin.isTTY) await askForContact(base);
    await runWithProgress(base, call, variables);
  });
}

export const enrichCommand = (): Command =>
  withFetchOptions(
    new Command('enrich')
      .description(
        'Describe items, users and their topics from the Web of Data. Stop it at any time; it goes on from there.',
      )
      .argument('[ids...]', 'items, users or topics (default: every item and user)')
      .addOption(dataOption())
      .option(
        '--depth <steps>',
        'how far to follow links from each',
        wholeNumber(MAX_ENRICH_DEPTH),
        USUAL_ASSIGNMENT.depth,
      )
      .option(
        '--match <source>',
        'look for unlinked items by name too, at this web source: dbpedia, wikidata or your own',
      )
      .option('--language <tag>', 'fetch labels in this language too, from now on (repeatable)', collect)
      .option('--dry-run', 'only say how many requests it needs, and how long they take')
      .option(
        '--requests <count>',
        'how many documents to ask for while following links',
        wholeNumber(1e9),
        USUAL_ASSIGNMENT.requests,
      )
      .option('--seconds <count>', 'how long to follow links', wholeNumber(1e9), USUAL_ASSIGNMENT.seconds),
  ).action(run);
