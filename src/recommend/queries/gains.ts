import { compareText, memo, topK } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { propertyName } from '../../knowledge/index/identity/property-names.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Recommender } from '../ranking/recommender.js';
import { Item } from '../results/resource.js';
import { listAround } from './recommending.js';

// What enrichment has brought, for the admin to see.

export interface GainedProperty {
  readonly property: string;
  readonly label: string;
  readonly facts: number;
  readonly items: number;
}

export interface Example {
  readonly item: Item;
  /** The items most like it, each with its first reason. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Gains {
  readonly items: number;
  readonly describedItems: number;
  readonly properties: readonly GainedProperty[];
}

const EXAMPLES_TRIED = 5;
const EXAMPLE_LENGTH = 3;

const fetchedFacts = (graph: ItemGraph, item: Node) =>
  graph.resources.factsFrom(item).filter((row) => graph.facts.isFetched(row));

/** Of all runs so far. It counts the properties that can give reasons, and that no local value hides. */
export function* gainsOf(graph: ItemGraph, items: readonly Node[]): Work<Gains> {
  const counts = new Map<Node, { facts: number; items: number }>();
  let describedItems = 0;
  yield* forEach(items, (item) => {
    const predicates = fetchedFacts(graph, item).map((row) => graph.roles.usual(graph.facts.predicate.get(row)));
    if (predicates.length > 0) describedItems++;
    const countOf = (predicate: Node) => memo(counts, predicate, () => ({ facts: 0, items: 0 }));
    for (const predicate of predicates) countOf(predicate).facts++;
    for (const predicate of new Set(predicates)) countOf(predicate).items++;
  });
  const properties = [...counts]
    .filter(([predicate]) => graph.roles.givesReasons(predicate))
    .map(([predicate, count]) => ({
      property: graph.terms.term(predicate),
      label: propertyName(graph, predicate),
      ...count,
    }))
    .sort((a, b) => b.items - a.items || compareText(a.property, b.property));
  return { items: items.length, describedItems, properties };
}

function neighboursOf(graph: UserItemGraph, recommender: Recommender, item: Node): string[] {
  const { nodes } = listAround(new Item(graph, item), 'similar', recommender, { first: EXAMPLE_LENGTH });
  return nodes.map((one) => `${one.item.label()}: ${one.reasons(1).at(0)?.sentence() ?? ''}`);
}

/** Notes the reasons of the best known items that have no fetched facts yet. The result tells which of them gained most. */
export function watchReasons(
  now: () => { graph: UserItemGraph; recommender: Recommender },
  items: readonly Node[],
): () => Example | undefined {
  const { graph, recommender } = now();
  const bare = items.filter((item) => fetchedFacts(graph, item).length === 0);
  const watched = topK(bare, EXAMPLES_TRIED, (a, b) => graph.interactions.fans(b) - graph.interactions.fans(a)).map(
    (item) => ({ item, before: neighboursOf(graph, recommender, item) }),
  );
  return () => {
    const later = now();
    const changeIn = ({ before, after }: Example) => after.filter((line) => !before.includes(line)).length;
    return watched
      .filter(({ item }) => later.graph.items.has(item) && fetchedFacts(later.graph, item).length > 0)
      .map(({ item, before }) => ({
        item: new Item(later.graph, item),
        before,
        after: neighboursOf(later.graph, later.recommender, item),
      }))
      .filter((example) => changeIn(example) > 0)
      .sort((a, b) => changeIn(b) - changeIn(a))
      .at(0);
  };
}
