import { randomInt } from 'node:crypto';
import type { Term } from '../../rdf/term.js';
import type { Archive } from './archive.js';
import type { BitSet } from './bit-set.js';
import { IntColumn } from './column.js';
import { HashChains, mix } from './hash-chains.js';
import { TextColumn } from './text-column.js';

/** A term's number in the index. It lasts as long as the process, and is never shown or stored. */
export type Node = number;

export const NONE: Node = 0;

/** Of the terms that a thread keeps at hand, having decoded them. */
const DECODED = { count: 2 ** 15, longest: 200 };

/** Numbers the terms. Threads agree on the nodes that it had when it was handed to them, and on no later ones. */
export class Dictionary {
  readonly #terms = new TextColumn();
  readonly #hashes = new IntColumn();
  readonly #chains = new HashChains((node) => this.#hashes.get(node));
  /** So that nobody can choose terms with one hash. */
  #seed = randomInt(2 ** 31);
  readonly #decodedNodes = new Int32Array(DECODED.count);
  readonly #decodedTerms = new Array<Term>(DECODED.count).fill('');

  /** One more than the highest node. */
  get size(): number {
    return this.#terms.extent || 1;
  }

  *nodes(): Generator<Node> {
    for (let node = 1; node < this.size; node++) yield node;
  }

  intern(term: Term): Node {
    const hash = this.#hashOf(term);
    const known = this.#find(term, hash);
    if (known || term === '') return known;
    const node = this.size;
    // A parser's string is a slice that would keep the whole stretch of file around it alive.
    this.#terms.set(node, Buffer.from(term).toString());
    this.#file(node, hash);
    return node;
  }

  find(term: Term): Node {
    return this.#find(term, this.#hashOf(term));
  }

  term(node: Node): Term {
    const slot = node & (DECODED.count - 1);
    if (this.#decodedNodes[slot] === node) return this.#decodedTerms[slot];
    return this.#terms.loose(node) ?? this.#decode(node, slot);
  }

  compareLists(a: readonly Node[], b: readonly Node[]): number {
    return a.reduce((order, node, n) => order || this.compare(node, b[n] ?? NONE), 0) || a.length - b.length;
  }

  /** An order that does not depend on which term came first. */
  readonly compare = (a: Node, b: Node): number => (a === b ? 0 : this.term(a) < this.term(b) ? -1 : 1);

  /** A file gets only the terms of the nodes that are in use, and no hashes, so that nothing deleted lives on in it. */
  transfer(archive: Archive, used?: BitSet): void {
    archive.keepAll(used ? this.#terms.only((node) => used.has(node)) : this.#terms);
    if (archive.keep(!used)) {
      archive.keepAll(this.#hashes, this.#chains);
      this.#seed = archive.keep(this.#seed);
    } else if (archive.isReading) {
      for (let node = 1; node < this.size; node++) {
        const term = this.#terms.get(node);
        if (term) this.#file(node, this.#hashOf(term));
      }
    }
  }

  #hashOf(term: Term): number {
    let hash = this.#seed;
    let n = term.length & 1;
    if (n === 1) hash = mix(hash, term.charCodeAt(0));
    for (; n < term.length; n += 2) hash = mix(hash, term.charCodeAt(n) | (term.charCodeAt(n + 1) << 16));
    return hash;
  }

  #find(term: Term, hash: number): Node {
    let node = this.#chains.first(hash);
    while (node && (this.#hashes.get(node) !== hash || this.term(node) !== term)) node = this.#chains.next(node);
    return node;
  }

  #file(node: Node, hash: number): void {
    this.#hashes.set(node, hash);
    this.#chains.add(node);
  }

  #decode(node: Node, slot: number): Term {
    const term = this.#terms.get(node);
    if (term.length > DECODED.longest || node >= this.size) return term;
    this.#decodedNodes[slot] = node;
    return (this.#decodedTerms[slot] = term);
  }
}
