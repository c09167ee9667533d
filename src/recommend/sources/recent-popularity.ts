import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import { popularityTrace } from './popularity.js';
import type { Source } from './source.js';

/**
 * Spans as multiples of the pace, each with what a fan in it is worth. Together they fade a choice by steps. The long
 * ones count for little, but keep a list fresh after a quiet night.
 */
const WINDOWS = [1 / 4, 1, 4, 16, 64].map((span) => ({ span, worth: span <= 1 ? 1 / span : 1 / span ** 2 }));
/** The span that a sentence calls "lately". What is older only adds to the path of all-time popularity. */
const LATELY = 4;
const NOMINEES = 100;

/** A path of no steps, worth the people who chose the item lately. Only where training found that fashions change. */
export const recentPopularity: Source = {
  name: 'recentPopularity',
  kind: 'POPULAR',
  walk({ graph, model: { pace } }) {
    if (!pace) return undefined;
    const { timelines } = graph.interactions;
    const { present } = timelines;
    const fansWithin = (item: Node, span: number) => timelines.fansSince(item, present - span * pace);
    const weightOf = (item: Node) =>
      WINDOWS.reduce((total, { span, worth }) => total + worth * fansWithin(item, span), 0);
    return {
      nominate(candidates) {
        for (const item of timelines.mostCurrentFirst.slice(0, NOMINEES)) candidates.add(item, weightOf(item));
        return false;
      },
      follow({ keys, size }, sink) {
        for (let slot = 0; slot < size; slot++)
          sink.add(slot, weightOf(keys[slot]), 0, NONE, Number(fansWithin(keys[slot], LATELY) > 0), 0);
      },
      trace: ({ key }, item) =>
        key
          ? { steps: [], wording: { shape: 'TRENDING', item, count: fansWithin(item, LATELY) } }
          : popularityTrace(graph, item),
    };
  },
};
