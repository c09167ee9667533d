import type { Term } from '../../rdf/term.js';
import type { Archive } from './archive.js';
import type { BitSet } from './bit-set.js';

/** A term's number in the index. It lasts as long as the process, and is never shown or stored. */
export type Node = number;

export const NONE: Node = 0;

export class Dictionary {
  #terms: Term[] = [''];
  readonly #nodes = new Map<Term, Node>();

  /** One more than the highest node. */
  get size(): number {
    return this.#terms.length;
  }

  *nodes(): Generator<Node> {
    for (let node = 1; node < this.size; node++) yield node;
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
  readonly compare = (a: Node, b: Node): number => {
    return a === b ? 0 : this.#terms[a] < this.#terms[b] ? -1 : 1;
  };

  /** Given the nodes that are in use, it leaves the others blank, so that nothing deleted lives on in a file. */
  transfer(archive: Archive, used?: BitSet): void {
    const kept = archive.keepGrowing(
      used ? this.#terms.map((term, node) => (used.has(node) ? term : '')) : this.#terms,
    );
    if (!archive.isReading) return;
    this.#terms = kept;
    kept.forEach((term, node) => term && this.#nodes.set(term, node));
  }
}
