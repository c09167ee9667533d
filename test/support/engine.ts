import { onTestFinished } from 'vitest';
import { readFiles } from '../../src/ingest/importing/files.js';
import { COMMON_PREFIXES } from '../../src/knowledge/rdf/vocabulary.js';
import { Engine } from '../../src/serve/engine/engine.js';
import { filesWith, scratch } from './folders.js';

export const EX = 'https://example.org/';

const PREFIXES = {
  ...COMMON_PREFIXES,
  ex: EX,
  item: 'urn:semrec:item:',
  user: 'urn:semrec:user:',
  did: 'urn:semrec:feedback:',
};

/** On one line, so that line numbers stay as written. */
export const turtle = (body) =>
  Object.entries(PREFIXES)
    .map(([name, iri]) => `@prefix ${name}: <${iri}> . `)
    .join('') + body;

export async function openEngine(folder = scratch(), options = {}) {
  const engine = await Engine.open(folder, options);
  onTestFinished(() => engine.close());
  return engine;
}

export const importFiles = async (engine, contents, options = {}) =>
  engine.import(
    await readFiles(filesWith(contents), {
      findMapping: async (source, family) => engine.mappingOf(source, family),
      ...options,
    }),
    options,
  );

/** An engine that holds this Turtle, where instances of ex:Item, ex:Film and ex:Book are the items. */
export async function engineWith(body, options = { itemClasses: ['ex:Item', 'ex:Film', 'ex:Book'] }) {
  const engine = await openEngine();
  await importFiles(engine, { 'data.ttl': turtle(body) }, options);
  return engine;
}

export const configure = (engine, settings) => engine.execute({ type: 'updateSettings', settings });

export async function exported(engine, source?) {
  let text = '';
  for await (const piece of engine.export(source)) text += piece;
  return text;
}

export const sortedLines = (text) => text.split('\n').filter(Boolean).sort();

export const short = (id) => id.replace(EX, '');

export const ranked = (engine, request) =>
  engine.recommend({ first: 100, ...request }).nodes.map(({ item }) => short(item.id));

export const scores = (engine, request) =>
  Object.fromEntries(
    engine.recommend({ first: 100, ...request }).nodes.map(({ item, score }) => [short(item.id), score]),
  );

export const sentences = (engine, item, request, language?) =>
  engine
    .explain(item, request)
    .recommendation.paths(100)
    .map((path) => path.sentence(language));
