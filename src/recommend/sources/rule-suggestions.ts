import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { adviceIn } from '../../knowledge/rules/advice.js';
import { specificity } from '../paths/topic-trails.js';
import { seedWeightOf } from '../profile/profile.js';
import { namesRejected, suggestionTrace } from '../profile/rules.js';
import type { Source } from './source.js';

/** Seed → item, by a rule that maps a feature of one domain to a feature of another (Azak and Birturk 2010). */
export const ruleSuggestions: Source = {
  name: 'ruleSuggestions',
  kind: 'RULE',
  walk({ graph, seeds, profile: { user, rejected } }) {
    const leads = adviceIn(graph)
      .filter(({ kind }) => kind === 'suggests')
      .flatMap((advice) =>
        seeds
          .filter(({ weight }) => weight !== 0)
          .map((seed) => {
            const items = advice.targetsOf(seed.item);
            return {
              advice,
              seed,
              items,
              weight: seedWeightOf(seed) * (advice.weight ?? 1) * specificity(items.size()),
            };
          }),
      )
      .filter(({ items }) => !items.isEmpty());
    if (leads.length === 0) return undefined;
    return {
      nominate(candidates) {
        for (const { items, weight } of leads) {
          for (const item of items) candidates.add(item, weight);
        }
        return true;
      },
      follow({ keys, size }, sink) {
        leads.forEach(({ advice, seed, items, weight }, key) => {
          const passesRejected = (item: Node) =>
            rejected.size > 0 &&
            advice.premisesOf(seed.item, item).some((fact) => namesRejected(graph, rejected, fact));
          for (let slot = 0; slot < size; slot++) {
            const item = keys[slot];
            if (items.has(item) && item !== seed.item && !passesRejected(item))
              sink.add(slot, weight, 0, seed.item, key, 0);
          }
        });
      },
      trace: ({ key }, item) => suggestionTrace(graph, leads[key].advice, user, leads[key].seed, item),
    };
  },
};
