import { decoded, withoutFragment } from '../../knowledge/rdf/ids.js';
import { isBlank, textOf, type Term, type Triple } from '../../knowledge/rdf/term.js';
import { foaf, owl, rdf, schema, usualSpelling } from '../../knowledge/rdf/vocabulary.js';

const TO_TOPIC = [foaf('primaryTopic'), schema('mainEntity')];
const TO_PAGE = [foaf('isPrimaryTopicOf'), foaf('openid'), schema('mainEntityOfPage'), schema('url')];
/** Parts of a page, which are never what it is about. */
const FURNITURE = /\/(BreadcrumbList|ItemList|WebSite|\w*Page|SiteNavigationElement|WP\w+|SearchAction)$/;
/** Pages carry these beside what they are about, unless they have nothing else. */
const COMPANY = /\/(\w*Organization|Corporation|\w*Store|\w*Business|Person|(Video|Image|Audio)Object)$/;

/** A key that two spellings of one address share. DBpedia's names are http, and its documents https. */
export const addressKey = (iri: string): string => decoded(iri.replace(/^https?:/i, ''));

export type Descriptions = ReadonlyMap<Term, readonly Triple[]>;

const onlyOf = (terms: readonly Term[]) => (new Set(terms).size === 1 ? terms[0] : undefined);

/** What `iri` stands for in a document: itself, or where it names a page or has moved, the one thing that is meant. */
export function topicOf(iri: Term, descriptions: Descriptions, isPage: boolean): Term {
  const valuesOf = (thing: Term, ...predicates: Term[]) =>
    (descriptions.get(thing) ?? [])
      .filter(({ predicate }) => predicates.includes(usualSpelling(predicate)))
      .map(({ object }) => object);
  const schemaTypes = (thing: Term) =>
    valuesOf(thing, rdf('type'))
      .map(usualSpelling)
      .filter((type) => type.startsWith(schema('')));
  const isA = (kind: RegExp) => (thing: Term) => schemaTypes(thing).some((type) => kind.test(type));
  const described = (resources: readonly Term[]) => onlyOf(resources.filter((thing) => descriptions.has(thing)));

  const own = descriptions.get(iri) ?? [];
  const named = described([
    ...valuesOf(iri, ...TO_TOPIC),
    ...(isA(/\/Dataset$/)(iri) ? valuesOf(iri, schema('about')) : []),
    ...(own.length === 1 ? valuesOf(iri, owl('sameAs')) : []),
  ]);
  if (named || (own.length > 0 && !isA(FURNITURE)(iri))) return named ?? iri;

  const all = [...descriptions.keys()];
  const resources = all.filter((thing) => !isA(FURNITURE)(thing));
  const pointing = resources.filter((thing) =>
    valuesOf(thing, ...TO_PAGE).some((page) => addressKey(textOf(page)) === addressKey(iri)),
  );
  if (!isPage) return onlyOf(pointing) ?? iri;
  const mentioned = new Set(
    [...descriptions.values()].flat().flatMap(({ subject, object }) => (object === subject ? [] : object)),
  );
  const outermost = resources.filter(
    (thing) =>
      !mentioned.has(thing) && (isBlank(thing) || withoutFragment(thing) === iri || schemaTypes(thing).length > 0),
  );
  const main = (some: readonly Term[]) => some.filter((thing) => !isA(COMPANY)(thing));
  const guesses = [
    all.filter(isA(/Page$/)).flatMap((page) => valuesOf(page, ...TO_TOPIC)),
    main(pointing),
    main(outermost),
    pointing,
    outermost.filter(isA(/\/Person$/)),
  ];
  return described(guesses.find(({ length }) => length > 0) ?? []) ?? iri;
}
