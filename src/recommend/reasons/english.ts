import type { Verb } from '../../knowledge/definitions/verbs.js';
import type { Cause } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import {
  capitalised,
  formatsOf,
  needsQuotes,
  POPULAR_FROM,
  verbForItem,
  verbOf,
  type Deed,
  type Language,
  type PathWords,
  type ReasonWords,
} from './language.js';

const { number, counted, list, duration } = formatsOf('en');
const people = (count: number) => counted(count, 'person', 'people');

const DEEDS: Record<Deed, string> = {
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
const phraseFor = ({ meaning, property }: Pick<PathWords, 'meaning' | 'property'>) =>
  (meaning && PHRASES[meaning]) ?? /^(?:is )?(.+ (?:of|to|by|in|on|with|from|for))$/.exec(property)?.[1];

/** "By Haruki Murakami" */
function leadFor(words: Pick<PathWords, 'meaning' | 'property' | 'value'>): string | undefined {
  const { meaning, value } = words;
  const phrase = phraseFor(words);
  const lead = (meaning && LEADS[meaning]?.(value)) ?? (phrase && `${phrase} ${value}`);
  return lead && capitalised(lead);
}

/** "A similar price", but not "a similar doors" or "a similar published at". */
function nearness(property: string): string {
  const [, deed] = /^(?:date )?(\w{3,}[^e]ed|built|sold|born)(?: (?:at|on|in))?$/.exec(property) ?? [];
  if (deed) return `was ${deed} at a similar time`;
  return /^\w+[^isu]s$/.test(property) ? `has a similar number of ${property}` : `has a similar ${property}`;
}

const INTERESTS: Partial<Record<Cause, string>> = {
  INTEREST: 'You are interested in',
  DISINTEREST: 'You are not interested in',
  LEARNED_INTEREST: 'Your feedback favours',
  LEARNED_DISINTEREST: 'Your feedback is cooler on',
  INFERRED_INTEREST: 'Your other interests point to',
  INFERRED_DISINTEREST: 'Your other interests point away from',
};

const lookingAt = ({ cause, seed, opening }: PathWords) =>
  cause === 'SIMILAR' ? `You are looking at ${seed}` : opening;
const tendTo = (verb: string) => (words: PathWords) =>
  `${words.condition ? `People whose ${words.condition}` : 'People like you'} tend to ${verb} this${words.value ? `: its ${words.property} is ${words.value}` : ''}.`;
const ratedBy = (who: (words: PathWords) => string, how: string) => (words: PathWords) =>
  `${people(words.count)} who ${who(words)} gave this ${how} than usual.`;
const sharing = ({ property, value }: PathWords) => `share your ${property} (${value})`;

function linked(words: PathWords, side: 0 | 1): string {
  const { meaning, property, item } = words;
  const link = meaning && LINKS[meaning]?.[side];
  if (link)
    return `${lookingAt(words)}, and this is ${link} ${meaning === 'member' || meaning === 'associate' ? 'them' : 'it'}.`;
  const phrase = phraseFor(words);
  if (side === 0) return `${lookingAt(words)}, ${phrase ? `which is ${phrase}` : `whose ${property} is`} ${item}.`;
  return `${lookingAt(words)}, ${phrase ? `and this is ${phrase} it` : `the ${property} of ${item}`}.`;
}

const paths: Language['paths'] = {
  OPENING({ cause = 'LIKE', deed = 'LIKE', seed, rating }) {
    if (deed === 'CART') return `You put ${seed} in your cart`;
    if (deed === 'RATING') return `You gave a rating of ${number(rating)} to ${seed}`;
    return `${INTERESTS[cause] ?? (deed === 'SIMILAR' ? 'Like' : `You ${DEEDS[deed]}`)} ${seed}`;
  },
  SHARED_FACT(words) {
    const { cause, opening, property, value, seed } = words;
    const phrase = phraseFor(words);
    if (cause === 'SIMILAR')
      return phrase ? `${capitalised(phrase)} ${value}, like ${seed}.` : `Same ${property} as ${seed}: ${value}.`;
    return phrase ? `${opening}, also ${phrase} ${value}.` : `${opening}, which has the same ${property}: ${value}.`;
  },
  NEAR_VALUE: ({ cause, opening, property }) =>
    `${opening}, ${cause === 'SIMILAR' ? 'this' : 'which'} ${nearness(property)}.`,
  LINK_FROM_SEED: (words) => linked(words, 0),
  LINK_TO_SEED: (words) => linked(words, 1),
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
  ALSO_CHOSEN: ({ cause, count, seed, opening, isLetdown }) =>
    cause === 'SIMILAR'
      ? `${people(count)} who chose ${seed} also chose this.`
      : `${opening}, ${isLetdown ? 'but' : 'and'} ${people(count)} who tried it chose this.`,
  ALSO_CHOSEN_AGAINST: (words) => `${lookingAt(words)}, and this appeals to the same people.`,
  LATENT_TASTE: (words) => `${lookingAt(words)}, and this suits a similar taste.`,
  SHARED_PHRASE: (words) => `${lookingAt(words)}, which also mentions “${words.value}”.`,
  SHARED_TOPIC: (words) => `${lookingAt(words)}, also about ${words.value}.`,
  SHARED_WORDS: (words) => `${lookingAt(words)}, which is described in similar words.`,
  CHOSEN_NEXT: (words) => `${lookingAt(words)}, and ${people(words.count)} went on from it to this.`,
  NEXT_IN_SERIES: (words) => `${lookingAt(words)}, and this comes next in ${words.value}.`,
  BOUGHT_TOGETHER: ({ count, seed }) => `${people(count)} bought this together with ${seed}.`,
  OWN_HABIT: ({ deed, interval }) => `You ${INFINITIVES[verbOf(deed)]} this about ${every(interval)}.`,
  COMMON_HABIT: ({ deed, interval }) =>
    `You ${DEEDS[verbOf(deed)]} this before, and people come back to it about ${every(interval)}.`,
  CHOSEN_BEFORE: ({ deed }) => `You ${DEEDS[verbOf(deed)]} this before.`,
  SEEN_BEFORE: ({ deed = 'VIEW' }) =>
    deed === 'CART' ? 'You put this in your cart earlier.' : `You ${DEEDS[deed]} this earlier.`,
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
    if (condition) return `${lookingAt(words)}, whose ${condition}, ${value}, is the ${property} of this.`;
    return `${lookingAt(words)}, and this goes with it${value && value !== words.item ? ` by its ${property}, ${value}` : ''}.`;
  },
  SHARED_ABSTRACTION: (words) => `${lookingAt(words)}, and both are linked to ${words.value}.`,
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
  UNNAMED_LIKENESS: (words) => `${lookingAt(words)}, which is similar.`,
  UNNAMED_SEED: ({ deed = 'VIEW' }) => `Like something that you ${DEEDS[deed === 'SIMILAR' ? 'VIEW' : deed]} earlier.`,
  UNNAMED_INTEREST: ({ cause }) =>
    cause?.endsWith('DISINTEREST') ? 'This is further from your interests.' : 'This suits your interests.',
  FEATURED: () => 'Featured.',
  HELD_BACK: () => 'Shown less often here.',
};

/** "Alien, which you rated 5", "Dune and 2 other books you liked" */
function seeds({ names, others, kind, deed, rating }: ReasonWords): string {
  const rest =
    others > 0 ? [kind ? `${number(others)} other ${nounFor(kind)}s` : counted(others, 'other', 'others')] : [];
  const all = list([...names, ...rest]);
  if (!deed) return others > 0 ? `${all} you know` : all;
  if (deed === 'SIMILAR') return all;
  const did = deed === 'RATING' ? `rated ${number(rating)}` : DEEDS[deed];
  return others > 0 ? `${all} you ${did}` : `${all}, ${kind === 'artist' ? 'who' : 'which'} you ${did}`;
}

function link(words: ReasonWords, side: 0 | 1): string {
  const phrase = (words.meaning && LINKS[words.meaning]?.[side]) ?? (side === 1 ? phraseFor(words) : undefined);
  return `${capitalised(phrase ?? (side === 0 && !phraseFor(words) ? `the ${words.property} of` : 'connected with'))} ${seeds(words)}.`;
}

const reasons: Language['reasons'] = {
  sharedFact(words) {
    // "War, like Casablanca" would not read as a genre.
    const isBareGenre =
      words.meaning === 'genre' && words.kind === 'film' && words.isAkin && !/ |film$/i.test(words.value);
    const fact = leadFor(isBareGenre ? { ...words, value: `${words.value} film` } : words);
    if (fact) return `${fact}, like ${seeds(words)}.`;
    const value = words.names[0].includes(words.value) ? '' : ` (${words.value})`;
    return `The same ${words.property}${value} as ${seeds(words)}.`;
  },
  nearValue: (words) =>
    `${words.meaning === 'time' ? 'From around the same time as' : `Close in ${words.property} to`} ${seeds(words)}.`,
  linkFromSeed: (words) => link(words, 0),
  linkToSeed: (words) => link(words, 1),
  sharedAudience(words) {
    const { names, deed = 'CHOSE', turn } = words;
    const isUse = !['LIKE', 'RATING', 'SIMILAR', 'VIEW'].includes(deed);
    if (deed === 'DISLIKE') return `Appeals to the same people as ${seeds(words)}.`;
    // Beside a cart or an item's page, "along with" would pass for one order.
    if (deed === 'CART' || turn % 3 === 2 || (deed === 'SIMILAR' && turn % 3 === 1))
      return `Chosen by the same people as ${seeds(words)}.`;
    if (turn % 3 === 1) return `Often chosen along with ${seeds(words)}.`;

    return isUse
      ? `Popular with people who ${DEEDS[deed]} ${names[0]}, as you did.`
      : `Popular with fans of ${seeds(words)}.`;
  },
  followed: (words) =>
    `People who ${DEEDS[verbOf(words.deed)]} ${words.names[0]} went on to ${INFINITIVES[verbForItem(words)]} this.`,
  sharedPhrase: (words) => `Also mentions “${words.value}”, like ${seeds(words)}.`,
  sharedTopic: (words) => `Also about ${words.value}, like ${seeds(words)}.`,
  sharedWords: (words) => `Described in similar words to ${seeds(words)}.`,
  nextInSeries: (words) => `Comes next after ${seeds(words)}.`,
  boughtTogether: (words) =>
    `Often bought with ${words.deed === 'CART' ? `${words.names[0]}, which is in your cart` : seeds(words)}.`,
  despite: ({ names, deed, rating }) =>
    `You ${deed === 'RATING' ? `gave ${names[0]} a ${number(rating)}` : `${DEEDS[deed ?? 'DISLIKE']} ${names[0]}`}, but people who tried it often choose this.`,
  sharedDetails: (words) => `Has some details in common with ${seeds(words)}.`,
  likeness: (words) =>
    `${!words.isAkin ? 'Suits a taste for' : words.turn % 2 ? 'In the same vein as' : 'Similar to'} ${seeds(words)}.`,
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
  because: ({ anchor, deed = 'CHOSE' }) =>
    deed === 'CART'
      ? `Because you put ${anchor} in your cart`
      : `Because you ${DEEDS[deed === 'RATING' ? 'LIKE' : deed]} ${anchor}`,
  moreOf(words) {
    const { anchor, meaning, property } = words;
    const phrase = meaning && MORE[meaning] !== undefined ? MORE[meaning] : phraseFor(words);
    return phrase === undefined ? `More with the ${property} ${anchor}` : `More ${phrase && `${phrase} `}${anchor}`;
  },
};

export const english: Language = {
  tag: 'en',
  paths,
  reasons,
  titles,
  duration,
  against: (sentence) => `Ranked lower: ${sentence}`,
  name: (name, kind, isNamesake) =>
    `${kind && isNamesake ? `the ${nounFor(kind)} ` : ''}${needsQuotes(name) ? `“${name}”` : name}`,
};
