import { textIn, type Sentence } from '../../knowledge/definitions/localized.js';
import type { Cause, SentenceShape } from '../../knowledge/definitions/wording.js';
import { propertyName } from '../../knowledge/index/identity/property-names.js';
import type { FactGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { DEFAULT_LANGUAGE, fallbacksOf } from '../../knowledge/rdf/language.js';
import type { Step, Wording } from '../paths/path.js';
import { ratingOf, type Profile, type Seed } from '../profile/profile.js';
import { english } from './english.js';
import { german } from './german.js';
import { glossaryOf } from './glossary.js';
import type { Claim, Deed, Language, PathWords, ReasonWords } from './language.js';
import type { ReasonGroup } from './reasons.js';
import { filled, hasGaps, storedTemplate } from './templates.js';

const LANGUAGES: Partial<Record<string, Language>> = Object.fromEntries([english, german].map((one) => [one.tag, one]));

/** A longer reason names only its first item, and leaves out what the person did. */
const LONGEST = 140;

const builtIn = (language = DEFAULT_LANGUAGE) => LANGUAGES[language] ?? LANGUAGES[fallbacksOf(language).at(-1) ?? ''];

export const spoken = (language?: string) => builtIn(language) ?? english;

/** A title that ends in a question mark needs no full stop. */
const closed = (sentence: string) =>
  /[.?!]/.test(sentence.charAt(sentence.length - 2)) && sentence.endsWith('.') ? sentence.slice(0, -1) : sentence;

/** What is said in place of a fact that no sentence may name. The steps still show it. */
const WITHOUT_FACT: Partial<Record<SentenceShape, SentenceShape>> = {
  SHARED_FACT: 'UNNAMED_LIKENESS',
  NEAR_VALUE: 'UNNAMED_LIKENESS',
  PREFERENCE: 'FEATURED',
  AVOIDANCE: 'HELD_BACK',
};

/** A use that was part of an order was a purchase, whatever else people do with such things. */
export function deedOf(graph: UserItemGraph, cause: Cause | undefined, seed: Node, event?: Row): Deed | undefined {
  if (cause !== 'CONSUME') return cause?.endsWith('INTEREST') ? undefined : (cause as Deed | undefined);
  const { verb, isChosen } = glossaryOf(graph).kindOfItem(seed);
  return !isChosen && event !== undefined && graph.events.order.get(event) ? 'BOUGHT' : verb;
}

function wordsOf(graph: UserItemGraph, wording: Wording, language?: string): PathWords {
  const { cause, isLetdown, condition, predicate, seed, count = NaN, rating = NaN, days = NaN } = wording;
  const label = (node?: Node) => (node === undefined ? '' : graph.resources.label(node, language));
  const words = {
    cause,
    isLetdown,
    condition,
    count,
    rating,
    days,
    interval: Number.isNaN(days) ? '' : spoken(language).duration(days),
    deed: deedOf(graph, cause, seed ?? NONE, wording.event),
    seed: label(seed),
    item: label(wording.item),
    value: label(wording.value),
    ancestor: label(wording.ancestor),
    property: predicate === undefined ? '' : glossaryOf(graph).propertyName(predicate, language),
    meaning: predicate === undefined ? undefined : glossaryOf(graph).meaningOf(predicate),
    opening: '',
  };
  const template = openingTemplate(graph, wording, language);
  if (seed) words.opening = template ? filled(template.text, words) : spoken(language).paths.OPENING(words);
  return words;
}

const hasTemplates = ({ settings }: Statements) => settings.section('sentence').size > 0;

const templateFor = (graph: FactGraph, wording: Wording, language?: string) =>
  hasTemplates(graph) ? storedTemplate(graph, wording, language, builtIn(language) !== undefined) : undefined;

const openingTemplate = (graph: FactGraph, wording: Wording, language?: string) =>
  templateFor(graph, { ...wording, shape: 'OPENING' }, language);

export function pathSentence(graph: UserItemGraph, wording: Wording, language?: string): Sentence {
  const { shape, predicate, value } = wording;
  const ownWords = textIn(wording.ownWords, language);
  if (ownWords) return ownWords;
  const words = wordsOf(graph, wording, language);
  const template = templateFor(graph, wording, language);
  if (template && !(wording.isRedacted && hasGaps(template.text, words)))
    return { ...template, text: closed(filled(template.text, words)) };
  const plainer = WITHOUT_FACT[shape];
  const isUnfit =
    plainer &&
    predicate !== undefined &&
    !glossaryOf(graph).isFitToName(predicate, shape === 'SHARED_FACT' ? value : undefined);
  const { paths, tag } = spoken(language);
  return { text: closed(paths[isUnfit ? plainer : shape](words)), language: tag };
}

/** What several seeds have in common: all that the sentence can say was done to each of them. */
function commonDeed(graph: UserItemGraph, seeds: readonly Seed[]): Deed | undefined {
  const deeds = seeds.map(({ kind, item, event }) => deedOf(graph, kind, item, event));
  if (seeds.length === 1) return deeds[0];
  const opinions = deeds.map((deed, n) => (deed !== 'RATING' ? deed : seeds[n].weight > 0 ? 'LIKE' : 'DISLIKE'));
  return opinions.every((deed) => deed === opinions[0]) ? opinions[0] : undefined;
}

/** The name of a seed, in a sentence about an item that may be called the same. */
function nameBeside(graph: UserItemGraph, seed: Node, item: Node, language?: string): string {
  const glossary = glossaryOf(graph);
  const { kind } = glossary.kindOfItem(seed);
  const short = glossary.nameOf(seed, language);
  if (short !== glossary.nameOf(item, language)) return spoken(language).name(short, kind);
  const label = graph.resources.label(seed, language);
  return spoken(language).name(label, kind, label === short && kind !== glossary.kindOfItem(item).kind);
}

const PHRASE_CLAIMS: Partial<Record<SentenceShape, Claim>> = {
  SHARED_TOPIC: 'sharedTopic',
  SHARED_PHRASE: 'sharedPhrase',
};

/** A reason for an item, as it stands on a page. */
export interface PlacedReason {
  readonly item: Node;
  readonly group: ReasonGroup;
  /** Chooses among ways to say the same thing. */
  readonly turn: number;
  /** Of the lead path, as the customer may have it. */
  leadWording(): Wording;
}

/** Where the admin has a template for the lead path, or for its opening, the reason is said in their words. */
export function reasonSentence(
  graph: UserItemGraph,
  profile: Profile,
  reason: PlacedReason,
  language?: string,
): Sentence {
  const { lead, bundles, salience, contribution } = reason.group;
  // Which phrase two texts share is worked out only for the reasons that are shown.
  const phrase = reason.group.claim === 'sharedWords' ? reason.leadWording() : undefined;
  const claim = phrase ? (PHRASE_CLAIMS[phrase.shape] ?? 'sharedWords') : reason.group.claim;
  const isTheirs = (wording: Wording) =>
    templateFor(graph, wording, language) ?? openingTemplate(graph, wording, language);
  if (!claim || (hasTemplates(graph) && isTheirs(reason.leadWording())))
    return pathSentence(graph, reason.leadWording(), language);

  const glossary = glossaryOf(graph);
  const { reasons, name, against, tag } = spoken(language);
  const seeds = bundles.map(({ anchor }) => profile.seeds.get(anchor)).filter((seed) => seed !== undefined);
  const propertyPath = salience > 0 ? graph.features.propertyPath.get(lead.feature) : NONE;
  const meaning = propertyPath ? glossary.meaningOf(propertyPath) : undefined;
  const named = propertyPath ? graph.features.value.get(lead.feature) : phrase?.value;
  const value = named ? glossary.nameOf(named, language) : '';
  const { kind } = glossary.kindOfItem(seeds[0].item);
  const names = seeds
    .slice(0, seeds.length === 2 ? 2 : 1)
    .map(({ item }) => nameBeside(graph, item, reason.item, language));
  const words: ReasonWords = {
    names,
    others: seeds.length - names.length,
    kind: seeds.every(({ item }) => glossary.kindOfItem(item).kind === kind) ? kind : undefined,
    isAkin: kind === glossary.kindOfItem(reason.item).kind,
    deed: commonDeed(graph, seeds),
    rating: ratingOf(graph, seeds[0]) ?? NaN,
    value: meaning === 'basis' ? name(value, 'book') : value,
    property: propertyPath ? glossary.propertyName(propertyPath, language) : '',
    meaning,
    turn: reason.turn,
  };
  const whole = reasons[claim](words);
  if (contribution < 0) return { text: against(whole), language: tag };
  // Without what they did, a dislike would read as a like.
  const mayShorten = whole.length > LONGEST && seeds[0].weight > 0;
  const text = mayShorten ? reasons[claim]({ ...words, names: names.slice(0, 1), others: 0, deed: undefined }) : whole;
  return { text: closed(text), language: tag };
}

/** For a chain that has no template: each of its facts, the way round that it was stated. It is always English. */
export function sentenceForSteps(graph: FactGraph, steps: readonly Step[], language?: string): string {
  const clauses = steps.map(({ from, predicate, to, inverse }) => {
    const [subject, object] = (inverse ? [to, from] : [from, to]).map((node) => graph.resources.label(node, language));
    return `${subject} ${STEP_VERBS.get(graph.roles.words(predicate)) ?? `has the ${propertyName(graph, predicate, language)}`} ${object}`;
  });
  return `${clauses.join('; ')}.`;
}

const STEP_VERBS = new Map(
  Object.entries({
    like: 'liked',
    dislike: 'disliked',
    view: 'viewed',
    consume: 'chose',
    cart: 'put in the cart',
    rating: 'rated',
    'topic interest': 'is interested in',
    'not interested in': 'is not interested in',
    broader: 'falls under',
    'sub class of': 'falls under',
    narrower: 'includes',
    subject: 'is filed under',
    starring: 'stars',
    'based on': 'is based on',
    'exact match': 'matches',
  }),
);
