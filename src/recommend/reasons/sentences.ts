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
import { glossaryOf, type Glossary } from './glossary.js';
import {
  CLAIM_SHAPES,
  type Action,
  type Claim,
  type Language,
  type PathWords,
  type SeedShape,
  type Words,
} from './language.js';
import type { ReasonGroup } from './reasons.js';
import { filled, hasGaps, storedTemplate } from './templates.js';

const LANGUAGES: Partial<Record<string, Language>> = Object.fromEntries([english, german].map((one) => [one.tag, one]));

/** A longer reason names only its first item, and leaves out what the person did. */
const LONGEST = 140;

const builtIn = (language = DEFAULT_LANGUAGE) => LANGUAGES[language] ?? LANGUAGES[fallbacksOf(language).at(-1) ?? ''];

export const spoken = (language?: string) => builtIn(language) ?? english;

/** Drops the full stop after a name that ends in a stop or a question mark of its own. */
const closed = (sentence: string) =>
  '.?!'.includes(sentence.charAt(sentence.length - 2)) && sentence.endsWith('.') ? sentence.slice(0, -1) : sentence;

/** What is said in place of a fact that no sentence may name. The steps still show it. */
const WITHOUT_FACT: Partial<Record<SentenceShape, SentenceShape>> = {
  SHARED_FACT: 'UNNAMED_LIKENESS',
  NEAR_VALUE: 'UNNAMED_LIKENESS',
  PREFERENCE: 'FEATURED',
  AVOIDANCE: 'HELD_BACK',
};

/** What the person did to a seed. A use that was part of an order was a purchase, whatever else people do with such things. */
export function actionOf(graph: UserItemGraph, cause: Cause | undefined, seed: Node, event?: Row): Action | undefined {
  if (cause !== 'CONSUME') return cause?.endsWith('INTEREST') ? undefined : (cause as Action | undefined);
  const { verb, isChosen } = glossaryOf(graph).kindOfItem(seed);
  return !isChosen && event !== undefined && graph.events.order.get(event) ? 'BOUGHT' : verb;
}

function pathWords(graph: UserItemGraph, wording: Wording, language?: string): PathWords {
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
    action: actionOf(graph, cause, seed ?? NONE, wording.event),
    seed: label(seed),
    item: label(wording.item),
    value: wording.phrase ?? label(wording.value),
    ancestor: label(wording.ancestor),
    property: predicate === undefined ? '' : glossaryOf(graph).propertyName(predicate, language),
    meaning: predicate === undefined ? undefined : glossaryOf(graph).meaningOf(predicate),
    opening: '',
  };
  if (!seed) return words;
  const template = openingTemplate(graph, wording, language);
  words.opening = template ? filled(template.text, words) : spoken(language).sentences.OPENING(words);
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
  const words = pathWords(graph, wording, language);
  const template = templateFor(graph, wording, language);
  if (template && !(wording.isRedacted && hasGaps(template.text, words)))
    return { ...template, text: closed(filled(template.text, words)) };
  const plainer = WITHOUT_FACT[shape];
  const isUnfit =
    plainer &&
    predicate !== undefined &&
    !glossaryOf(graph).isFitToName(predicate, shape === 'SHARED_FACT' ? value : undefined);
  const { sentences, tag } = spoken(language);
  return { text: closed(sentences[isUnfit ? plainer : shape](words)), language: tag };
}

/** All that a sentence can say was done to each of several seeds. */
function commonAction(graph: UserItemGraph, seeds: readonly Seed[]): Action | undefined {
  const [first, ...rest] = seeds.map(({ kind, item, event, weight }) => {
    const action = actionOf(graph, kind, item, event);
    return action !== 'RATING' ? action : weight > 0 ? 'LIKE' : 'DISLIKE';
  });
  return rest.every((action) => action === first) ? first : undefined;
}

/** The name of a seed, in a sentence about an item that may be called the same. */
function nameBeside(graph: UserItemGraph, glossary: Glossary, seed: Node, item: Node, language?: string): string {
  const { kind } = glossary.kindOfItem(seed);
  const short = glossary.nameOf(seed, language);
  if (short !== glossary.nameOf(item, language)) return spoken(language).name(short, kind);
  const label = graph.resources.label(seed, language);
  return spoken(language).name(label, kind, label === short && kind !== glossary.kindOfItem(item).kind);
}

/** A reason for an item, as it stands on a page. */
export interface PlacedReason {
  readonly item: Node;
  readonly group: ReasonGroup;
  /** Chooses among ways to say the same thing. */
  readonly phrasing: number;
  /** Of the lead path, as the customer may have it. */
  leadWording(): Wording;
}

function reasonWords(graph: UserItemGraph, seeds: readonly Seed[], reason: PlacedReason, language?: string): Words {
  const { item, group } = reason;
  const { claim, lead, salience } = group;
  const glossary = glossaryOf(graph);
  const propertyPath = salience > 0 ? graph.features.propertyPath.get(lead.feature) : NONE;
  const meaning = propertyPath ? glossary.meaningOf(propertyPath) : undefined;
  // Which phrase two texts share is worked out only for the reasons that are shown.
  const phrase = claim === 'sharedWords' ? reason.leadWording().phrase : undefined;
  const value = propertyPath ? glossary.nameOf(graph.features.value.get(lead.feature), language) : (phrase ?? '');
  const first = seeds[0];
  const { kind } = glossary.kindOfItem(first.item);
  const isAlone = seeds.length === 1;
  return {
    isLetdown: claim === 'despite',
    seed: nameBeside(graph, glossary, first.item, item, language),
    secondSeed: seeds.length === 2 ? nameBeside(graph, glossary, seeds[1].item, item, language) : undefined,
    otherSeeds: seeds.length > 2 ? seeds.length - 1 : 0,
    action: isAlone ? actionOf(graph, first.kind, first.item, first.event) : commonAction(graph, seeds),
    rating: ratingOf(graph, first) ?? NaN,
    kind: isAlone || seeds.every((seed) => glossary.kindOfItem(seed.item).kind === kind) ? kind : undefined,
    isAkin: kind === glossary.kindOfItem(item).kind,
    value: meaning === 'basis' ? spoken(language).name(value, 'book') : value,
    property: propertyPath ? glossary.propertyName(propertyPath, language) : '',
    meaning,
    phrasing: reason.phrasing,
  };
}

function shapeOf(claim: Claim, reason: PlacedReason, { action }: Words): SeedShape {
  if (claim === 'sharedAudience' && action === 'DISLIKE') return 'ALSO_CHOSEN_AGAINST';
  const ofText = claim === 'sharedWords' && reason.leadWording().shape;
  return ofText === 'SHARED_TOPIC' || ofText === 'SHARED_PHRASE' ? ofText : CLAIM_SHAPES[claim];
}

const isReworded = (graph: FactGraph, wording: Wording, language?: string) =>
  (templateFor(graph, wording, language) ?? openingTemplate(graph, wording, language)) !== undefined;

/** Says a reason's claim of all its seeds. One that has no claim, or that the admin has reworded, says its lead path. */
export function reasonSentence(
  graph: UserItemGraph,
  profile: Profile,
  reason: PlacedReason,
  language?: string,
): Sentence {
  const { claim, bundles, contribution } = reason.group;
  if (!claim || (hasTemplates(graph) && isReworded(graph, reason.leadWording(), language)))
    return pathSentence(graph, reason.leadWording(), language);

  const { sentences, against, tag } = spoken(language);
  const seeds = bundles.map(({ anchor }) => profile.seeds.get(anchor)).filter((seed) => seed !== undefined);
  const words = reasonWords(graph, seeds, reason, language);
  const say = sentences[shapeOf(claim, reason, words)];
  const whole = say(words);
  if (contribution < 0) return { text: against(whole), language: tag };
  // Without what they did, a dislike would read as a like.
  const mayShorten = whole.length > LONGEST && seeds[0].weight > 0;
  const text = mayShorten ? say({ ...words, secondSeed: undefined, otherSeeds: 0, action: undefined }) : whole;
  return { text: closed(text), language: tag };
}

/** Words a chain that has no shape, in English: each of its facts, the way round that it was stated. */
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
