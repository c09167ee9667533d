import { cached, cachedByNode } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { predicatesNamed } from '../../knowledge/index/identity/property-names.js';
import type { FactGraph, ItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { namesPosition, namesSeason, namesSeries } from '../../knowledge/naming/property-words.js';
import { looseQuantityOf } from '../../knowledge/rdf/quantity.js';
import { isRejected, seedWeightOf, type Seed } from '../profile/profile.js';
import type { Source } from './source.js';
import { sharedFactTrace } from './traces/shared-fact.js';

/** A larger group is a category, and no series that anybody goes through. */
const MAX_LENGTH = 5000;

/** The properties that number the parts of a series, the coarsest first. */
const numberingIn = cached(['facts'], (graph: FactGraph) =>
  [namesSeason, namesPosition].map((names) => predicatesNamed(graph, names)),
);

/** The parts of a series that have a number, in order. */
const partsOf = cachedByNode(['facts', 'features'], (graph: ItemGraph, series: Feature): Node[] => {
  const { features, resources, terms } = graph;
  const numbered = Array.from(features.holders.targetsOf(series), (item) => {
    const [season = 0, position = NaN] = numberingIn(graph).map(
      (predicates) => looseQuantityOf(terms.term(resources.values(item, predicates).at(0) ?? NONE))?.value,
    );
    return { item, season, position };
  });
  return numbered
    .filter(({ position }) => !Number.isNaN(position))
    .sort((a, b) => a.season - b.season || a.position - b.position || terms.compare(a.item, b.item))
    .map(({ item }) => item);
});

/** Seed → its series ← the part that is numbered next. */
export const seriesOrder: Source = {
  name: 'seriesOrder',
  kind: 'SEQUENCE',
  walk(context) {
    const { graph, profile } = context;
    const { features, roles } = graph;
    if (numberingIn(graph)[1].length === 0) return undefined;
    const sequels: { seed: Seed; series: Feature; next: Node }[] = [];
    for (const seed of context.seeds.filter(({ weight }) => weight > 0)) {
      features.forEach(seed.item, (series) => {
        const isSeries = namesSeries(roles.words(features.propertyPath.get(series)));
        if (!isSeries || features.holders.count(series) > MAX_LENGTH || isRejected(graph, profile, series)) return;
        const parts = partsOf(graph, series);
        const next = parts.at(parts.indexOf(seed.item) + 1);
        if (next && parts.includes(seed.item) && !sequels.some((one) => one.seed === seed && one.next === next))
          sequels.push({ seed, series, next });
      });
    }
    if (sequels.length === 0) return undefined;
    return {
      claim: 'nextInSeries',
      nominate(candidates) {
        for (const { seed, next } of sequels) candidates.add(next, seedWeightOf(seed));
        return true;
      },
      follow({ index }, sink) {
        for (const { seed, series, next } of sequels)
          if (index[next] > 0) sink.add(index[next] - 1, seedWeightOf(seed), 0, seed.item, series, series);
      },
      trace(path, item) {
        const { steps, wording } = sharedFactTrace(graph, profile.user, context.seedOf(path), path.feature, item);
        return { steps, wording: { ...wording, shape: 'NEXT_IN_SERIES' } };
      },
    };
  },
};
