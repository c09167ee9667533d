import type { FeatureName } from '../../knowledge/definitions/learned.js';
import type { Feature, Features } from '../../knowledge/index/features/features.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';

const MAX_FACTS = 50_000;

/** A column for each feature that several of these items have, the commonest first. */
export function sharedFeatures(features: Features, items: readonly Node[]): Map<Feature, number> {
  const uses = new Map<Feature, number>();
  for (const item of items)
    for (const feature of features.of(item).keys()) uses.set(feature, (uses.get(feature) ?? 0) + 1);
  const kept = [...uses]
    .filter(([, count]) => count > 1)
    .sort(([a, few], [b, more]) => more - few || features.compare(a, b));
  return new Map(kept.slice(0, MAX_FACTS).map(([feature], column) => [feature, column]));
}

export const namesOfFeatures = ({ terms }: Statements, features: Features, some: Iterable<Feature>): FeatureName[] =>
  Array.from(some, (feature) => [
    terms.term(features.propertyPath.get(feature)),
    terms.term(features.value.get(feature)),
  ]);
