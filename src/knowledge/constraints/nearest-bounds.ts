import type { ItemGraph } from '../index/readers.js';
import type { Slot, ValueIndex } from '../index/search/value-index.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import type { Statements } from '../index/tables/statements.js';
import { textOf, type Value } from '../rdf/term.js';
import type { Clause } from './clauses.js';
import { Matcher } from './matcher.js';
import { rangeOf } from './values.js';

/** How far one item lies outside one range. */
interface Miss {
  readonly slot: Slot;
  readonly isAbove: boolean;
  /** As a share of the spread of the property's values. */
  readonly distance: number;
}

/** A clause that is a range and nothing else, which can be widened rather than dropped. */
export class Widening {
  readonly #index: ValueIndex;
  readonly #quantities: readonly number[];
  readonly #spread: number;

  private constructor(
    private readonly graph: ItemGraph,
    readonly clause: Clause,
    private readonly range: NonNullable<ReturnType<typeof rangeOf>>,
  ) {
    this.#index = new Matcher(graph, false).indexFor(clause.constraint);
    this.#quantities = this.#index.quantities[range.kind];
    let low = Infinity;
    let high = -Infinity;
    for (let slot = 0; slot < this.#quantities.length; slot++) {
      const quantity = this.#quantities[slot];
      if ((quantity < low || quantity > high) && this.#index.holders.count(slot) > 0) {
        low = Math.min(low, quantity);
        high = Math.max(high, quantity);
      }
    }
    this.#spread = high > low ? high - low : 1;
  }

  static of(graph: ItemGraph, clause: Clause): Widening | undefined {
    const { oneOf, within, contains, near } = clause.constraint;
    const range = rangeOf(clause.constraint);
    return range && range.low <= range.high && (oneOf ?? within ?? contains ?? near) === undefined
      ? new Widening(graph, clause, range)
      : undefined;
  }

  /** By its nearest value. Undefined where it has none that a bound could admit. */
  missOf(item: Node): Miss | undefined {
    const { low, high } = this.range;
    let best: Miss | undefined;
    for (const slot of this.#index.slotsOf(item)) {
      const quantity = this.#quantities[slot];
      const distance = Math.max(low - quantity, quantity - high) / this.#spread;
      if (distance < (best?.distance ?? Infinity)) best = { slot, isAbove: quantity > high, distance };
    }
    return best;
  }

  /** The bound that just admits the value that missed. */
  boundFor({ slot, isAbove }: Miss): { min?: Value; max?: Value } {
    const term = this.graph.terms.term(this.#index.values[slot]);
    return { [isAbove ? 'max' : 'min']: this.range.kind === 'number' ? this.#quantities[slot] : textOf(term) };
  }

  /** Tests items against the range with that bound. */
  admitting(miss: Miss): (item: Node) => boolean {
    const { low, high } = rangeOf({ ...this.clause.constraint, ...this.boundFor(miss) }) ?? this.range;
    return (item) =>
      this.#index.slotsOf(item).some((slot) => this.#quantities[slot] >= low && this.#quantities[slot] <= high);
  }
}

export interface Widened {
  readonly bounds: ReadonlyMap<Clause, { min?: Value; max?: Value }>;
  readonly items: readonly Node[];
  readonly distance: number;
}

/** The bounds that admit the nearest of these items, each of which fails every one of the ranges. */
export function nearestBounds(
  { terms }: Statements,
  ranges: readonly Widening[],
  items: readonly Node[],
): Widened | undefined {
  let nearest = { item: NONE, distance: Infinity };
  for (const item of ranges.length > 0 ? items : []) {
    let distance = 0;
    for (const range of ranges) distance += range.missOf(item)?.distance ?? Infinity;
    if (distance < nearest.distance || (distance === nearest.distance && terms.compare(item, nearest.item) < 0))
      nearest = { item, distance };
  }
  if (nearest.distance === Infinity) return undefined;
  const misses = ranges.flatMap((range) => [range.missOf(nearest.item) ?? []].flat().map((miss) => ({ range, miss })));
  const tests = misses.map(({ range, miss }) => range.admitting(miss));
  return {
    bounds: new Map(misses.map(({ range, miss }) => [range.clause, range.boundFor(miss)])),
    items: items.filter((item) => tests.every((admits) => admits(item))),
    distance: nearest.distance,
  };
}
