import { memo } from '../../common/collections.js';

/** The prefixes that every knowledge base knows. */
export const COMMON_PREFIXES = {
  rdf: 'http://www.w3.org/1999/02/22-rdf-syntax-ns#',
  rdfs: 'http://www.w3.org/2000/01/rdf-schema#',
  owl: 'http://www.w3.org/2002/07/owl#',
  xsd: 'http://www.w3.org/2001/XMLSchema#',
  skos: 'http://www.w3.org/2004/02/skos/core#',
  foaf: 'http://xmlns.com/foaf/0.1/',
  dc: 'http://purl.org/dc/elements/1.1/',
  dct: 'http://purl.org/dc/terms/',
  dcterms: 'http://purl.org/dc/terms/',
  schema: 'https://schema.org/',
  dbr: 'http://dbpedia.org/resource/',
  dbc: 'http://dbpedia.org/resource/Category:',
  dbo: 'http://dbpedia.org/ontology/',
  dbp: 'http://dbpedia.org/property/',
  wd: 'http://www.wikidata.org/entity/',
  wdt: 'http://www.wikidata.org/prop/direct/',
  wi: 'http://purl.org/ontology/wi/core#',
  wo: 'http://purl.org/ontology/wo/core#',
  geo: 'http://www.w3.org/2003/01/geo/wgs84_pos#',
  vso: 'http://purl.org/vso/ns#',
  swrl: 'http://www.w3.org/2003/11/swrl#',
  swrlb: 'http://www.w3.org/2003/11/swrlb#',
  semrec: 'urn:semrec:vocab:',
} as const;

/** Makes the IRIs of a namespace. A name always gives the very same string, whose hash V8 then works out only once. */
function namespace(base: string): (name: string) => string {
  const iris = new Map<string, string>();
  return (name) => iris.get(name) ?? memo(iris, name, () => base + name);
}

export const rdf = namespace(COMMON_PREFIXES.rdf);
export const rdfs = namespace(COMMON_PREFIXES.rdfs);
export const owl = namespace(COMMON_PREFIXES.owl);
export const xsd = namespace(COMMON_PREFIXES.xsd);
export const skos = namespace(COMMON_PREFIXES.skos);
export const foaf = namespace(COMMON_PREFIXES.foaf);
export const dc = namespace(COMMON_PREFIXES.dc);
export const dct = namespace(COMMON_PREFIXES.dct);
export const schema = namespace(COMMON_PREFIXES.schema);
export const wi = namespace(COMMON_PREFIXES.wi);
export const wo = namespace(COMMON_PREFIXES.wo);
export const semrec = namespace(COMMON_PREFIXES.semrec);

const OLD_WI = 'http://xmlns.notu.be/wi#';
const OLD_SCHEMA = 'http://schema.org/';

/** Namespaces that are published under two addresses, the older first. */
const TWINS = [
  [OLD_SCHEMA, COMMON_PREFIXES.schema],
  [OLD_WI, COMMON_PREFIXES.wi],
];

/** The one spelling under which we compare a class or a property. */
export function usualSpelling(iri: string): string {
  const twin = TWINS.find(([old]) => iri.startsWith(old));
  return twin ? twin[1] + iri.slice(twin[0].length) : iri;
}

export function spellingsOf(iri: string): string[] {
  const usual = usualSpelling(iri);
  const twin = TWINS.find(([, current]) => usual.startsWith(current));
  return twin ? [usual, twin[0] + usual.slice(twin[1].length)] : [iri];
}

/** What a remote document or a table of orders calls something that it is not about. */
export const HEARSAY_LABEL = semrec('calledElsewhere');

/** Best first. */
export const LABEL_PROPERTIES = [
  rdfs('label'),
  skos('prefLabel'),
  schema('name'),
  foaf('name'),
  dct('title'),
  dc('title'),
  skos('altLabel'),
  schema('alternateName'),
  foaf('nick'),
  HEARSAY_LABEL,
];

/** These lead from a thing to a public name or page of the same thing. */
export const IDENTITY_LINKS = [owl('sameAs'), schema('sameAs'), foaf('isPrimaryTopicOf')];

export const PROFILE_LINKS = [...IDENTITY_LINKS, foaf('openid')];

/** From a user to what they do not want reasons through. */
export const REJECTS = semrec('rejects');
/** From a user to a kind of path that they do not want. */
export const REJECTS_KIND = semrec('rejectsKind');

export const VARIANT_OF = schema('isVariantOf');
export const HAS_VARIANT = schema('hasVariant');

/** From an item to another id that feedback may know it by. */
export const OTHER_ID = semrec('otherId');

/** From an item to a value that another source has overridden, kept for when that source goes. */
export const OVERRIDDEN = semrec('overridden');

/** From an item to the time from which no list has it. */
export const HIDDEN_FROM = semrec('hiddenFrom');
