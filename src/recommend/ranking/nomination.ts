import { kthLargest, roughCutOff, topK } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { totalBoost } from '../profile/boost.js';
import { SEGMENTS } from './blend/segments.js';
import type { Filter } from './filter.js';
import type { RankingInputs } from './ranking-inputs.js';

export interface Candidates {
  readonly items: Node[];
  /** Whether no other item that the filter admits could be offered. */
  readonly isAll: boolean;
}

/**
 * The `count` best by rough scores, for which each source follows about `budget` paths. A source with a ceiling is left
 * out if it could not make a candidate by itself, as in MaxScore (Turtle and Flood 1995).
 */
export function bestNominees(ranking: RankingInputs, count: number, filter: Filter, budget: number): Candidates {
  const { walks, blend } = ranking;
  const nomination = new Nomination(ranking, budget);
  const bounded: { source: number; ceiling: number }[] = [];
  // Each source costs a sweep of the nominees so far. Facts bring the most, and come early in the list.
  for (let source = walks.length - 1; source >= 0; source--) {
    const ceiling = blend.countsPopularity ? walks[source]?.ceiling : undefined;
    if (ceiling === undefined) nomination.ask(source);
    else bounded.push({ source, ceiling });
  }
  let best = nomination.best(count, filter);
  const able = bounded.filter(({ source, ceiling }) => ranking.mixAt(0).alone(source, ceiling) >= best.least);
  for (const { source } of able) nomination.ask(source);
  if (able.length > 0) best = nomination.best(count, filter);
  return { items: best.items, isAll: nomination.isWhole && best.items.length < count };
}

/** Adds up the sources' nominations in the scratch space. */
class Nomination {
  /** Whether the sources that were asked followed every path. */
  isWhole = true;
  /** A bit for each segment that has nominees. */
  #segments = 0;

  constructor(
    private readonly ranking: RankingInputs,
    private readonly budget: number,
  ) {
    ranking.scratch.nominees.reset(ranking.graph.terms.size);
  }

  ask(source: number): void {
    const { ranking } = this;
    const { nominees } = ranking.scratch;
    const walk = ranking.walks[source];
    if (!walk?.nominate) return;
    const known = nominees.size;
    this.isWhole = walk.nominate(nominees, this.budget) && this.isWhole;
    const { keys, sums, size, flags, totals } = nominees;
    for (let slot = known; slot < size; slot++) {
      this.#segments |= 1 << (flags[slot] = ranking.segments.flagsOf(keys[slot]));
      totals[slot] = 0;
    }
    if (ranking.blend.countsPopularity) this.#mixIn(source);
    else for (let slot = 0; slot < size; slot++) totals[slot] += sums[slot];
    sums.fill(0, 0, size);
  }

  /**
   * A square root stands in for the mix, at a fraction of its cost. Each source is weighed so that its best nominee alone
   * would get its true score. Sources that share their units add up under the root, and others after it.
   */
  #mixIn(source: number): void {
    const { ranking } = this;
    const { sums, size, flags, totals } = ranking.scratch.nominees;
    let most = 0;
    for (let slot = 0; slot < size; slot++) if (sums[slot] > most) most = sums[slot];
    if (most === 0) return;
    const weights = ranking.context.workspace.zeros(SEGMENTS);
    for (let segment = 0; segment < SEGMENTS; segment++)
      if (this.#segments & (1 << segment)) weights[segment] = ranking.mixAt(segment).alone(source, most) ** 2 / most;
    const { isFitted } = ranking.blend;
    for (let slot = 0; slot < size; slot++) {
      // This leaves out the negative sums without a branch.
      const square = weights[flags[slot]] * 0.5 * (sums[slot] + Math.abs(sums[slot]));
      totals[slot] += isFitted ? square : Math.sqrt(square);
    }
  }

  /** Of the nominees that the filter admits, and the rough score that it took. Equal ones go by IRI. */
  best(count: number, filter: Filter): { items: Node[]; least: number } {
    const { graph, scratch, context, blend, boosts } = this.ranking;
    const { keys, totals, size } = scratch.nominees;
    const roughScores = context.workspace.zeros(size);
    const { isFitted } = blend;
    for (let slot = 0; slot < size; slot++) {
      const boost = boosts.length > 0 ? totalBoost(boosts, keys[slot]) : 0;
      roughScores[slot] = stablyRounded((isFitted ? Math.sqrt(totals[slot]) : totals[slot]) + boost);
    }
    // Asking the filter about every nominee is the slow way, and seldom needed.
    for (let asked = count + filter.seenCount; ; asked *= 8) {
      const cutOff = roughCutOff(roughScores, size, asked);
      const slots: number[] = [];
      for (let slot = 0; slot < size; slot++)
        if (roughScores[slot] >= cutOff && graph.items.has(keys[slot]) && filter.admits(keys[slot])) slots.push(slot);
      if (slots.length < count && asked < size) continue;
      const least =
        slots.length < count
          ? -Infinity
          : kthLargest(
              slots.map((slot) => roughScores[slot]),
              count,
            );
      const items: Node[] = [];
      const tied: Node[] = [];
      for (const slot of slots)
        if (roughScores[slot] >= least) (roughScores[slot] > least ? items : tied).push(keys[slot]);
      return { items: items.concat(topK(tied, count - items.length, graph.terms.compare)), least };
    }
  }
}
