import ISBN from 'isbn3';
import type { IdScheme } from '../../../knowledge/definitions/web-source.js';
import { namesOwnAddress } from '../../../knowledge/naming/property-words.js';
import { decoded, escapedIri, withoutFraction } from '../../../knowledge/rdf/ids.js';
import type { Term } from '../../../knowledge/rdf/term.js';

export interface Identifier {
  readonly scheme: IdScheme;
  /** In the one spelling that we keep. */
  readonly id: string;
}

interface Scheme {
  readonly label: string;
  /** The words of the names of properties that hold one. */
  readonly property?: RegExp;
  /** Reads a property's value, which a spreadsheet may have taken for a number. */
  readonly read?: (text: string) => string | undefined;
  /** Reads what can be nothing else, wherever it stands: an address, mostly. */
  readonly recognise: (text: string) => string | undefined;
  /** An id as sources write it: literals, and IRIs. */
  readonly spell: (id: string) => Term[];
}

const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';
const literals = (...texts: (string | undefined)[]) => texts.flatMap((text) => (text ? `"${text}"` : []));
const firstGroup = (pattern: RegExp) => (text: string) => pattern.exec(text)?.[1].toLowerCase();
const onSite = (site: string, path: string) => firstGroup(new RegExp(`^https?://(?:\\w+\\.)*${site}/${path}`, 'i'));

/** The title of the article at this part of an address, as Wikipedia spells it. */
export function articleTitle(path: string): string {
  const [first, ...rest] = decoded(path).replaceAll(' ', '_');
  return first.toUpperCase() + rest.join('');
}

/** DBpedia spells a title out, but for the signs that cannot stand in an IRI's path. */
export const inDbpedia = (title: string): string => escapedIri(title.replace(/[%?#]/g, encodeURIComponent));

/** Wikidata encodes it as MediaWiki's `wfUrlencode` does. */
const inWikidata = (title: string) =>
  encodeURIComponent(title)
    .replace(/%(3B|40|24|2C|2F|3A)/g, decodeURIComponent)
    .replaceAll("'", '%27');

function isbnIn(text: string): string | undefined {
  const digits = text.replace(/^isbn(-1[03])?:?|[\s="-]/gi, '');
  return /^\d{6,12}[\dx]$/i.test(digits) ? ISBN.parse(digits.toUpperCase().padStart(10, '0'))?.isbn13 : undefined;
}

const tmdb = (label: string, kind: string): Scheme => ({
  label,
  property: /^(tmdb|themoviedb)( ?id)?$/,
  read: firstGroup(/^0*(\d{1,9})$/),
  recognise: onSite('themoviedb\\.org', `${kind}/(\\d+)`),
  spell: (id) => literals(id),
});

const SCHEMES: Record<IdScheme, Scheme> = {
  IMDB: {
    label: 'IMDb id',
    property: /^(im ?db( ?(title )?id| number)?|tconst)$/,
    read: (text) => (/^\d{1,9}$/.test(text) ? `tt${String(Number(text)).padStart(7, '0')}` : undefined),
    recognise: (text) =>
      firstGroup(/^((tt|nm)\d{7,9})$/)(text) ?? onSite('imdb\\.com', '(?:\\w\\w/)?(?:title|name)/((tt|nm)\\d+)')(text),
    // DBpedia has the digits alone.
    spell: (id) => literals(id, id.slice(2)),
  },
  TMDB_MOVIE: tmdb('TMDB id', 'movie'),
  TMDB_TV: tmdb('TMDB id', 'tv'),
  ISBN: {
    label: 'ISBN',
    property: /^(isbn ?(10|13)?|gtin ?(13)?|ean ?(13)?)$/,
    read: isbnIn,
    recognise: (text) => isbnIn(/^(?:urn:isbn:|https?:\/\/[^/]+\/isbn\/)([\dx-]+)\/?$/i.exec(text)?.[1] ?? ''),
    spell(id) {
      const isbn = ISBN.parse(id);
      return literals(id, isbn?.isbn13h, isbn?.isbn10, isbn?.isbn10h);
    },
  },
  MUSICBRAINZ: {
    label: 'MusicBrainz id',
    property: /^((artist|album|release) )?(mbid|mb id|music ?brainz( (artist|album|release( group)?))?( ?id)?)$/,
    read: firstGroup(new RegExp(`^(${UUID})$`, 'i')),
    recognise: onSite('musicbrainz\\.org', `[\\w-]+/(${UUID})`),
    spell: (id) => [
      `"${id}"`,
      ...['artist', 'release-group', 'work'].map((kind) => `http://musicbrainz.org/${kind}/${id}`),
    ],
  },
  // An English article needs no asking: its title is its name at DBpedia.
  WIKIPEDIA: {
    label: 'Wikipedia article',
    recognise(text) {
      const found = /^https?:\/\/(?!en\.|www\.)([a-z-]+)\.(?:m\.)?wikipedia\.org\/wiki\/([^?#]+)/i.exec(text);
      return found ? `${found[1].toLowerCase()}:${articleTitle(found[2])}` : undefined;
    },
    spell(id) {
      const [language, title] = id.split(/:(.*)/s);
      return [
        `https://${language}.wikipedia.org/wiki/${inWikidata(title)}`,
        `http://${language}.dbpedia.org/resource/${inDbpedia(title)}`,
      ];
    },
  },
};

const ALL = Object.entries(SCHEMES) as [IdScheme, Scheme][];

export const spellingsOfId = ({ scheme, id }: Identifier): Term[] => SCHEMES[scheme].spell(id);

export const nameOfId = ({ scheme, id }: Identifier): string => `${SCHEMES[scheme].label} ${id}`;

export function identifierAt(text: string): Identifier | undefined {
  for (const [scheme, { recognise }] of ALL) {
    const id = recognise(text);
    if (id) return { scheme, id };
  }
  return undefined;
}

/** Finds an identifier in the value of a property with these words in its name. TMDB numbers films and series apart. */
export function identifierIn(words: string, value: string, isSeries: boolean): Identifier | undefined {
  const text = withoutFraction(value.trim());
  const other = isSeries ? 'TMDB_MOVIE' : 'TMDB_TV';
  const [scheme, own] = ALL.find(([name, { property }]) => name !== other && property?.test(words)) ?? [];
  // A barcode is an ISBN only at its full length.
  const id = scheme === 'ISBN' && !words.startsWith('isbn') && text.length < 13 ? undefined : own?.read?.(text);
  if (scheme && id) return { scheme, id };
  return own || namesOwnAddress(words) ? identifierAt(text) : undefined;
}
