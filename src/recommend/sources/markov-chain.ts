import { linkWalk, weighedLinks } from './item-links.js';
import type { Source } from './source.js';

// The powers of the two audiences that damp a transition, and what is added to each.
const AT_SEED = -0.7;
const AT_TARGET = -0.5;
const AUDIENCE_SHRINKAGE = 3;

/**
 * One of the latest items → the people who went on from it → item: a Markov chain with skipping (Shani, Heckerman and
 * Brafman 2005), damped by how popular the item was at that time.
 */
export const markovChain: Source = {
  name: 'markovChain',
  kind: 'SEQUENCE',
  walk(context) {
    const { graph, latest, workspace } = context;
    if (latest.length === 0) return undefined;
    const { timelines } = graph.interactions;
    const table = weighedLinks(
      latest.map(({ seed }) => timelines.followersOf(seed.item, workspace.choices)),
      (other, sum, { asked, since }) =>
        sum *
        (asked + AUDIENCE_SHRINKAGE) ** AT_SEED *
        (timelines.fansSince(other, since) + AUDIENCE_SHRINKAGE) ** AT_TARGET,
    );
    const starts = latest.map(({ seed, weight }, row) => ({ anchor: seed.item, weight, group: 0, table, row }));
    return linkWalk(context, starts, { claim: 'followed', shape: 'CHOSEN_NEXT', relation: 'wentOnTo' });
  },
};
