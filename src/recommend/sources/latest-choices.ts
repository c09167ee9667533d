import { NONE } from '../../knowledge/index/tables/dictionary.js';
import type { Source } from './source.js';

/**
 * A path of no steps, for an item that people's histories end with. That is popularity in each person's own time: it
 * favours what people come to after other things, and passes over what they start with and leave behind.
 */
export const latestChoices: Source<true> = {
  name: 'latestChoices',
  kind: 'POPULAR',
  fit: ({ hasOrder }) => hasOrder || undefined,
  walk({ graph, model }, hasOrder) {
    // Where fashions change, most histories ended long ago.
    if (!hasOrder || model.pace) return undefined;
    const { timelines } = graph.interactions;
    return {
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) sink.add(slot, timelines.endingWith(keys[slot]), 0, NONE, 2, 0);
      },
      trace: (_, item) => ({ steps: [], wording: { shape: 'LATEST_CHOICE', item, count: timelines.endingWith(item) } }),
    };
  },
};
