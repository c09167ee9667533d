import { registerEnumType } from 'type-graphql';
import type { TableKind } from '../src/ingest/tables/options.js';
import type { RequirementRelation } from '../src/knowledge/definitions/constraint.js';
import { FEEDBACK_KINDS, type FeedbackKind, type InteractionKind } from '../src/knowledge/definitions/feedback.js';
import type { Arm } from '../src/knowledge/definitions/list-id.js';
import type { DateOrder, DecimalMark, QuoteStyle, RowMeaning } from '../src/knowledge/definitions/mapping.js';
import type { MatchStatus } from '../src/knowledge/definitions/match.js';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { AttributeUse, PropertyRole } from '../src/knowledge/definitions/roles.js';
import type { RowKind } from '../src/knowledge/definitions/scenario.js';
import type { Strategy } from '../src/knowledge/definitions/strategy.js';
import type { IdScheme } from '../src/knowledge/definitions/web-source.js';
import type { Cause, TemplateShape, Verb } from '../src/knowledge/definitions/wording.js';
import type { SplitName } from '../src/learn/evaluation/splits.js';
import type { Verdict } from '../src/learn/experiments/comparison.js';
import type { Origin } from '../src/recommend/paths/path.js';
import type { ValueType } from '../src/recommend/results/domain.js';
import type { TrainingState } from '../src/serve/engine/trainer.js';

/** The compiler sees to it that every member of the engine's type is here, with a description. */
function describedEnum<T extends string>(
  name: string,
  description: string,
  members: Record<T, string>,
  nameOf = (member: string) => member.toUpperCase().replace('-', '_'),
): Record<string, T> {
  const entries = Object.entries<string>(members);
  const values = Object.fromEntries(entries.map(([member]) => [nameOf(member), member as T]));
  const valuesConfig = Object.fromEntries(
    entries.map(([member, meaning]) => [nameOf(member), { description: meaning }]),
  );
  registerEnumType(values, { name, description, valuesConfig });
  return values;
}

export const PathKindEnum = describedEnum<PathKind>('PathKind', 'The families of paths that make up a score.', {
  INTEREST: "From one of the user's interests, through categories, to an item's annotation.",
  SHARED_FACT: 'From an item that the user knows, through something that both items have.',
  DIRECT_LINK: 'From an item that the user knows, by a fact that links the two, such as a sequel.',
  SHARED_WORDS: 'From an item that the user knows, through the words that both are described with.',
  SEQUENCE: 'From one of the user’s latest items, to what people chose next or to the next of its series.',
  BOUGHT_TOGETHER: 'From an item in the cart, through the people who ordered both together.',
  REPEAT: 'To an item that the user has had, and is likely to want again.',
  SIMILAR_TASTE: 'Through a group of people whose feedback resembles the user’s.',
  SIMILAR_PROFILE: 'Through a group of people who share attributes or interests with the user.',
  SOCIAL: 'Through a group of the people whom the user knows or follows.',
  RULE: 'Through a rule about the user’s group, or one that leads from an item that they know to another domain.',
  PREFERENCE: 'Through a preference of the request that the item meets.',
  POPULAR: 'How many people chose the item. It has no steps.',
  SURPRISE: 'What lifts a new or little-rated item onto the page. It has no steps.',
  NEW: 'That the item is among the newest. It has no steps, and no weight.',
  SEARCH: 'How well the item matches the `search`. It has no steps.',
  FEATURED: 'A pin or a boost of the scenario. It has no steps.',
});

export const OriginEnum = describedEnum<Origin>('Origin', 'How something came to be known.', {
  STATED: "The user's own interest or feedback.",
  ASSERTED: 'An imported or written fact.',
  FETCHED: 'From a remote document, which `source` names.',
  INFERRED: 'Derived by a rule or through a taxonomy.',
  LEARNED:
    "Derived from behaviour: for an interest the user's own, and for a step several people's. A step may pass through a group, never through another person.",
});

export const StrategyEnum = describedEnum<Strategy>(
  'Strategy',
  'Which paths count. All but AUTO and NEW give raw path weights.',
  {
    AUTO: 'Every kind of path, blended. Popular items fill the list where nothing else reaches.',
    INTEREST_PATHS: 'INTEREST paths alone.',
    TAXONOMY: 'How well the item’s concepts match stated, learned and inferred interests.',
    CONTENT: 'SHARED_FACT, SHARED_WORDS and DIRECT_LINK paths, and rules between items.',
    COLLABORATIVE: 'SIMILAR_TASTE paths alone.',
    RESOURCE_CONTEXT:
      'What is connected to the users whose surroundings in the graph resemble this one’s. It needs no feedback.',
    DEMOGRAPHIC: 'SIMILAR_PROFILE paths alone.',
    AGAIN: 'What the person has had, and is likely to want again.',
    TRENDING: 'Rising now, against its own past.',
    NEW: 'New in the catalogue, in the order that suits the person.',
    POPULAR: 'Popularity alone.',
  },
);

const INTERACTIONS: Record<InteractionKind, string> = {
  VIEW: 'Looked at; `value` is how often.',
  LIKE: 'Liked.',
  DISLIKE: 'Disliked, which counts against similar items.',
  CONSUME: 'Bought, played or used; `value` is how often.',
  RATING: 'Rated with `value`. The upper half of the scale counts as liked, and the rest as only seen.',
  CART: 'Put in the cart, which says more than a view and less than a purchase; `value` is how many.',
};

export const FeedbackKindEnum = describedEnum('FeedbackKind', 'What a user did with an item.', {
  ...INTERACTIONS,
  RETURN: 'Returned, refunded or cancelled. It takes back `value` earlier purchases, or one.',
});

export const CauseEnum = describedEnum<Cause>('PathCause', 'What a path starts from.', {
  ...INTERACTIONS,
  INTEREST: 'An interest with a positive weight.',
  DISINTEREST: 'An interest with a negative weight.',
  LEARNED_INTEREST: 'A concept of items that the user thought well of.',
  LEARNED_DISINTEREST: 'A concept of items that they thought less of.',
  INFERRED_INTEREST: 'A concept whose children or siblings interest the user.',
  INFERRED_DISINTEREST: 'A concept whose children or siblings do not.',
  SIMILAR: 'The item that `similarItems` was asked of.',
});

export const SHAPE_DESCRIPTIONS: Record<TemplateShape, string> = {
  OPENING: 'The clause that fills `{opening}` in the others: "You liked {seed}".',
  SHARED_FACT: '{seed} and {item} both have {value} as their {property}.',
  NEAR_VALUE: '{seed} and {item} both have a {property} that is {value}, such as “about 15,000”.',
  LINK_FROM_SEED: '{item} is the {property} of {seed}.',
  LINK_TO_SEED: '{seed} is the {property} of {item}.',
  INTEREST_IN_ITEM: 'The interest, {seed}, is the item itself.',
  INTEREST: 'The interest, {seed}, is the {property} of {item}.',
  NARROWER_INTEREST: 'The interest, {seed}, includes {value}, the {property} of {item}.',
  BROADER_INTEREST: 'The interest, {seed}, falls under {value}, the {property} of {item}.',
  RELATED_INTEREST:
    'The interest, {seed}, is related to {value}, the {property} of {item}; both may fall under {ancestor}.',
  ALSO_CHOSEN: '{count} people who tried {seed} chose {item}.',
  ALSO_CHOSEN_AGAINST: 'The same, where it counts against {item} because the user disliked {seed}.',
  LATENT_TASTE: '{seed} and {item} suit a similar taste, though nobody need have chosen both.',
  SHARED_PHRASE: 'The texts of {seed} and {item} both mention {value}.',
  SHARED_TOPIC: 'The same, where {value} is prominent enough to be what they are about.',
  SHARED_WORDS: 'The same, where none of the shared words is fit to name.',
  CHOSEN_NEXT: '{count} people went on from {seed} to {item}.',
  NEXT_IN_SERIES: '{item} follows {seed} in {value}.',
  BOUGHT_TOGETHER: '{count} people bought {seed} and {item} in one order.',
  OWN_HABIT: 'The user buys or uses {item} about every {interval}, which is {days} days.',
  COMMON_HABIT: 'The user has had {item}, which people come back to after about {interval}.',
  CHOSEN_BEFORE: 'The user has had {item}.',
  SEEN_BEFORE: 'The user has viewed {item}, or given other feedback that does not leave it out.',
  SIMILAR_TASTE: 'No longer used.',
  SIMILAR_TASTE_LINK: 'No longer used.',
  SIMILAR_TASTE_FACT: 'No longer used.',
  OVERALL_TASTE: 'No longer used.',
  SIMILAR_CONTEXT: '{count} people with a similar resource context are connected to {item}.',
  SIMILAR_PROFILE: '{count} people with similar attributes and interests chose {item}.',
  SHARED_ATTRIBUTE: "{count} people whose {property} is {value}, as the user's is, chose {item}.",
  SHARED_INTEREST: "{count} people who share the user's interest in {value} chose {item}.",
  FRIENDS: 'Some people whom the user knows or follows chose {item}. At least {count} did.',
  CIRCLE: 'The same, with friends of friends.',
  GROUP_LIKES: 'By a rule, people whose {condition} like {item}, whose {property} is {value}.',
  GROUP_DISLIKES: 'The same for a dislike.',
  MAPPED_FEATURE: 'A rule leads from {seed}, perhaps by its {condition}, to {value}, the {property} of {item}.',
  SHARED_ABSTRACTION: 'A rule leads from {seed} through {value} to {item}.',
  RATED_ALIKE: 'The {count} people who rated both {seed} and {item} tend to rate them alike.',
  RATED_HIGHER: '{count} people whose ratings correlate with the user’s rated {item} above its baseline.',
  RATED_LOWER: 'The same, below it.',
  ATTRIBUTE_RATED_HIGHER: '{count} people whose {property} is {value} rated {item} above its baseline.',
  ATTRIBUTE_RATED_LOWER: 'The same, below it.',
  PREFERENCE: '{item} meets {condition}, a preference.',
  AVOIDANCE: '{item} meets {condition}, a preference with a negative weight.',
  SURPRISE: '{item} is offered as a surprise.',
  POPULAR: '{count} people chose {item}.',
  TRENDING: '{count} people chose {item} lately.',
  RISING: '{count} people chose {item} lately, which is more than before.',
  NEW: '{item} is among the newest.',
  MATCHES_SEARCH: '{item} matches the search.',
  LATEST_CHOICE: '{item} is the latest choice of {count} people.',
  UNTRIED: 'Nobody has chosen {item} yet.',
  UNNAMED_LIKENESS: '{seed} and {item} are alike in something that the caller may not see.',
  UNNAMED_SEED: '{item} is like an item of the user’s that has been hidden or deleted.',
  UNNAMED_INTEREST: 'An interest leads to {item} through something that the caller may not see.',
  FEATURED: '{item} meets a preference that the caller may not see.',
  HELD_BACK: 'The same, for a preference with a negative weight.',
};
export const SentenceShapeEnum = describedEnum(
  'SentenceShape',
  'The sentences that a path can have.',
  SHAPE_DESCRIPTIONS,
);

export const PropertyRoleEnum = describedEnum<PropertyRole>('PropertyRole', 'What a property is used for.', {
  FEATURE: 'Its values give reasons.',
  FILTER: 'For narrowing lists down; never a reason.',
  DISPLAY: 'For showing; never a reason.',
  PRIVATE: 'For the admin alone; never a reason.',
  BROADER: 'Leads from a topic to a broader one, as `skos:broader` does.',
  NARROWER: 'Leads from a topic to a narrower one, as `skos:narrower` does.',
});

export const AttributeUseEnum = describedEnum<AttributeUse>('AttributeUse', 'What a person’s attribute is used for.', {
  IGNORED: 'It counts in no score. The default for religion, ethnicity, health, sexuality, politics and the like.',
  COUNTED: 'It counts in scores, and no sentence names it. The default for all others.',
  NAMED: 'It counts, and a person’s own sentences may name it.',
});

export const RelationEnum = describedEnum<RequirementRelation>(
  'Relation',
  'How an item’s value must stand to a user’s.',
  {
    AT_MOST: 'No more than it; of several, the lowest.',
    AT_LEAST: 'No less than it; of several, the highest.',
    ONE_OF: 'Equal to any of them.',
    NONE_OF: 'Equal to none of them.',
    CONTAINS: 'Has each of them in its text.',
    WITHIN: 'Any of them, or a narrower concept.',
  },
);

export const ValueTypeEnum = describedEnum<ValueType>('ValueType', 'What a property’s values are.', {
  TEXT: 'Texts.',
  NUMBER: 'Numbers.',
  DATE: 'Dates or moments.',
  BOOLEAN: 'True or false.',
  RESOURCE: 'Links to other things.',
});

export const TrainingStateEnum = describedEnum<TrainingState>('TrainingState', 'Where training stands.', {
  UNTRAINED: 'There is no model. Ranking works, with the usual blend.',
  RUNNING: 'A new model is being made. The last one serves meanwhile.',
  READY: 'The last run succeeded.',
  FAILED: 'The last run failed. The model before it still serves.',
});

export const ArmEnum = describedEnum<Arm>('Arm', 'Who got a list.', {
  PERSONAL: 'Users who got recommendations.',
  HOLDOUT: 'Users who got popular items instead.',
  ANONYMOUS: 'Requests that named no user, which are never held out.',
});

export const RowKindEnum = describedEnum<RowKind>(
  'RowKind',
  'What a row shows, where that is not the person’s own list.',
  {
    LIKE_OWN_ITEM: 'What is like one of their latest items: "Because you watched Alien".',
    MORE_OF_OWN_FACT: 'What shares a telling fact with their latest items: "More by Ursula K. Le Guin".',
    SIMILAR_ITEMS: 'What is like the `item` of the page.',
    BOUGHT_TOGETHER: 'What shares orders with the `item` of the page.',
  },
);

export const VerdictEnum = describedEnum<Verdict>('Verdict', 'How a variant does beside the control.', {
  BETTER: 'The whole interval is above zero.',
  WORSE: 'The whole interval is below zero.',
  NO_DIFFERENCE: 'The interval has zero in it, and stays within a tenth of the control’s value.',
  TOO_EARLY: 'Too early to tell: there are few users, or the interval is still wide.',
});

export const SplitEnum = describedEnum<SplitName>('Split', 'Which feedback an evaluation hides.', {
  random: 'A fifth of it.',
  time: 'The newest fifth.',
  replay: 'The newest fifth, which then arrives as it did, while each list is asked for just before its choice.',
  'new-user': 'For a quarter of users, all but three likes.',
  'new-item': 'All of it on a fifth of the items.',

  'next-item': 'What each user chose last, where it was new to them.',
  basket: 'All that each user chose last, such as an order, with what they had had before.',
  cart: 'Each user’s last order, of which all but one item is given as a cart.',
  given: 'For the last fifth of users, all but five items.',
});

export const TableKindEnum = describedEnum<TableKind>('TableKind', 'What the rows of a table are.', {
  feedback: 'Events.',
  items: 'Items and their properties.',
  users: 'Users and their attributes.',
  interests: 'Users’ topics.',
  taxonomy: 'Lines of `A > B > C`.',
});

export const DateOrderEnum = describedEnum<DateOrder>('DateOrder', 'How to read 01/02/2026.', {
  dmy: 'The day comes first.',
  mdy: 'The month comes first.',
});

export const DecimalMarkEnum = describedEnum<DecimalMark>(
  'DecimalMark',
  'What comes before the decimals.',
  { '.': 'As in 1,234.5.', ',': 'As in 1.234,5.' },
  (mark) => (mark === '.' ? 'POINT' : 'COMMA'),
);

export const VerbEnum = describedEnum<Verb>('Verb', 'What a sentence calls a CONSUME event.', {
  BOUGHT: 'You bought it.',
  WATCHED: 'You watched it.',
  READ: 'You read it.',
  LISTENED: 'You listened to it.',
  PLAYED: 'You played it.',
  USED: 'You used it.',
  VISITED: 'You visited it.',
  CHOSE: 'You chose it.',
});

export const MatchStatusEnum = describedEnum<MatchStatus>('MatchStatus', 'Where the search for an item stands.', {
  LINKED: 'It has a link.',
  DOUBTFUL: 'It has candidates, which wait for you to accept one or reject them.',
  REJECTED: 'You have rejected all that was found.',
  NOT_FOUND: 'Nothing was found.',
});

export const IdSchemeEnum = describedEnum<IdScheme>('IdScheme', 'A kind of identifier by which items are linked.', {
  IMDB: 'Such as tt0083658.',
  TMDB_MOVIE: 'The number of a film at The Movie Database.',
  TMDB_TV: 'The number of a series there.',
  ISBN: 'Of either length.',
  MUSICBRAINZ: 'Of an artist, a release, a recording or a work.',
  WIKIPEDIA: 'The address of an article in another language than English.',
});

export const QuoteStyleEnum = describedEnum<QuoteStyle>('QuoteStyle', 'How a quote inside a quoted cell is written.', {
  doubled: 'Twice.',
  backslash: 'After a backslash.',
  none: 'Quotes are text like any other.',
});

export const RowMeaningEnum = describedEnum<RowMeaning>('RowMeaning', 'What a row of feedback is taken for.', {
  ...(Object.fromEntries(FEEDBACK_KINDS.map((kind) => [kind, `Feedback of the kind ${kind}.`])) as Record<
    FeedbackKind,
    string
  >),
  SKIP: 'Nothing: it is passed over.',
});
