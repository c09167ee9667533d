import {
  expandId,
  ID_SPACES,
  isFullIri,
  plainIdOf,
  plainIri,
  prefixOf,
  spelledOut,
  type IdSpace,
} from '../../rdf/ids.js';
import { isLiteral, type Term } from '../../rdf/term.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';

/** Translates between clients' ids and terms. */
export class Ids {
  constructor(
    private readonly tables: Statements,
    private readonly namespaceOf = (prefix: string) => tables.settings.namespaceOf(prefix),
  ) {}

  term(id: string, space: IdSpace): Term {
    return expandId(id, this.namespaceOf) ?? this.#plainTerm(space, id);
  }

  /** Accents mean the same in either Unicode form. What is stored in the decomposed one keeps its name. */
  #plainTerm(space: IdSpace, id: string): Term {
    const asGiven = plainIri(space, id);
    const composed = id.normalize();
    return composed === id || this.tables.knows(this.tables.terms.find(asGiven)) ? asGiven : plainIri(space, composed);
  }

  /** Where an id could mean any kind of thing, a plain one means the first kind that has it: items before all. */
  anyTerm(id: string, spaces: readonly IdSpace[] = ID_SPACES): Term {
    const exists = (space: IdSpace) => this.tables.knows(this.tables.terms.find(this.#plainTerm(space, id)));
    return expandId(id, this.namespaceOf) ?? this.#plainTerm(spaces.find(exists) ?? 'resource', id);
  }

  /** A topic, a class or a link's target: never a user or a property by accident. */
  resourceTerm(id: string): Term {
    return this.anyTerm(id, ['item']);
  }

  /** The id that leads back to this node where an id of `space`, or else of any kind, is expected. */
  idOf(node: Node, space?: IdSpace): string {
    return this.idOfTerm(this.tables.terms.term(node), space);
  }

  idOfTerm(term: Term, space?: IdSpace): string {
    const id = plainIdOf(term)?.id ?? (isFullIri(term) || isLiteral(term) ? '' : term);
    return id.trim() && (space ? this.term(id, space) : this.anyTerm(id)) === term ? id : spelledOut(term);
  }

  /** What comes before the colon in stored plain ids such as `sku:9`. Adopting it as a prefix would change them. */
  prefixesInPlainIds(): Set<string> {
    const { terms } = this.tables;
    const found = new Set<string>();
    for (let node = 1; node < terms.size; node++) {
      const term = terms.term(node);
      const plain = term.includes('%3A') ? plainIdOf(term) : undefined;
      const prefix = plain && prefixOf(plain.id);
      if (prefix !== undefined && this.tables.knows(node)) found.add(prefix);
    }
    return found;
  }
}
