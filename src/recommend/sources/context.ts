import type { Model } from '../../knowledge/definitions/learned.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { Population } from '../../knowledge/index/interactions/minimum-support.js';

import { rowOf, type PlacedTerms } from '../../knowledge/index/placement.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { seedWeightOf, type Profile, type Seed } from '../profile/profile.js';
import { latestSeeds, type WeightedSeed } from '../profile/recency.js';
import { feedbackGroupsOf } from './feedback-groups.js';
import type { Workspace } from './workspace.js';

/** What all sources may know of a model: its items, the predicates and kinds of feedback that it weighs, and its pace. */
export interface ModelTerms extends Pick<Model, 'pace'> {
  readonly items: PlacedTerms;
  readonly groups: PlacedTerms;
}

/** What every source is given for one request. */
export class ScoringContext implements Population {
  readonly minGroupSize: number;
  readonly seeds: readonly Seed[];
  #feedbackGroups?: readonly number[];
  #weightedSeeds?: readonly WeightedSeed[];
  #latest?: readonly WeightedSeed[];

  constructor(
    readonly graph: UserItemGraph,
    readonly profile: Profile,
    readonly workspace: Workspace,
    readonly model: ModelTerms,
  ) {
    this.minGroupSize = graph.interactions.minGroupSize;
    this.seeds = [...profile.seeds.values()];
  }

  isVisitor(person: Node): boolean {
    return this.graph.interactions.isVisitor(person);
  }

  /** The weight group of paths through this feature. */
  groupOf(feature: Feature): number {
    return rowOf(this.model.groups, this.graph.features.propertyPath.get(feature)) + 1;
  }

  /** An item's row in what the sources learned, or -1 if training did not know it. */
  rowOf(item: Node): number {
    return rowOf(this.model.items, item);
  }

  /** The weight group of paths from each of `seeds`. */
  get feedbackGroups(): readonly number[] {
    return (this.#feedbackGroups ??= feedbackGroupsOf(this.seeds));
  }

  /** The seeds that count for or against anything, each by how it was liked and how it has faded. */
  get weightedSeeds(): readonly WeightedSeed[] {
    return (this.#weightedSeeds ??= this.seeds
      .map((seed) => ({ seed, weight: seedWeightOf(seed) }))
      .filter(({ weight }) => weight !== 0));
  }

  get latest(): readonly WeightedSeed[] {
    return (this.#latest ??= latestSeeds(this.graph, this.profile, this.model.pace));
  }

  /** Of a path that starts from an item. */
  seedOf({ anchor }: { anchor: Node }): Seed {
    const seed = this.profile.seeds.get(anchor);
    if (!seed) throw new Error('A path starts from no seed');
    return seed;
  }
}
