import { Command } from 'commander';
import { badInput } from '../common/errors.js';
import type { WebOptions } from '../ingest/linked-data/options.js';
import type { DocumentView } from '../recommend/queries/documents.js';
import { runWithProgress } from './enrich.js';
import { withKnowledgeBase } from './knowledge-base.js';
import { pagesOf, type KnowledgeBase } from './remote.js';
import { counted, dataOption, print, withFetchOptions } from './terminal.js';

const LIST = `query ($search: String, $after: String) { page: documents(search: $search, first: 1000, after: $after) {
  nodes { url finalUrl fetchedAt freshUntil etag lastModified facts bytes failure } pageInfo { hasNextPage endCursor } } }`;

type Entry = Pick<DocumentView, 'url' | 'facts' | 'failure'> & { fetchedAt?: string; freshUntil: string };

const lineOf = ({ url, facts, fetchedAt, freshUntil, failure }: Entry) =>
  [
    url,
    fetchedAt && `${counted(facts, 'fact')} from ${fetchedAt}`,
    failure && `failed: ${failure}`,
    `next asked after ${freshUntil}`,
  ]
    .filter(Boolean)
    .join('  ');

async function list(base: KnowledgeBase, search?: string, json?: boolean): Promise<void> {
  for await (const nodes of pagesOf<Entry>(base, LIST, { search })) {
    if (nodes.length > 0) print(nodes.map((entry) => (json ? JSON.stringify(entry) : lineOf(entry))));
    else console.error('There are no such documents in the cache.');
  }
}

type Flags = WebOptions & { data: string; all?: boolean; json?: boolean };

function chosen(urls: string[], all = false): { urls?: string[] } {
  if (all === urls.length > 0) throw badInput('Name some documents, or give --all.');
  return all ? {} : { urls };
}

const onDocuments = (name: string, description: string) =>
  new Command(name)
    .description(description)
    .argument('[urls...]', 'documents, or what they describe')
    .option('--all', 'every document')
    .addOption(dataOption());

export const cacheCommand = (): Command =>
  new Command('cache')
    .description('List, refresh or drop cached remote documents.')
    .addCommand(
      new Command('list')
        .description('Print each document, and each failure that is remembered.')
        .argument('[text]', 'only those with this in their URL')
        .option('--json', 'print JSON Lines')
        .addOption(dataOption())
        .action((search: string | undefined, { data, json }: Flags) =>
          withKnowledgeBase(data, { create: false }, (base) => list(base, search, json)),
        ),
    )
    .addCommand(
      withFetchOptions(onDocuments('refresh', 'Ask for documents again, however fresh they are.')).action(
        (urls: string[], { data, all, ...web }: Flags) =>
          withKnowledgeBase(data, { create: false, web }, (base) =>
            runWithProgress(base, ['$urls: [ID!]', 'refreshDocuments(urls: $urls)'], chosen(urls, all)),
          ),
      ),
    )
    .addCommand(
      onDocuments('drop', 'Drop documents with their facts. Local facts, kept links and users’ interests stay.').action(
        (urls: string[], { data, all }: Flags) =>
          withKnowledgeBase(data, { create: false }, async (base) => {
            const { count } = await base.query<{ count: number }>(
              'mutation ($urls: [ID!]) { count: dropDocuments(urls: $urls) }',
              chosen(urls, all),
            );
            print([`Dropped ${counted(count, 'document')}.`]);
          }),
      ),
    );
