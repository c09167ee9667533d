import { Command } from 'commander';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../common/errors.js';
import type { WebOptions } from '../ingest/linked-data/options.js';
import type { EntityInput } from '../knowledge/definitions/command.js';
import type { WebSource } from '../knowledge/definitions/web-source.js';
import { Engine } from '../serve/engine/engine.js';
import { print, withFetchOptions } from './terminal.js';

type Flags = WebOptions & { dbpedia?: string; wikidata?: string; entityData?: string };
type Result = [what: string, holds: boolean];

interface Probe {
  readonly name: string;
  readonly source: Partial<WebSource> & { name: string };
  /** How the source should put a film that it has long described. */
  readonly film: { readonly id: string; readonly director: string; readonly topic: string };
  /** The ways by which it should find that film. */
  readonly ways: readonly (keyof typeof WAYS)[];
}

const DIRECTOR = 'Ridley Scott';
const having = (property: string, value: string) => ({ facts: [{ property, values: [value] }] });
const WAYS = {
  'its name and year': { label: 'Blade Runner (1982)' },
  'a name that is spelled otherwise': { label: 'BLADE-RUNNER, The (1982)' },
  'its IMDb id': having('imdbId', '83658'),
  'its TMDB id': having('tmdbId', '78'),
  'its German Wikipedia article': having('schema:sameAs', 'https://de.wikipedia.org/wiki/Blade_Runner'),
} satisfies Record<string, Omit<EntityInput, 'id'>>;

function probesFor({ dbpedia, wikidata, entityData }: Flags): Probe[] {
  const atWikidata = { id: 'wd:Q184843', director: 'schema:director', topic: 'schema:genre' };
  const shared = ['its name and year', 'its IMDb id', 'its German Wikipedia article'] as const;
  return [
    {
      name: 'dbpedia',
      source: { name: 'dbpedia', endpoint: dbpedia },
      film: { id: 'dbr:Blade_Runner', director: 'dbo:director', topic: 'dct:subject' },
      ways: [...shared, 'a name that is spelled otherwise'],
    },
    {
      name: 'wikidata',
      source: { name: 'wikidata', endpoint: wikidata, documents: '' },
      film: atWikidata,
      ways: [...shared, 'its TMDB id'],
    },
    {
      name: 'EntityData',
      source: { name: 'wikidata', endpoint: '', documents: entityData },
      film: atWikidata,
      ways: [],
    },
  ];
}

async function check(engine: Engine, { source, film: { id, director, topic }, ways }: Probe): Promise<Result[]> {
  const iri = engine.graph.ids.term(id, 'resource');
  await engine.execute({ type: 'updateSettings', settings: { webSources: [source], fetchLanguages: ['de'] } });
  const described = await engine.enricher.enrich({ ids: [id], depth: 0 });
  const film = engine.resource(id);
  const topics = film?.resources(topic).slice(0, 5) ?? [];
  const filed = await engine.enricher.enrich({ ids: topics.map((one) => one.id), depth: 0 });
  const results: Result[] = [
    ['names the film’s director', film?.resources(director).some((person) => person.label() === DIRECTOR) ?? false],
    ['files it under topics that have broader ones', topics.some((one) => one.resources('skos:broader').length > 0)],
    ['gives German labels', [film, ...topics].some((one) => one?.label('de') !== one?.label('en'))],
  ];
  await engine.execute({
    type: 'upsertItems',
    items: ways.map((way) => ({ id: way, class: 'schema:Movie', ...WAYS[way] })),
  });
  const sought =
    ways.length > 0 ? await engine.enricher.enrich({ ids: ways, match: source.name, depth: 0 }) : undefined;
  const finds = (way: string) =>
    sought?.matches.some(({ item, candidates }) => item.id === way && candidates.at(0)?.iri === iri);
  return [
    ...[described, filed, sought]
      .flatMap((run) => run?.failures ?? [])
      .map(({ url, reason }): Result => [`${url}: ${reason}`, false]),
    ...results,
    ...ways.map((way): Result => [`finds it by ${way}`, finds(way) ?? false]),
  ];
}

async function run(flags: Flags): Promise<void> {
  for (const probe of probesFor(flags)) {
    const folder = await mkdtemp(join(tmpdir(), 'semrec-check-'));
    const engine = await Engine.open(folder, flags);
    try {
      const results = await check(engine, probe).catch((error: unknown): Result[] => [[messageOf(error), false]]);
      print(results.map(([what, holds]) => `${holds ? 'ok    ' : 'FAILED'} ${probe.name} ${what}`));
      if (results.some(([, holds]) => !holds)) process.exitCode = 1;
    } finally {
      await engine.close();
      await rm(folder, { recursive: true, force: true });
    }
  }
}

export const checkProfilesCommand = (): Command =>
  withFetchOptions(
    new Command('check-profiles')
      .description(
        'Try the built-in web sources against DBpedia and Wikidata, in about 25 requests. It touches none of your data.',
      )
      .option('--dbpedia <endpoint>', 'try this mirror instead')
      .option('--wikidata <endpoint>', 'try this mirror instead')
      .option('--entity-data <url>', 'try these documents in place of Special:EntityData, with $id for the entity'),
  ).action(run);
