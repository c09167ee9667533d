import { crc32 } from 'node:zlib';
import { badInput, quoted, SemrecError } from '../../common/errors.js';
import type { Lookup } from '../../knowledge/definitions/document.js';
import { USUAL_TEMPLATES } from '../../knowledge/definitions/ready-sources.js';
import type { Settings } from '../../knowledge/definitions/settings/settings.js';
import type { WebSource } from '../../knowledge/definitions/web-source.js';
import { escapedIri, isAbsoluteIri, withoutFragment } from '../../knowledge/rdf/ids.js';
import { isLiteral, textOf, type Term } from '../../knowledge/rdf/term.js';
import { xsd } from '../../knowledge/rdf/vocabulary.js';
import type { WebRequest } from './http-client.js';
import { spellingsOfId } from './matching/identifiers.js';
import { scanPatternOf, spellingsOfName } from './matching/names.js';

interface Query {
  /** With all filled in that it has in common with other questions. */
  readonly template: string;
  /** What this question puts in the hole that is left. */
  readonly terms: readonly string[];
  /** How many questions can share one query. */
  readonly room: number;
}

/** How a lookup is put to the Web. */
export interface Question {
  readonly id: string;
  readonly lookup: Lookup;
  /** Of the request, so that it changes with the source's template. */
  readonly checksum: number;
  /** The endpoint, or else the document. */
  readonly url: string;
  /** Absent where the IRI is dereferenced. */
  readonly source?: WebSource;
  readonly query?: Query;
}

/** Virtuoso refuses a request line of over 10,000 bytes, and proxies commonly one of over 8,000. */
const LONGEST_URL = 7500;
/** Fifty descriptions stay well within the 10,000 rows that DBpedia gives. A scan costs the same for any number. */
const ROOM: Partial<Record<string, number>> = { iris: 50, names: 50, ids: 50, keys: 100 };
const OWN_HOLE = /\$(iris?|names?|ids|keys)\b/g;

function iriInSparql(iri: Term): string {
  if (!isAbsoluteIri(iri)) throw badInput(`${quoted(iri)} is not an IRI`);
  return `<${iri}>`;
}

/** Apart from control characters, JSON writes a string as SPARQL does. */
const textInSparql = (text: string) => JSON.stringify(text.replace(/\p{Cc}/gu, ' '));

/** Virtuoso tells a plain literal from an `xsd:string`. */
const idInSparql = (id: Term) =>
  isLiteral(id) ? ['', `^^<${xsd('string')}>`].map((type) => textInSparql(textOf(id)) + type) : [iriInSparql(id)];

export function sourceNamed(sources: readonly WebSource[], name: string): WebSource {
  const source = sources.find((known) => known.name === name);
  if (source) return source;
  throw new SemrecError(
    'NOT_FOUND',
    `there is no source ${quoted(name)}; there are ${sources.map((known) => known.name).join(', ')}`,
  );
}

export const sourceFor = (sources: readonly WebSource[], iri: Term): WebSource | undefined =>
  sources.find(({ namespace }) => namespace !== undefined && iri.startsWith(namespace));

/** Wikidata tags a name that is the same in all languages `mul`. */
export const languagesIn = (settings: Settings): string[] => [...settings.get('fetchLanguages'), 'mul'];

/** The source's query for a kind of lookup. Undefined or empty where the source cannot be asked so. */
export function templateFor(source: WebSource, lookup: Lookup): string | undefined {
  if (!source.endpoint) return undefined;
  switch (lookup.type) {
    case 'description':
      return source.template ?? USUAL_TEMPLATES.template;
    case 'openId':
      return USUAL_TEMPLATES.openIdTemplate;
    case 'name':
      return source.nameTemplate ?? USUAL_TEMPLATES.nameTemplate;
    case 'scan':
      return source.scanTemplate ?? (source.nameTemplate ? undefined : USUAL_TEMPLATES.scanTemplate);
    case 'id':
      return source.idTemplates?.find(({ scheme }) => scheme === lookup.scheme)?.template;
  }
}

function termsFor(lookup: Lookup, hole: string, languages: readonly string[]): string[] {
  if ('about' in lookup) return [iriInSparql(lookup.about)];
  if (lookup.type === 'id') return spellingsOfId(lookup).flatMap(idInSparql);
  if (hole === 'keys') return [scanPatternOf(lookup.name)];
  if (hole === 'name') return [textInSparql(lookup.name)];
  const tags = ['', ...languages.map((tag) => `@${tag}`)];
  return spellingsOfName(lookup.name).flatMap((name) => tags.map((tag) => textInSparql(name) + tag));
}

function queryFor(source: WebSource, lookup: Lookup, template: string, languages: readonly string[]): Query {
  const classes = 'class' in lookup ? lookup.class.split(' ').map(iriInSparql) : [];
  const shared: Record<string, () => readonly string[]> = {
    class: () => classes.slice(0, 1),
    classes: () => classes,
    languages: () => languages.map(textInSparql),
    properties: () => (source.properties ?? []).map(({ remote }) => iriInSparql(remote)),
  };
  const hole = template.match(OWN_HOLE)?.[0].slice(1) ?? '';
  return {
    template: template.replace(/\$(class|classes|languages|properties)\b/g, (_, key: string) =>
      shared[key]().join(', '),
    ),
    terms: termsFor(lookup, hole, languages),
    room: ROOM[hole] ?? 1,
  };
}

function nameOf(lookup: Lookup): string {
  if (lookup.type === 'description') return lookup.about + (lookup.as === undefined ? '' : `#as=${lookup.as}`);
  if (lookup.type === 'openId') return `openid=${lookup.about}`;
  if (lookup.type === 'id') return `${lookup.scheme.toLowerCase()}=${encodeURIComponent(lookup.id)}`;
  return `${lookup.type}=${encodeURIComponent(lookup.name)}&classes=${lookup.class.replaceAll(' ', ',')}`;
}

function dereferencing(lookup: Lookup & { type: 'description' }): Question {
  iriInSparql(lookup.about);
  const url = withoutFragment(lookup.about);
  // All IRIs that differ in their fragments share one document.
  const isShared = lookup.as === undefined;
  return {
    id: isShared ? url : nameOf(lookup),
    lookup: isShared ? { type: 'description', about: url } : lookup,
    checksum: crc32(url),
    url,
  };
}

/** The same question, put to the source's own document of the thing. */
export function asDocument({ id, lookup, checksum, source }: Omit<Question, 'url'>): Question | undefined {
  if (lookup.type !== 'description' || !source?.documents) return undefined;
  const name = encodeURIComponent(lookup.about.slice(source.namespace?.length));
  return { id, lookup, checksum, source, url: source.documents.replace('$id', () => name) };
}

export function questionFor(lookup: Lookup, settings: Settings): Question {
  const sources = settings.get('webSources');
  const source = lookup.type === 'description' ? sourceFor(sources, lookup.about) : sourceNamed(sources, lookup.source);
  if (!source) return dereferencing(lookup as Lookup & { type: 'description' });
  const languages = languagesIn(settings);
  const template = templateFor(source, lookup);
  const query = template ? queryFor(source, lookup, template, languages) : undefined;
  // An endpoint's address may hold a key, and this name is shown as the source of steps.
  const { origin, pathname } = new URL(source.endpoint || (source.documents ?? ''));
  const question = {
    id: `${origin}${pathname.replace(/\$id.*/, '')}#${escapedIri(nameOf(lookup))}`,
    lookup,
    checksum: crc32([source.endpoint, query?.template ?? languages, query?.terms].join(' ')),
    source,
  };
  const asked = query ? { ...question, url: source.endpoint, query } : asDocument(question);
  if (!asked) throw badInput(`${source.name} has no endpoint, or no template for this`);
  return asked;
}

/** One request for questions that share their template. */
export function requestFor(questions: readonly Question[]): Pick<WebRequest, 'url' | 'form' | 'isDivisible'> {
  const [{ url, query }] = questions;
  if (!query) return { url };
  const terms = [...new Set(questions.flatMap((question) => question.query?.terms ?? []))];
  const text = query.template.replace(OWN_HOLE, (hole) =>
    hole === '$keys' ? textInSparql(`^(${terms.join('|')})$`) : terms.join(' '),
  );
  const isDivisible = questions.length > 1;
  const whole = new URL(url);
  whole.searchParams.set('query', text);
  return whole.href.length <= LONGEST_URL
    ? { url: whole.href, isDivisible }
    : { url, form: new URLSearchParams({ query: text }), isDivisible };
}
