import { LRUCache } from 'lru-cache';
import { addTo, memo, sum } from '../../../common/collections.js';
import { textOfTokens, type Token } from '../../../common/text/tokens.js';
import { cached } from '../../../knowledge/index/caches.js';
import type { ItemText } from '../../../knowledge/index/features/word-extractor.js';
import type { ItemGraph } from '../../../knowledge/index/readers.js';
import { NONE, type Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../../knowledge/index/tables/row-index.js';
import { semrec } from '../../../knowledge/rdf/vocabulary.js';
import { mentionStep } from '../../paths/mentions.js';
import { reversed, type Step, type Trace } from '../../paths/path.js';
import { seedWording, stepToSeed, type Seed } from '../../profile/profile.js';

/** English words that are no stop words, and yet nothing that an item could be said to be about. */
const FILLER = new Set(
  `also one two three four five six seven eight nine ten first second third last next new old many much several various like just even still well
  now later early ever never always often however although though while within without among along around across upon via
  per every another either whose whether get gets got make makes made making take takes took taken come comes came go goes
  went give gives given use uses using include includes including become becomes became find finds found keep keeps know
  known see seen say says tell tells told set sets put help helps need needs want wants try tries turn turns begin begins
  began follow follows following feature features featuring based written way ways thing things part lot time times year
  years day days good great best better perfect ideal high low large small big long short little full easy available
  attempt attempts role roles title story stories name named called different whole main real right sure able
  free shipping delivery returns warranty guarantee pack complete quality premium product products item items sale`.split(
    /\s+/,
  ),
);
/** Participles and adverbs, and numbers and codes. */
const UNFIT_FORM = /^\p{Ll}{2,}([^e]ed|[^aeiou]ly)$|\d/u;
/** Nothing is "about greatest". Some nouns end so too, and are then only said to be mentioned. */
const ADJECTIVE = /(est|ial|ical|ous|ive|ful|less|able|ible|proof)$/;
/** "About sharks" needs no article, where "about shark" would. */
const PLURAL = /[^isu]s$/;
/** Two longer texts are bound to share some ordinary word by chance. */
const SHORT_TEXT = 40;
const MAX_PHRASE_WORDS = 4;
/** As in "12 kg". */
const UNIT_LENGTH = 3;
/** What a phrase counts for where both titles have it. */
const IN_TITLES = 1.5;
/** A word that more than this share of a large catalogue has tells two items from nothing. */
const NEAR_UNIVERSAL = { share: 0.3, fromItems: 10 };

export interface SharedPhrase {
  readonly text: string;
  /** Whether it is what both are about, and no passing mention or name. */
  readonly isTopic: boolean;
  readonly inSeed: Row;
  readonly inItem: Row;
}

interface Place {
  readonly text: ItemText;
  readonly at: number;
}

type Places = Map<string, Place[]>;

function placesByStem(texts: readonly ItemText[]): Places {
  const places: Places = new Map();
  for (const text of texts) text.tokens.forEach(({ stem }, at) => stem && addTo(places, stem, { text, at }));
  return places;
}

/** In distinct stems, of all the items whose texts are kept as they were read. */
const KEPT_STEMS = 12_000;

const lastRead = cached(
  ['facts', 'settings', 'words'],
  () => new LRUCache<Node, Places>({ maxSize: KEPT_STEMS, sizeCalculation: ({ size }) => 1 + size }),
);

function isFit(place: Place): boolean {
  const { tokens } = place.text;
  const { text, stem, isJoined } = tokens[place.at];
  const isUnit = text.length <= UNIT_LENGTH && isJoined && /^\d/.test(tokens[place.at - 1].text);
  const startsName = isName(place) && tokens.at(place.at + 1)?.isJoined && tokens[place.at + 1].isCapitalised;
  return stem !== '' && !isUnit && !UNFIT_FORM.test(text) && (startsName || !FILLER.has(text.toLowerCase()));
}

/** At the start of a sentence, and in a title, a capital says nothing. */
const isName = ({ text, at }: Place) =>
  text.tokens[at].isCapitalised && !text.isProminent && (text.tokens[at].isJoined || /^, $/.test(text.tokens[at].gap));

/** The words from these places on that both texts have alike. Undefined where that is only a part of somebody's name. */
function commonRun(own: Place, other: Place): Token[] | undefined {
  const [a, b] = [own, other].map(({ text, at }) => text.tokens.slice(at, at + MAX_PHRASE_WORDS + 1));
  const end = a.findIndex(
    (token, n) =>
      !isFit({ text: own.text, at: own.at + n }) ||
      token.stem !== b.at(n)?.stem ||
      (n > 0 && !(token.isJoined && b[n].isJoined)),
  );
  const length = Math.min(end < 0 ? a.length : end, MAX_PHRASE_WORDS);
  const isCut = ({ text: { tokens, isProminent }, at }: Place) =>
    [at, at + length].some(
      (edge) =>
        !isProminent &&
        tokens.at(edge)?.isJoined &&
        [edge - 1, edge].every((n) => tokens[n].isCapitalised && tokens[n].stem),
    );
  if (length === 0 || isCut(own) || isCut(other)) return undefined;
  // "Chicken Dry" is the front of "Chicken Dry Dog Food" and of "Chicken Dry Cat Food", and no phrase.
  const goesOn = ({ text, at }: Place) =>
    text.isProminent && text.tokens.at(at + length)?.isJoined && isFit({ text, at: at + length });
  return a.slice(0, goesOn(own) && goesOn(other) ? 1 : length);
}

/** The most telling phrase that the texts of two items share, as the second writes it. */
export function sharedPhrase(graph: ItemGraph, seed: Node, item: Node): SharedPhrase | undefined {
  const { words, texts, items } = graph;
  const [inSeed, inItem] = [seed, item].map((node) =>
    memo<Node, Places>(lastRead(graph), node, () => placesByStem(texts.textsOf(node))),
  );
  const idfOf = ({ stem }: Token) => {
    const word = words.withValue(texts.nodeOf(stem)).at(0) ?? 0;
    const count = words.holders.count(word);
    return count >= NEAR_UNIVERSAL.fromItems && count > NEAR_UNIVERSAL.share * items.size ? 0 : words.idf(word);
  };
  const prominenceOf = (places: readonly Place[]) =>
    Math.min(3, sum(places.map(({ text }) => (text.isProminent ? 2 : 1))));
  const isEverLowerCase = ({ stem }: Token) =>
    [inItem, inSeed].some((places) => places.get(stem)?.some(({ text, at }) => !text.tokens[at].isCapitalised));
  let best: (SharedPhrase & { worth: number }) | undefined;
  for (const [stem, own] of inItem) {
    const others = inSeed.get(stem) ?? [];
    const prominence = Math.sqrt(prominenceOf(own) * prominenceOf(others));
    for (const place of own.slice(0, 3)) {
      for (const other of others.slice(0, 3)) {
        const run = commonRun(place, other);
        if (!run) continue;
        const idfs = run.map(idfOf);
        const worth =
          (Math.max(...idfs) + sum(idfs) / 2) *
          Math.sqrt(prominence) *
          (place.text.isProminent && other.text.isProminent ? IN_TITLES : 1);
        if (!(worth > (best?.worth ?? 0))) continue;
        const isNamed = isName(place) || isName(other);
        const isPlain = !isNamed && run.every(isEverLowerCase);
        const text = isPlain ? textOfTokens(run).toLowerCase() : textOfTokens(run);
        const isAbout = isPlain && prominence > 1 && !ADJECTIVE.test(text);
        const isChance =
          !isNamed &&
          !isAbout &&
          run.length === 1 &&
          [place, other].every((one) => one.text.tokens.length > SHORT_TEXT);
        if (isChance) continue;
        best = {
          worth,
          text,
          isTopic: isAbout && PLURAL.test(text),
          inSeed: other.text.fact,
          inItem: place.text.fact,
        };
      }
    }
  }
  return best;
}

/** Seed → a phrase ← item. */
export function sharedWordsTrace(graph: ItemGraph, user: Node, seed: Seed, item: Node): Trace {
  const phrase = sharedPhrase(graph, seed.item, item);
  const opening = stepToSeed(graph, user, seed);
  const wording = { ...seedWording(graph, seed), item };
  if (!phrase) {
    const step: Step = {
      from: seed.item,
      predicate: graph.terms.intern(semrec('sharesWordsWith')),
      to: item,
      inverse: false,
      origin: 'INFERRED',
    };
    return { steps: [...opening, step], wording: { ...wording, shape: 'SHARED_WORDS' } };
  }
  const mention = (holder: Node, text: Row) => ({
    ...mentionStep(graph, holder, text, NONE),
    ownEnd: `"${phrase.text}"`,
  });
  return {
    steps: [...opening, mention(seed.item, phrase.inSeed), ...reversed([mention(item, phrase.inItem)])],
    wording: { ...wording, shape: phrase.isTopic ? 'SHARED_TOPIC' : 'SHARED_PHRASE', phrase: phrase.text },
  };
}
