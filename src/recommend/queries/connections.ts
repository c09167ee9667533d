import { at, quoted, SemrecError } from '../../common/errors.js';
import { isFeedback } from '../../knowledge/definitions/feedback.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import { CustomerScope } from '../../knowledge/index/privacy/customer-scope.js';
import { EVERYTHING, type Scope, type Scoped } from '../../knowledge/index/privacy/scope.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE } from '../../knowledge/index/tables/dictionary.js';
import { DEFAULT_LANGUAGE } from '../../knowledge/rdf/language.js';
import type { Step } from '../paths/path.js';
import { showsStep, withoutWithdrawn } from '../reasons/redaction.js';
import { sentenceForSteps } from '../reasons/sentences.js';
import type { RecommendationPath } from '../results/recommendation-path.js';
import { pathSteps } from '../results/resource.js';
import { connectionsBetween, type Connection } from '../sources/traces/connections.js';
import { findResource } from './lookups.js';

const MAX_STEPS = 6;
/** How many more are found, to take the place of those that are left out. */
const SPARE = 200;

export interface ConnectionRequest extends Scoped {
  readonly from: string;
  readonly to: string;
  readonly maxSteps: number;
  readonly first: number;
}

function kindOf({ terms, users }: ItemGraph, steps: readonly Step[]): PathKind {
  const stated = steps.filter(({ from, to }) => users.has(from) || users.has(to));
  if (stated.some(({ predicate }) => !isFeedback({ predicate: terms.term(predicate) }))) return 'INTEREST';
  return steps.length - stated.length <= 1 ? 'DIRECT_LINK' : 'SHARED_FACT';
}

/** No sum needs a connection that passes through something closed, so it is left out rather than redacted. */
function pathAlong(graph: UserItemGraph, scope: Scope, connection: Connection): RecommendationPath | undefined {
  const { weight, steps } = connection;
  const ends = [steps[0].from, steps[steps.length - 1].to];
  const offered = withoutWithdrawn(graph, scope, ...ends);
  if (!steps.every((step) => showsStep(graph, offered, step))) return undefined;
  const customer = new CustomerScope(graph, ends.find((end) => graph.privacy.isUser(end)) ?? NONE);
  const isClosed = (step: Step) => !showsStep(graph, customer, step);
  return {
    kind: kindOf(graph, steps),
    contribution: weight,
    because: [],
    steps: pathSteps(graph, steps, scope, isClosed),
    sentence: (language) =>
      steps.some(isClosed) ? 'These two are connected.' : sentenceForSteps(graph, steps, language),
    sentenceLanguage: () => DEFAULT_LANGUAGE,
    within: (narrower) => pathAlong(graph, narrower, connection),
  };
}

export function connections(graph: UserItemGraph, request: ConnectionRequest): RecommendationPath[] {
  const [from, to] = (['from', 'to'] as const).map((end) =>
    at(end, () => {
      const resource = findResource(graph, request[end]);
      if (!resource) throw new SemrecError('NOT_FOUND', `there is no resource ${quoted(request[end])}`);
      return resource.node;
    }),
  );
  const first = checkCount('first', request.first);
  const maxSteps = checkCount('maxSteps', request.maxSteps, MAX_STEPS);
  const hasClosed = request.scope !== undefined || !graph.withdrawn.bits.isEmpty();
  return connectionsBetween(graph, from, to, maxSteps, hasClosed ? first + SPARE : first)
    .flatMap((connection) => pathAlong(graph, request.scope ?? EVERYTHING, connection) ?? [])
    .slice(0, first);
}
