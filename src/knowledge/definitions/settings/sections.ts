import { compareText, memo } from '../../../common/collections.js';
import { badInput } from '../../../common/errors.js';

export interface SectionEntry<Name extends string> {
  readonly section: Name;
  readonly key: string;
  readonly value: string;
}

/** Throws where a text may not be stored under this key. */
export type EntryCheck = (key: string, value: string) => void;

export function expect(holds: boolean, rule: string): void {
  if (!holds) throw badInput(rule);
}

/** Texts under keys, in named sections. */
export class Sections<Name extends string> {
  readonly #sections = new Map<string, Map<string, string>>();

  section(name: Name): ReadonlyMap<string, string> {
    return this.#sections.get(name) ?? this.#writable(name);
  }

  sorted(name: Name): [key: string, value: string][] {
    return [...this.section(name)].sort(([a], [b]) => compareText(a, b));
  }

  *all(): Generator<SectionEntry<Name>> {
    for (const [section, entries] of this.#sections)
      for (const [key, value] of entries) yield { section: section as Name, key, value };
  }

  set({ section, key, value }: SectionEntry<Name>): void {
    this.#writable(section).set(key, value);
  }

  unset({ section, key }: SectionEntry<Name>): void {
    this.#writable(section).delete(key);
  }

  #writable(name: Name): Map<string, string> {
    return memo(this.#sections, name, () => new Map<string, string>());
  }
}
