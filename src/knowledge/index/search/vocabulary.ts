import { distance } from 'fastest-levenshtein';
import { memo, withRoomFor } from '../../../common/collections.js';
import { atOnce, type Work } from '../../../common/scheduling/pacing.js';
import { UNSPACED_SCRIPT } from '../../../common/text/words.js';
import type { Feature, Features } from '../features/features.js';
import { WORD } from '../features/word-extractor.js';
import type { Dictionary } from '../tables/dictionary.js';
import { folded } from './label-search.js';

/** A word of so many letters may have one typo, and then two. A number is never mistyped. */
const TYPOS_FROM = [4, 8];

/** One bit for each of a word's letters, so that most words are turned away without being read. */
function lettersOf(word: string): number {
  let bits = 0;
  for (let n = 0; n < word.length; n++) bits |= 1 << (word.charCodeAt(n) & 31);
  return bits;
}

function hasAtMost(count: number, bits: number): boolean {
  for (let left = count; left > 0; left--) bits &= bits - 1;
  return bits === 0;
}

/** Two neighbouring letters that changed places are one typo, though Levenshtein counts two. */
function isWithin(typos: number, typed: string, word: string): boolean {
  const off = distance(typed, word);
  if (off !== typos + 1) return off <= typos;
  let at = 0;
  while (typed[at] === word[at]) at++;
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return distance(swapped, word) < typos;
}

/** The words of an index, folded, for finding them by their start or despite a typo. */
export class Vocabulary {
  static readonly #all = new WeakMap<Features, Vocabulary>();

  /** By feature. An index never gives a feature's number to another word. */
  readonly #words = [''];
  #letters = new Int32Array(0);

  private constructor(
    readonly index: Features,
    private readonly terms: Dictionary,
  ) {}

  static of(index: Features, terms: Dictionary): Vocabulary {
    const vocabulary = memo(Vocabulary.#all, index, () => new Vocabulary(index, terms));
    atOnce(vocabulary.#catchUp());
    return vocabulary;
  }

  wordOf(feature: Feature): string {
    return this.#words[feature];
  }

  /** A script without spaces has no starts of words to go by, so there any part will do. */
  startingWith(typed: string): Feature[] {
    const isAnywhere = UNSPACED_SCRIPT.test(typed);
    return this.#scan(typed, 0, Infinity, (word) => (isAnywhere ? word.includes(typed) : word.startsWith(typed)));
  }

  closeTo(typed: string): Feature[] {
    const typos = /\d/.test(typed) ? 0 : TYPOS_FROM.filter((length) => typed.length >= length).length;
    if (typos === 0) return [];
    return this.#scan(
      typed,
      typos,
      typos,
      (word) => Math.abs(word.length - typed.length) <= typos && isWithin(typos, typed, word),
    );
  }

  /** Reads only the words that lack at most so many of the typed letters, and have at most so many others. */
  #scan(typed: string, lacking: number, others: number, holds: (word: string) => boolean): Feature[] {
    const wanted = lettersOf(typed);
    const letters = this.#letters;
    const words = this.#words;
    const found: Feature[] = [];
    for (let feature = 1; feature < words.length; feature++) {
      if (!hasAtMost(lacking, wanted & ~letters[feature])) continue;
      if ((others === Infinity || hasAtMost(others, letters[feature] & ~wanted)) && holds(words[feature]))
        found.push(feature);
    }
    return found;
  }

  *#catchUp(): Work {
    while (this.#words.length <= this.index.highest) {
      const feature = this.#words.length;
      const written = this.terms.term(this.index.value.get(feature)).slice(WORD.length);
      // The words of a two-word name are there by themselves too.
      const word = /\p{L}\+\p{L}/u.test(written) ? '' : folded(written);
      this.#words.push(word);
      (this.#letters = withRoomFor(this.#letters, feature))[feature] = lettersOf(word);
      if (feature % 256 === 0) yield;
    }
  }
}
