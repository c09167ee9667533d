import { at, quoted } from '../../common/errors.js';
import type { Constraint } from '../definitions/constraint.js';
import { EVERYTHING, type Scope, type Scoped } from '../index/privacy/scope.js';
import type { ItemGraph } from '../index/readers.js';
import { BitSet } from '../index/tables/bit-set.js';
import type { Node } from '../index/tables/dictionary.js';
import { requestClauses, seenWithin, type Clause } from './clauses.js';
import { lookupsFirst, Matcher } from './matcher.js';
import { actualPhrase, constraintPhrase, propertyPhrase } from './phrases.js';
import { loosened, readToken, type Loosening } from './token.js';

export interface SelectionRequest extends Scoped {
  readonly where?: Constraint;
  readonly relax?: string;
}

/** The constraints on one request: its own, its user's, and the admin's. */
export class Selection {
  readonly clauses: readonly Clause[];
  /** What the request's token has changed already. */
  readonly loosenings: readonly Loosening[];
  readonly matches: BitSet;
  readonly #scope: Scope;

  constructor(
    readonly graph: ItemGraph,
    { where, relax, scope = EVERYTHING }: SelectionRequest,
    stored: readonly Clause[],
  ) {
    this.#scope = scope;
    this.loosenings = readToken(relax);
    const clauses = [...at('where', () => requestClauses(where)), ...stored];
    this.clauses = loosened(
      clauses.map((clause) => seenWithin(scope, clause)),
      this.loosenings,
    );
    this.matches = graph.offers.itemsOf(this.meeting(this.clauses, graph.offers.all));
  }

  /** Those of these offers that meet every clause. */
  meeting(clauses: readonly Clause[], among: BitSet): BitSet {
    return clauses
      .toSorted((a, b) => lookupsFirst(a.constraint, b.constraint))
      .reduce((left, { origin, constraint, scope }) => {
        const matcher =
          origin === 'request' ? new Matcher(this.graph, true, this.#scope) : new Matcher(this.graph, false);
        const met = at('where', () => matcher.offersMeeting(constraint, left));
        return scope ? met.union(left.new_difference(this.graph.offers.of(scope.bits))) : met;
      }, among);
  }

  objectionsTo(item: Node): string[] {
    const { graph } = this;
    if (!graph.items.has(item) || this.matches.has(item)) return [];
    const offers = graph.offers.of(new BitSet([item]));
    const failed = this.clauses.filter((clause) => this.meeting([clause], offers).isEmpty());
    if (failed.length === 0) return ['None of its variants meets all of the constraints.'];
    return failed.map(({ origin, name = '', constraint, objection }) => {
      if (objection) return typeof objection === 'string' ? objection : objection(item);
      const { property } = constraint.not ?? constraint;
      const what = {
        request: 'the constraint',
        requirement: `the requirement ${quoted(name && propertyPhrase(graph, [name]))}`,
        policy: `the policy ${quoted(name)}`,
      }[origin];
      const [wanted] = constraint.oneOf ?? [];
      if (property && typeof wanted === 'boolean')
        return `Fails ${what}: it needs ${wanted ? 'a yes' : 'a no'} for ${quoted(propertyPhrase(graph, property))}.`;
      return `Fails ${what} that ${constraintPhrase(graph, constraint)}${property && !constraint.near ? `: ${actualPhrase(graph, item, property)}` : ''}.`;
    });
  }
}

/** Undefined where nothing constrains the request, which then costs nothing. */
export const selectionOf = (
  graph: ItemGraph,
  request: SelectionRequest,
  stored: readonly Clause[],
): Selection | undefined =>
  request.where || request.relax !== undefined || stored.length > 0 ? new Selection(graph, request, stored) : undefined;
