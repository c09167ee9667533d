import { firstIndexWhere } from '../../../common/collections.js';
import { excused } from '../../../common/scheduling/deadline.js';
import type { Archive } from './archive.js';
import { BitSet } from './bit-set.js';
import type { Node } from './dictionary.js';

/** A set of nodes that can be read in order. It sorts when first asked, and from then on keeps the order up. */
export class NodeSet {
  /** To be read, and never changed. */
  readonly bits = new BitSet();
  #size = 0;
  #sorted?: Node[];

  constructor(private readonly compare: (a: Node, b: Node) => number) {}

  get size(): number {
    return this.#size;
  }

  has(node: Node): boolean {
    return this.bits.has(node);
  }

  /** Take a node out before changing anything that its place in the order depends on. */
  set(node: Node, isMember: boolean): void {
    if (this.has(node) === isMember) return;
    this.bits.flip(node);
    this.#size += isMember ? 1 : -1;
    if (!this.#sorted) return;
    const place = firstIndexWhere(this.#sorted, (other) => this.compare(other, node) >= 0);
    if (isMember) this.#sorted.splice(place, 0, node);
    else this.#sorted.splice(place, 1);
  }

  [Symbol.iterator](): Iterator<Node> {
    return this.bits[Symbol.iterator]();
  }

  get sorted(): readonly Node[] {
    return (this.#sorted ??= excused(() => [...this].sort(this.compare)));
  }

  transfer(archive: Archive): void {
    this.bits.words = archive.keepOwn(this.bits.words);
    this.#size = archive.keep(this.#size);
    this.#sorted = archive.keep(this.#sorted);
  }
}
