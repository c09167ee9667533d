import { isHttp } from '../../knowledge/definitions/web-source.js';
import { escapedIri } from '../../knowledge/rdf/ids.js';
import { textOf, type Term } from '../../knowledge/rdf/term.js';
import { COMMON_PREFIXES } from '../../knowledge/rdf/vocabulary.js';
import { articleTitle, identifierAt, inDbpedia } from './matching/identifiers.js';

const WIKIPEDIA = /^https?:\/\/(?:en\.(?:m\.)?|www\.)?wikipedia\.org\/wiki\/([^?#]+)/i;
const DBPEDIA = /^https?:\/\/(?:www\.)?dbpedia\.org\/(?:resource|page)\/([^#]+)/i;
const WIKIDATA =
  /^https?:\/\/(?:www\.|m\.)?wikidata\.org\/(?:entity|wiki(?:\/Special:EntityData)?)\/(Q\d+)(?:$|[.?#])/i;

const dbpediaName = (title: string): Term => COMMON_PREFIXES.dbr + inDbpedia(articleTitle(title));

/**
 * The IRI under which the Web of Data knows what a link means. People paste the addresses of pages. One that only
 * holds an identifier has none, until a source has been asked for that.
 */
export function publicName(link: Term): Term | undefined {
  const address = escapedIri(textOf(link).trim());
  if (!isHttp(address) || identifierAt(address)) return undefined;
  const title = (WIKIPEDIA.exec(address) ?? DBPEDIA.exec(address))?.[1];
  const entity = WIKIDATA.exec(address)?.[1];
  if (entity) return COMMON_PREFIXES.wd + entity.toUpperCase();
  return title ? dbpediaName(title) : address;
}
