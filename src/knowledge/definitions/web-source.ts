import { badInput } from '../../common/errors.js';
import { isAbsoluteIri } from '../rdf/ids.js';

export const ID_SCHEMES = ['IMDB', 'TMDB_MOVIE', 'TMDB_TV', 'ISBN', 'MUSICBRAINZ', 'WIKIPEDIA'] as const;
export type IdScheme = (typeof ID_SCHEMES)[number];

/** A class or a property of ours, and what a source calls it. */
export interface TermPair {
  readonly local: string;
  readonly remote: string;
}

/** A SPARQL endpoint that is asked about some IRIs, in place of dereferencing them. docs/linked-data.md has the keys. */
export interface WebSource {
  readonly name: string;
  /** Empty where there are only `documents`. */
  readonly endpoint: string;
  /** The IRIs that it knows begin so. No other is ever sent to it. */
  readonly namespace?: string;
  /** The address of a thing's own document, for when the endpoint fails. `$id` is what follows the namespace. */
  readonly documents?: string;
  readonly template?: string;
  readonly nameTemplate?: string;
  readonly scanTemplate?: string;
  readonly idTemplates?: readonly { readonly scheme: IdScheme; readonly template: string }[];
  readonly classes?: readonly TermPair[];
  /** Its facts are stored under the local names. */
  readonly properties?: readonly TermPair[];
  /** Whether it may be asked who has a user's `foaf:openid`. */
  readonly openIds?: boolean;
}

export const isHttp = (iri: string): boolean => /^https?:\/\//i.test(iri) && isAbsoluteIri(iri) && URL.canParse(iri);

function checkTemplate(key: string, template: string | undefined, ...holes: string[]): void {
  const forms = key === 'template' ? ['CONSTRUCT', 'DESCRIBE'] : ['CONSTRUCT'];
  const has = (start: string, words: string[]) =>
    new RegExp(`${start}(${words.join('|')})\\b`, 'i').test(template ?? '');
  if (template !== undefined && !(has('\\$', holes) && has('\\b', forms)))
    throw badInput(`a ${key} is a ${forms.join(' or ')} query with $${holes.join(' or $')} in it`);
}

export function checkWebSource(source: Partial<WebSource>): void {
  const { endpoint = '', namespace, documents = '', classes = [], properties = [], idTemplates = [] } = source;
  if (!isHttp(endpoint) && !(endpoint === '' && documents))
    throw badInput('a source needs an endpoint that is an http or https URL');
  if (namespace !== undefined && !/^https?:\/\/[^/]+\//.test(namespace))
    throw badInput('a namespace is the start of an IRI, at least up to the slash after its host');
  if (documents && !(isHttp(documents) && new URL(documents).href.includes('$id') && namespace))
    throw badInput('documents is an http or https URL with $id in it, and needs a namespace');
  checkTemplate('template', source.template, 'iri', 'iris');
  checkTemplate('nameTemplate', source.nameTemplate, 'name', 'names');
  checkTemplate('scanTemplate', source.scanTemplate || undefined, 'keys');
  for (const { template } of idTemplates) checkTemplate('template for ids', template, 'ids');
  if (![...classes, ...properties].every(({ local, remote }) => isAbsoluteIri(local) && isAbsoluteIri(remote)))
    throw badInput('classes and properties must be IRIs');
}

/** Refuses a contact that cannot go into a header. */
export function checkContact(contact: string): void {
  if (!/^[ -~]{0,200}$/.test(contact)) throw badInput('the contact must be plain ASCII text, of up to 200 characters');
}
