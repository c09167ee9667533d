import type { Relaxation } from '../../knowledge/constraints/relaxations.js';
import type { Scope } from '../../knowledge/index/privacy/scope.js';
import { isLiteral } from '../../knowledge/rdf/term.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import type { DescribedProperty } from '../../recommend/results/domain.js';
import type { Facet } from '../../recommend/results/narrowing.js';
import { Resource } from '../../recommend/results/resource.js';
import type { User } from '../../recommend/results/user.js';
import type { AccessScope } from './access-scope.js';

// What becomes of each type of result on its way to a user or the public, whichever field gave it.

export interface Screen {
  /** The result as they may have it. Undefined drops it from a list, and elsewhere makes it null. */
  readonly pass?: (result: never, scope: AccessScope) => unknown;
  /** For a field that cannot be null. */
  readonly standIn?: (scope: AccessScope) => unknown;
}

interface Confinable {
  within(scope: Scope): unknown;
}

const confined: Screen = { pass: (result: Confinable, scope) => result.within(scope) };

const keptIf = <T>(isOpen: (result: T, scope: AccessScope) => unknown): Screen => ({
  pass: (result: T, scope) => (isOpen(result, scope) ? result : undefined),
});

const edge = keptIf(({ node }: { node: Confinable }, scope) => node.within(scope));

/** These hold only counts and the caller's own words, beside results that are screened in their turn. */
const CONTAINERS = `Basis BasisShare BundlePart ConstraintChange Domain Evidence Explanation Feedback FeedbackConnection
  FeedbackEdge ItemConnection PageInfo PropertyValues RatingPrediction RatingScale RecommendationConnection Row Visitor
  WriteResult _Service`.split(/\s+/);

export const SCREENS: Partial<Record<string, Screen>> = {
  ...Object.fromEntries(CONTAINERS.map((type) => [type, {}])),
  Resource: {
    ...confined,
    standIn: (scope) => new Resource(scope.graph, scope.graph.terms.intern(semrec('unavailable')), scope),
  },
  Item: confined,
  _Entity: confined,
  User: { pass: (user: User, scope) => (scope.isSelf(user.node) ? user.within(scope) : undefined) },
  Recommendation: confined,
  Reason: confined,
  RecommendationPath: confined,
  PathStep: confined,
  ItemEdge: edge,
  RecommendationEdge: edge,
  Interest: keptIf(({ topic }: { topic: Resource }, scope) => scope.sees(topic.node)),
  DescribedProperty: keptIf(({ property }: DescribedProperty, scope) => scope.follows([property])),
  Facet: keptIf(({ property }: Facet, scope) => scope.follows(property)),
  FacetValue: keptIf(
    ({ node }: Facet['values'][number], { graph, sees }) => isLiteral(graph.terms.term(node)) || sees(node),
  ),
  Relaxation: keptIf(({ changes }: Relaxation, scope) => changes.every(({ property }) => scope.follows(property))),
};
