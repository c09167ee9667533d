import { Ids } from '../index/identity/ids.js';
import type { Tables } from '../index/tables/tables.js';
import { isAbsoluteIri, isFullIri } from '../rdf/ids.js';
import { usualSpelling } from '../rdf/vocabulary.js';
import type { Draft } from './draft.js';

/** The prefixes that a write brings along. The first meaning of a prefix stands, and no stored id changes its own. */
export class NewPrefixes {
  /** Why a prefix was not adopted, by its name. */
  readonly refusals = new Map<string, string>();
  /** Reads ids as they will be read after the write. */
  readonly ids: Ids;
  readonly #adopted = new Map<string, string>();
  #inPlainIds?: ReadonlySet<string>;

  constructor(private readonly tables: Tables) {
    this.ids = new Ids(tables, (prefix) => this.#namespaceOf(prefix));
  }

  #namespaceOf(prefix: string): string | undefined {
    return this.tables.settings.namespaceOf(prefix) ?? this.#adopted.get(prefix);
  }

  offer(name: string, namespace: string): void {
    const known = this.#namespaceOf(name);
    if (known !== undefined) {
      if (usualSpelling(known) === usualSpelling(namespace)) return;
      this.refusals.set(name, `In ids, the prefix ${name}: keeps its first meaning, <${known}>, not <${namespace}>.`);
    } else if ((this.#inPlainIds ??= this.ids.prefixesInPlainIds()).has(name)) {
      this.refusals.set(name, `The prefix ${name}: was not adopted, because stored plain ids begin with it.`);
    } else if (isAbsoluteIri(namespace) && !isFullIri(`${name}:`)) {
      this.#adopted.set(name, namespace);
    }
  }

  /** Lets an IRI such as `spotify:track:1`, which looks like a plain id, be used as an id. */
  offerSchemeOf(term: string): void {
    if (term.startsWith('http') || term.startsWith('"') || isFullIri(term)) return;
    const scheme = term.slice(0, term.indexOf(':'));
    if (this.#namespaceOf(scheme) === undefined) this.offer(scheme, `${scheme}:`);
  }

  writeTo(draft: Draft): void {
    if (this.#adopted.size === 0) return;
    // Other writes go on during an import, and may have taken a name since it was offered.
    const taken = this.ids.prefixesInPlainIds();
    for (const [name, namespace] of this.#adopted) {
      if (!taken.has(name) && !this.tables.settings.namespaceOf(name)) draft.set('prefix', name, namespace);
    }
  }
}
