import { memo } from '../../common/collections.js';
import { VERBS, type SentenceShape, type Verb } from '../../knowledge/definitions/wording.js';
import type { Kind, Meaning } from '../../knowledge/naming/meanings.js';
import type { Wording } from '../paths/path.js';

/** What somebody did to a seed, as a sentence says it. SIMILAR is for the item that others should be like. */
export type Action = Verb | 'LIKE' | 'DISLIKE' | 'VIEW' | 'CART' | 'RATING' | 'SIMILAR';

/** What a sentence is made from, with every node in words. */
export interface Words extends Pick<Wording, 'cause' | 'isLetdown'> {
  /** What a path's sentence begins with, such as "You liked Alien". A reason has none, and ends with its seeds. */
  readonly opening?: string;
  readonly seed: string;
  readonly action?: Action;
  readonly rating: number;
  readonly item?: string;
  readonly value: string;
  /** The property's name, and what it means where that is known. */
  readonly property: string;
  readonly meaning?: Meaning;
  /** How many people a path passes through. A reason gathers several paths, and gives no number. */
  readonly count?: number;
  /** A reason names both of two seeds, and of more it names the first and counts the others. */
  readonly secondSeed?: string;
  readonly otherSeeds?: number;
  /** What sort of thing the seeds are, and whether the item is one too. */
  readonly kind?: Kind;
  readonly isAkin?: boolean;
  /** Chooses among ways to say the same thing, so that neighbouring reasons differ. */
  readonly phrasing?: number;
}

/** The words of one path, which fill every placeholder of a template. */
export interface PathWords extends Words, Pick<Wording, 'condition'> {
  readonly opening: string;
  readonly item: string;
  readonly ancestor: string;
  readonly count: number;
  readonly days: number;
  /** The days in words, such as "4 weeks". */
  readonly interval: string;
}

/** What a reason can say of the items that it rests on, each with the shape whose sentence says it. */
export const CLAIM_SHAPES = {
  sharedFact: 'SHARED_FACT',
  /** They share facts that no sentence may name. */
  sharedDetails: 'SHARED_FACT',
  nearValue: 'NEAR_VALUE',
  linkFromSeed: 'LINK_FROM_SEED',
  linkToSeed: 'LINK_TO_SEED',
  sharedAudience: 'ALSO_CHOSEN',
  /** The same people chose both, though the asker did not like theirs. */
  despite: 'ALSO_CHOSEN',
  likeness: 'LATENT_TASTE',
  sharedWords: 'SHARED_WORDS',
  followed: 'CHOSEN_NEXT',
  nextInSeries: 'NEXT_IN_SERIES',
  boughtTogether: 'BOUGHT_TOGETHER',
} as const;
export type Claim = keyof typeof CLAIM_SHAPES;

/** The shapes that word both a path and a reason. */
export type SeedShape = (typeof CLAIM_SHAPES)[Claim] | 'ALSO_CHOSEN_AGAINST' | 'SHARED_PHRASE' | 'SHARED_TOPIC';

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

export interface TitleWords extends Pick<Words, 'action' | 'property' | 'meaning'> {
  readonly anchor: string;
}

/** For a sentence about what people do with an item, which an opinion or a click does not tell. */
export const verbOf = (action?: Action): Verb => VERBS.find((verb) => verb === action) ?? 'CHOSE';

/** Nobody listens to a film because they listened to a band. */
export const verbForItem = ({ action, isAkin }: Words): Verb => (isAkin ? verbOf(action) : 'CHOSE');

/** The built-in sentences of one language. */
export interface Language {
  /** As BCP 47 has it. */
  readonly tag: string;
  readonly sentences: { [Shape in SentenceShape]: (words: Shape extends SeedShape ? Words : PathWords) => string };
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
  };
}

/** "Godfather, The" would read as two names, and "Mamma Mia!" as the end of the sentence. */
export const needsQuotes = (name: string): boolean => /, |[?!]$/.test(name);

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
