import { firstIndexWhere } from '../../collections.js';
import { IntColumn } from './column.js';
import type { Node } from './dictionary.js';

/** A set of nodes that can be read in order. It sorts when first asked, and from then on keeps the order up. */
export class NodeSet {
  readonly #members = new IntColumn();
  #highest = 0;
  #size = 0;
  #sorted?: Node[];

  constructor(private readonly compare: (a: Node, b: Node) => number) {}

  get size(): number {
    return this.#size;
  }

  has(node: Node): boolean {
    return this.#members.get(node) === 1;
  }

  /** Take a node out before changing anything that its place in the order depends on. */
  set(node: Node, isMember: boolean): void {
    if (this.has(node) === isMember) return;
    this.#members.set(node, Number(isMember));
    this.#highest = Math.max(this.#highest, node);
    this.#size += isMember ? 1 : -1;
    if (!this.#sorted) return;
    const place = firstIndexWhere(this.#sorted, (other) => this.compare(other, node) >= 0);
    if (isMember) this.#sorted.splice(place, 0, node);
    else this.#sorted.splice(place, 1);
  }

  *[Symbol.iterator](): Generator<Node> {
    for (let node = 1; node <= this.#highest; node++) if (this.has(node)) yield node;
  }

  get sorted(): readonly Node[] {
    return (this.#sorted ??= [...this].sort(this.compare));
  }
}
