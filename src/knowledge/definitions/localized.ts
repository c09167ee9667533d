import { badInput } from '../../common/errors.js';
import { DEFAULT_LANGUAGE, fallbacksOf } from '../rdf/language.js';

/** Words of the admin's, in one language. */
export interface Localized {
  readonly text: string;
  readonly language?: string;
}

/** A text with the language that it is in. */
export type Sentence = Required<Localized>;

const MAX_LENGTH = 300;

export function checkLocalized(texts: readonly Localized[] = []): void {
  if (texts.some(({ text }) => text.trim() === '' || text.length > MAX_LENGTH))
    throw badInput(`a text needs from 1 to ${MAX_LENGTH} characters`);
}

/** Picks the text in the nearest language, and else the first that was given. */
export function textIn(texts: readonly Localized[] | undefined, wanted = DEFAULT_LANGUAGE): Sentence | undefined {
  if (!texts) return undefined;
  const inLanguage = (tag: string) => texts.filter(({ language = DEFAULT_LANGUAGE }) => language.toLowerCase() === tag);
  const nearest = [...fallbacksOf(wanted).flatMap(inLanguage), ...texts].at(0);
  return nearest && { text: nearest.text, language: nearest.language ?? DEFAULT_LANGUAGE };
}
