import { memo } from '../../common/collections.js';
import { VERBS, type Verb } from '../../knowledge/definitions/verbs.js';
import type { SentenceShape } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import type { Wording } from '../paths/path.js';
import type { PathClaim } from '../paths/weighted-path.js';

/** What somebody did to an item, as a sentence says it. SIMILAR is for the item that others should be like. */
export type Deed = Verb | 'LIKE' | 'DISLIKE' | 'VIEW' | 'CART' | 'RATING' | 'SIMILAR';

/** A path's wording with every node in words. */
export interface PathWords extends Pick<Wording, 'cause' | 'isLetdown' | 'condition'> {
  readonly deed?: Deed;
  readonly seed: string;
  readonly item: string;
  readonly value: string;
  readonly ancestor: string;
  /** The property's name, and what it means where that is known. */
  readonly property: string;
  readonly meaning?: Meaning;
  readonly count: number;
  readonly rating: number;
  readonly days: number;
  /** The days in words, such as "4 weeks". */
  readonly interval: string;
  /** The clause that most sentences begin with, which the admin may have replaced. */
  readonly opening: string;
}

/** What a reason says of the items that it rests on. */
export type Claim =
  /** They share a fact with the item, or have a number or a date near its own. */
  | 'sharedFact'
  | 'nearValue'
  /** A fact of the first names the item, or the other way round. */
  | 'linkFromSeed'
  | 'linkToSeed'
  /** The same people chose both, though the asker did not like theirs. */
  | 'despite'
  /** They share facts that no sentence may name. */
  | 'sharedDetails'
  /** Their texts share a phrase, which is what both are about or is only mentioned. */
  | 'sharedTopic'
  | 'sharedPhrase'
  | PathClaim;

export interface ReasonWords extends Pick<PathWords, 'value' | 'property' | 'meaning' | 'rating'> {
  /** Of one item, or of two. */
  readonly names: readonly string[];
  /** How many more there are. */
  readonly others: number;
  readonly kind?: Kind;
  /** Whether they are the same sort of thing as the item. */
  readonly isAkin: boolean;
  /** Undefined where the asker did different things to them, or where the sentence must be short. */
  readonly deed?: Deed;
  /** Chooses among ways to say the same thing, so that neighbouring reasons differ. */
  readonly turn: number;
}

/** What a row of a page holds. */
export type Topic =
  | 'forYou'
  | 'popular'
  | 'trending'
  | 'newest'
  | 'again'
  | 'cart'
  /** These are of an anchor: the item of the page, an item of the person's own, or a fact of such items. */
  | 'similar'
  | 'companions'
  | 'because'
  | 'moreOf';

export interface TitleWords extends Pick<PathWords, 'deed' | 'property' | 'meaning'> {
  readonly anchor: string;
}

/** For a sentence about what people do with an item, which an opinion or a click does not tell. */
export const verbOf = (deed?: Deed): Verb => VERBS.find((verb) => verb === deed) ?? 'CHOSE';

/** Nobody listens to a film because they listened to a band. */
export const verbForItem = ({ deed, isAkin }: ReasonWords): Verb => (isAkin ? verbOf(deed) : 'CHOSE');

/** The built-in sentences of one language. */
export interface Language {
  /** As BCP 47 has it. */
  readonly tag: string;
  readonly paths: Record<SentenceShape, (words: PathWords) => string>;
  readonly reasons: Record<Claim, (words: ReasonWords) => string>;
  readonly titles: Record<Topic, (words: TitleWords) => string>;
  readonly duration: (days: number) => string;
  /** Marks a reason that lowers the score. */
  readonly against: (sentence: string) => string;
  /** A name as it stands in a sentence. With `isNamesake`, it has to say what sort of thing is meant. */
  readonly name: (name: string, kind?: Kind, isNamesake?: boolean) => string;
}

/** What fewer people chose is not called popular. */
export const POPULAR_FROM = 5;

/** Small counts are most of what is formatted, and `Intl` takes as long for one as the rest of a sentence. */
const FEW = 1000;

const PERIODS = [
  ['day', 1],
  ['week', 7],
  ['month', 30.4],
  ['year', 365],
] as const;

export function formatsOf(tag: string) {
  const numbers = new Intl.NumberFormat(tag);
  const plurals = new Intl.PluralRules(tag);
  const lists = new Intl.ListFormat(tag);
  const durations = new Map<string, Intl.NumberFormat>();
  const remembered = <T>(format: (number: number) => T) => {
    const known: T[] = [];
    return (number: number) =>
      Number.isInteger(number) && number >= 0 && number < FEW ? (known[number] ??= format(number)) : format(number);
  };
  const number = remembered((value) => numbers.format(value));
  const category = remembered((value) => plurals.select(value));
  return {
    number,
    /** "1 person", "1,200 people" */
    counted: (count: number, one: string, other: string) =>
      `${number(count)} ${category(count) === 'one' ? one : other}`,
    /** "3 days", "4 weeks" */
    duration: (days: number): string => {
      const [unit, length] = PERIODS.findLast(([, least], n) => n === 0 || days >= 2 * least) ?? PERIODS[0];
      return memo(
        durations,
        unit,
        () => new Intl.NumberFormat(tag, { style: 'unit', unit, unitDisplay: 'long' }),
      ).format(Math.round(days / length));
    },
    list: (parts: readonly string[]) => (parts.length === 1 ? parts[0] : lists.format(parts)),
  };
}

/** "Godfather, The" would read as two names, and "Mamma Mia!" as the end of the sentence. */
export const needsQuotes = (name: string): boolean => /, |[?!]$/.test(name);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
