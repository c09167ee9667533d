import { sum } from '../../common/collections.js';
import type { RatingModel } from '../../knowledge/definitions/learned.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import {
  placeFeatures,
  placeTerms,
  rowOf,
  rowOfFeature,
  type PlacedFeatures,
  type PlacedTerms,
} from '../../knowledge/index/placement.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Dictionary, Node } from '../../knowledge/index/tables/dictionary.js';

// A mean counts as if there were this many more ratings that agree with its prior.
export const ITEM_SHRINKAGE = 8;
export const USER_SHRINKAGE = 6;

export interface PlacedRatings extends Omit<RatingModel, 'items' | 'facts'> {
  readonly items: PlacedTerms;
  readonly facts: PlacedFeatures;
}

export const placeRatings = (terms: Dictionary, model: RatingModel): PlacedRatings => ({
  ...model,
  items: placeTerms(terms, model.items),
  facts: placeFeatures(terms, model.facts),
});

/** How far each item's ratings lie from the mean, as training found or as they stand. All on a scale of -1 to 1. */
export class ItemBiases {
  constructor(readonly model?: PlacedRatings) {}

  /** Gives a quick function, for the many items of people's histories. */
  of({ interactions: { ratings, minGroupSize } }: UserItemGraph): (item: Node) => number {
    const { mean } = ratings;
    const { model } = this;
    return (item) => {
      const row = model ? rowOf(model.items, item) : -1;
      const count = ratings.countFor(item, minGroupSize);
      if (model && row >= 0 && count > 0) return model.biases[row];
      return (ratings.sumFor(item, minGroupSize) - count * mean) / (count + ITEM_SHRINKAGE);
    };
  }

  /** What its facts and its popularity lead one to expect, before any of its own ratings count. */
  priorOf({ features, interactions }: UserItemGraph, item: Node): number {
    if (!this.model) return 0;
    const { facts, factWeights } = this.model;
    const weightOf = (feature: Feature) => factWeights[rowOfFeature(facts, features, feature)] ?? 0;
    const byFacts = sum(Array.from(features.of(item), ([feature, strength]) => strength * weightOf(feature)));
    return (
      this.model.offset + this.model.popularityWeight * Math.log1p(interactions.ratings.received.count(item)) + byFacts
    );
  }
}

/** How far somebody's ratings lie from what the items usually get. */
export const userBias = (surprises: number, count: number): number => surprises / (count + USER_SHRINKAGE);
