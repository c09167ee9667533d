import { memo } from '../../../common/collections.js';
import { languageOfText, type TextLanguage } from '../../../common/text/languages.js';
import { lowerCased, tokensOf, type Token } from '../../../common/text/tokens.js';
import { wordsIn } from '../../../common/text/words.js';
import { namesDescription, namesTags } from '../../naming/property-words.js';
import { isLiteral, languageOf, textOf } from '../../rdf/term.js';
import { semrec } from '../../rdf/vocabulary.js';
import type { Resources } from '../identity/resources.js';
import type { Node } from '../tables/dictionary.js';
import type { Row } from '../tables/row-index.js';
import type { Statements } from '../tables/statements.js';
import type { ExtractedFeature } from './feature-extractor.js';
import type { Roles } from './roles.js';

/** One title, description or tag of an item. */
export interface ItemText {
  readonly fact: Row;
  /** A title or a tag says what an item is about, where a description may only mention it. */
  readonly isProminent: boolean;
  readonly tokens: readonly Token[];
  readonly language: TextLanguage;
}

export const MENTIONS = semrec('mentions');
export const WORD = 'urn:semrec:word:';

/** A longer text keeps the words that it repeats, and then the earliest. */
const MAX_WORDS = 80;
/** How often a word in a title or a tag counts. */
const PROMINENCE = 2;
/** How many words of a text tell its language. */
const LANGUAGE_SAMPLE = 50;

/** Reads an item's texts as a bag of stems and of two-word names, by sublinear term frequency. */
export class WordExtractor {
  constructor(
    private readonly statements: Statements,
    private readonly resources: Resources,
    private readonly roles: Roles,
  ) {}

  /** Its title, one language of each description, and its tags. */
  textsOf(node: Node): ItemText[] {
    const { facts, terms } = this.statements;
    const { resources, roles } = this;
    const rows = resources
      .factsFrom(node)
      .filter((row) => isLiteral(terms.term(facts.object.get(row))) && roles.countsByWords(facts.predicate.get(row)));
    const named = (names: (words: string) => boolean) =>
      rows.filter((row) => names(roles.words(facts.predicate.get(row)))).sort(facts.compare);
    const best = (predicates: Node[]) => {
      const value = resources.bestValue(node, predicates);
      return rows
        .filter((row) => facts.object.get(row) === value && predicates.includes(facts.predicate.get(row)))
        .sort(facts.compare)
        .slice(0, 1);
    };
    const descriptions = [...new Set(named(namesDescription).map((row) => facts.predicate.get(row)))].flatMap(
      (predicate) => best([predicate]),
    );
    const texts = [...best(resources.labelProperties), ...descriptions, ...named(namesTags)].map((fact) => {
      const literal = terms.term(facts.object.get(fact));
      return { fact, tag: languageOf(literal), words: wordsIn(textOf(literal)) };
    });
    // A title is too short to tell its language, so the texts without a tag are judged together.
    const sample = texts.flatMap(({ words }) => words.slice(0, LANGUAGE_SAMPLE)).map(lowerCased);
    const guessed = languageOfText(sample);
    return texts.map(({ fact, tag, words }) => {
      const language = tag ? languageOfText([], tag) : guessed;
      return { fact, isProminent: !descriptions.includes(fact), tokens: tokensOf(words, language), language };
    });
  }

  extract(node: Node): ExtractedFeature[] {
    const { terms } = this.statements;
    const found = new Map<string, { count: number; fact: Row }>();
    for (const { fact, tokens, isProminent } of this.textsOf(node)) {
      const count = (key: string) =>
        (memo(found, key, () => ({ count: 0, fact })).count += isProminent ? PROMINENCE : 1);
      tokens.forEach(({ stem, isJoined, isCapitalised }, n) => {
        const before = tokens[n - 1] as Token | undefined;
        if (stem) count(stem);
        if (stem && isJoined && isCapitalised && before?.isCapitalised && before.stem) count(`${before.stem}+${stem}`);
      });
    }
    const propertyPath = terms.intern(MENTIONS);
    return [...found]
      .sort(([, a], [, b]) => b.count - a.count)
      .slice(0, MAX_WORDS)
      .map(([key, { count, fact }]) => ({
        propertyPath,
        value: terms.intern(WORD + key),
        strength: 1 + Math.log(count),
        facts: [fact],
      }));
  }

  /** The value that stands for a stem in the index of words, or NONE. */
  nodeOf(stem: string): Node {
    return this.statements.terms.find(WORD + stem);
  }
}
