import { reachable } from '../../common/collections.js';
import { quoted, SemrecError } from '../../common/errors.js';
import { checkTime } from '../../common/scheduling/deadline.js';
import { boundOf, upperBoundOf, type Test } from '../definitions/constraint.js';
import type { FactGraph, ItemGraph } from '../index/readers.js';
import { coordinatesOf, kilometresBetween, type Coordinates } from '../index/search/geo.js';
import { valueKey, type Slot, type ValueIndex } from '../index/search/value-index.js';
import type { Node } from '../index/tables/dictionary.js';
import { plainIdOf } from '../rdf/ids.js';
import type { Quantity } from '../rdf/quantity.js';
import { isLiteral, literalOf, type Value } from '../rdf/term.js';
import { spellingsOf } from '../rdf/vocabulary.js';

export function rangeOf({ min, max }: Test): { kind: Quantity['kind']; low: number; high: number } | undefined {
  const low = min === undefined ? undefined : boundOf(min);
  const high = max === undefined ? undefined : upperBoundOf(max);
  const kind = (low ?? high)?.kind;

  return kind && { kind, low: low?.value ?? -Infinity, high: high?.value ?? Infinity };
}

const labelKeyOf = ({ resources }: FactGraph, value: Node) => valueKey(`"${resources.label(value)}"`);
const lowerLabelOf = ({ resources }: FactGraph, value: Node) => resources.label(value).normalize().toLowerCase();
/** A resource's place may rest on more than its own facts, and so cannot be kept with it. */
const writtenPlacesOf = (graph: ItemGraph, value: Node) =>
  isLiteral(graph.terms.term(value)) ? coordinatesOf(graph, value) : null;

/** A text finds the same text, and a resource by its id or its label. */
function slotsEqualTo(graph: FactGraph, index: ValueIndex, values: readonly Value[]): Slot[] {
  const { ids, terms, aliases } = graph;
  checkTime();
  const texts = values.filter((value) => typeof value === 'string').filter((text) => text.trim() !== '');
  const named = texts.flatMap((text) => [ids.term(text, 'item'), ids.term(text, 'resource')]);
  const keys = new Set([...values.map(literalOf), ...named.filter(isLiteral)].map(valueKey));
  const nodes = new Set(named.flatMap(spellingsOf).map((term) => aliases.canonical(terms.find(term))));
  const mayBeLabel = index.resources.length > 0 && named.some((term) => plainIdOf(term));
  const labelKeys = mayBeLabel ? index.derived(graph, labelKeyOf) : undefined;
  const isWanted = (slot: Slot) =>
    nodes.has(aliases.canonical(index.values[slot])) || (labelKeys && keys.has(labelKeys[slot]));
  return [...[...keys].flatMap((key) => index.withKey(key)), ...index.resources.filter(isWanted)];
}

/** A concept with all that falls under it, by their canonical nodes. */
export function subtreeOf(graph: ItemGraph, id: string): Set<Node> {
  const { hierarchy, aliases, terms, mentions } = graph;
  const root = terms.find(graph.ids.resourceTerm(id));
  const texts = graph.features.valuesCalled(graph.ids.resourceTerm(id));
  if (!mentions(root) && texts.length === 0) throw new SemrecError('NOT_FOUND', `there is no concept ${quoted(id)}`);
  const below = (topic: Node) => {
    const links = hierarchy.linksOf(topic);
    checkTime();
    return [
      ...links.filter(({ relation }) => relation === 'narrower' || relation === 'same').map(({ to }) => to),
      ...graph.taxonomy.valuesOf(topic),
    ];
  };
  return reachable([aliases.canonical(root), ...texts].filter(Boolean), below);
}

export interface ValueTest {
  /** Where only some values can pass, and they can be looked up. */
  readonly candidates?: readonly Slot[];
  readonly passes: (slot: Slot) => boolean;
}

export function valueTest(graph: ItemGraph, index: ValueIndex, test: Test): ValueTest {
  const { oneOf, within, contains, near } = test;
  const { values } = index;
  const range = rangeOf(test);
  const candidates = oneOf && slotsEqualTo(graph, index, oneOf);
  const checks: ValueTest['passes'][] = [];
  if (candidates) {
    const wanted = new Set(candidates);
    checks.push((slot) => wanted.has(slot));
  }
  if (range) {
    const { low, high } = range;
    const quantities = index.quantities[range.kind];
    checks.push((slot) => quantities[slot] >= low && quantities[slot] <= high);
  }
  if (within !== undefined) {
    const subtree = subtreeOf(graph, within);
    checks.push((slot) => subtree.has(graph.aliases.canonical(values[slot])));
  }
  if (contains !== undefined) {
    const part = contains.normalize().toLowerCase();
    const labels = index.derived(graph, lowerLabelOf);
    checks.push((slot) => {
      return labels[slot].includes(part);
    });
  }
  if (near) {
    const isNear = (place: Coordinates) => kilometresBetween(place, [near.latitude, near.longitude]) <= near.kilometres;
    const written = index.derived(graph, writtenPlacesOf);
    checks.push((slot) => {
      return (written[slot] ?? coordinatesOf(graph, values[slot])).some(isNear);
    });
  }
  return { candidates, passes: checks.length === 1 ? checks[0] : (slot) => checks.every((check) => check(slot)) };
}
