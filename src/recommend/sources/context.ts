import type { Feature } from '../../knowledge/index/features/features.js';
import { GroupChoices, type Population } from '../../knowledge/index/interactions/minimum-support.js';
import type { RecentFans } from '../../knowledge/index/interactions/recent-fans.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { Slots } from '../../knowledge/index/tables/accumulator.js';
import { IntColumn } from '../../knowledge/index/tables/column.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';
import type { Term } from '../../knowledge/rdf/term.js';
import type { Profile, Seed } from '../profile/profile.js';
import { latestSeeds, type WeightedSeed } from '../profile/recency.js';
import { feedbackGroupsOf } from './feedback-groups.js';
import { ContextComparison } from './resource-contexts.js';

/** Arrays as large as the dictionary, lent to one call at a time. Whoever takes one resets it first. */
export class Workspace {
  readonly slots = new Slots();
  readonly choices = new GroupChoices();
  readonly contexts = new ContextComparison();
}

/** The predicates and kinds of feedback that the blend has weights for, numbered from 1. */
export class WeightGroups {
  readonly #numbers = new IntColumn();

  constructor(
    terms: Dictionary,
    readonly names: readonly Term[],
  ) {
    names.forEach((name, n) => this.#numbers.set(terms.intern(name), n + 1));
  }

  of(node: Node): number {
    return this.#numbers.get(node);
  }
}

/** What every source is given for one request. */
export class ScoringContext implements Population {
  readonly minGroupSize: number;
  readonly seeds: readonly Seed[];
  #feedbackGroups?: readonly number[];
  #latest?: readonly WeightedSeed[];

  constructor(
    readonly graph: UserItemGraph,
    readonly profile: Profile,
    readonly workspace: Workspace,
    private readonly groups: WeightGroups,
    readonly recentFans?: RecentFans,
  ) {
    this.minGroupSize = graph.interactions.minGroupSize;
    this.seeds = [...profile.seeds.values()];
  }

  isVisitor(person: Node): boolean {
    return this.graph.interactions.isVisitor(person);
  }

  /** The weight group of paths through this feature. */
  groupOf(feature: Feature): number {
    return this.groups.of(this.graph.features.propertyPath.get(feature));
  }

  /** The weight group of paths from each of `seeds`. */
  get feedbackGroups(): readonly number[] {
    return (this.#feedbackGroups ??= feedbackGroupsOf(this.seeds));
  }

  get latest(): readonly WeightedSeed[] {
    return (this.#latest ??= latestSeeds(this.graph, this.profile));
  }

  /** Of a path that starts from an item. */
  seedOf({ anchor }: { anchor: Node }): Seed {
    const seed = this.profile.seeds.get(anchor);
    if (!seed) throw new Error('A path starts from no seed');
    return seed;
  }
}
