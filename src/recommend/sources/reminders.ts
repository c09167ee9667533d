import { seedWeightOf, seedWording, stepToSeed } from '../profile/profile.js';
import type { Source } from './source.js';

/** User → an item that they looked at or left in their cart, where the request still offers those: retargeting. */
export const reminders: Source = {
  name: 'reminders',
  kind: 'REPEAT',
  walk(context) {
    const { graph, profile } = context;
    if (profile.stillOffered.size === 0) return undefined;
    const seeds = context.seeds.filter(({ item }) => profile.stillOffered.has(item));
    return {
      nominate(candidates) {
        for (const seed of seeds) candidates.add(seed.item, seedWeightOf(seed));
        return true;
      },
      follow({ index }, sink) {
        for (const seed of seeds)
          if (index[seed.item] > 0) sink.add(index[seed.item] - 1, seedWeightOf(seed), 0, seed.item, 1, 0);
      },
      trace(path, item) {
        const seed = context.seedOf(path);
        return {
          steps: stepToSeed(graph, profile.user, seed),
          wording: { shape: 'SEEN_BEFORE', ...seedWording(graph, seed), item },
        };
      },
    };
  },
};
