import { memo } from '../../common/collections.js';
import { badInput, quoted, SemrecError } from '../../common/errors.js';
import { didYouMean } from '../../common/suggestions.js';
import { Matcher } from '../../knowledge/constraints/matcher.js';
import { hasTest, type Constraint } from '../../knowledge/definitions/constraint.js';
import type { CapRule, Merchandising } from '../../knowledge/definitions/merchandising.js';
import { forEachEntry } from '../../knowledge/definitions/settings/declaration.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { folded } from '../../knowledge/index/search/label-search.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { saying, type Boost } from '../profile/boost.js';
import type { Arrangement } from '../ranking/reranking/arrange.js';
import type { Cap } from '../ranking/reranking/quota.js';
import { knownItem } from './lookups.js';
import type { RankingRequest } from './request.js';

// A rule is checked against the data when it is saved. Later, what it names may be gone, and it then does nothing.

/** Their paths have no steps, so that no rule shows. */
export const featuredBoosts = (graph: ItemGraph, { boosts = [] }: Merchandising = {}): Boost[] =>
  boosts
    .filter(({ where, weight }) => weight !== 0 && hasTest(where))
    .map(({ where, weight, reason }) => ({
      kind: 'FEATURED',
      weight,
      items: new Matcher(graph, false).itemsMeeting(where),
      traceTo: saying(weight > 0 ? 'FEATURED' : 'HELD_BACK', reason),
    }));

/** A cap names a value by either. */
const namesOf = ({ resources, ids }: ItemGraph, value: Node) => [resources.label(value), ids.idOf(value)];

function capOf(graph: ItemGraph, { property, values, share }: CapRule): Cap {
  const { properties, resources, ids } = graph;
  const predicates = properties.nodesOf(property);
  const capped = values && new Set(values.map(folded));
  const isCapped = (value: Node) => !capped || namesOf(graph, value).some((name) => capped.has(folded(name)));
  const known = new Map<Node, string[]>();
  const read = (item: Node) => [
    ...new Set(
      resources
        .values(item, predicates)
        .filter(isCapped)
        .map((value) => folded(ids.idOf(value))),
    ),
  ];
  return { share, valuesOf: (item) => memo(known, item, () => read(item)) };
}

/** For the page that comes after `depth` items. */
export function arrangementOf(
  graph: ItemGraph,
  { diversity, surprises, merchandising = {} }: RankingRequest,
  depth: number,
): Arrangement {
  const nodeOf = (id: string) => graph.nodeOf(graph.ids.term(id, 'item'));
  const pins = merchandising.pins
    ?.filter(({ item }) => !graph.withdrawn.has(nodeOf(item)))
    .map(({ item, place, reason }) => ({
      item: graph.variants.productOf(nodeOf(item)),
      place: Math.max(0, place - 1 - depth),
      traceTo: saying('FEATURED', reason),
    }))
    .filter(({ item }, n, all) => graph.items.has(item) && all.findIndex((other) => other.item === item) === n);
  return { diversity, surprises, pins, caps: merchandising.caps?.map((rule) => capOf(graph, rule)) };
}

/** It would raise or lower every item alike, and give each its reason. */
export function checkHasTest(where: Constraint): void {
  if (!hasTest(where)) throw badInput('`where` is empty, so it says nothing of which items are meant');
}

function checkCap(graph: ItemGraph, { property, values }: CapRule): void {
  const index = graph.valueIndexes.of([graph.properties.known(property)]);
  const held = index.values
    .filter((_, slot) => index.holders.count(slot) > 0)
    .flatMap((value) => namesOf(graph, value));
  const known = new Set(held.map(folded));
  const unknown = values?.find((value) => !known.has(folded(value)));
  if (values?.length === 0) throw badInput('`values` is empty; leave it out to cap each value');
  if (unknown !== undefined)
    throw new SemrecError('NOT_FOUND', `no item has the ${property} ${quoted(unknown)}.${didYouMean(unknown, held)}`);
}

/** Refuses what is likely a slip. `length` is that of the shortest list which the rules apply to. */
export function checkAgainstData(
  graph: ItemGraph,
  { pins = [], boosts = [], caps = [] }: Merchandising,
  length: number,
): void {
  forEachEntry('pins', pins, ({ item, place }) => {
    knownItem(graph, item);
    if (place > length) throw badInput(`place ${place} is beyond the end of the list, which has ${length}`);
  });
  forEachEntry('boosts', boosts, ({ where }) => {
    checkHasTest(where);
    new Matcher(graph, true).itemsMeeting(where);
  });
  forEachEntry('caps', caps, (cap) => checkCap(graph, cap));
}
