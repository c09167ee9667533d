import type { TextLanguage } from './languages.js';
import type { Word } from './words.js';

export interface Token extends Word {
  /** Empty for a stop word. */
  readonly stem: string;
  /** Whether it goes on from the word before, with no punctuation between them. */
  readonly isJoined: boolean;
  readonly isCapitalised: boolean;
}

/** A word in lower case, with one kind of apostrophe. */
export const lowerCased = ({ text }: Word): string => text.toLowerCase().replaceAll('’', "'");

export const tokensOf = (words: readonly Word[], language: TextLanguage): Token[] =>
  words.map((word, n) => {
    const lower = lowerCased(word);
    const isStopWord = language.stopWords.has(lower) || /^[a-z\d]$/.test(lower);
    return {
      text: word.text.replace(POSSESSIVE, ''),
      gap: word.gap,
      stem: isStopWord ? '' : language.stemOf(lower.replace(POSSESSIVE, '').replace(ELISION, '')),
      isJoined: n > 0 && /^[ -]?$/.test(word.gap),
      isCapitalised: lower[0] !== word.text[0],
    };
  });

const POSSESSIVE = /['’]s$/;
/** As in "l'amour". */
const ELISION = /^[ldj]'/;

/** Where a run of these stems begins, or -1. */
export const indexOfPhrase = (tokens: readonly Token[], stems: readonly string[]): number =>
  tokens.findIndex((_, start) =>
    stems.every((stem, n) => tokens.at(start + n)?.stem === stem && (n === 0 || tokens[start + n].isJoined)),
  );

export const textOfTokens = (tokens: readonly Token[]): string =>
  tokens.map(({ text, gap }, n) => (n > 0 ? gap : '') + text).join('');
