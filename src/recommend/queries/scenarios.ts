import { createHash } from 'node:crypto';
import { at, badInput, quoted } from '../../common/errors.js';
import {
  savedIn,
  USUAL_FIRST,
  withSavedArguments,
  type ScenarioArguments,
} from '../../knowledge/definitions/arguments/requests.js';
import { ANONYMOUS, DEFAULT_VARIANT, type Placement } from '../../knowledge/definitions/list-id.js';
import { inForce } from '../../knowledge/definitions/merchandising.js';
import {
  argumentsIn,
  checkScenario,
  variantAt,
  variantNamed,
  type Scenario,
  type Variant,
} from '../../knowledge/definitions/scenario.js';
import { forEachEntry } from '../../knowledge/definitions/settings/declaration.js';
import type { FactGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Recommender } from '../ranking/recommender.js';
import type { PageRequest } from '../results/paging.js';
import { checkAgainstData, checkHasTest } from './merchandising.js';
import { recommend } from './recommending.js';
import type { RankingRequest } from './request.js';
import { MAX_DEPTH } from './served-items.js';

/** Always the same for one user in one scenario, but that somebody who signs in keeps what they had. */
function variantFor(graph: FactGraph, scenario: Scenario, user: string): Omit<Variant, 'share'> {
  const given = at('user', () => graph.ids.term(user, 'user'));
  const iri = graph.terms.term(graph.nodeOf(given)) || given;
  const lot =
    createHash('sha256')
      .update(JSON.stringify([scenario.name, iri]))
      .digest()
      .readUInt32BE() /
    2 ** 32;
  return variantNamed(scenario, graph.experiments.keptVariantOf(scenario, iri) ?? variantAt(scenario, lot));
}

/**
 * A variant's arguments win over the request's, or a frontend could undo an experiment unawares. Nothing before this
 * may fill in a default, which could not be told from an argument that was given.
 */
export function under<R extends RankingRequest>(
  scenario: Scenario,
  variant: Pick<Variant, 'arguments'> | undefined,
  asked: R,
  now: number,
): R & PageRequest {
  const request = {
    ...asked,
    ...withSavedArguments(savedIn(withSavedArguments(scenario.arguments, asked)), variant?.arguments ?? {}),
    merchandising: inForce(scenario, now),
  };
  return { ...request, first: request.first ?? USUAL_FIRST };
}

/** Applies the request's scenario, in the variant that its user has drawn. */
export function withScenario<R extends RankingRequest>(
  graph: FactGraph,
  asked: R,
  now = Date.now(),
): { request: R & PageRequest; placement: Placement } {
  const { scenario: name, user } = asked;
  const scenario = name === undefined ? undefined : at('scenario', () => graph.settings.scenarioNamed(name));
  const variant = scenario && user !== undefined ? variantFor(graph, scenario, user) : undefined;
  return {
    request: scenario ? under(scenario, variant, asked, now) : { ...asked, first: asked.first ?? USUAL_FIRST },
    placement: {
      scenario: scenario?.name ?? '',
      variant: variant?.name ?? (user === undefined ? ANONYMOUS : DEFAULT_VARIANT),
      phase: scenario && graph.experiments.runningPhaseOf(scenario).id,
    },
  };
}

function checkNameable({ properties, privacy }: UserItemGraph, property: string): void {
  if (!properties.known(property).every((node) => privacy.view.publishes(node)))
    throw badInput(`${quoted(property)} is closed, so no row can be named after it; \`semrec publish\` opens it`);
}

/** Refuses what would break every list of a scenario, or is likely a slip. */
export function tryScenario(graph: UserItemGraph, recommender: Recommender, scenario: Scenario): void {
  const { arguments: saved, variants = [], property } = scenario;
  const attempt = (request: ScenarioArguments) => {
    forEachEntry('prefer', request.prefer ?? [], ({ where }) => checkHasTest(where));
    recommend(graph, recommender, { ...request, first: request.first ?? 1 });
  };
  checkScenario(scenario);
  at('arguments', () => attempt(saved));
  variants.forEach((variant, n) => at(`variants[${n}]`, () => attempt(withSavedArguments(saved, variant.arguments))));
  if (property !== undefined) at('property', () => checkNameable(graph, property));
  // Without `first`, a request says how long the list is.
  const lengths = argumentsIn(scenario).map(({ first = saved.first }) => first ?? MAX_DEPTH);
  checkAgainstData(graph, scenario, Math.min(...lengths));
}
