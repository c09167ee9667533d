import { addTo } from '../collections.js';
import type { Feature } from '../graph/features.js';
import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import { mainPredicate, reversed, stepsOut, type Reason } from './path.js';
import { seedWording, stepToSeed, type Profile, type Seed } from './profile.js';
import type { EvidenceSource } from './source.js';

/** The first half of a path, from a seed to one of its features. */
interface Lead {
  readonly seed: Seed;
  readonly weight: number;
}

function leadsOf({ features, users }: Graph, { seeds }: Profile): Map<Feature, Lead[]> {
  const leads = new Map<Feature, Lead[]>();
  for (const seed of seeds.values()) {
    if (seed.weight === 0) continue;
    for (const [feature, strength] of features.of(seed.item)) {
      // "Also owned by Ben" would give away Ben's history.
      if (users.has(features.value.get(feature))) continue;
      addTo(leads, feature, {
        seed,
        weight: (seed.weight * strength * features.rarity(feature) ** 2) / features.norm(seed.item),
      });
    }
  }
  return leads;
}

function reasonFor(graph: Graph, user: Node, seed: Seed, feature: Feature, item: Node): Reason {
  const value = graph.features.value.get(feature);
  const [out, back] = [seed.item, item].map((node) =>
    stepsOut(graph, node, graph.features.traitOf(node, feature).facts, value),
  );
  return {
    steps: [...stepToSeed(graph, user, seed), ...out, ...reversed(back)],
    wording: { shape: 'SHARED_FACT', ...seedWording(seed), predicate: mainPredicate(graph, back), value, item },
  };
}

/** Seed → fact ← item. The paths between two items add up to the cosine of their TF-IDF vectors. */
export const sharedFacts: EvidenceSource = {
  kind: 'SHARED_FACT',
  walk(graph, profile) {
    const { features } = graph;
    const leads = leadsOf(graph, profile);
    return {
      accumulate(tally) {
        const { holders } = features;
        for (const [feature, all] of leads) {
          for (const side of [all.filter(({ weight }) => weight > 0), all.filter(({ weight }) => weight < 0)]) {
            if (side.length === 0) continue;
            const total = side.reduce((sum, { weight }) => sum + weight, 0);
            for (let n = holders.start(feature), end = holders.end(feature); n < end; n++) {
              const item = holders.targets[n];
              // A seed is no reason for itself.
              const weight = profile.seeds.has(item)
                ? side.reduce((sum, lead) => (lead.seed.item === item ? sum : sum + lead.weight), 0)
                : total;
              tally.add(item, (weight * holders.weights[n]) / features.norm(item));
            }
          }
        }
      },
      pathsTo: (item) =>
        [...features.of(item)].flatMap(([feature, strength]) =>
          (leads.get(feature) ?? [])
            .filter(({ seed }) => seed.item !== item)
            .map(({ seed, weight }) => ({
              weight: (weight * strength) / features.norm(item),
              via: [seed.item, features.value.get(feature), features.route.get(feature)],
              reason: () => reasonFor(graph, profile.user, seed, feature, item),
            })),
        ),
    };
  },
};
