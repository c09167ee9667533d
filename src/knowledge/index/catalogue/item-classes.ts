import { reachable } from '../../../common/collections.js';
import { rdf, rdfs, semrec } from '../../rdf/vocabulary.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';

/** A class in both of its spellings, with every class below it. */
export function classAndSubclasses(tables: Statements, iri: string): Set<Node> {
  const subClassOf = tables.vocabulary(rdfs('subClassOf'));
  return reachable(tables.vocabulary(iri), (node) => [
    ...tables.vocabulary(tables.terms.term(node)),
    ...tables.facts.localSubjects(node, subClassOf),
  ]);
}

/** The classes whose instances are offered. */
export class ItemClasses {
  readonly areSet: boolean;
  /** Those named in the settings, without their subclasses. */
  readonly named: ReadonlySet<Node>;
  readonly #all: ReadonlySet<Node>;
  readonly #type: Node[];

  constructor(private readonly tables: Statements) {
    const iris = [semrec('Item'), ...tables.settings.itemClasses];
    this.areSet = iris.length > 1;
    this.named = new Set(tables.vocabulary(...iris));
    this.#all = new Set(iris.flatMap((iri) => [...classAndSubclasses(tables, iri)]));
    this.#type = tables.vocabulary(rdf('type'));
  }

  has(node: Node): boolean {
    return this.#all.has(node);
  }

  /** By the node's own local facts, not those of an alias. */
  hasInstance(node: Node): boolean {
    return this.tables.facts.localObjects(node, this.#type).some((type) => this.#all.has(type));
  }
}
