import { memo } from '../collections.js';
import { Sink, Tally } from '../evidence/tally.js';
import type { Graph } from '../graph/graph.js';
import { NONE, type Node } from '../graph/tables/dictionary.js';
import { AUTO_SOURCES } from '../ranking/blend.js';
import { Filter } from '../ranking/filter.js';
import { measuresOfItem, measuresOfPerson } from '../ranking/measures.js';
import type { Recommender } from '../ranking/recommender.js';
import type { Term } from '../rdf/term.js';
import { semrec } from '../rdf/vocabulary.js';
import type { Case } from './cases.js';
import { SparseBuilder, type Sparse } from './sparse.js';

/** The blend is fitted on the shortlist that ranking scores, and on a few others so that it does not lift the rest. */
const BYSTANDERS = 30;

const [WEIGHED_ROUTES, POPULAR_IN_NEW_DOMAIN] = [20, 150];

/** One number that a source gives an item: the total of its positive or its negative paths of one facet. */
export interface Input {
  readonly source: number;
  /** Empty for none. */
  readonly facet: Term;
  readonly isAgainst: boolean;
}

/** A case, with all that the blend needs to score its items. */
export interface Example {
  readonly history: number;
  readonly personMeasures: readonly number[];
  readonly within?: 'untried' | 'foreign';
  /** How many items are relevant, listed or not. */
  readonly relevant: number;
  /** The rest are by item. Contenders come first, and bystanders after. */
  readonly contenders: number;
  readonly isRelevant: Uint8Array;
  readonly flags: Uint8Array;
  /** Those of each item, end to end. */
  readonly measures: Float32Array;
  /** Items by inputs. */
  readonly totals: Sparse;
}

export interface ExampleSet {
  readonly list: readonly Example[];
  readonly inputs: readonly Input[];
}

class InputNumbers {
  readonly inputs: Input[] = [];
  readonly #numbers = new Map<string, number>();

  of(input: Input): number {
    return memo(this.#numbers, `${input.source} ${input.facet} ${input.isAgainst}`, () => this.inputs.push(input) - 1);
  }
}

/** Numbers the inputs of all parts alike. It uses the parts up. */
export function mergedExamples(parts: readonly ExampleSet[]): ExampleSet {
  const numbers = new InputNumbers();
  for (const { list, inputs } of parts) {
    const merged = inputs.map((input) => numbers.of(input));
    for (const {
      totals: { columns },
    } of list)
      columns.forEach((input, n) => (columns[n] = merged[input]));
  }
  return { list: parts.flatMap(({ list }) => list), inputs: numbers.inputs };
}

/** Rarer predicates share one weight, since there is too little to learn theirs from. */
function commonRoutes({ items, features, terms }: Graph): Set<Node> {
  const uses = new Map<Node, number>();
  for (const item of items) {
    for (const feature of features.of(item).keys())
      uses.set(features.route.get(feature), (uses.get(features.route.get(feature)) ?? 0) + 1);
  }
  const byUse = [...uses].sort(([a, few], [b, more]) => more - few || terms.compare(a, b));
  return new Set(byUse.slice(0, WEIGHED_ROUTES).map(([route]) => route));
}

/** Runs the sources that serve, and keeps their totals. */
export class Examples {
  readonly list: Example[] = [];
  readonly #numbers = new InputNumbers();
  readonly inputs = this.#numbers.inputs;
  readonly #tallies: Tally[] = [];
  readonly #commonRoutes: ReadonlySet<Node>;

  constructor(
    private readonly graph: Graph,
    private readonly random: () => number,
  ) {
    this.#commonRoutes = commonRoutes(graph);
  }

  add(recommender: Recommender, { profile, relevant, within, isYetToCome }: Case): void {
    const { graph } = this;
    const ranking = recommender.ranking(graph, profile);
    const filter = new Filter(profile, {
      candidates: within?.candidates,
      includeNegative: true,
      wasServed: isYetToCome,
    });
    const { items } = ranking.shortlist(0, filter);
    // In a domain that is new to someone, what is popular there matters most.
    if (within?.kind === 'foreign') {
      const popular = graph.tastes.mostPopularFirst
        .filter((item) => filter.admits(item))
        .slice(0, POPULAR_IN_NEW_DOMAIN);
      items.push(...popular.filter((item) => !items.includes(item)));
    }
    const contenders = items.length;
    if (!items.some((item) => relevant.has(item))) return;
    for (let n = 0; n < BYSTANDERS; n++) {
      // Cubing draws the more popular more often, as they are the likelier to be lifted.
      const item = graph.tastes.mostPopularFirst[Math.floor(graph.items.size * this.random() ** 3)];
      if (filter.admits(item) && !relevant.has(item) && !items.includes(item)) items.push(item);
    }

    const rows = items.map((): number[] => []);
    for (const [source, walk] of ranking.walks.entries()) {
      const byFacet = new Map<Node, Sink>();
      const fresh = () => new Sink((this.#tallies[byFacet.size] ??= new Tally()).reset(graph.terms.size));
      walk.accumulate(
        (facet = NONE) => byFacet.get(facet) ?? memo(byFacet, this.#isWeighed(facet) ? facet : NONE, fresh),
        items,
      );
      for (const [facet, { gains, losses }] of Array.from(byFacet, ([key, { tally }]) => [key, tally] as const)
        .filter(([, { touched }]) => touched.length > 0)
        .sort(([a], [b]) => graph.terms.compare(a, b))) {
        const [gain, loss] = [false, true].map((isAgainst) =>
          this.#numbers.of({ source, facet: graph.terms.term(facet), isAgainst }),
        );
        for (let n = 0; n < items.length; n++) {
          const item = items[n];
          if (gains[item] > 0) rows[n].push(gain, gains[item]);
          if (losses[item] > 0) rows[n].push(loss, losses[item]);
        }
      }
    }
    const popularity = this.#numbers.of({ source: AUTO_SOURCES.length, facet: '', isAgainst: false });

    const totals = new SparseBuilder();
    for (const [n, row] of rows.entries()) {
      for (let k = 0; k < row.length; k += 2) totals.add(row[k], row[k + 1]);
      if (graph.tastes.fans(items[n]) > 0) totals.add(popularity, graph.tastes.fans(items[n]));
      totals.endRow();
    }
    this.list.push({
      history: profile.seeds.size,
      personMeasures: measuresOfPerson(graph, profile),
      within: within?.kind,
      relevant: relevant.size,
      contenders,
      isRelevant: Uint8Array.from(items, (item) => Number(relevant.has(item))),
      flags: Uint8Array.from(items, (item) => ranking.situations.flagsOf(item)),
      measures: new Float32Array(items.flatMap((item) => measuresOfItem(graph, item))),
      totals: totals.finish(),
    });
  }

  /** The facets that are not predicates are kinds of feedback. */
  #isWeighed(facet: Node): boolean {
    return this.#commonRoutes.has(facet) || this.graph.terms.term(facet).startsWith(semrec(''));
  }
}
