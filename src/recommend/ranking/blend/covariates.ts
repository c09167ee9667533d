import { sum } from '../../../common/collections.js';
import type { Moments } from '../../../knowledge/definitions/learned.js';
import type { UserItemGraph } from '../../../knowledge/index/readers.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Profile } from '../../profile/profile.js';

// What the blend knows of an item and of a person, beside the paths between them. NaN is unknown, and counts as usual.

export const ITEM_COVARIATES = 4;
export const USER_COVARIATES = 3;

const LOGS = Float64Array.from({ length: 4096 }, (_, count) => Math.log1p(count));
const logOf = (count: number) => (count < LOGS.length ? LOGS[count] : Math.log1p(count));

/** How popular it is, how well received, how richly described, and how often named by other items. */
export function writeItemCovariates(
  { interactions, features, words, aliases }: UserItemGraph,
  item: Node,
  into: Float64Array,
  offset: number,
): void {
  const fans = interactions.fans(item);
  const audience = interactions.byItem.count(item);
  into[offset] = audience > 0 ? logOf(fans) : NaN;
  into[offset + 1] = audience > 0 ? (fans + 1) / (audience + 2) : NaN;
  into[offset + 2] = logOf(features.count(item) + (words.count(item) >> 3));
  into[offset + 3] = logOf(features.mentions(aliases.canonical(item)));
}

/** Writes an item's covariates as z-scores. An unfitted blend has no moments, and then nothing is written. */
export function writeZScores(
  graph: UserItemGraph,
  item: Node,
  moments: readonly Moments[],
  into: Float64Array,
  offset: number,
): void {
  if (moments.length > 0) writeItemCovariates(graph, item, into, offset);
  for (let n = 0; n < moments.length; n++) into[offset + n] = zScore(into[offset + n], moments[n]);
}

/** How mainstream their likes are, how easily they are pleased, and how much else is known of them. */
export function userCovariates({ interactions, resources }: UserItemGraph, { user, seeds }: Profile): number[] {
  const likes = [...seeds.values()].filter(({ weight }) => weight > 0);
  return [
    sum(likes.map(({ item }) => logOf(interactions.fans(item)))) / likes.length,
    likes.length / seeds.size,
    Math.log1p(resources.degree(user)),
  ];
}

/** Nothing counts as more unusual than this, so that the blend stays within what it was fitted on. */
const MAX_Z_SCORE = 1.5;

/** A clipped z-score: how far from the mean a covariate lies, in spreads. */
export const zScore = (measure: number, { mean, spread }: Moments): number =>
  Math.max(-MAX_Z_SCORE, Math.min(MAX_Z_SCORE, (measure - mean) / spread || 0));

/** The z-scores of what `measure` gives. It is not called where there are no moments. */
export const zScores = (moments: readonly Moments[], measure: () => readonly number[]): number[] =>
  moments.length > 0 ? measure().map((value, n) => zScore(value, moments[n])) : [];

/** Keeps a covariate that hardly varies from looking as if it did. */
const LEAST_SPREAD = 0.2;

/** For each of `width` covariates, from runs of them that lie end to end. */
export function momentsOf(runs: readonly ArrayLike<number>[], width: number): Moments[] {
  return Array.from({ length: width }, (_, place) => {
    let count = 0;
    let total = 0;
    let squares = 0;
    for (const run of runs) {
      for (let n = place; n < run.length; n += width) {
        if (Number.isNaN(run[n])) continue;
        count++;
        total += run[n];
        squares += run[n] ** 2;
      }
    }
    const mean = total / count || 0;
    return { mean, spread: LEAST_SPREAD + 2 * (Math.sqrt(squares / count - mean ** 2) || 0) };
  });
}
