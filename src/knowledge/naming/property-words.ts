// What a property is for, guessed from the English words of its name as `wordsOf` gives them, in any vocabulary.

const matching =
  (pattern: RegExp) =>
  (words: string): boolean =>
    pattern.test(words);

/** Words that end the name of a property which describes, locates, identifies, counts or keeps books. */
const DISPLAY_WORDS = [
  'label|title|description|comment|abstract|summary|note|definition|body|text|review',
  'image|img|thumbnail|depiction|logo|photo|picture',
  'url|uri|link|page|homepage|website|see also|same as|defined by|derived from|primary topic of',
  'id|identifier|isbn\\d*|issn|sku|gtin\\d*|ean|asin|oclc|uuid|slug|vin|upc|email|phone',
  'count|views|(ratings|reviews|votes|likes|downloads)( \\d+)?|currency|availability|latitude|longitude|lat|long|lon|lng',
  'created|modified|updated|added|created at|updated at',
].join('|');
export const namesDisplayOnly = matching(new RegExp(`(^| )(${DISPLAY_WORDS})$|^name$|^wiki page `));

export const namesClass = matching(/^type$/);
export const namesYear = matching(/\byear\b/);
/** What changes with the stock of a shop, and says nothing new of what an item is. */
export const namesSupply = matching(/(^| )(stock|availab\w+|inventory|quantity|price|currency)( |$)/);

export const namesAnnotation = matching(/annotation$/);
export const namesStrength = matching(/^(has )?(strength|relevance|confidence)$/);
/** These also name measurements, so they give a strength only on what is known to be an annotation. */
export const namesWeight = matching(/^(has )?(weight|score)$/);

/** Whether a property's values are concepts, even where no hierarchy says so. A director is a fact, and no concept. */
export const namesConcept = matching(
  /(^| )(subject|genres?|category|categories|topics?|tags?|keywords?|themes?|about|concept)$|^model reference$/,
);
/** It files a topic under a category, and makes no subcategory of it. */
export const namesSubject = matching(/^subject$/);
export const namesFiling = matching(/^(subject|topic|primary topic)$/);

/** By these a user points at public things, which stay public. */
export const namesInterest = matching(/^(interest|topic interest|not interested in|rejects)$/);
export const namesDisinterest = matching(/^not interested in$/);
/** Knowing goes both ways, and following does not. */
export const namesFriend = matching(/^(knows|friends?|friend of|has friend)$/);
export const namesFollowing = matching(/^follows$/);

/** Its value has, or is, a thing's coordinates. */
export const namesLocation = matching(/^(geo|point|coordinates?|lat long|has geometry|as wkt|p625|location|place)$/);
export const namesLatitude = matching(/^lat(itude)?$/);
export const namesLongitude = matching(/^(lng|lon|long|longitude)$/);

export const namesSeries = matching(/^((is )?part of |in )?(series|season|show|course)( (name|title))?$|^is part of$/);
export const namesSeason = matching(/^season( number| no)?$/);
export const namesPosition = matching(
  /^(episode|volume|issue|part|chapter|lesson|book) (number|no)$|^(episode|position|series (number|position|index)|number in series)$/,
);

/** Whether a property's values are text that tells what an item is about, as labels do. */
export const namesDescription = matching(
  /(^| )(description|abstract|summary|synopsis|overview|plot|teaser|excerpt|subtitle|headline|tagline|body( html)?)$/,
);
export const namesTags = matching(/^(tags?|keywords?)$/);

/** When an item joined the catalogue, and else when it came out. */
export const NAMES_OF_DATES = [
  /^((date|time) )?(added|created|listed)( (at|on|date|time))?$|^creation (date|time)$|^availab(le|ility) (from|since|starts)$/,
  /^(date )?(published|posted|released|issued|uploaded)( (at|on|date))?$|^(publish|publication|release|upload) date$/,
].map(matching);

// What a card shows, each with the likeliest names first.
export const NAMES_OF_IMAGES = [
  /^((main|primary|product|featured) )?(image|img|picture|photo)s?( (url|src|link|path))?( ?1)?$/,
  /^(poster|cover|thumbnail|depiction|logo|variant image)( image)?( (url|src|link|path))?$/,
].map(matching);
export const NAMES_OF_URLS = [
  /^((product|item|page|canonical) )?(url|link|permalink)$/,
  /^(page|homepage|website)$/,
].map(matching);
export const NAMES_OF_PRICES = [
  /^(sale|special|current) price$/,
  /^((variant|unit|retail) )?price( (usd|eur|gbp))?$/,
  /^(regular|list|low) price$/,
].map(matching);
export const NAMES_OF_CURRENCIES = [/^(price )?currency( code)?$/].map(matching);
/** These lead to a node that has the price, or the address of the picture. */
export const namesOffer = matching(/^(offers?|price specification)$/);
export const namesContentUrl = matching(/^(content )?url$/);
/** Whether a property gives the thing's own page or id somewhere, and not that of its author or its sequel. */
export const namesOwnAddress = matching(
  /^(same as|(is )?primary topic of|id|identifier|url|link|page|(im ?db|tmdb|music ?brainz|wiki(pedia)?)( \w\w)?( (url|link|page))?)$/,
);
