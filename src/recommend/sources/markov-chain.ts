import { GroupChoices } from '../../knowledge/index/interactions/minimum-support.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { fitLinks, linkWalk, loadLinks, strongestLinks, type LinkTable } from './item-links.js';
import type { Source } from './source.js';

const LINKS_AN_ITEM = 40;
// The powers of the two audiences that damp a transition, and what is added to the first.
const AT_SEED = -0.7;
const AT_TARGET = -0.3;
const AUDIENCE_SHRINKAGE = 3;

/**
 * One of the latest items → the people who went on from it → item: a Markov chain with skipping (Shani, Heckerman and
 * Brafman 2005), damped by popularity.
 */
export const markovChain: Source<LinkTable> = {
  name: 'markovChain',
  kind: 'SEQUENCE',
  fit(training) {
    const { graph, transitions } = training;
    if (!transitions) return undefined;
    const { interactions, terms } = graph;
    const choices = new GroupChoices();
    return fitLinks(training, (item) => {
      const { sums } = choices.ofLists(interactions, transitions.from(item), terms.size);
      const atSeed = (interactions.fans(item) + AUDIENCE_SHRINKAGE) ** AT_SEED;
      const weightOf = (other: Node, slot: number) => sums[slot] * atSeed * interactions.fans(other) ** AT_TARGET;
      return strongestLinks(graph, choices, weightOf, LINKS_AN_ITEM);
    });
  },
  load: loadLinks,
  walk(context, table) {
    if (!table) return undefined;
    const starts = context.latest
      .map(({ seed, weight }) => ({ anchor: seed.item, weight, group: 0, table, row: context.rowOf(seed.item) }))
      .filter(({ row }) => row >= 0);
    return linkWalk(context, starts, { claim: 'followed', shape: 'CHOSEN_NEXT', relation: 'wentOnTo' });
  },
};
