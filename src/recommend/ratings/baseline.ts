import { sum } from '../../common/collections.js';
import type { RatingModel } from '../../knowledge/definitions/learned.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { IntColumn } from '../../knowledge/index/tables/column.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';

// A mean counts as if there were this many more ratings that agree with its prior.
export const ITEM_SHRINKAGE = 8;
export const USER_SHRINKAGE = 6;

/** How far each item's ratings lie from the mean, as training found or as they stand. All on a scale of -1 to 1. */
export class ItemBiases {
  readonly #rows = new IntColumn();
  readonly #factWeights = new Map<string, number>();

  constructor(
    terms: Dictionary,
    readonly model?: RatingModel,
  ) {
    model?.items.forEach((item, row) => this.#rows.set(terms.intern(item), row + 1));
    model?.facts.forEach(([propertyPath, value], n) =>
      this.#factWeights.set(`${terms.intern(propertyPath)} ${terms.intern(value)}`, model.factWeights[n]),
    );
  }

  /** Gives a quick function, for the many items of people's histories. */
  of({ interactions: { ratings, minGroupSize } }: UserItemGraph): (item: Node) => number {
    const { mean } = ratings;
    const biases = this.model?.biases;
    return (item) => {
      const row = this.#rows.get(item);
      const count = ratings.countFor(item, minGroupSize);
      if (row && biases && count > 0) return biases[row - 1];
      return (ratings.sumFor(item, minGroupSize) - count * mean) / (count + ITEM_SHRINKAGE);
    };
  }

  /** What its facts and its popularity lead one to expect, before any of its own ratings count. */
  priorOf({ features, interactions }: UserItemGraph, item: Node): number {
    if (!this.model) return 0;
    const weightOf = (feature: Feature) =>
      this.#factWeights.get(`${features.propertyPath.get(feature)} ${features.value.get(feature)}`) ?? 0;
    const byFacts = sum(Array.from(features.of(item), ([feature, strength]) => strength * weightOf(feature)));
    return (
      this.model.offset + this.model.popularityWeight * Math.log1p(interactions.ratings.received.count(item)) + byFacts
    );
  }
}

/** How far somebody's ratings lie from what the items usually get. */
export const userBias = (surprises: number, count: number): number => surprises / (count + USER_SHRINKAGE);
