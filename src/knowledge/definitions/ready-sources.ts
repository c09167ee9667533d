import { COMMON_PREFIXES, schema } from '../rdf/vocabulary.js';
import type { IdScheme, WebSource } from './web-source.js';

type Prefix = keyof typeof COMMON_PREFIXES;

const { dbo, dbr, wd, wdt } = COMMON_PREFIXES;

/** Declares the prefixes that it uses. */
function sparql(query: string): string {
  const used = Object.entries(COMMON_PREFIXES).filter(([name]) => new RegExp(`\\b${name}:`).test(query));
  return [...used.map(([name, namespace]) => `PREFIX ${name}: <${namespace}>`), query].join('\n');
}

const classesIn = (namespace: string, names: Record<string, string>) =>
  Object.entries(names).flatMap(([local, remotes]) =>
    remotes.split(' ').map((remote) => ({ local: schema(local), remote: namespace + remote })),
  );

const byId = (scheme: IdScheme, pattern: string) => ({
  scheme,
  template: sparql(`CONSTRUCT { ?match dct:identifier ?id } WHERE { VALUES ?id { $ids } ${pattern} }`),
});

/** Its key is a label in lower case, without its article, its qualifier, "and", and all but ASCII letters and digits. */
const SCAN = sparql(`CONSTRUCT { ?match rdfs:label ?label } WHERE {
  ?match a ?class ; rdfs:label ?label
  FILTER (?class IN ($classes) && LANG(?label) IN ("", $languages))
  FILTER (REGEX(REPLACE(LCASE(STR(?label)), "^(the|an|a) | [(][^(]*[)]$| and |[^a-z0-9]", ""), $keys))
}`);

/** For a source that has no templates of its own. */
export const USUAL_TEMPLATES = {
  template: 'DESCRIBE $iris',
  nameTemplate: sparql(`CONSTRUCT { ?match rdfs:label ?name } WHERE {
  VALUES ?name { $names } ?match rdfs:label ?name ; a ?class
  OPTIONAL { ?class rdfs:subClassOf ?above }
  FILTER (?class IN ($classes) || ?above IN ($classes))
}`),
  scanTemplate: SCAN,
  openIdTemplate: sparql('DESCRIBE ?person WHERE { ?person foaf:openid $iri }'),
};

// The ontology's properties are curated, unlike raw infobox ones. Links between pages say next to nothing.
const DBPEDIA: WebSource = {
  name: 'dbpedia',
  endpoint: 'https://dbpedia.org/sparql',
  namespace: dbr,
  template: sparql(`CONSTRUCT { ?thing ?property ?value ; skos:exactMatch ?target } WHERE {
  { VALUES ?thing { $iris } ?thing ?property ?value }
  UNION { VALUES ?thing { $iris } ?thing dbo:wikiPageRedirects ?target . ?target ?property ?value }
  FILTER (?property IN (rdfs:label, rdfs:comment, dct:subject, skos:subject, skos:broader)
    || (STRSTARTS(STR(?property), STR(dbo:)) && !CONTAINS(STR(?property), "wikiPage") && ?property != dbo:abstract))
  FILTER (!isLiteral(?value) || LANG(?value) IN ("", $languages))
}`),
  // Without the subquery, Oxigraph starts from every label that it has.
  nameTemplate: sparql(`CONSTRUCT { ?match rdfs:label ?label ; skos:altLabel ?name } WHERE {
  { SELECT ?match ?name WHERE {
    { VALUES ?name { $names } ?match rdfs:label ?name }
    UNION { VALUES ?name { $names } ?match foaf:name ?name }
    UNION { VALUES ?name { $names } ?other rdfs:label ?name ; dbo:wikiPageRedirects ?match }
  } }
  ?match a ?class ; rdfs:label ?label
  FILTER (?class IN ($classes) && LANG(?label) IN ($languages))
}`),
  scanTemplate: SCAN,
  idTemplates: [
    byId('IMDB', '?match dbo:imdbId ?id'),
    byId('ISBN', '?match dbo:isbn ?id'),
    byId('MUSICBRAINZ', '?match owl:sameAs ?id'),
    byId('WIKIPEDIA', '?match owl:sameAs ?id'),
  ],
  classes: classesIn(dbo, {
    Book: 'Book Novel Comic Manga Play',
    Movie: 'Film',
    TVSeries: 'TelevisionShow Anime',
    MusicGroup: 'Band Group MusicalArtist',
    MusicAlbum: 'Album',
    MusicRecording: 'Song Single',
    VideoGame: 'VideoGame',
    SoftwareApplication: 'Software',
    Car: 'Automobile',
    Place: 'Place',
  }),
};

/** Wikidata's numbered properties, under names that sentences and the hierarchy understand. */
const WIKIDATA_PROPERTIES: Record<`${Prefix}:${string}`, string> = {
  'rdf:type': 'P31',
  'skos:broader': 'P279',
  'dct:subject': 'P921',
  'schema:genre': 'P136',
  'schema:author': 'P50',
  'schema:creator': 'P170',
  'schema:director': 'P57',
  'dbo:writer': 'P58',
  'schema:actor': 'P161',
  'schema:producer': 'P162',
  'schema:productionCompany': 'P272',
  'dbo:distributor': 'P750',
  'dbo:network': 'P449',
  'schema:musicBy': 'P86',
  'schema:byArtist': 'P175',
  'schema:recordLabel': 'P264',
  'schema:hasPart': 'P527',
  'schema:publisher': 'P123',
  'dbo:developer': 'P178',
  'schema:gamePlatform': 'P400',
  'schema:manufacturer': 'P176',
  'dbo:series': 'P179',
  'schema:isBasedOn': 'P144',
  'dbo:previousWork': 'P155',
  'dbo:subsequentWork': 'P156',
  'dbo:movement': 'P135',
  'dbo:influencedBy': 'P737',
  'schema:award': 'P166',
  'schema:countryOfOrigin': 'P495',
  'dbo:country': 'P17',
  'schema:inLanguage': 'P407 P364',
  'schema:datePublished': 'P577',
  'schema:image': 'P18',
  'dbo:occupation': 'P106',
  'dbo:notableWork': 'P800',
  'dbo:instrument': 'P1303',
  'dbo:party': 'P102',
  'schema:memberOf': 'P463',
  'schema:alumniOf': 'P69',
  'schema:nationality': 'P27',
  'schema:birthPlace': 'P19',
  'schema:birthDate': 'P569',
  'schema:foundingLocation': 'P740',
  'schema:foundingDate': 'P571',
};

// Values are opaque ids, so their labels come along. The Wikipedia article lets interests meet items from either source.
const WIKIDATA: WebSource = {
  name: 'wikidata',
  endpoint: 'https://query.wikidata.org/sparql',
  namespace: wd,
  documents: 'https://www.wikidata.org/wiki/Special:EntityData/$id.ttl',
  template: sparql(`CONSTRUCT {
  ?thing ?property ?value ; rdfs:label ?label . ?value rdfs:label ?valueLabel . ?page <http://schema.org/about> ?thing
} WHERE {
  { VALUES ?thing { $iris } ?thing rdfs:label ?label FILTER (LANG(?label) IN ($languages)) }
  UNION { VALUES ?thing { $iris } ?thing owl:sameAs ?value BIND (owl:sameAs AS ?property) }
  UNION {
    VALUES ?thing { $iris } ?thing ?property ?value FILTER (?property IN ($properties))
    OPTIONAL { ?value rdfs:label ?valueLabel FILTER (LANG(?valueLabel) IN ($languages)) }
  }
  UNION {
    VALUES ?thing { $iris }
    ?page <http://schema.org/about> ?thing ; <http://schema.org/isPartOf> <https://en.wikipedia.org/>
  }
}`),
  // A solo musician is a human with an occupation. Testing the class in a filter keeps the query starting at the name.
  nameTemplate: sparql(`CONSTRUCT { ?match ?naming ?name } WHERE {
  VALUES ?name { $names } VALUES ?naming { rdfs:label skos:altLabel }
  ?match ?naming ?name ; wdt:P31|wdt:P106 ?class
  OPTIONAL { ?class wdt:P279 ?above OPTIONAL { ?above wdt:P279 ?higher } }
  FILTER (?class IN ($classes) || ?above IN ($classes) || ?higher IN ($classes))
}`),
  idTemplates: [
    byId('IMDB', '?match wdt:P345 ?id'),
    byId('TMDB_MOVIE', '?match wdt:P4947 ?id'),
    byId('TMDB_TV', '?match wdt:P4983 ?id'),
    byId(
      'ISBN',
      '?edition wdt:P212|wdt:P957 ?id OPTIONAL { ?edition wdt:P629 ?work } BIND (COALESCE(?work, ?edition) AS ?match)',
    ),
    byId('MUSICBRAINZ', '?match wdt:P434|wdt:P435|wdt:P436|wdt:P4404|wdt:P5813 ?id'),
    byId('WIKIPEDIA', '?id <http://schema.org/about> ?match'),
  ],
  classes: classesIn(wd, {
    // Literary work, written work and book.
    Book: 'Q7725634 Q47461344 Q571',
    Movie: 'Q11424',
    TVSeries: 'Q5398426',
    // Musical group and ensemble, musician, singer and composer.
    MusicGroup: 'Q215380 Q2088357 Q639669 Q177220 Q36834',
    MusicAlbum: 'Q482994',
    VideoGame: 'Q7889',
    SoftwareApplication: 'Q7397',
    Car: 'Q3231690',
  }),
  properties: Object.entries(WIKIDATA_PROPERTIES).flatMap(([name, numbers]) => {
    const [prefix, local] = name.split(':') as [Prefix, string];
    return numbers.split(' ').map((number) => ({ local: COMMON_PREFIXES[prefix] + local, remote: wdt + number }));
  }),
};

const READY_SOURCES: readonly WebSource[] = [DBPEDIA, WIKIDATA];

export const readySource = (name: string): WebSource | undefined => READY_SOURCES.find((ready) => ready.name === name);

/** The settings have only what differs from a ready source, so that a mirror gains from later releases. */
export function webSourcesWith(own: readonly (Partial<WebSource> & { name: string })[]): WebSource[] {
  const changed = own.map((source) => ({ endpoint: '', ...readySource(source.name), ...source }));
  return [...changed, ...READY_SOURCES.filter((ready) => !own.some(({ name }) => name === ready.name))];
}
