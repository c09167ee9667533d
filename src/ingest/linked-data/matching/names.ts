import { folded } from '../../../knowledge/index/search/label-search.js';

// How catalogues spell names, and how to find them at a source that spells them otherwise.

export interface Title {
  /** With its article in front, and without what stands in brackets after it. */
  readonly name: string;
  /** What else the source may call it: its main title or its subtitle alone, or an original title. */
  readonly alternatives: readonly string[];
  readonly year?: number;
}

const ARTICLES = "the|an?|l[aeo]s?|l[’']|el|il|i|gli|der|die|das|eine?|de[nt]?|het|een|os?|as|un[ae]?";
const MOVED_ARTICLE = new RegExp(`^(.+?), (${ARTICLES})(?=$|:| - )`, 'i');
const BRACKETS = /\s*(?:\(([^()]*)\)|\[([^[\]]*)\])$/;
/** What shops and libraries put in brackets, other than a title. */
const REMARK =
  /#|\d$|\b(series|trilogy|book|vol|volume|edition|version|cut|remaster\w*|classics|paperback|hardcover|dvd|blu-?ray|film|movie|novel|band|album|singer|musician)\b/i;
const SMALL_WORD = /^(an?|the|and|but|or|nor|as|at|by|for|from|in|into|of|on|to|vs?\.?|with)$/;
const LETTERS: Partial<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ð: 'd',
  þ: 'th',
  ı: 'i',
};
/** The ways to write a number. A lone I, V or X is more often a letter. */
const NUMBERS = `1|one 2|ii|two 3|iii|three 4|iv|four 5|five 6|vi|six 7|vii|seven 8|viii|eight 9|ix|nine 10|ten
  11|eleven 12|twelve 13|thirteen 20|twenty 30|thirty 40|forty 50|fifty`
  .split(/\s+/)
  .map((ways) => ways.split('|'));
const ACCENTED = /[aeiouycsz]|(?<=.)[nlrg]/g;
const MAX_NAME = 200;

const articleFirst = (name: string) =>
  name.replace(MOVED_ARTICLE, (_, rest: string, article: string) => article + (/\w$/.test(article) ? ' ' : '') + rest);

export const yearIn = (text: string): number | undefined => Number(/\b(1[5-9]|20)\d\d\b/.exec(text)?.[0]) || undefined;

/** Wikipedia tells namesakes apart so: "Dune (1984 film)". */
export const withoutQualifier = (label: string): string => label.replace(/ \([^()]*\)$/, '');

export function readTitle(label: string): Title {
  let rest = label.normalize().replace(/\s+/g, ' ').trim().slice(0, MAX_NAME);
  let year: number | undefined;
  const others: string[] = [];
  for (let found; (found = BRACKETS.exec(rest))?.index; rest = rest.slice(0, found.index)) {
    const inside = (found[1] ?? found[2]).trim();
    if (/^\d{4}($|[-–]| (\w+ )?(film|novel)$)/.test(inside)) year ??= yearIn(inside);
    else if (!REMARK.test(inside)) others.push(articleFirst(inside.replace(/^a\.?k\.?a\.? /i, '')));
  }
  const name = articleFirst(rest);
  const parts = name.split(/(?: or)?: | [-–—] |; |,? or, (?=.)/);
  const alternatives = [...(parts.length > 1 ? [parts[0], parts[parts.length - 1]].map(articleFirst) : []), ...others];
  return { name, alternatives: alternatives.filter((other) => keyOf(other).length > 1), year };
}

/** A name as it is compared: without its case, its accents and its kind of punctuation. */
export const wordingOf = (name: string): string =>
  folded(name).replace(/[^ -~]/g, (letter) => LETTERS[letter] ?? letter);

const tellingWords = (name: string) => wordingOf(name.replace(/^(the|an?) | and /gi, ' ')).split(/[^\p{L}\p{N}]+/u);
const waysToWrite = (word: string) => NUMBERS.find((ways) => ways.includes(word)) ?? [word];

/** A looser key: no English article, "and", spaces or signs, and digits for numbers. Signs alone are their own key. */
export const keyOf = (name: string): string =>
  tellingWords(name)
    .map((word) => waysToWrite(word)[0])
    .join('') || name;

/** What to look for in a source's index of labels. */
export function spellingsOfName(name: string): string[] {
  const capital = (word: string) => word.replace(/\p{L}/u, (letter) => letter.toUpperCase());
  const words = name.toLowerCase().split(' ');
  const isSmall = (n: number) =>
    SMALL_WORD.test(words[n]) && n > 0 && n < words.length - 1 && !words[n - 1].endsWith(':');
  const titleCase = words.map((word, n) => (isSmall(n) ? word : capital(word))).join(' ');
  const cased = [name, titleCase, capital(words.join(' '))].map((one) => one.replaceAll('’', "'"));
  return [...new Set([name, ...cased, cased[1].replace(/ (&|and) /, (join) => (join === ' & ' ? ' and ' : ' & '))])];
}

/**
 * Matches the key that a scan makes of a label. Standard SPARQL cannot take an accent off, so the scan drops accented
 * letters, and each letter that may have one is optional here. Empty for a name that no scan can find.
 */
export function scanPatternOf(name: string): string {
  const words = tellingWords(name);
  const letters = words.join('');
  if (!/^[a-z\d]+$/.test(letters)) return '';
  // In a very short name that would match too much, and so only the accents that we know of count.
  if (letters.length <= 3)
    return `${letters}|${
      name
        .normalize()
        .toLowerCase()
        .replace(/[^a-z\d]/g, '') || letters
    }`;
  const patternOf = (ways: string[]) => (ways.length > 1 ? `(${ways.join('|')})` : ways[0].replace(ACCENTED, '$&?'));
  return words.map(waysToWrite).map(patternOf).join('');
}
