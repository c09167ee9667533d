import { memo, topK } from '../../../common/collections.js';
import { DAY_MS } from '../../../common/time.js';
import { NAMES_OF_DATES } from '../../naming/property-words.js';
import { cached } from '../caches.js';
import { predicatesNamed } from '../identity/property-names.js';
import type { ItemGraph } from '../readers.js';
import type { ValueIndex } from '../search/value-index.js';
import { BitSet } from '../tables/bit-set.js';
import type { Node } from '../tables/dictionary.js';
import type { NodeSet } from '../tables/node-set.js';

/** Counted back from the newest item, so that a catalogue which has stood still has its newest too. */
const NEW_FOR_MS = 30 * DAY_MS;
const AT_MOST = 500;

type Dated = readonly [item: Node, time: number];

function dateIndexOf(graph: ItemGraph): ValueIndex | undefined {
  const { roles, valueIndexes } = graph;
  return NAMES_OF_DATES.map((names) => predicatesNamed(graph, names).filter((one) => !roles.isPrivate(one)))
    .filter((predicates) => predicates.length > 0)
    .map((predicates) => valueIndexes.of([predicates]))
    .find(({ quantities }) => quantities.time.some((time) => !Number.isNaN(time)));
}

const latestOf = ({ terms }: ItemGraph, dates: Iterable<Dated>): Dated[] =>
  topK(dates, AT_MOST, ([a, one], [b, other]) => other - one || terms.compare(a, b));

/** Of these items, the newest by the dates that the catalogue gives. */
function latestStated(graph: ItemGraph, { holders, quantities }: ValueIndex, members: NodeSet): Dated[] {
  const { variants } = graph;
  const times = quantities.time;
  const isHeld = (slot: number) => holders.targetsOf(slot).some((holder) => members.has(variants.productOf(holder)));
  const slots = [...times.keys()].filter((slot) => !Number.isNaN(times[slot]) && isHeld(slot));
  const dates = new Map<Node, number>();
  for (const slot of topK(slots, AT_MOST, (a, b) => times[b] - times[a]).reverse()) {
    for (const holder of holders.targetsOf(slot))
      if (members.has(variants.productOf(holder))) dates.set(variants.productOf(holder), times[slot]);
  }
  return latestOf(graph, dates);
}

const statedByDomain = cached(['facts', 'settings', 'membership', 'domains'], () => new WeakMap<NodeSet, Dated[]>());

/** An item without a date counts from when it arrived. */
function datesAmong(graph: ItemGraph, members: NodeSet): Dated[] {
  const index = dateIndexOf(graph);
  return Array.from(graph.arrivals, ([iri, time]): Dated => [graph.nodeOf(iri), Number(time)])
    .filter(([item]) => members.has(item) && !index?.slotsOf(item).length)
    .concat(index ? memo(statedByDomain(graph), members, () => latestStated(graph, index, members)) : []);
}

export function newestAmong(graph: ItemGraph, members: NodeSet): BitSet {
  const newest = latestOf(graph, datesAmong(graph, members));
  const since = Math.min(Date.now(), newest.at(0)?.[1] ?? 0) - NEW_FOR_MS;
  return new BitSet(newest.filter(([, time]) => time >= since).map(([item]) => item));
}
