import { quoted } from '../../common/errors.js';
import { UserScope } from '../../knowledge/index/privacy/user-scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE } from '../../knowledge/index/tables/dictionary.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { forbidden, type Caller } from './caller.js';

/** Nobody may pass an item or a supplier off as a user, and then read its facts as their own. */
export function actingFor(graph: UserItemGraph, id: string): Caller {
  const user = graph.ids.term(id, 'user');
  if (isOtherThanUser(graph, user)) throw forbidden(`${quoted(id)} names something that is not a user.`);
  return { role: 'backend', user };
}

export function isOtherThanUser(graph: UserItemGraph, iri: Term): boolean {
  const node = graph.nodeOf(iri);
  return graph.knows(node) && !graph.users.has(node);
}

/** The scope of a user, the public or a backend. What they may not see, they are told does not exist. */
export class AccessScope extends UserScope {
  readonly #caller: Caller;

  constructor(graph: UserItemGraph, caller: Caller) {
    super(graph, caller.user === undefined ? NONE : graph.nodeOf(caller.user));
    this.#caller = caller;
  }

  get caller(): Caller {
    return this.#caller;
  }

  /** The same whether or not the other user exists. */
  own(id: string): string {
    const { ids, terms } = this.graph;
    const { role, user } = this.#caller;
    const term = ids.term(id, 'user');
    if (term !== user && !this.isSelf(terms.find(term)))
      throw forbidden(
        role === 'backend'
          ? 'With the backend key, each field of Query is for one user.'
          : user
            ? 'A token is good for its own user only.'
            : 'Naming a user needs their token.',
      );
    return id;
  }
}
