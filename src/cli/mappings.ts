import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { at, quoted, SemrecError } from '../common/errors.js';
import { didYouMean } from '../common/suggestions.js';
import type { DomainDocument } from '../knowledge/definitions/domain.js';
import type { ImportPart } from '../knowledge/definitions/import.js';
import { familyOf, type Mapping, type MappingFamily, type TableMapping } from '../knowledge/definitions/mapping.js';
import { spelledOut } from '../knowledge/rdf/ids.js';
import { readJson } from './json-file.js';
import type { KnowledgeBase } from './remote.js';

/** Where a dry run leaves a source's mapping to be edited. */
export const mappingFile = (data: string, source: string, family: MappingFamily) =>
  join(data, 'mappings', `${encodeURIComponent(source)}${family === 'feedback' ? '.feedback' : ''}.json`);

// Its schema takes longer to load than an import of RDF takes to start.
const mappingFiles = () => import('../ingest/tables/mapping-file.js');

async function mappingOfDomain(base: KnowledgeBase | undefined, id: string): Promise<Mapping> {
  const { domains = [] } =
    (await base?.query<{ domains: { id: string; document: DomainDocument }[] }>('{ domains { id document } }', {})) ??
    {};
  const found = domains.find((domain) => domain.id === id)?.document;
  if (!found)
    throw new SemrecError(
      'NOT_FOUND',
      `there is no domain ${quoted(id)}.${didYouMean(
        id,
        domains.map((domain) => domain.id),
      )}`,
    );
  return {
    as: 'items',
    id: null,
    columns: {},
    ...found.mapping,
    class: found.mapping?.class ?? found.itemClasses.map(spelledOut).at(0),
  };
}

/** The file or the domain that is named, or else the file in the data folder, or else what the source's last import used. */
export async function findMapping(
  base: KnowledgeBase | undefined,
  { data, mapping, domain }: { data: string; mapping?: string; domain?: string },
  source: string,
  family: MappingFamily,
): Promise<TableMapping | undefined> {
  const named = mapping === undefined ? undefined : await mappingIn(mapping);
  if (named && familyOf(named) === family) return named;
  if (domain !== undefined && family === 'entities') return mappingOfDomain(base, domain);
  const path = mappingFile(data, source, family);
  const edited = existsSync(path) ? await mappingIn(path) : undefined;
  return edited && familyOf(edited) === family ? edited : base?.mappingOf(source, family);
}

async function mappingIn(path: string): Promise<TableMapping> {
  const [json, { checkedMapping }] = await Promise.all([readJson(path), mappingFiles()]);
  return at(path, () => checkedMapping(json));
}

/** Passes the parts on. `save` then brings the mapping files of their sources up to date, or those would forget today's flags. */
export function keepingMappings(parts: AsyncIterable<ImportPart>, data: string) {
  const used = new Map<string, TableMapping>();
  async function* passed(): AsyncGenerator<ImportPart> {
    let source = '';
    for await (const part of parts) {
      if (part.type === 'file') source = part.source;
      if (part.type === 'mapping') used.set(mappingFile(data, source, familyOf(part.whole)), part.whole);
      yield part;
    }
  }
  async function save(): Promise<void> {
    for (const [path, mapping] of used) if (existsSync(path)) await writeMapping(path, mapping);
  }
  return { parts: passed(), save };
}

export async function writeMapping(path: string, mapping: TableMapping): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, (await mappingFiles()).mappingText(mapping));
}
