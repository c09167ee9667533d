import type { EvidenceSource, Walk } from '../source.js';
import { Tally } from '../tally.js';
import type { Viewpoint } from '../viewpoint.js';
import { alsoChosenReason } from './also-chosen.js';
import {
  affordable,
  asShares,
  choicesOf,
  groupWalk,
  heaviest,
  walkThrough,
  type Choices,
  type Weighted,
} from './group.js';

const [CLOSE_NEIGHBOURS, ALL_NEIGHBOURS] = [100, 600];

const CHOICES_READ = 20_000;

const likeness = new Tally();

/** Two people who both tried something have a little in common even if neither liked it, and none if they disagree. */
function agreement(mine: number, theirs: number): number {
  if (mine > 0 && theirs > 0) return (0.5 + mine / 2) * (0.5 + theirs / 2);
  return mine * theirs < 0 ? 0 : mine > 0 || theirs > 0 ? 0.25 : 0.5;
}

function neighboursOf({ graph, profile, minGroupSize }: Viewpoint): Weighted[] {
  // Whoever has liked nothing has shown no taste to share.
  if (![...profile.seeds.values()].some(({ weight }) => weight > 0)) return [];
  const { audiences, histories } = graph.tastes;
  const { targets, weights } = audiences;
  likeness.reset(graph.terms.size);
  for (const { item, weight, recency = 1 } of profile.seeds.values()) {
    const [start, end] = [audiences.start(item), audiences.end(item)];
    let others = 0;
    for (let n = start; n < end && others < minGroupSize; n++)
      if (targets[n] !== profile.user && agreement(weight, weights[n]) > 0) others++;
    // Liking an artist with a single listener must not lead to that listener.
    if (others < minGroupSize) continue;
    const rarity = recency / Math.sqrt(end - start);
    for (let n = start; n < end; n++)
      if (targets[n] !== profile.user) likeness.add(targets[n], rarity * agreement(weight, weights[n]));
  }
  return heaviest(
    graph,
    likeness.touched,
    (person) => likeness.gains[person] / Math.sqrt(histories.count(person)),
    ALL_NEIGHBOURS,
  );
}

export const closeChoices = (viewpoint: Viewpoint): Choices =>
  choicesOf(viewpoint, asShares(viewpoint.once(neighboursOf).slice(0, CLOSE_NEIGHBOURS), 2));

function tasteWalk(viewpoint: Viewpoint, choices: Choices): Walk {
  const { graph, profile } = viewpoint;
  const [seed] = profile.seeds.values();
  // With one seed, the group is simply the people who know it.
  if (profile.seeds.size !== 1) return walkThrough(viewpoint, choices, 'sharesTasteWith', 'SIMILAR_TASTE');
  return groupWalk(choices, [seed.item], (item, people) => alsoChosenReason(graph, profile.user, seed, people, item));
}

const tasteSource = (name: string, choices: (viewpoint: Viewpoint) => Choices): EvidenceSource => ({
  name,
  kind: 'SIMILAR_TASTE',
  walk: (viewpoint) => tasteWalk(viewpoint, viewpoint.once(choices)),
});

/** What the people with the most similar feedback chose. It is computed live, and needs no training. */
export const closeNeighbours = tasteSource('closeNeighbours', closeChoices);

/** The same over many more people, which is steadier where the history is short or in another domain. */
export const allNeighbours = tasteSource('allNeighbours', (viewpoint) =>
  choicesOf(viewpoint, asShares(affordable(viewpoint.graph, viewpoint.once(neighboursOf), CHOICES_READ))),
);
