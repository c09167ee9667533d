import type { Cause, Verb } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import {
  capitalised,
  formatsOf,
  needsQuotes,
  POPULAR_FROM,
  verbForItem,
  verbOf,
  type Action,
  type Language,
  type PathWords,
  type Words,
} from './language.js';

const { number, counted, duration } = formatsOf('en');
const people = (count: number) => counted(count, 'person', 'people');

const PAST: Record<Action, string> = {
  LIKE: 'liked',
  DISLIKE: 'disliked',
  VIEW: 'viewed',
  CART: 'put in your cart',
  RATING: 'rated',
  SIMILAR: 'are looking at',
  BOUGHT: 'bought',
  WATCHED: 'watched',
  READ: 'read',
  LISTENED: 'listened to',
  PLAYED: 'played',
  USED: 'used',
  VISITED: 'visited',
  CHOSE: 'chose',
};

const INFINITIVES: Record<Verb, string> = {
  BOUGHT: 'buy',
  WATCHED: 'watch',
  READ: 'read',
  LISTENED: 'listen to',
  PLAYED: 'play',
  USED: 'use',
  VISITED: 'visit',
  CHOSE: 'choose',
};

/** "every day", "every 4 weeks" */
const every = (interval: string) => `every ${interval.replace(/^1 /, '')}`;

const nounFor = (kind: Kind) => (kind === 'show' ? 'title' : kind);

/** What an item is to a value. Each fits after "also" and at the start of a sentence. */
const PHRASES: Partial<Record<Meaning, string>> = {
  series: 'part of',
  whole: 'part of',
  creator: 'by',
  director: 'directed by',
  member: 'featuring',
  brand: 'from',
  basis: 'based on',
  accessory: 'made for',
  associate: 'associated with',
  actor: 'starring',
  writer: 'written by',
  composer: 'with music by',
  genre: 'in the genre',
  material: 'made of',
  topic: 'about',
  category: 'filed under',
  related: 'related to',
  colour: 'in',
  producer: 'produced by',
  publisher: 'from',
  label: 'on',
  origin: 'from',
};

/** At the start of a reason, some read better than their phrase. */
const LEADS: Partial<Record<Meaning, (value: string) => string>> = {
  genre: (genre) => genre,
  category: (category) => `filed under “${category}”`,
  series: (series) =>
    `part of ${/^the /i.test(series) ? '' : 'the '}${series}${/ (series|trilogy|saga|cycle|chronicles|books|novels)$/i.test(series) ? '' : ' series'}`,
};

/** After "More", some need another word. */
const MORE: Partial<Record<Meaning, string>> = { genre: '', category: 'in', series: 'from', whole: 'from' };

/** What the item is to a seed: where the seed names the item, and where the item names the seed. */
const LINKS: Partial<Record<Meaning, readonly [string, string]>> = {
  sequel: ['the sequel to', 'the one before'],
  prequel: ['the one before', 'the sequel to'],
  next: ['the follow-up to', 'the one before'],
  previous: ['the one before', 'the follow-up to'],
  basis: ['the basis of', 'based on'],
  accessory: ['a match for', 'made for'],
  member: ['a sometime member of', 'featuring'],
  associate: ['associated with', 'associated with'],
  related: ['related to', 'related to'],
  composer: ['the composer for', 'with music by'],
  creator: ['the creator of', 'by'],
};

/** Names such as "influenced by" and "is suitable for" are phrases already. */
const phraseFor = ({ meaning, property }: Pick<Words, 'meaning' | 'property'>) =>
  (meaning && PHRASES[meaning]) ?? /^(?:is )?(.+ (?:of|to|by|in|on|with|from|for))$/.exec(property)?.[1];

/** "By Haruki Murakami" */
function leadFor(words: Pick<Words, 'meaning' | 'property' | 'value'>): string | undefined {
  const { meaning, value } = words;
  const phrase = phraseFor(words);
  const lead = (meaning && LEADS[meaning]?.(value)) ?? (phrase && `${phrase} ${value}`);
  return lead && capitalised(lead);
}

const INTERESTS: Partial<Record<Cause, string>> = {
  INTEREST: 'You are interested in',
  DISINTEREST: 'You are not interested in',
  LEARNED_INTEREST: 'Your feedback favours',
  LEARNED_DISINTEREST: 'Your feedback is cooler on',
  INFERRED_INTEREST: 'Your other interests point to',
  INFERRED_DISINTEREST: 'Your other interests point away from',
};

function openingOf({ cause = 'LIKE', action = 'LIKE', seed, rating }: Words): string {
  if (action === 'CART') return `You put ${seed} in your cart`;
  if (action === 'RATING') return `You gave a rating of ${number(rating)} to ${seed}`;
  return `${INTERESTS[cause] ?? (action === 'SIMILAR' ? 'Like' : `You ${PAST[action]}`)} ${seed}`;
}

/** The opening as a whole clause, which "Like Alien" is not. */
const clauseOf = (words: Words) =>
  words.cause === 'SIMILAR' ? `You are looking at ${words.seed}` : (words.opening ?? openingOf(words));

/** "Alien, which you rated 5", "Dune and 2 other books you liked" */
function seeds({ seed, secondSeed, otherSeeds, kind, action, rating }: Words): string {
  const did = action && action !== 'SIMILAR' && (action === 'RATING' ? `rated ${number(rating)}` : PAST[action]);
  if (otherSeeds) {
    const others = kind ? `${number(otherSeeds)} other ${nounFor(kind)}s` : counted(otherSeeds, 'other', 'others');
    return `${seed} and ${others}${action === 'SIMILAR' ? '' : ` you ${did || 'know'}`}`;
  }
  const named = secondSeed ? `${seed} and ${secondSeed}` : seed;
  return did ? `${named}, ${kind === 'artist' ? 'who' : 'which'} you ${did}` : named;
}

/**
 * Makes a sentence of a phrase that compares the item with its seeds. For a reason it is "Close in price to Alien,
 * which you liked", and for a path "You liked Alien, and this is close in price".
 */
const comparison = (verb: string) => (words: Words, phrase: string, preposition: string) =>
  words.opening
    ? `${clauseOf(words)}, and this ${verb}${phrase}.`
    : `${capitalised(phrase)}${preposition === 'like' ? ',' : ''} ${preposition} ${seeds(words)}.`;
const thisIs = comparison('is ');
const thisHas = comparison('has ');
const thisDoes = comparison('');

const tendTo = (verb: string) => (words: PathWords) =>
  `${words.condition ? `People whose ${words.condition}` : 'People like you'} tend to ${verb} this${words.value ? `: its ${words.property} is ${words.value}` : ''}.`;
const ratedBy = (who: (words: PathWords) => string, how: string) => (words: PathWords) =>
  `${people(words.count)} who ${who(words)} gave this ${how} than usual.`;
const sharing = ({ property, value }: PathWords) => `share your ${property} (${value})`;

function sharedFact(words: Words): string {
  const { opening, cause, seed, property, meaning, value } = words;
  if (!property) return thisDoes(words, 'has some details in common', 'with');
  const phrase = phraseFor(words);
  if (!phrase)
    return thisHas(words, `the same ${property}${!opening && seed.includes(value) ? '' : ` (${value})`}`, 'as');
  if (opening && cause !== 'SIMILAR') return `${opening}, also ${phrase} ${value}.`;
  // "War, like Casablanca" would not read as a genre.
  const isBareGenre = meaning === 'genre' && words.kind === 'film' && words.isAkin && !/ |film$/i.test(value);
  return `${leadFor(isBareGenre ? { ...words, value: `${value} film` } : words)}, like ${seeds(words)}.`;
}

/** Nobody says "close in published at" or "close in doors". */
const DATE_NAME = /^(date )?(\w{3,}[^e]ed|built|sold|born)( (at|on|in))?$/;
const PLURAL = /^\w+[^isu]s$/;

function nearValue(words: Words): string {
  const { meaning, property } = words;
  if (meaning === 'time' || DATE_NAME.test(property)) return thisIs(words, 'from around the same time', 'as');
  return thisIs(words, `close in ${PLURAL.test(property) ? 'number of ' : ''}${property}`, 'to');
}

const linked = (side: 0 | 1) => (words: Words) => {
  const { opening, meaning, property, item } = words;
  const phrase = phraseFor(words);
  const link = (meaning && LINKS[meaning]?.[side]) ?? (side === 1 ? phrase : undefined);
  if (!opening)
    return `${capitalised(link ?? (side === 0 && !phrase ? `the ${property} of` : 'connected with'))} ${seeds(words)}.`;
  if (link)
    return `${clauseOf(words)}, and this is ${link} ${meaning === 'member' || meaning === 'associate' ? 'them' : 'it'}.`;
  if (side === 1) return `${clauseOf(words)}, the ${property} of ${item}.`;
  return `${clauseOf(words)}, ${phrase ? `which is ${phrase}` : `whose ${property} is`} ${item}.`;
};

function alsoChosen(words: Words): string {
  const { count, seed, isLetdown, action = 'CHOSE', phrasing = 0 } = words;
  if (count && action === 'SIMILAR') return `${people(count)} who chose ${seed} also chose this.`;
  if (count) return `${clauseOf(words)}, ${isLetdown ? 'but' : 'and'} ${people(count)} who tried it chose this.`;
  if (isLetdown) return `${clauseOf(words)}, but people who tried it often choose this.`;
  // Beside a cart or an item's page, "along with" would pass for one order.
  if (action === 'CART' || phrasing % 3 === 2 || (action === 'SIMILAR' && phrasing % 3 === 1))
    return thisIs(words, 'chosen by the same people', 'as');
  if (phrasing % 3 === 1) return `Often chosen along with ${seeds(words)}.`;
  return action === verbOf(action)
    ? `Popular with people who ${PAST[action]} ${seed}, as you did.`
    : `Popular with fans of ${seeds(words)}.`;
}

const sentences: Language['sentences'] = {
  OPENING: openingOf,
  SHARED_FACT: sharedFact,
  NEAR_VALUE: nearValue,
  LINK_FROM_SEED: linked(0),
  LINK_TO_SEED: linked(1),
  INTEREST_IN_ITEM: ({ opening }) => `${opening}.`,
  INTEREST: ({ cause, seed, opening }) =>
    cause === 'INTEREST' ? `This matches your interest in ${seed}.` : `${opening}, which this matches.`,
  NARROWER_INTEREST(words) {
    const { cause, opening, seed, value } = words;
    const lead = leadFor(words);
    if (!lead || (cause !== 'INTEREST' && cause !== 'DISINTEREST'))
      return `${opening}, which includes ${value}, the ${words.property} of this.`;
    const part = cause === 'INTEREST' ? `your interest in ${seed}` : `${seed}, which does not interest you`;
    return `${lead}, part of ${part}.`;
  },
  BROADER_INTEREST(words) {
    const { cause, opening, seed, value } = words;
    const lead = cause === 'INTEREST' && leadFor(words);
    return lead
      ? `${lead}, which includes your interest in ${seed}.`
      : `${opening}, which falls under ${value}, as this does.`;
  },
  RELATED_INTEREST(words) {
    const { cause, seed, opening, property, value, ancestor } = words;
    const lead = cause === 'INTEREST' && leadFor(words);
    if (lead) return `${lead}, close to your interest in ${seed}${ancestor && `: both fall under ${ancestor}`}.`;
    const phrase = phraseFor(words);
    const annotation = phrase ? `this is ${phrase} ${value}` : `the ${property} of this is ${value}`;
    return `${opening}; ${annotation}, ${ancestor ? `and both fall under ${ancestor}` : 'which is related'}.`;
  },
  ALSO_CHOSEN: alsoChosen,
  ALSO_CHOSEN_AGAINST: (words) => thisDoes(words, 'appeals to the same people', 'as'),
  LATENT_TASTE(words) {
    if (!words.isAkin) return thisDoes(words, 'suits the same taste', 'as');
    return (words.phrasing ?? 0) % 2 ? thisIs(words, 'in the same vein', 'as') : thisIs(words, 'similar', 'to');
  },
  SHARED_PHRASE: (words) => thisDoes(words, `also mentions “${words.value}”`, 'like'),
  SHARED_TOPIC: (words) => thisIs(words, `also about ${words.value}`, 'like'),
  SHARED_WORDS: (words) => thisIs(words, 'described in similar words', 'to'),
  CHOSEN_NEXT: (words) =>
    words.count === undefined
      ? `People who ${PAST[verbOf(words.action)]} ${words.seed} went on to ${INFINITIVES[verbForItem(words)]} this.`
      : `${clauseOf(words)}, and ${people(words.count)} went on from it to this.`,
  NEXT_IN_SERIES: (words) => thisDoes(words, `comes next${words.value && ` in ${words.value}`}`, 'after'),
  BOUGHT_TOGETHER: (words) =>
    words.count === undefined
      ? `Often bought with ${words.action === 'CART' ? `${words.seed}, which is in your cart` : seeds(words)}.`
      : `${people(words.count)} bought this together with ${words.seed}.`,
  OWN_HABIT: ({ action, interval }) => `You ${INFINITIVES[verbOf(action)]} this about ${every(interval)}.`,
  COMMON_HABIT: ({ action, interval }) =>
    `You ${PAST[verbOf(action)]} this before, and people come back to it about ${every(interval)}.`,
  CHOSEN_BEFORE: ({ action }) => `You ${PAST[verbOf(action)]} this before.`,
  SEEN_BEFORE: ({ action = 'VIEW' }) =>
    action === 'CART' ? 'You put this in your cart earlier.' : `You ${PAST[action]} this earlier.`,
  SIMILAR_CONTEXT: ({ count, seed }) =>
    seed
      ? `${people(count)} are connected both to things near ${seed} and to this.`
      : `${people(count)} who have much in common with you are connected to this.`,
  SIMILAR_PROFILE: ({ count }) => `${people(count)} with a profile like yours chose this.`,
  SHARED_ATTRIBUTE: (words) => `${people(words.count)} who ${sharing(words)} chose this.`,
  SHARED_INTEREST: ({ count, value }) => `${people(count)} who share your interest in ${value} chose this.`,
  FRIENDS: () => 'Popular with people you know.',
  CIRCLE: () => 'Popular with people you know, or whom they know.',
  GROUP_LIKES: tendTo('like'),
  GROUP_DISLIKES: tendTo('dislike'),
  MAPPED_FEATURE(words) {
    const { condition, value, property } = words;
    if (condition) return `${clauseOf(words)}, whose ${condition}, ${value}, is the ${property} of this.`;
    return `${clauseOf(words)}, and this goes with it${value && value !== words.item ? ` by its ${property}, ${value}` : ''}.`;
  },
  SHARED_ABSTRACTION: (words) => `${clauseOf(words)}, and both are linked to ${words.value}.`,
  RATED_ALIKE: ({ opening, count }) => `${opening}, and the ${people(count)} who rated both tend to rate them alike.`,
  RATED_HIGHER: ratedBy(() => 'rate as you do', 'more'),
  RATED_LOWER: ratedBy(() => 'rate as you do', 'less'),
  ATTRIBUTE_RATED_HIGHER: ratedBy(sharing, 'more'),
  ATTRIBUTE_RATED_LOWER: ratedBy(sharing, 'less'),
  PREFERENCE: ({ condition }) => `As you prefer, ${condition}.`,
  AVOIDANCE: ({ condition }) => `Against your wish, ${condition}.`,
  SURPRISE: () => 'Something different: few people have tried this yet.',
  POPULAR: ({ count }) =>
    count < POPULAR_FROM ? `Already chosen by ${people(count)}.` : `Popular with ${people(count)}.`,
  TRENDING: ({ count }) => `${people(count)} chose this lately.`,
  RISING: ({ count }) => `On the rise: ${people(count)} chose this lately.`,
  NEW: () => 'One of the newest here.',
  MATCHES_SEARCH: () => 'Matches your search.',
  LATEST_CHOICE: ({ count }) => `For ${people(count)}, this is the last thing that they chose.`,
  UNTRIED: () => 'Nobody has chosen this yet.',
  UNNAMED_LIKENESS: (words) => `${clauseOf(words)}, which is similar.`,
  UNNAMED_SEED: ({ action = 'VIEW' }) =>
    `Like something that you ${PAST[action === 'SIMILAR' ? 'VIEW' : action]} earlier.`,
  UNNAMED_INTEREST: ({ cause }) =>
    cause?.endsWith('DISINTEREST') ? 'This is further from your interests.' : 'This suits your interests.',
  FEATURED: () => 'Featured.',
  HELD_BACK: () => 'Shown less often here.',
};

const titles: Language['titles'] = {
  forYou: () => 'For you',
  popular: () => 'Popular now',
  trending: () => 'Trending',
  newest: () => 'New arrivals',
  again: () => 'Time for another?',
  cart: () => 'Goes with your cart',
  similar: ({ anchor }) => `More like ${anchor}`,
  companions: ({ anchor }) => `Goes with ${anchor}`,
  because: ({ anchor, action = 'CHOSE' }) =>
    action === 'CART'
      ? `Because you put ${anchor} in your cart`
      : `Because you ${PAST[action === 'RATING' ? 'LIKE' : action]} ${anchor}`,
  moreOf(words) {
    const { anchor, meaning, property } = words;
    const phrase = meaning && MORE[meaning] !== undefined ? MORE[meaning] : phraseFor(words);
    return phrase === undefined ? `More with the ${property} ${anchor}` : `More ${phrase && `${phrase} `}${anchor}`;
  },
};

export const english: Language = {
  tag: 'en',
  sentences,
  titles,
  duration,
  against: (sentence) => `Ranked lower: ${sentence}`,
  name: (name, kind, isNamesake) =>
    `${kind && isNamesake ? `the ${nounFor(kind)} ` : ''}${needsQuotes(name) ? `“${name}”` : name}`,
};
