import { at } from '../../common/errors.js';
import type { Clause } from '../../knowledge/constraints/clauses.js';
import { facetOf, type Tallied } from '../../knowledge/constraints/facets.js';
import { Matcher } from '../../knowledge/constraints/matcher.js';
import { propertyPhrase } from '../../knowledge/constraints/phrases.js';
import { relaxationsOf, type Relaxation } from '../../knowledge/constraints/relaxations.js';
import type { Selection } from '../../knowledge/constraints/selection.js';
import { checkConstraints } from '../../knowledge/definitions/constraint.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { CustomerScope } from '../../knowledge/index/privacy/customer-scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Value } from '../../knowledge/rdf/term.js';
import type { Page } from './paging.js';
import { Resource } from './resource.js';

const MAX_FACETS = 30;

export interface FacetRequest {
  readonly properties: readonly (readonly string[])[];
  readonly first: number;
  readonly ignoreOwn?: boolean;
}

export interface Facet extends Omit<Tallied, 'values'> {
  readonly property: readonly string[];
  readonly label: string;
  readonly valueCount: number;
  readonly values: readonly {
    readonly node: Node;
    readonly value: Value;
    readonly label: string;
    readonly count: number;
  }[];
}

export const facetView = (
  graph: UserItemGraph,
  property: readonly string[],
  { values, ...summary }: Tallied,
  first: number,
): Facet => ({
  ...summary,
  property,
  label: propertyPhrase(graph, property),
  valueCount: values.length,
  values: values.slice(0, first).map(({ value, count }) => {
    const resource = new Resource(graph, value);
    return { node: value, value: resource.value, label: resource.label(), count };
  }),
});

interface Context {
  readonly graph: UserItemGraph;
  /** Whose list it is. */
  readonly user?: Node;
  readonly selection?: Selection;
  /** The items that the request allows, constraints aside. */
  readonly eligible: () => BitSet;
  readonly hasResults?: boolean;
  /** Those of them that a list would hold, where that takes more work to know. */
  readonly listed?: (items: BitSet) => BitSet;
  readonly countOf?: (items: readonly Node[]) => number;
}

/** What a frontend needs to narrow a list down, or to widen an empty one. */
export class Narrowing {
  constructor(private readonly context: Context) {}

  relaxations(first: number): Relaxation[] {
    const {
      graph,
      user = NONE,
      selection,
      eligible,
      hasResults,
      listed = (items) => items,
      countOf = ({ length }) => length,
    } = this.context;
    return checkCount('first', first, 100) > 0 && selection && !hasResults
      ? relaxationsOf(selection, new CustomerScope(graph, user), listed(eligible()), first, countOf)
      : [];
  }

  facets({ properties, first, ignoreOwn }: FacetRequest): Facet[] {
    const { graph, selection } = this.context;
    const matcher = new Matcher(graph, true);
    const eligible = graph.offers.of(this.context.eligible());
    checkCount('the length of properties', properties.length, MAX_FACETS);
    return properties.map((property) => {
      at('properties', () => checkConstraints([{ property, exists: true }]));
      const chain = at('properties', () => matcher.chainOf(property));
      const isOwn = ({ origin, constraint }: Clause) =>
        origin === 'request' && String(matcher.chainOf(constraint.property ?? [])) === String(chain);
      const offers =
        selection?.meeting(
          selection.clauses.filter((clause) => !(ignoreOwn && isOwn(clause))),
          eligible,
        ) ?? eligible;
      return facetView(
        graph,
        property,
        facetOf(graph, graph.valueIndexes.of(chain), offers),
        checkCount('first', first),
      );
    });
  }
}

export type NarrowablePage<T> = Page<T> & { readonly narrowing: Narrowing };

export const narrowable = <P extends Page<unknown>>(page: P, context: Context): P & { readonly narrowing: Narrowing } =>
  Object.assign(page, { narrowing: new Narrowing(context) });
