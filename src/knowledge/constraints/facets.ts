import { topK } from '../../common/collections.js';
import type { ItemGraph } from '../index/readers.js';
import type { Slot, ValueIndex } from '../index/search/value-index.js';
import type { BitSet } from '../index/tables/bit-set.js';
import { NONE, type Node } from '../index/tables/dictionary.js';
import type { Statements } from '../index/tables/statements.js';
import { valueOf, type Value } from '../rdf/term.js';

export interface Tallied {
  /** How many of the items have the property. */
  readonly count: number;
  readonly min?: Value;
  readonly max?: Value;
  /** The commonest first. Only as many are sorted as are asked for. */
  readonly values: {
    readonly length: number;
    slice(start: number, end: number): { readonly value: Node; readonly count: number }[];
  };
}

/** Of the first kind of quantity that any of the slots has. */
function rangeAmong({ terms }: Statements, { quantities, values }: ValueIndex, slots: readonly Slot[]) {
  for (const scale of [quantities.number, quantities.time]) {
    let least = slots.find((slot) => !Number.isNaN(scale[slot]));
    if (least === undefined) continue;
    let most = least;
    for (const slot of slots) {
      if (scale[slot] < scale[least]) least = slot;
      if (scale[slot] > scale[most]) most = slot;
    }
    return { min: valueOf(terms.term(values[least])), max: valueOf(terms.term(values[most])) };
  }
  return {};
}

/** The values that some offers have, each with its number of items, and their range. Spellings that a filter takes for the same count as one. */
export function facetOf(graph: ItemGraph, index: ValueIndex, offers: BitSet): Tallied {
  const { terms } = graph;
  const { held, values, spellingOf } = index;
  const isHeld = new Uint8Array(values.length);
  // These three are by the first slot of a spelling.
  const counts = new Int32Array(values.length);
  const lastItems = new Int32Array(values.length);
  const shown = new Int32Array(values.length);
  let count = 0;
  let lastCounted = NONE;
  graph.offers.forEach(offers, (offer, item) => {
    const end = held.end(offer);
    if (held.count(offer) > 0 && lastCounted !== item) {
      count = count + 1;
      lastCounted = item;
    }
    for (let n = held.start(offer); n < end; n++) {
      const first = spellingOf[held.targets[n]];
      isHeld[held.targets[n]] = 1;
      if (lastItems[first] !== item) counts[first]++;
      lastItems[first] = item;
    }
  });

  const slots: Slot[] = [];
  const spellings: Slot[] = [];
  for (let slot = 0; slot < values.length; slot++) {
    if (!isHeld[slot]) continue;
    const first = spellingOf[slot];
    slots.push(slot);
    if (!shown[first]) spellings.push(first);
    if (!shown[first] || terms.compare(values[slot], shown[first]) < 0) shown[first] = values[slot];
  }
  const byCount = (a: Slot, b: Slot) => counts[b] - counts[a] || terms.compare(shown[a], shown[b]);
  return {
    count,
    ...rangeAmong(graph, index, slots),
    values: {
      length: spellings.length,
      slice: (start, end) =>
        (end > 0 ? topK(spellings, end, byCount) : [])
          .slice(start)
          .map((first) => ({ value: shown[first], count: counts[first] })),
    },
  };
}
