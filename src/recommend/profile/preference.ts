import { isWithin } from '../../knowledge/constraints/clauses.js';
import { Matcher } from '../../knowledge/constraints/matcher.js';
import { constraintPhrase } from '../../knowledge/constraints/phrases.js';
import { valueTest } from '../../knowledge/constraints/values.js';
import {
  checkBoostWeight,
  checkConstraints,
  conjunctsOf,
  hasTest,
  type Constraint,
  type Preference,
} from '../../knowledge/definitions/constraint.js';
import { EVERYTHING } from '../../knowledge/index/privacy/scope.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { semrec } from '../../knowledge/rdf/vocabulary.js';
import { mainPredicate, reversed, stepsOut, type Step, type Trace, type Wording } from '../paths/path.js';
import type { Boost } from './boost.js';
import { askerOf, type Profile } from './profile.js';

/** From the item to a value that meets a test of the constraint, where one does. */
function stepsToWitness(matcher: Matcher, constraint: Constraint, item: Node): Step[] | undefined {
  const { graph } = matcher;
  for (const { any, ...test } of conjunctsOf(constraint)) {
    const met = any?.find((part) => matcher.itemsMeeting(part, new BitSet([item])).has(item));
    if (met) return stepsToWitness(matcher, met, item);
    if (!test.property || test.exists === false || test.near) continue;
    const index = matcher.indexFor(test);
    const passing = index
      .slotsOf(item)
      .filter(valueTest(graph, index, test).passes)
      .map((slot) => index.values[slot]);
    const [value] = passing.sort(graph.terms.compare);
    const trail = graph.resources.trailsAlong(item, matcher.chainOf(test.property)).get(value);
    if (trail) return stepsOut(graph, item, trail, value);
  }
  return undefined;
}

function traceOf(matcher: Matcher, profile: Profile, { where, weight }: Preference, item: Node): Trace {
  const { graph } = matcher;
  const back = reversed(stepsToWitness(matcher, where, item) ?? []);
  const predicate = graph.terms.intern(semrec(weight < 0 ? 'avoids' : 'prefers'));
  const wording: Wording = {
    shape: weight < 0 ? 'AVOIDANCE' : 'PREFERENCE',
    item,
    where,
    predicate: back.length > 0 ? mainPredicate(graph, back) : undefined,
    value: back.at(0)?.from,
    condition: constraintPhrase(graph, where),
  };
  return {
    steps: [
      {
        from: askerOf(graph, profile),
        predicate,
        to: back.at(0)?.from ?? item,
        inverse: false,
        origin: back.length > 0 ? 'STATED' : 'INFERRED',
      },
      ...back,
    ],
    wording,
  };
}

/** Asker → a value that they prefer ← item. The path is worth the preference's weight. */
export function preferenceBoosts(
  graph: ItemGraph,
  profile: Profile,
  preferences: readonly Preference[],
  scope = EVERYTHING,
): Boost[] {
  checkConstraints(preferences.map(({ where }) => where));
  return preferences
    .filter(({ where, weight }) => weight !== 0 && hasTest(where))
    .map((preference) => {
      const { where, weight } = preference;
      checkBoostWeight(weight);
      // A complaint about a scenario's preference would name its property.
      const matcher = isWithin(scope, where) ? new Matcher(graph, true, scope) : new Matcher(graph, false);
      return {
        kind: 'PREFERENCE',
        weight,
        items: matcher.itemsMeeting(where),
        traceTo: (item) => traceOf(matcher, profile, preference, item),
      };
    });
}
