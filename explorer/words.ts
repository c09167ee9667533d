import type { FeedbackKind, PathKind, Strategy } from '../client/index.js';

export const KINDS: Record<PathKind, string> = {
  INTEREST: 'Interests',
  SHARED_FACT: 'Shared facts',
  DIRECT_LINK: 'Direct links',
  SHARED_WORDS: 'Shared words',
  SEQUENCE: 'What comes next',
  BOUGHT_TOGETHER: 'Bought together',
  REPEAT: 'Again',
  SIMILAR_TASTE: 'Similar taste',
  SIMILAR_PROFILE: 'Similar people',
  SOCIAL: 'Friends',
  RULE: 'Rules',
  PREFERENCE: 'Preferences',
  POPULAR: 'Popularity',
  SURPRISE: 'Surprise',
  NEW: 'New',
  SEARCH: 'Search',
  FEATURED: 'Featured',
};

export const STRATEGIES: Record<Strategy, string> = {
  AUTO: 'Everything',
  INTEREST_PATHS: 'Interests',
  TAXONOMY: 'Taxonomy',
  CONTENT: 'Content',
  COLLABORATIVE: 'Similar taste',
  RESOURCE_CONTEXT: 'Resource contexts',
  DEMOGRAPHIC: 'Similar people',
  AGAIN: 'Again',
  TRENDING: 'Trending',
  NEW: 'New',
  POPULAR: 'Popularity',
};

export const ACTIONS: Record<FeedbackKind, string> = {
  LIKE: 'liked',
  DISLIKE: 'disliked',
  VIEW: 'viewed',
  CONSUME: 'bought or used',
  RATING: 'rated',
  CART: 'put in the cart',
  RETURN: 'returned',
};

const WRITTEN_SOURCES = new Map([
  ['_mutations', 'Feedback and facts from the API'],
  ['_upserts', 'Items and users from the API'],
]);

export const isWritten = (source: string): boolean => WRITTEN_SOURCES.has(source);

/** semrec's own sources begin with an underscore. */
export const sourceName = (source: string): string =>
  WRITTEN_SOURCES.get(source) ?? (source.startsWith('_found-') ? 'Found by enrichment' : source);

/** What tells a thing from the others of its name, if there are any. */
export function hintFor<T extends { id: string; label: string }>(thing: T, all: readonly T[]): string | undefined {
  const isTwin = ({ id, label }: T) => id !== thing.id && label.toLowerCase() === thing.label.toLowerCase();
  if (!all.some(isTwin)) return undefined;
  const tail = thing.id.split(/[/#]/).at(-1) ?? '';
  return (
    /^\w+(?=:)/.exec(tail)?.[0].toLowerCase() ??
    /\((.+)\)$/.exec(tail)?.[1].replaceAll('_', ' ') ??
    tail.replaceAll('_', ' ')
  );
}

/** GraphQL speaks of variables and types, of which whoever fills in a form knows nothing. */
export const inPlainWords = (message: string): string =>
  message
    .replace(/^Variable "\$\w+" got invalid value .*?(?: at "\w+\.([^"]+)")?; (?=[A-Z][^;]*$)/s, (_, path?: string) =>
      path ? `${path}: ` : '',
    )
    .replace(/Field ("\w+") is not defined by type "\w+"/, 'There is no key $1')
    .replace(/Field ("\w+") of required type "[^"]+" was not provided/, 'The key $1 is missing');

/** Years have no separator. */
export const figure = (value: string | number | boolean): string =>
  typeof value === 'number' ? value.toLocaleString('en', { useGrouping: Math.abs(value) >= 10_000 }) : String(value);

export const dateTime = (time: string): string =>
  new Date(time).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** `musicComposer` and `topic_interest` as words. */
export const inWords = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const signed = (number: number): string => `${number < 0 ? '−' : '+'}${Math.abs(number).toFixed(2)}`;

export const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Feedback is said as what the person did. */
export const linkName = (predicate: string): string =>
  Object.hasOwn(ACTIONS, predicate) ? ACTIONS[predicate as FeedbackKind] : inWords(predicate);
