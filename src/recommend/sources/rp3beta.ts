import { CHOICE_GAIN, GroupChoices } from '../../knowledge/index/interactions/minimum-support.js';
import type { ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Weighted } from '../../knowledge/index/tables/accumulator.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { seedWeightOf, type Seed } from '../profile/profile.js';
import type { ScoringContext } from './context.js';
import {
  fitLinks,
  linkTable,
  linkWalk,
  loadLinks,
  strongestLinks,
  trainedStarts,
  type Link,
  type LinkTable,
  type Start,
} from './item-links.js';
import type { Source } from './source.js';

/** Beside EASE, the strongest few are enough. Before training, these links are all that behaviour gives. */
const LINKS = { trained: 50, live: 200 };
// The powers of the three degrees that damp a walk, and what is added to the first two.
const AT_SEED = -0.7;
const AT_TARGET = -0.35;
const AUDIENCE_SHRINKAGE = 3;
const USUAL_HISTORY_SHARE = 0.25;
/** Whoever chose more than this is hardly one person. */
const MOST_CHOICES = 5000;
/** About how many entries of histories are read for one item in training, and for all seeds of a request. */
const READS = { anItem: 500_000, aRequest: 150_000 };
/** Up to here, walking costs a request no more than reading the links, and has the newest feedback too. */
const FEW_READS = 2000;
const LEAST_SAMPLE = 20;
/** With more seeds, the trained links were found to add nothing to those of EASE. */
const SHORT_HISTORY = 8;

const usualHistory = ({ events, users }: ItemGraph) => events.size / Math.max(1, users.size);

/** One item's strongest links, to nodes. Of an audience that would take more than `reads`, it asks a sample. */
function linksFrom(graph: UserItemGraph, choices: GroupChoices, item: Node, reads: number, count: number): Link[] {
  const { interactions, terms } = graph;
  const { byItem, byUser } = interactions;
  const extra = USUAL_HISTORY_SHARE * usualHistory(graph);
  const fans: Weighted[] = [];
  let all = 0;
  for (let n = byItem.start(item), end = byItem.end(item); n < end; n++) {
    const length = byUser.count(byItem.targets[n]);
    if (byItem.weights[n] <= 0 || length > MOST_CHOICES) continue;
    fans.push({ node: byItem.targets[n], weight: byItem.weights[n] / (length + extra) });
    all += length;
  }
  const share = Math.min(1, Math.max(reads / all, LEAST_SAMPLE / fans.length));
  const sample = share < 1 ? fans.filter(({ node }) => interactions.sampleKeyOf(node) < share) : fans;
  const { sums } = choices.of(interactions, sample, byUser, terms.size, CHOICE_GAIN);
  const atSeed = (fans.length + AUDIENCE_SHRINKAGE) ** AT_SEED / share;
  const weightOf = (other: Node, slot: number) =>
    other === item ? 0 : sums[slot] * atSeed * interactions.fans(other) ** AT_TARGET;
  return strongestLinks(graph, choices, weightOf, count);
}

/** Walks from these seeds now, the least known first, for as many as a request can afford. */
function liveStarts(context: ScoringContext, isWanted: (seed: Seed) => boolean): Start[] {
  const { graph, seeds, workspace, minGroupSize } = context;
  const { interactions, terms } = graph;
  const places = [...seeds.keys()]
    .filter((n) => seeds[n].weight !== 0 && interactions.fans(seeds[n].item) >= minGroupSize && isWanted(seeds[n]))
    .sort(
      (a, b) =>
        interactions.fans(seeds[a].item) - interactions.fans(seeds[b].item) ||
        terms.compare(seeds[a].item, seeds[b].item),
    )
    .slice(0, Math.ceil(READS.aRequest / (LEAST_SAMPLE * usualHistory(graph))));
  if (places.length === 0) return [];
  const table = linkTable(
    places.map((n) => linksFrom(graph, workspace.choices, seeds[n].item, READS.aRequest / places.length, LINKS.live)),
  );
  return places.map((n, row) => ({
    anchor: seeds[n].item,
    weight: seedWeightOf(seeds[n]),
    group: seeds[n].weight > 0 ? context.feedbackGroups[n] : 0,
    table,
    row,
  }));
}

/**
 * Item → person → item, damped by all three degrees: RP3beta (Paudel, Christoffel, Newell and Bernstein 2017).
 * Training only saves it time, so it also serves before the first training and for items that came since.
 */
export const rp3beta: Source<LinkTable> = {
  name: 'rp3beta',
  kind: 'SIMILAR_TASTE',
  fit(training) {
    const choices = new GroupChoices();
    return fitLinks(training, (item) => linksFrom(training.graph, choices, item, READS.anItem, LINKS.trained));
  },
  load: loadLinks,
  walk(context, links) {
    const { graph, seeds } = context;
    const reads = usualHistory(graph) * seeds.reduce((people, { item }) => people + graph.interactions.fans(item), 0);
    if (!links || reads <= FEW_READS)
      return linkWalk(
        context,
        liveStarts(context, () => true),
      );
    const isFresh = ({ item }: Seed) => context.rowOf(item) < 0;
    const fresh = seeds.some(isFresh) ? liveStarts(context, isFresh) : [];
    const trained = seeds.length <= SHORT_HISTORY ? trainedStarts(context, links, seedWeightOf) : [];
    return linkWalk(context, trained.concat(fresh));
  },
};
