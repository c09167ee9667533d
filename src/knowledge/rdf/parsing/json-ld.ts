import type * as RDF from '@rdfjs/types';
import { JsonLdParser } from 'jsonld-streaming-parser';
import { pipeline } from 'node:stream';
import { messageOf } from '../../../common/errors.js';
import { documentFactory, inPieces, ParseError, quadOf, type DocumentOptions, type Parsed } from './document.js';
import { jsonError, wholeJson } from './json-text.js';

/** The part of schema.org's context that changes which triples a document gives. */
const SCHEMA_ORG_CONTEXT = {
  '@vocab': 'http://schema.org/',
  schema: 'http://schema.org/',
  id: '@id',
  type: '@type',
  ...Object.fromEntries(['url', 'image', 'sameAs'].map((name) => [name, { '@id': `schema:${name}`, '@type': '@id' }])),
};

const isSchemaOrg = (url: string) => /^https?:\/\/schema\.org(\/(docs\/jsonldcontext\.json(ld)?)?)?$/.test(url);

const refuseContext = () =>
  Promise.reject(new Error('remote contexts are not fetched; copy the context into the file'));

// Without a loader of ours, the parser would fetch whatever address a document names.
const loaderFor = ({ loadContext = refuseContext }: DocumentOptions) => ({
  load: async (url: string) =>
    (isSchemaOrg(url) ? { '@context': SCHEMA_ORG_CONTEXT } : await loadContext(url)) as { '@context': object },
});

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw jsonError(text, error);
  }
}

const FIRST_KEYS = ['@context', '@type', 'type', '@id', 'id'];

/** Puts first the keys that let the parser stream. Otherwise it holds all back, and 20,000 nodes take half a minute. */
function inStreamingOrder(_key: string, value: unknown): unknown {
  if (!(value instanceof Object) || Array.isArray(value)) return value;
  return { ...Object.fromEntries(FIRST_KEYS.filter((key) => key in value).map((key) => [key, undefined])), ...value };
}

function prefixesOf(document: unknown): Parsed['prefixes'] {
  const contexts: unknown = document instanceof Object && '@context' in document ? document['@context'] : [];
  return [contexts]
    .flat()
    .flatMap((context) => (context instanceof Object ? Object.entries(context) : []))
    .filter(([name, iri]) => !name.startsWith('@') && typeof iri === 'string' && /[/#:]$/.test(iri));
}

export async function* parseJsonLd(pieces: AsyncIterable<string>, options: DocumentOptions): AsyncGenerator<Parsed> {
  // JSON-LD lets a context come last, so a document is held in memory whole.
  const document = parseJson(await wholeJson(pieces));
  let parsed: Parsed = { quads: [], prefixes: prefixesOf(document) };
  const parser = new JsonLdParser({
    baseIRI: options.base,
    dataFactory: documentFactory(),
    documentLoader: loaderFor(options),
    streamingProfile: true,
    streamingProfileAllowOutOfOrderPlainType: true,
  });
  pipeline(inPieces(JSON.stringify(document, inStreamingOrder)), parser, () => undefined);
  try {
    for await (const quad of parser as AsyncIterable<RDF.Quad>) {
      if (parsed.quads.push(quadOf(quad, options.blankScope)) < 1000) continue;
      yield parsed;
      parsed = { quads: [], prefixes: [] };
    }
  } catch (error) {
    throw new ParseError(messageOf(error));
  }
  yield parsed;
}
