import { FEEDBACK_KINDS, type FeedbackKind } from '../../knowledge/definitions/feedback.js';
import type { ColumnRole, Condition } from '../../knowledge/definitions/mapping.js';
import { wordsOf } from '../../knowledge/rdf/ids.js';

// Every guess from the English name of a column, or from a word in one.

/** A name as it is compared: without case, spaces and punctuation. */
export const squeezed = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

const whole = (...patterns: string[]) => patterns.map((pattern) => new RegExp(`^(${pattern})$`));

const PERSON = 'user|customer|visitor|member|client|person|reader';
const THING = 'item|product|movie|film|book|article|artist|track|song';
const ACTION = 'event|order|invoice|purchase|transaction|interaction|rating|review|view|click|watch|play|sale';
const COUNT = '(line)?(item|product)?(quantity|qty)|quantityordered|count|plays|playcount';

/** The squeezed headers that mean each role. A later pattern counts only where no header matches an earlier one. */
const ROLE_NAMES: Record<ColumnRole, RegExp[]> = {
  user: whole(
    'user',
    `(${PERSON})(id)?`,
    '(buyer|shopper|reviewer|account)id|(customer|client)(no|number)',
    '(customer|user|buyer|billing)?email(address)?',
  ),
  item: whole(
    'item',
    `(${THING})(id)?|sku`,
    '(video|game|course|recipe|listing|post|content|variant)id|isbn|asin|(stock|item|product)code|(line)?(item|product|variant)sku',
    '(line)?(item|product)s(id|sku)?',
  ),
  kind: whole('kind', '(event|feedback)(type)?|action', '(event|action|interaction|activity|behaviou?r)(type|name)?'),
  rating: whole('(user|review|star|book|movie)?(rating|stars|score)|overall'),
  value: whole('value', COUNT, 'eventvalue'),
  at: whole(
    'at',
    `(${ACTION})?(timestamp|datetime)`,
    'time|date|createdat|orderdate',
    `(unix)?(${ACTION})(date|time|ts)|dateordered|ts|created|(created|ordered|purchased|placed|rated|viewed|watched|occurred)(at|on|date)`,
  ),
  context: whole('context'),
  id: whole('id', '(event|feedback)id'),
  order: whole('order', '(order|invoice|transaction)(id|no|number)', 'invoice|(basket|receipt)(id|no|number)'),
  // A bare total may be that of the whole order.
  amount: whole('(line|item|lineitem)(total|subtotal|amount|revenue)', 'amount|revenue'),
  price: whole('(unit|item|lineitem|product)price', 'price'),
  discount: [],
  refunded: [],
  device: [],
  // A bare title may be that of a review.
  label: whole(`(line)?(${THING})(name|title)`, '(item|product)description'),
};

/** The last step of a nested name, as `sku` in `lines.sku`, is a weaker sign than a whole name. */
const NESTED_ROLES: readonly ColumnRole[] = ['user', 'item', 'rating', 'value', 'order', 'price', 'label'];

/** The headers that best suggest a role. */
export function headersFor(role: ColumnRole, header: readonly string[]): string[] {
  const spellings = [squeezed, (name: string) => squeezed(name.slice(name.lastIndexOf('.') + 1))];
  const tiers = spellings
    .slice(0, NESTED_ROLES.includes(role) ? 2 : 1)
    .flatMap((spelled) => ROLE_NAMES[role].map((pattern) => header.filter((name) => pattern.test(spelled(name)))));
  return tiers.find(({ length }) => length > 0) ?? [];
}

export const isRoleName = (role: ColumnRole, name: string): boolean => headersFor(role, [name]).length > 0;

/** Whether a column is "description", which in the lines of an invoice is the name of the item. */
export const isDescriptionName = (name: string): boolean => squeezed(name) === 'description';

export const isCountName = (name: string): boolean => whole(COUNT)[0].test(squeezed(name.split('.').at(-1) ?? ''));

const KIND_WORDS: Record<FeedbackKind, string> = {
  VIEW: '(page|product|item|detail)?view(ed|item)?|pv|(product)?click(ed)?|selectitem',
  CART: '(add(ed)?(to)?)?(cart|basket)|productadded|begincheckout',
  LIKE: 'liked?|fav|favou?rited?|(add(ed)?to)?wishlist|bookmark(ed)?|thumbsup',
  DISLIKE: 'disliked?|thumbsdown',
  CONSUME:
    'consumed?|purchased?|buy|bought|transaction|order(ed|completed)?|(play|watch|listen|download)(ed)?|read|used?',
  RETURN: '(order)?(return(ed)?|refund(ed)?|cancel(l?ed|lation)?)',
  RATING: 'rating|rated?|review(ed)?',
};
const KIND_PATTERNS = FEEDBACK_KINDS.map((kind) => [kind, whole(KIND_WORDS[kind])[0]] as const);
/** To take something out of the cart leaves the interest that putting it in has shown. */
const [IDLE_WORD] = whole('removed?from(cart|basket)|productremoved');

export const meaningOfWord = (word: string): FeedbackKind | 'SKIP' | undefined =>
  IDLE_WORD.test(squeezed(word)) ? 'SKIP' : KIND_PATTERNS.find(([, pattern]) => pattern.test(squeezed(word)))?.[0];

/** The kind of feedback of a column such as `clicked` or `liked`, in which each row says whether that happened. */
export function kindOfFlag(name: string): FeedbackKind | undefined {
  const kind = /(ed|bought)$/i.test(name) ? meaningOfWord(name) : undefined;
  return kind === 'RATING' || kind === 'SKIP' ? undefined : kind;
}

/** For each header that matches a pattern, the condition that it has one of that pattern's texts. */
const conditionsIn =
  (rules: Record<string, string[]>) =>
  (header: readonly string[]): Condition[] =>
    Object.entries(rules).flatMap(([names, texts]) =>
      header.filter((name) => whole(names)[0].test(squeezed(name))).map((name) => ({ [name]: texts })),
    );

export const cancellingConditions = conditionsIn({
  '(order|financial|payment|line|item)?(status|state)': [
    '*cancelled',
    '*canceled',
    'cancelled*',
    'canceled*',
    'declined',
    'refunded',
    'wc-refunded',
    'returned',
    'void',
    'voided',
    '*failed',
  ],
  '(cancell?ed|refunded)(at|on|date)': ['*'],
  '(is)?(cancell?ed|refunded|returned)': ['true', 'yes', '1'],
});

const testOf = (pattern: RegExp) => (name: string) => pattern.test(wordsOf(name));

export const isIdName = testOf(
  /(^| )(id|ids|identifier|uuid|guid|sku|vin|isbn\d*|asin|ean|gtin\d*|upc|iri|uri|key)$|^(\w+ )?(no|nr)\.?$|^(item|product|stock|part|article) (code|number)$|^(item|user|ref)$|^(item|movie|product|book|user|customer)id$/,
);
/** Whether a name alone makes a column the id. A row that repeats or lacks it is then at fault. */
export const isSurelyId = (name: string): boolean => /^(id|(item|user)id)$/.test(squeezed(name));
/** A barcode or an address tells rows apart too, but is seldom what a shop knows them by. */
export const isSecondIdName = testOf(/^(gtin\d*|ean|upc)$|e ?mail/);
/** What others know a work by. It is the id only of a catalogue that has none of its own. */
export const isPublicIdName = testOf(/^isbn ?\d*$|(^| )(im ?db|tmdb|music ?brainz|mb)( \w+)? id$/);
/** Digits that name something. */
export const isCodeName = testOf(/(^|[ .])(zip|zipcode|postcode|code|phone|telephone|version|name|title)$|\.(id|sku)$/);
export const isAmountName = testOf(/\b(price|cost|budget|amount|year|mileage|weight|age)\b/);
export const isTimeName = testOf(/\b(date|time|timestamp|datetime|when)\b| at$/);
export const isDateName = testOf(
  /\b(date|released|published|created|updated|added|listed|expires|expiry|expiration)\b| (at|on|until|through)$/,
);
export const isProseName = testOf(/descr|text|comment/);
export const isModelName = testOf(/\bmodel\b/);
export const isListName = testOf(/(^| )(tags|genres|categories|keywords|topics|themes|collections)$/);
export const isLinkName = testOf(/^(same as|(dbpedia|wikidata|wikipedia)( (url|uri|iri|link|id))?|web ?id)$/);
export const isProductIdName = testOf(/^((item|product) group id|parent sku|(is )?variant of)$/);
export const isOwnIdName = (name: string): boolean => isIdName(name) && !isLinkName(name) && !isProductIdName(name);
export const isNestedName = (name: string): boolean => /^\w+(\.\w+)+$/.test(name);
export const isSumLabel = (cell: string): boolean => /^((grand )?totals?|sum):?$/i.test(cell);
export const isGuestName = (cell: string): boolean => /^(guest|anonymous)$/i.test(cell);

const LABEL_TESTS = [
  /^(name|title|label)$/,
  /^(item|product|movie|film|book|article|job|track|song|course|display|full|user) (name|title)$|^headline$/,
  /^(\w+ )?(title|name):token seq$/,
].map(testOf);

export const labelAmong = (header: readonly string[]): string | undefined =>
  LABEL_TESTS.flatMap((test) => header.filter(test)).at(0);

export const INTEREST_NAMES = { topic: /^(topic|interest)(id)?$/, weight: /^(weight|strength)$/, context: /^context$/ };

const ORDER_SIGNS = [
  /^(e ?mail( address)?|(customer|buyer)( \w+)?|(billing|ship to) \w+|shipping (name|street|address\d?))$/,
  /^((order|invoice|transaction) (id|no|number|date|status|total)|financial status|payment \w+|paid at)$/,
  /^(line ?item \w+|quantity( ordered)?|qty)$/,
].map(testOf);

/** The headers that speak for a table of orders, where they are of more than one sort. */
export function signsOfOrders(header: readonly string[]): string[] {
  const signs = ORDER_SIGNS.flatMap((test) => header.find(test) ?? []);
  return signs.length > 1 ? signs : [];
}

/** `attributes.colour` is the colour and `brand.name` the brand, but `supplier.address` is not the address. */
export const propertyOfNested = (name: string): string =>
  name
    .replace(/^(attributes|properties|fields|specs|details|options)\./, '')
    .replace(/\.(name|label|title|value|amount)$/, '')
    .replaceAll('.', ' ');
