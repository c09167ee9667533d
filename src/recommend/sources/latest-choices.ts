import { supportedGroups } from '../../knowledge/index/interactions/minimum-support.js';
import { NONE } from '../../knowledge/index/tables/dictionary.js';
import type { Source } from './source.js';

/** By item. */
export interface LatestChoices {
  readonly people: Int32Array;
  /** The largest `minGroupSize` under which that would be the same. */
  readonly support: Int32Array;
}

/**
 * A path of no steps, for an item that people's histories end with. That is popularity in each person's own time: it
 * favours what people come to after other things, and passes over what they start with and leave behind.
 */
export const latestChoices: Source<LatestChoices> = {
  name: 'latestChoices',
  kind: 'POPULAR',
  fit({ graph, items, transitions }) {
    if (!transitions) return undefined;
    const groups = items.map((item) =>
      supportedGroups(graph.interactions, transitions.endingWith.get(item) ?? [], (user) => user),
    );
    return {
      people: Int32Array.from(groups, (some) => some.flat().length),
      support: Int32Array.from(groups, (some) => Math.min(...some.map(({ length }) => length), some.flat().length)),
    };
  },
  walk(context, choices) {
    const { graph, minGroupSize, recentFans } = context;
    // Where fashions change, counts from the time of training would hold back what has come since.
    if (!choices || recentFans) return undefined;
    const { people, support } = choices;
    return {
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++) {
          const row = context.rowOf(keys[slot]);
          if (row >= 0 && Math.min(support[row], graph.interactions.fans(keys[slot])) >= minGroupSize)
            sink.add(slot, people[row], 0, NONE, 2, 0);
        }
      },
      trace: (_, item) => ({
        steps: [],
        wording: { shape: 'LATEST_CHOICE', item, count: people[context.rowOf(item)] },
      }),
    };
  },
};
