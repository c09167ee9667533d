import { checkCount } from '../../knowledge/definitions/limits.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { EVERYTHING, showsRow, type Scoped } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { contextKey } from '../../knowledge/index/taxonomy/interests.js';
import { provenanceOf, type Origin } from '../paths/path.js';
import { knownInterests } from '../profile/known-interests.js';
import { profileOf } from '../profile/profile.js';
import { withoutWithdrawn } from '../reasons/redaction.js';
import { Resource, sourceWithin } from './resource.js';

export interface UserInterest {
  readonly topic: Resource;
  readonly weight: number;
  readonly context?: string;
  readonly origin: Origin;
  readonly source?: string;
  /** The items that it was learned from, or the topics that it was inferred from. */
  readonly restsOn: readonly Resource[];
}

export interface InterestRequest extends Scoped {
  readonly context?: string;
  readonly origins?: readonly Origin[];
  /** How many learned and inferred ones. */
  readonly first?: number;
}

const MOST_SHOWN = 20;

/** What was stated, then what was learned and inferred, the best founded first. Given a context, those that hold in it. */
export function interestsOf(
  graph: UserItemGraph,
  user: Node,
  { context, origins, first = 100, scope = EVERYTHING }: InterestRequest,
): UserInterest[] {
  const holds = ({ context: held }: { context?: string }) =>
    !context || !held || contextKey(held) === contextKey(context);
  const offered = withoutWithdrawn(graph, scope);
  const resources = (nodes: readonly Node[]) => nodes.slice(0, MOST_SHOWN).map((node) => new Resource(graph, node));
  const showsFeature = (item: Node, feature: Feature) =>
    scope === EVERYTHING || graph.features.extracted(item, feature).facts.every((fact) => showsRow(graph, scope, fact));
  const stated = graph.interests
    .of(user)
    .filter(holds)
    .map(({ topic, weight, context: held, fact }): UserInterest => {
      const provenance = provenanceOf(graph, fact, 'STATED');
      const premises = provenance.premises?.filter((row) => showsRow(graph, offered, row)) ?? [];
      return {
        topic: new Resource(graph, topic),
        weight,
        context: held,
        origin: provenance.origin,
        source: sourceWithin(graph, scope, provenance),
        restsOn: resources(premises.map((row) => graph.facts.object.get(row))),
      };
    });

  const whole = profileOf(graph, { user, context });
  const derived = [
    ...knownInterests({ graph, profile: { ...whole, interests: whole.interests.filter(holds) } }).values(),
  ].flatMap((interest) => {
    if (interest.basis === 'stated') return [];
    const grounds =
      interest.basis === 'learned'
        ? interest.seeds
            .filter(({ seed, feature }) => offered.sees(seed.item) && showsFeature(seed.item, feature))
            .map(({ seed }) => seed.item)
        : interest.children.map((child) => child.interest.topic);
    if (grounds.length === 0 || !scope.sees(interest.topic)) return [];
    return {
      ...interest,
      grounds,
      origin: interest.basis === 'learned' ? ('LEARNED' as const) : ('INFERRED' as const),
    };
  });
  const isWanted = ({ origin }: { origin: Origin }) => origins?.includes(origin) ?? true;
  const merit = ({ weight, grounds }: (typeof derived)[number]) => Math.abs(weight) * Math.sqrt(grounds.length);
  const best = derived
    .filter(isWanted)
    .sort((a, b) => merit(b) - merit(a) || graph.terms.compare(a.topic, b.topic))
    .slice(0, checkCount('first', first));
  return [
    ...stated.filter(isWanted),
    ...best.map(({ topic, weight, origin, grounds }) => ({
      topic: new Resource(graph, topic),
      weight,
      origin,
      restsOn: resources(grounds),
    })),
  ];
}
