import { UNSPACED_SCRIPT, wordsIn } from '../../../common/text/words.js';
import { namesDescription, namesTags } from '../../naming/property-words.js';
import { languagesOf } from '../features/catalogue-languages.js';
import type { Feature } from '../features/features.js';
import { predicatesNamed } from '../identity/property-names.js';
import type { Scope } from '../privacy/scope.js';
import type { ItemGraph } from '../readers.js';
import { BitSet } from '../tables/bit-set.js';
import { NONE, type Node } from '../tables/dictionary.js';
import { folded } from './label-search.js';
import { Vocabulary } from './vocabulary.js';

/** What a word of the search counts for, by where and how it is found. */
const WORTH = {
  label: { whole: 0.8, start: 0.6, typo: 0.5 },
  text: { whole: 0.35, start: 0.25, typo: 0.15 },
};
/** What it adds that the search is all of a label, and not a part. */
const WHOLE_LABEL = 0.2;
/** Fewer letters begin some word of every description. */
const LEAST_START_IN_TEXT = 3;

export interface Found {
  readonly items: BitSet;
  /** From 0 to 1. */
  readonly qualityOf: (item: Node) => number;
}

interface Hit {
  readonly vocabulary: Vocabulary;
  readonly feature: Feature;
  readonly worth: number;
}

function typedWordsOf(search: string): string[] {
  const parts = search
    .split(/\s+/)
    .flatMap((part) => (UNSPACED_SCRIPT.test(part) ? wordsIn(part).map(({ text }) => text) : part));
  return [...new Set(parts.flatMap((part) => folded(part).split(' ')))].filter(Boolean);
}

/** One search, as one caller may have it. */
class ItemSearch {
  readonly #labels: Vocabulary;
  readonly #texts: Vocabulary;
  readonly #closedTexts: Node[];

  constructor(
    private readonly graph: ItemGraph,
    private readonly scope: Scope,
  ) {
    this.#labels = Vocabulary.of(graph.labelWords, graph.terms);
    this.#texts = Vocabulary.of(graph.words, graph.terms);
    const texts = predicatesNamed(graph, (words) => namesDescription(words) || namesTags(words));
    this.#closedTexts = texts.filter((predicate) => !scope.reads(NONE, predicate));
  }

  /** An item must have every word but the stop words. The rarest goes first, so that the others have few items to look at. */
  find(words: readonly string[], admits: (item: Node) => boolean, suspectsAll: boolean): Map<Node, number> {
    const isStopWord = (word: string) => languagesOf(this.graph).some(({ stopWords }) => stopWords.has(word));
    const isOptional = (word: string) => isStopWord(word) && !words.every(isStopWord);
    const all = words
      .map((word) => {
        const exact = suspectsAll ? undefined : this.#hitsOf(word, false);
        const isRight = exact && (isOptional(word) || exact.some((hit) => this.#leadsToAny(hit, admits)));
        const hits = isRight ? exact : this.#hitsOf(word, true);
        const size = hits.reduce(
          (total, { vocabulary, feature }) => total + vocabulary.index.holders.count(feature),
          0,
        );
        return { hits, size, isOptional: isOptional(word) };
      })
      .sort((a, b) => Number(a.isOptional) - Number(b.isOptional) || a.size - b.size);
    let qualities: Map<Node, number> | undefined;
    for (const { hits, isOptional } of all) {
      const earlier: Map<Node, number> | undefined = qualities;
      const left = earlier && new BitSet(earlier.keys());
      const worths = this.#worthsOf(hits, words.length, left ? (item) => left.has(item) : admits);
      earlier?.forEach((quality, item) => {
        if (isOptional || worths.has(item)) worths.set(item, quality + (worths.get(item) ?? 0));
      });
      qualities = worths;
      if (worths.size === 0) break;
    }
    return qualities ?? new Map<Node, number>();
  }

  #leadsToAny(hit: Hit, admits: (item: Node) => boolean): boolean {
    const { holders } = hit.vocabulary.index;
    for (let n = holders.start(hit.feature), end = holders.end(hit.feature); n < end; n++) {
      if (admits(holders.targets[n]) && this.#isOpen(holders.targets[n], hit)) return true;
    }
    return false;
  }

  /** The best first. Texts are indexed by their stems. */
  #hitsOf(typed: string, allowsTypos: boolean): Hit[] {
    const stems = [...new Set(languagesOf(this.graph).map((language) => folded(language.stemOf(typed))))];
    const hitsIn = (vocabulary: Vocabulary, forms: readonly string[], worths: typeof WORTH.label): Hit[] => {
      const mayStart = vocabulary === this.#labels || typed.length >= LEAST_START_IN_TEXT;
      const worthOf = (word: string) =>
        forms.includes(word) ? worths.whole : mayStart && word.startsWith(typed) ? worths.start : 0;
      const starts = forms.filter((form) => !forms.some((other) => other !== form && form.startsWith(other)));
      return [
        ...starts
          .flatMap((form) => vocabulary.startingWith(form))
          .map((feature) => {
            const word = vocabulary.wordOf(feature);
            return { vocabulary, feature, worth: worthOf(word) || (UNSPACED_SCRIPT.test(typed) ? worths.start : 0) };
          }),
        ...(allowsTypos ? forms : [])
          .flatMap((form) => vocabulary.closeTo(form))
          .map((feature) => ({ vocabulary, feature, worth: worths.typo })),
      ];
    };
    return [
      ...hitsIn(this.#labels, [typed], WORTH.label),
      ...hitsIn(this.#texts, [...new Set([typed, ...stems])], WORTH.text),
    ]
      .filter(({ worth }) => worth > 0)
      .sort((a, b) => b.worth - a.worth);
  }

  /** What one word adds to the quality of each wanted item that has it. */
  #worthsOf(hits: readonly Hit[], wordCount: number, isWanted: (item: Node) => boolean): Map<Node, number> {
    const worths = new Map<Node, number>();
    for (const hit of hits) {
      const { vocabulary, feature, worth } = hit;
      const { holders } = vocabulary.index;
      const isLabel = vocabulary === this.#labels;
      for (let n = holders.start(feature), end = holders.end(feature); n < end; n++) {
        const item = holders.targets[n];
        if (!isWanted(item)) continue;
        const share = worth / wordCount + (isLabel ? WHOLE_LABEL * Math.min(holders.weights[n], 1 / wordCount) : 0);
        if (share > (worths.get(item) ?? 0) && this.#isOpen(item, hit)) worths.set(item, share);
      }
    }
    return worths;
  }

  /** The index does not say which text a stem is from, so an item that has a closed one is read again. */
  #isOpen(item: Node, { vocabulary, feature }: Hit): boolean {
    if (vocabulary === this.#labels) return true;
    const word = vocabulary.wordOf(feature);
    const { resources, texts, facts } = this.graph;
    if (this.#closedTexts.length === 0 || resources.factsBy(item, this.#closedTexts).length === 0) return true;
    return texts
      .textsOf(item)
      .some(
        ({ fact, tokens }) =>
          this.scope.reads(item, facts.predicate.get(fact)) && tokens.some(({ stem }) => folded(stem) === word),
      );
  }
}

/** Finds the words in labels, descriptions and tags, in any order and by their start. It suspects a typo in a word that finds nothing alone, and in the others only as a last resort. */
export function searchItems(graph: ItemGraph, scope: Scope, search: string, isMember: (item: Node) => boolean): Found {
  const words = typedWordsOf(search);
  const searcher = new ItemSearch(graph, scope);
  const admits = (item: Node) => isMember(item) && scope.sees(item);
  const likeliest = searcher.find(words, admits, false);
  const qualities = likeliest.size > 0 ? likeliest : searcher.find(words, admits, true);
  return { items: new BitSet(qualities.keys()), qualityOf: (item) => qualities.get(item) ?? 0 };
}
