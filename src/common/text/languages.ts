import { stemmer as daStem } from '@orama/stemmers/danish';
import { stemmer as nlStem } from '@orama/stemmers/dutch';
import { stemmer as enStem } from '@orama/stemmers/english';
import { stemmer as fiStem } from '@orama/stemmers/finnish';
import { stemmer as frStem } from '@orama/stemmers/french';
import { stemmer as deStem } from '@orama/stemmers/german';
import { stemmer as itStem } from '@orama/stemmers/italian';
import { stemmer as noStem } from '@orama/stemmers/norwegian';
import { stemmer as ptStem } from '@orama/stemmers/portuguese';
import { stemmer as ruStem } from '@orama/stemmers/russian';
import { stemmer as esStem } from '@orama/stemmers/spanish';
import { stemmer as svStem } from '@orama/stemmers/swedish';
import { stemmer as trStem } from '@orama/stemmers/turkish';
import { stopwords as daStop } from '@orama/stopwords/danish';
import { stopwords as nlStop } from '@orama/stopwords/dutch';
import { stopwords as enStop } from '@orama/stopwords/english';
import { stopwords as fiStop } from '@orama/stopwords/finnish';
import { stopwords as frStop } from '@orama/stopwords/french';
import { stopwords as deStop } from '@orama/stopwords/german';
import { stopwords as itStop } from '@orama/stopwords/italian';
import { stopwords as noStop } from '@orama/stopwords/norwegian';
import { stopwords as ptStop } from '@orama/stopwords/portuguese';
import { stopwords as ruStop } from '@orama/stopwords/russian';
import { stopwords as esStop } from '@orama/stopwords/spanish';
import { stopwords as svStop } from '@orama/stopwords/swedish';
import { stopwords as trStop } from '@orama/stopwords/turkish';
import { LRUCache } from 'lru-cache';

export interface TextLanguage {
  readonly stopWords: ReadonlySet<string>;
  /** The stem of a word in lower case. */
  stemOf(word: string): string;
}

const MAX_STEMS_KEPT = 50_000;

function language(stem: (word: string) => string, stopWords: readonly string[]): TextLanguage {
  let stems: LRUCache<string, string> | undefined;
  return {
    stopWords: new Set(stopWords),
    stemOf: (word) =>
      (stems ??= new LRUCache({ max: MAX_STEMS_KEPT, memoMethod: (key) => stem(key) || key })).memo(word),
  };
}

const ENGLISH = language(enStem, enStop);

const LANGUAGES = new Map(
  Object.entries({
    en: ENGLISH,
    de: language(deStem, deStop),
    fr: language(frStem, frStop),
    es: language(esStem, esStop),
    it: language(itStem, itStop),
    pt: language(ptStem, ptStop),
    nl: language(nlStem, nlStop),
    sv: language(svStem, svStop),
    da: language(daStem, daStop),
    no: language(noStem, noStop),
    fi: language(fiStem, fiStop),
    ru: language(ruStem, ruStop),
    tr: language(trStem, trStop),
  }),
);

/** Any other language. Words count as written, and those that nearly every text has count for nothing by IDF. */
const OTHER = language((word) => word, []);

/** With fewer than this many that English lacks, it may be chance: "dog" and "men" are Danish stop words. */
const LEAST_STOP_WORDS = 3;

/** Tells a text's language by its tag, or else by its stop words. English is the default. */
export function languageOfText(words: readonly string[], tag?: string): TextLanguage {
  if (tag) return LANGUAGES.get(tag.split('-')[0]) ?? OTHER;
  // Single letters are more often units or sizes.
  const distinct = [...new Set(words)].filter(({ length }) => length > 1);
  const isEnglish = (word: string) => ENGLISH.stopWords.has(word);
  const english = distinct.filter(isEnglish).length;
  const all = [...LANGUAGES.values()];
  const hits = all.map(({ stopWords }) => distinct.filter((word) => stopWords.has(word) && !isEnglish(word)).length);
  const most = Math.max(...hits);
  return most > english && most >= LEAST_STOP_WORDS - Number(english === 0) ? all[hits.indexOf(most)] : ENGLISH;
}
