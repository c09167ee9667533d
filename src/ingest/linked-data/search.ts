import { memo, reachable } from '../../common/collections.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { isLiteral, type Quad } from '../../knowledge/rdf/term.js';

/** One fact that the search went along. `facts` is empty where it is local already. */
interface Edge {
  readonly from: Node;
  readonly facts: readonly Quad[];
}

/** Each with the document that states it as its graph. */
export function fetchedQuads({ tables }: Graph, rows: readonly Row[]): Quad[] {
  return rows
    .filter((row) => tables.facts.isFetched(row))
    .map((row) => {
      const { subject, predicate, object } = tables.facts.quadAt(row);
      return { subject, predicate, object, graph: tables.documentOf(row) ?? '' };
    });
}

/** A breadth-first search along the link predicates, which remembers how it came to each topic. */
export class Search {
  /** By topic. A start has an edge from nowhere for each fetched fact that makes it one. */
  readonly #arrivals = new Map<Node, Edge[]>();
  #frontier: Node[] = [];
  depth = 0;

  get frontier(): readonly Node[] {
    return this.#frontier;
  }

  get reached(): Iterable<Node> {
    return this.#arrivals.keys();
  }

  arriveAt(topic: Node, facts: readonly Quad[] = [], from: Node = NONE): void {
    memo(this.#arrivals, topic, () => (this.#frontier.push(topic), [])).push({ from, facts });
  }

  /** Goes one step on, by what is now known of the frontier. It never goes into an item or a user. */
  advance(graph: Graph): void {
    const { tables, resources, aliases, terms, items, users } = graph;
    const predicates = tables.vocabulary(...tables.settings.get('linkPredicates'));
    const topics = this.#frontier;
    this.#frontier = [];
    this.depth++;
    for (const topic of topics) {
      for (const row of resources
        .factsFrom(topic)
        .filter((fact) => predicates.includes(tables.facts.predicate.get(fact)))) {
        const next = aliases.representative(tables.facts.object.get(row));
        if (!isLiteral(terms.term(next)) && !items.has(next) && !users.has(next))
          this.arriveAt(next, fetchedQuads(graph, [row]), topic);
      }
    }
  }

  /** The fetched facts on every way from a start to these topics, with the labels along them. */
  waysTo(graph: Graph, ends: readonly Node[]): Quad[] {
    const { tables, resources } = graph;
    const edgesTo = (topic: Node) => this.#arrivals.get(topic) ?? [];
    const labelsOf = (topic: Node) =>
      resources.factsFrom(topic).filter((row) => resources.labelProperties.includes(tables.facts.predicate.get(row)));
    return [...reachable(ends, (topic) => edgesTo(topic).map(({ from }) => from))].flatMap((topic) => [
      ...edgesTo(topic).flatMap(({ facts }) => facts),
      ...fetchedQuads(graph, labelsOf(topic)),
    ]);
  }
}
