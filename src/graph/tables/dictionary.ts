import type { Term } from '../../rdf/term.js';

/** A term's number in the index. It lasts as long as the process, and is never shown or stored. */
export type Node = number;

export const NONE: Node = 0;

export class Dictionary {
  readonly #terms: Term[] = [''];
  readonly #nodes = new Map<Term, Node>();

  /** One more than the highest node. */
  get size(): number {
    return this.#terms.length;
  }

  /** By node. */
  get all(): readonly Term[] {
    return this.#terms;
  }

  intern(term: Term): Node {
    const known = this.#nodes.get(term);
    if (known !== undefined || term === '') return known ?? NONE;
    // A parser's string is a slice that would keep the whole stretch of file around it alive.
    const copy = Buffer.from(term).toString();
    this.#nodes.set(copy, this.#terms.length);
    return this.#terms.push(copy) - 1;
  }

  find(term: Term): Node {
    return this.#nodes.get(term) ?? NONE;
  }

  term(node: Node): Term {
    return this.#terms[node];
  }

  compareLists(a: readonly Node[], b: readonly Node[]): number {
    return a.reduce((order, node, n) => order || this.compare(node, b[n] ?? NONE), 0) || a.length - b.length;
  }

  /** An order that does not depend on which term came first. */
  readonly compare = (a: Node, b: Node): number => (a === b ? 0 : this.#terms[a] < this.#terms[b] ? -1 : 1);
}
