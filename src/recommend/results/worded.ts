import type { Sentence } from '../../knowledge/definitions/localized.js';

/** Something with a sentence, which may not be in the language that was asked for. */
export abstract class Worded {
  #asked?: string;
  #sentence?: Sentence;

  protected abstract word(language?: string): Sentence;

  sentence(language?: string): string {
    return this.#in(language).text;
  }

  sentenceLanguage(language?: string): string {
    return this.#in(language).language;
  }

  #in(language?: string): Sentence {
    if (!this.#sentence || this.#asked !== language) this.#sentence = this.word(language);
    this.#asked = language;
    return this.#sentence;
  }
}
