import { localName } from '../rdf/ids.js';
import type { Term } from '../rdf/term.js';
import { COMMON_PREFIXES, usualSpelling } from '../rdf/vocabulary.js';

// Which properties are public by default, guessed from their English names. Each guess is of the whole name, without its
// case, spaces and punctuation: "price" is a catalogue fact, and "cost price" is not. What is missing here stays closed,
// so costs, margins, suppliers, contacts, stock levels and notes need no list.

const CATALOGUE = {
  naming:
    'id identifier name title subtitle label headline tagline slug handle sku mpn gtin ean upc isbn issn asin doi',
  describing: `description shortdescription longdescription abstract summary synopsis overview plot teaser excerpt
    definition bodyhtml feature highlight specification`,
  showing: `image imagesrc imagealttext img thumbnail photo picture depiction logo icon cover poster video trailer
    url contenturl link page homepage website permalink seealso documentation`,
  filing: `category categories subcategory subcategories department collection class kind type genre subgenre subject
    topic about concept theme tag keyword style mood occasion season audience agegroup agerange gender series partof
    modelreference \\w*annotation`,
  linking: `relatedto related similarto similar variantof accessoryorsparepartfor basedon sequel prequel subsequentwork
    previouswork (next|previous)(item|episode) influencedby`,
  selling: `price saleprice listprice regularprice retailprice compareatprice lowprice highprice pricerange
    pricecurrency pricespecification msrp rrp currency onsale availability instock condition
    new usedornew warranty freeshipping`,
  judging: `rating averagerating avgrating aggregaterating ratingvalue bestrating worstrating star ratings?count
    reviews?count voteaverage votecount award`,
  goods: `brand manufacturer make maker designer model colou?r size fit material fabric pattern shape finish
    flavou?r scent ingredient allergen calories weight height width length depth dimension capacity
    countryoforigin platform operatingsystem version format unitcode unittext`,
  cars: `car carsuv vehicle bodytype bodystyle trim modelyear modeldate transmission gearbox engine enginesize
    enginedisplacement enginepower power horsepower cylinder cylindersinengine drivetype drivetrain
    drivewheelconfiguration fuel fueltype fuelconsumption fuelefficiency mpg range mileage mileagefromodometer
    odometer kilomet(re|er) door seat seatingcapacity colou?rextint (ex|in)teriorcolou?r`,
  works: `author creator contributor editor translator illustrator narrator publisher edition pagecount language
    inlanguage languagecode literarygenre year date publicationyear publicationdate publishedat datepublished issued
    releaseyear releasedate released director writer screenwriter producer actor cast starring character studio productioncompany
    contentrating agerating duration runtime minutes episode (episode|season)number artist byartist band member album inalbum track composer
    musicby musiccomposer recordlabel instrument tempo bpm explicit`,
  jobs: `company employer hiringorganization industry occupation employmenttype contracttype worktype remote seniority
    experiencelevel skill qualification responsibilities benefit (base|min|max)?salary salary(min|max|range)
    dateposted validthrough startdate enddate`,
  places: `place venue city town region state country neighbou?rhood district addresslocality addressregion
    addresscountry cuisine servescuisine amenity amenities amenityfeature openinghours bedroom bathroom room`,
};

/**
 * In a shared vocabulary these have one meaning. As a shop's own column each may be a secret: the supplier, what the
 * stock is worth, the buying discount, the shelf, the stock level, the sales, a licence key or a bid.
 */
const AMBIGUOUS = 'provider value discount location available level volume license offer strength relevance confidence';

const SHARED_VOCABULARIES = [
  ...(['rdf', 'schema', 'dc', 'dct', 'foaf', 'geo', 'vso'] as const).map((prefix) => COMMON_PREFIXES[prefix]),
  'http://purl.org/goodrelations/v1#',
];

/** Where exactly something is: a catalogue fact of a shop or a hotel, and of a person only their own. */
const WHEREABOUTS = `address streetaddress street postalcode postcode zip zipcode geo point coordinate latlong geometry
  aswkt lat latitude lng lon long longitude`;

const PROFILE = `firstname lastname givenname familyname fullname username nickname age birthdate birthday birthyear
  dateofbirth sex email mbox phone telephone locale timezone basednear hometown profession education hobby hobbies
  account profile contactpoint order cart basket (play|wish|watch)?list folder shipto billto knows follows
  customer buyer reviewer ordernumber orderdate ordereditem orderstatus total text reviewbody reviewrating itemreviewed`;

const BEFORE =
  'has|is|numberof|num|main|primary|original|small|medium|large|item|product|variant|book|movie|film|job|vehicle';
const AFTER = 'name|label|url|usd|eur|gbp|kg|g|grams|cm|mm|km|miles|minutes|ms';

const wholly = (...lists: string[]) =>
  new RegExp(`^(${BEFORE}){0,2}(${lists.join(' ').split(/\s+/).join('|')})s?(${AFTER})?\\d{0,2}$`);

const testOf = (pattern: RegExp) => (property: Term) =>
  pattern.test(
    localName(property)
      .slice(0, 100)
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, ''),
  );

const isUsualName = testOf(wholly(...Object.values(CATALOGUE), WHEREABOUTS));
const isAmbiguousName = testOf(wholly(AMBIGUOUS));

export const isCatalogueFact = (property: Term): boolean =>
  isUsualName(property) ||
  (isAmbiguousName(property) && SHARED_VOCABULARIES.some((base) => usualSpelling(property).startsWith(base)));

export const isWhereabouts = testOf(wholly(WHEREABOUTS));

/** What people know of themselves, their orders and their reviews, beside the catalogue facts that they may have too, such as a picture or a town. */
export const isProfileFact = testOf(wholly(PROFILE));
