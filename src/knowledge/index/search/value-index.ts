import { addTo, memo } from '../../../common/collections.js';
import { whileTimeLasts, type Work } from '../../../common/scheduling/pacing.js';
import { looseQuantityOf, quantityOf, type Quantity } from '../../rdf/quantity.js';
import { isLiteral, valueOf, type Term } from '../../rdf/term.js';
import { Links, type Adjacency } from '../tables/adjacency.js';
import { BitSet } from '../tables/bit-set.js';
import type { Dictionary, Node } from '../tables/dictionary.js';

/** The number of one distinct value, from 0. */
export type Slot = number;

/** The same for the same text in any letter case, and for 7, 7.0 and "7". */
export function valueKey(literal: Term): string {
  const quantity = quantityOf(literal);
  if (quantity) return quantity.kind === 'time' ? `\n${quantity.value}` : String(quantity.value);
  return String(valueOf(literal)).trim().normalize().toLowerCase();
}

/** Something that is read from a value and its own facts, such as its label in lower case. Never undefined. */
export type Derivation<G, T> = (graph: G, value: Node) => T;

interface Derived {
  readonly bySlot: unknown[];
  /** Every slot before this one is filled. */
  next: number;
}

const BYTES = { aValue: 200, aDerived: 60 };

/** Which items have which values of one property or chain, so that a filter reads each distinct value once. */
export class ValueIndex {
  /** By slot. Some may no longer have a holder. */
  readonly values: Node[] = [];
  /** By kind, then by slot. NaN for a value of another kind. */
  readonly quantities: Record<Quantity['kind'], number[]> = { number: [], time: [] };
  /** By slot: the first slot that has the same key, or itself. */
  readonly spellingOf: Slot[] = [];
  linkCount = 0;
  readonly #derived = new Map<unknown, Derived>();
  readonly #slots = new Map<Node, Slot>();
  readonly #byKey = new Map<string, Slot[]>();
  readonly #resources: Slot[] = [];
  readonly #links = new Links();

  constructor(
    private readonly terms: Dictionary,
    private readonly read: (item: Node) => Iterable<Node>,
  ) {}

  get holders(): Adjacency {
    return this.#links.backward;
  }

  get held(): Adjacency {
    return this.#links.forward;
  }

  /** Roughly. */
  get bytes(): number {
    const aValue = BYTES.aValue + BYTES.aDerived * this.#derived.size;
    return this.held.bytes + this.holders.bytes + aValue * this.values.length;
  }

  /** Those that are not plain values. */
  get resources(): readonly Slot[] {
    return this.#resources;
  }

  withKey(key: string): readonly Slot[] {
    return this.#byKey.get(key) ?? [];
  }

  slotsOf(item: Node): Slot[] {
    const { held } = this;
    const slots: Slot[] = [];
    for (let n = held.start(item), end = held.end(item); n < end; n++) slots.push(held.targets[n]);
    return slots;
  }

  /** By slot. It is kept for as long as the index, since reading 100,000 labels takes longer than a request may. */
  derived<G, T>(graph: G, derive: Derivation<G, T>): readonly T[] {
    const column = memo(this.#derived, derive, (): Derived => ({ bySlot: [], next: 0 }));
    if (column.next < this.values.length) whileTimeLasts(this.#fill(column, (value) => derive(graph, value)));
    return column.bySlot as T[];
  }

  *#fill(column: Derived, derive: (value: Node) => unknown): Work {
    for (; column.next < this.values.length; yield) {
      const hole = column.bySlot.indexOf(undefined, column.next);
      const slot = hole < 0 ? column.bySlot.length : hole;
      if (slot < this.values.length) column.bySlot[slot] = derive(this.values[slot]);
      column.next = Math.min(slot + 1, this.values.length);
    }
  }

  forgetDerived(value: Node): void {
    const slot = this.#slots.get(value) ?? Infinity;
    for (const column of this.#derived.values()) {
      if (slot < column.bySlot.length) column.bySlot[slot] = undefined;
      column.next = Math.min(column.next, slot);
    }
  }

  /** The items that have a value which passes. It reads each value once: all of them, or only `slots`. */
  itemsWith(passes: (slot: Slot) => boolean, slots?: readonly Slot[]): BitSet {
    const { holders } = this;
    const { targets } = holders;
    const words = new Uint32Array((this.terms.size >>> 5) + 1);
    const count = (slots ?? this.values).length;
    for (let k = 0; k < count; k++) {
      const slot = slots ? slots[k] : k;
      if (!passes(slot)) continue;
      for (let n = holders.start(slot), end = holders.end(slot); n < end; n++)
        words[targets[n] >>> 5] |= 1 << targets[n];
    }
    return BitSet.fromWords(words);
  }

  /** The same among some items, which it reads one by one. That is quicker where they are few. */
  itemsAmong(items: BitSet, passes: (slot: Slot) => boolean): BitSet {
    const { held } = this;
    const { targets } = held;
    const words = new Uint32Array(items.words.length);
    for (let word = 0; word < words.length; word++) {
      // Bit by bit, since making an array of them first takes as long as the rest.
      for (let left = items.words[word]; left !== 0; left &= left - 1) {
        const item = 32 * word + 31 - Math.clz32(left & -left);
        for (let n = held.start(item), end = held.end(item); n < end; n++)
          if (passes(targets[n])) words[word] |= 1 << item;
      }
    }
    return BitSet.fromWords(words);
  }

  refresh(item: Node): void {
    const slots = new Map<Slot, number>();
    for (const value of this.read(item)) slots.set(this.#slots.get(value) ?? this.#newSlot(value), 1);
    this.linkCount += slots.size - this.#links.replace(item, slots).size;
  }

  #newSlot(value: Node): Slot {
    const slot = this.values.push(value) - 1;
    const term = this.terms.term(value);
    const quantity = looseQuantityOf(term);
    for (const kind of ['number', 'time'] as const)
      this.quantities[kind].push(quantity?.kind === kind ? quantity.value : NaN);
    const key = isLiteral(term) ? valueKey(term) : undefined;
    if (key === undefined) this.#resources.push(slot);
    else addTo(this.#byKey, key, slot);
    this.spellingOf.push(key === undefined ? slot : this.withKey(key)[0]);
    this.#slots.set(value, slot);
    return slot;
  }
}
