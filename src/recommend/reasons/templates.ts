import type { Sentence } from '../../knowledge/definitions/localized.js';
import { PLACEHOLDER, sentenceKey, type Placeholder } from '../../knowledge/definitions/wording.js';
import type { FactGraph } from '../../knowledge/index/readers.js';
import { DEFAULT_LANGUAGE, fallbacksOf } from '../../knowledge/rdf/language.js';
import type { Wording } from '../paths/path.js';
import type { PathWords } from './language.js';

/** The admin's most specific template in the nearest language. */
export function storedTemplate(
  { settings, terms, roles }: FactGraph,
  { shape, cause, predicate }: Wording,
  language = DEFAULT_LANGUAGE,
  hasBuiltIn = false,
): Sentence | undefined {
  const templates = settings.section('sentence');
  const isAgainst = cause === 'DISLIKE' || cause?.endsWith('DISINTEREST');
  // A built-in sentence in the language that was asked for is nearer than the admin's English.
  for (const tag of [...fallbacksOf(language), ...(hasBuiltIn ? [] : [DEFAULT_LANGUAGE])]) {
    for (const iri of [predicate === undefined ? undefined : terms.term(roles.usual(predicate)), undefined]) {
      const forCause = templates.get(sentenceKey({ language: tag, shape, predicate: iri, cause }));
      const general = templates.get(sentenceKey({ language: tag, shape, predicate: iri }));
      // A general template with an opening of its own, such as "You loved {seed}", would misstate a dislike.
      const template = forCause ?? (isAgainst && !general?.includes('{opening}') ? undefined : general);
      if (template !== undefined) return { text: template, language: tag };
    }
  }
  return undefined;
}

/** Words are put in once and never read again, so a label that looks like a placeholder stays text. */
export const filled = (template: string, words: PathWords): string =>
  template.replace(PLACEHOLDER, (_, placeholder: Placeholder) => {
    const word = words[placeholder] ?? '';
    return Number.isNaN(word) ? '' : String(word);
  });

export const hasGaps = (template: string, words: PathWords): boolean =>
  (template.match(PLACEHOLDER) ?? []).some((placeholder) => filled(placeholder, words) === '');
