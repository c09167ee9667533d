import type { Term } from '../rdf/term.js';
import { classAndSubclasses } from './item-classes.js';
import type { Node } from './tables/dictionary.js';
import { NodeSet } from './tables/node-set.js';
import type { Tables } from './tables/tables.js';
import type { Things } from './things.js';

const MAX_KEPT = 32;

interface Domain {
  readonly classes: ReadonlySet<Node>;
  readonly members: NodeSet;
}

/** The items of each class that has lately been asked for, its subclasses included. */
export class Domains {
  readonly #domains = new Map<Term, Domain>();

  constructor(
    private readonly tables: Tables,
    private readonly things: Things,
    private readonly items: NodeSet,
  ) {}

  itemsOf(iri: Term): NodeSet {
    let domain = this.#domains.get(iri);
    if (!domain) {
      if (this.#domains.size === MAX_KEPT) this.#domains.clear();
      domain = { classes: classAndSubclasses(this.tables, iri), members: new NodeSet(this.tables.terms.compare) };
      for (const item of this.items) this.#place(item, domain);
      this.#domains.set(iri, domain);
    }
    return domain.members;
  }

  refresh(node: Node): void {
    for (const domain of this.#domains.values()) this.#place(node, domain);
  }

  #place(node: Node, { classes, members }: Domain): void {
    members.set(node, this.items.has(node) && this.things.types(node).some((type) => classes.has(type)));
  }
}
