import { badInput, quoted } from '../../common/errors.js';
import { INTERACTION_KINDS } from './feedback.js';

/** What a path starts from: feedback, an interest, or the item that others should be like. */
const CAUSES = [
  ...INTERACTION_KINDS,
  'INTEREST',
  'DISINTEREST',
  'LEARNED_INTEREST',
  'LEARNED_DISINTEREST',
  'INFERRED_INTEREST',
  'INFERRED_DISINTEREST',
  'SIMILAR',
] as const;
export type Cause = (typeof CAUSES)[number];

/** What a CONSUME event can be said to have been. */
export const VERBS = ['BOUGHT', 'WATCHED', 'READ', 'LISTENED', 'PLAYED', 'USED', 'VISITED', 'CHOSE'] as const;
export type Verb = (typeof VERBS)[number];

/** Each shape of path has its own sentence. OPENING is the clause that most of them begin with. */
const SENTENCE_SHAPES = [
  'OPENING',
  'SHARED_FACT',
  'NEAR_VALUE',
  'LINK_FROM_SEED',
  'LINK_TO_SEED',
  'INTEREST_IN_ITEM',
  'INTEREST',
  'NARROWER_INTEREST',
  'BROADER_INTEREST',
  'RELATED_INTEREST',
  'ALSO_CHOSEN',
  'ALSO_CHOSEN_AGAINST',
  'LATENT_TASTE',
  'SHARED_PHRASE',
  'SHARED_TOPIC',
  'SHARED_WORDS',
  'CHOSEN_NEXT',
  'NEXT_IN_SERIES',
  'BOUGHT_TOGETHER',
  'OWN_HABIT',
  'COMMON_HABIT',
  'CHOSEN_BEFORE',
  'SEEN_BEFORE',
  'SIMILAR_CONTEXT',
  'SIMILAR_PROFILE',
  'SHARED_ATTRIBUTE',
  'SHARED_INTEREST',
  'FRIENDS',
  'CIRCLE',
  'GROUP_LIKES',
  'GROUP_DISLIKES',
  'MAPPED_FEATURE',
  'SHARED_ABSTRACTION',
  'RATED_ALIKE',
  'RATED_HIGHER',
  'RATED_LOWER',
  'ATTRIBUTE_RATED_HIGHER',
  'ATTRIBUTE_RATED_LOWER',
  'PREFERENCE',
  'AVOIDANCE',
  'POPULAR',
  'TRENDING',
  'RISING',
  'LATEST_CHOICE',
  'NEW',
  'MATCHES_SEARCH',
  'UNTRIED',
  'SURPRISE',
  'UNNAMED_LIKENESS',
  'UNNAMED_SEED',
  'UNNAMED_INTEREST',
  'FEATURED',
  'HELD_BACK',
] as const;
export type SentenceShape = (typeof SENTENCE_SHAPES)[number];

/** No path has these any more, but stored settings may have templates for them. */
const RETIRED_SHAPES = ['SIMILAR_TASTE', 'SIMILAR_TASTE_LINK', 'SIMILAR_TASTE_FACT', 'OVERALL_TASTE'] as const;
export type TemplateShape = SentenceShape | (typeof RETIRED_SHAPES)[number];

const PLACEHOLDERS = [
  'opening',
  'seed',
  'item',
  'property',
  'value',
  'ancestor',
  'count',
  'rating',
  'days',
  'interval',
  'condition',
] as const;
export type Placeholder = (typeof PLACEHOLDERS)[number];

export const PLACEHOLDER = /\{(\w*)\}/g;

export interface SentenceSelector {
  readonly language: string;
  readonly shape: TemplateShape;
  readonly predicate?: string;
  readonly cause?: Cause;
}

export const sentenceKey = ({ language, shape, predicate = '', cause }: SentenceSelector): string =>
  `${language.toLowerCase()} ${shape} ${cause ?? ''} ${predicate}`;

export function readSentenceKey(key: string): SentenceSelector {
  const [language, shapeName, causeName, predicate] = key.split(' ');
  const shape = [...SENTENCE_SHAPES, ...RETIRED_SHAPES].find((known) => known === shapeName);
  if (!shape || !/^[a-z]+(-[a-z\d]+)*$/.test(language)) throw badInput('a sentence needs a language tag and a shape');
  return { language, shape, cause: CAUSES.find((known) => known === causeName), predicate: predicate || undefined };
}

export function checkSentence(key: string, template: string): void {
  const allowed: readonly string[] = PLACEHOLDERS.slice(readSentenceKey(key).shape === 'OPENING' ? 1 : 0);
  if (template.trim() === '') throw badInput('a sentence cannot be empty');
  for (const [placeholder, name] of template.matchAll(PLACEHOLDER)) {
    if (!allowed.includes(name)) throw badInput(`${quoted(placeholder)} is not one of {${allowed.join('}, {')}}`);
  }
}
