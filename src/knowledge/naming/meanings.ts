import type { Verb } from '../definitions/wording.js';

// What properties mean to a reader, guessed from the words of their names, so that any vocabulary's `director` is known.

/** From this salience on, a shared fact is what a person would mention first. */
export const TELLING = 3;

/** Each meaning with its salience, and the names that have it in schema.org, DBpedia and shop catalogues. */
const MEANINGS = {
  sequel: [4, 'sequel|followed by|next episode|next item|successor'],
  prequel: [4, 'prequel|follows|sequel to|sequel of|previous episode|previous item|predecessor'],
  series: [3.3, '(part of |in )?series|franchise'],
  whole: [2.5, '(is )?part of|collection|product line|in album'],
  creator: [3.2, 'authors?|creators?|(by )?artists?|musical artist|designers?|developers?|instructors?|illustrator'],
  director: [3.2, 'directors?|directed by'],
  member: [3, '((current|former|past) )?(band )?members?'],
  brand: [3, 'brands?( name)?|manufacturer|make|maker|vendor|provider'],
  model: [3.1, 'model( name)?'],
  basis: [3, '(is )?based on'],
  accessory: [3, '(is )?accessory( or spare part)? (for|of)|(is )?consumable for|compatible with'],
  next: [2.6, 'subsequent work'],
  previous: [2.6, 'previous work'],
  associate: [1.3, 'associated (band|musical artist|acts?)'],
  actor: [2.2, 'starring|actors?|cast( members?)?|stars'],
  writer: [2, 'writers?|screenwriter|written by'],
  composer: [1.8, '(music )?composer|music by'],
  genre: [2, '(literary |music )?genres?|movement|cuisine|(recipe|serves) cuisine'],
  material: [2, 'materials?|made of'],
  topic: [1.8, 'about|mentions|topics?|themes?|main subject|non fiction subject'],
  category: [
    1.5,
    'subject|((has|product|recipe|application|google product) )?categor(y|ies)|class|model reference|keywords?|tags?',
  ],
  kind: [1.5, '((product|body) )?type|body style'],
  related: [1.5, '(is )?(related|similar) to|related products?|upsells|cross sells'],
  colour: [1.2, 'colou?rs?'],
  producer: [1, 'producers?'],
  publisher: [0.8, 'publisher|distributor|production company|studio|network'],
  label: [0.8, 'record label'],
  origin: [0.8, 'hometown|birth place|origin|country( of origin)?'],
  price: [0.6, '((sale|regular|list|variant) )?price'],
  time: [0.6, '(.* )?year|date (published|created)|release date|released|publication date'],
  /** True, and of next to no interest. */
  incidental: [
    0.3,
    'cinematography|editing|cover artist|occupation|instrument|(in )?language( code)?|location|translator',
  ],
  /** Never named. */
  technical: [
    0,
    '(.* )?(weight|width|height|length|depth|duration|runtime|pages|format|media type|encoding|grams|unit)' +
      '|(.* )?(sku|mpn|barcode|code|handle|key|status|state|position|priority|visibility|version|flag)' +
      '|(tax|shipping|stock|inventory|fulfil+ment|seo|meta|allow|enable|requires)( .*)?|(is|can) \\w+|in stock|published|.*\\?',
  ],
} as const satisfies Record<string, readonly [salience: number, names: string]>;

export type Meaning = keyof typeof MEANINGS;

/** Of a column that nobody has described. */
const USUAL_SALIENCE = 1.3;

const PATTERNS = Object.entries(MEANINGS).map(
  ([name, [, names]]) => [name as Meaning, new RegExp(`^(${names})$`)] as const,
);

export const meaningOf = (propertyWords: string): Meaning | undefined =>
  PATTERNS.find(([, pattern]) => pattern.test(propertyWords))?.[0];

export type Direction = 'earlier' | 'later';
const DIRECTIONS: Partial<Record<Meaning, Direction>> = {
  sequel: 'later',
  next: 'later',
  prequel: 'earlier',
  previous: 'earlier',
};

/** Where the value of a property stands in a sequence, as seen from its subject. */
export function directionOf(propertyWords: string): Direction | undefined {
  const meaning = meaningOf(propertyWords);
  return meaning && DIRECTIONS[meaning];
}

export const salienceOf = (meaning?: Meaning): number => (meaning ? MEANINGS[meaning][0] : USUAL_SALIENCE);

/** Each kind of thing with what people do to it, and the names of the classes that are of it. */
const KINDS = {
  film: ['WATCHED', 'movie|film'],
  show: [
    'WATCHED',
    'tv (series|season|episode)|tv(series|season|episode)|television (show|episode)|episode|show|video( object)?',
  ],
  book: ['READ', '(e ?)?book|novel|written work|comic'],
  article: ['READ', '(.* )?article|blog posting|post|story'],
  artist: ['LISTENED', 'music group|band|musical artist|musician|artist'],
  recording: ['LISTENED', '(music )?(album|recording|playlist)|song|single|track|musical work|podcast( .*)?|audiobook'],
  game: ['PLAYED', '(video |board )?game'],
  tool: ['USED', '(web )?api|(.* )?application|app|software|(web )?service'],
  place: ['VISITED', 'place|restaurant|hotel|museum|tourist attraction|local business|city'],
  car: ['BOUGHT', 'car|automobile|vehicle'],
  product: ['BOUGHT', '(individual )?product( group| model)?|offer'],
} as const satisfies Record<string, readonly [verb: Verb, classes: string]>;

export type Kind = keyof typeof KINDS;

const KIND_PATTERNS = Object.entries(KINDS).map(
  ([name, [, names]]) => [name as Kind, new RegExp(`^(${names})$`)] as const,
);

export const kindOfClass = (classWords: string): Kind | undefined =>
  KIND_PATTERNS.find(([, pattern]) => pattern.test(classWords))?.[0];

export const verbOfKind = (kind: Kind): Verb => KINDS[kind][0];
