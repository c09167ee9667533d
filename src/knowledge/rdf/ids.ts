import { badInput, quoted } from '../../common/errors.js';
import { isLiteral, storable, type Term } from './term.js';
import { xsd } from './vocabulary.js';

/** User 42 and item 42 are different things, so each kind of plain id has its own IRIs. */
export const ID_SPACES = ['item', 'resource', 'property', 'user'] as const;
export type IdSpace = (typeof ID_SPACES)[number];

const PLAIN = /^urn:semrec:(item|resource|property|user):(.+)$/s;
const VALUE = 'urn:semrec:value:';
const FULL_IRI = /^([a-z][a-z\d+.-]*:\/\/|urn:|mailto:)/i;
// eslint-disable-next-line no-control-regex -- these are the characters that N-Triples forbids in an IRI
const FORBIDDEN_IN_IRI = /[\u0000- <>"{}|^`\\]/g;

export const plainIri = (space: IdSpace, id: string): Term => `urn:semrec:${space}:${encodeURIComponent(id)}`;

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function plainIdOf(term: Term): { space: IdSpace; id: string } | undefined {
  const match = PLAIN.exec(term);
  return match ? { space: match[1] as IdSpace, id: decoded(match[2]) } : undefined;
}

/** `101.0` is how a data frame writes the id 101. */
export const withoutFraction = (id: string): string =>
  id.endsWith('.0') && /^-?\d+\.0$/.test(id) ? id.slice(0, -2) : id;

export const isFullIri = (id: string): boolean => FULL_IRI.test(id);

export const isAbsoluteIri = (iri: string): boolean =>
  /^[a-z][a-z\d+.-]*:/i.test(iri) && iri.search(FORBIDDEN_IN_IRI) < 0;

export const withoutFragment = (iri: string): string => iri.split('#', 1)[0];

export const escapedIri = (iri: string): string => iri.replace(FORBIDDEN_IN_IRI, encodeURIComponent);

/** The part of an id before its first colon. */
export function prefixOf(id: string): string | undefined {
  const colon = id.indexOf(':');
  return colon < 0 ? undefined : id.slice(0, colon);
}

/** Whether an export could carry it: n3 reads `@version` as a keyword, and no `rdf:langString` without a language. */
export function isWellFormed(term: Term): boolean {
  if (!isLiteral(term)) return isAbsoluteIri(term);
  const end = term.lastIndexOf('"');
  const [, language, datatype] = /^"(?:@([a-z]+(?:-[a-z\d]+)*)|\^\^(.+))?$/s.exec(term.slice(end)) ?? ['', '', ''];
  if (end === 0 || language === '' || language === 'version') return false;
  return !datatype || (isAbsoluteIri(datatype) && datatype !== xsd('string') && !/#(l|dirL)angString$/.test(datatype));
}

function literalOfId(id: string): Term {
  const literal = decoded(id.slice(VALUE.length));
  if (isLiteral(literal) && isWellFormed(literal)) return literal;
  throw badInput(`${quoted(id)} is not the id of a plain value`);
}

/** The term that an id spells out, or undefined for a plain id. */
export function expandId(id: string, namespaceOf: (prefix: string) => string | undefined): Term | undefined {
  if (storable(id).trim() === '') throw badInput('an id cannot be empty');
  if (id.startsWith(VALUE)) return literalOfId(id);
  if (id.startsWith('<') && id.endsWith('>') && isAbsoluteIri(id.slice(1, -1))) return id.slice(1, -1);
  const prefix = prefixOf(id);
  if (prefix === undefined) return undefined;
  const namespace = isFullIri(id) ? `${prefix}:` : namespaceOf(prefix);
  return namespace && escapedIri(namespace + id.slice(prefix.length + 1));
}

/** An id that means this term whatever the prefixes are. */
export function spelledOut(term: Term): string {
  if (isLiteral(term)) return VALUE + encodeURIComponent(term);
  return isFullIri(term) ? term : `<${term}>`;
}

/** The last part of an IRI, or the plain id that it stands for. */
export function localName(iri: Term): string {
  const plain = plainIdOf(iri);
  if (plain) return plain.id;
  // A DBpedia or Wikipedia title may itself hold slashes and colons: AC/DC.
  const title = /^https?:\/\/[\w.]*(?:dbpedia\.org\/resource|wikipedia\.org\/wiki)\/(?:Category:)?(.+)/.exec(iri);
  const parts = iri.split(iri.includes('/') ? /[/#]/ : /[:#]/);
  return decoded(title?.[1] ?? parts.findLast(Boolean) ?? iri);
}

/** `coverArtist` and `Cover_artist` both give "cover artist". */
export const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[\s_-]+/g, ' ')
    .toLowerCase();

/** A name as it is compared, which is the same for `Fuel Type`, `fuel_type` and `fuelType`. */
export const foldedName = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
