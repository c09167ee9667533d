import { inBatches } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import { checkTime, isOverdue } from '../../common/scheduling/deadline.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Slots } from '../../knowledge/index/tables/accumulator.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { PathBundle } from '../paths/weighted-path.js';
import { totalBoost, type Boost } from '../profile/boost.js';
import type { ScoringContext } from '../sources/context.js';
import type { Walk } from '../sources/source.js';
import { attributed } from './attribution.js';
import type { Blend } from './blend/blend.js';
import { ITEM_COVARIATES, userCovariates, writeZScores, zScores } from './blend/covariates.js';
import type { Mix } from './blend/mix.js';
import { segmentOf, Segments, type UserSegment } from './blend/segments.js';
import { candidatesFor } from './candidates.js';
import type { Filter } from './filter.js';
import type { RankingInputs } from './ranking-inputs.js';
import type { PathLog, Scratch } from './sinks.js';
import { TopK, type Scored, type Verdict } from './top-k.js';

/** How many items are scored at a time, which bounds the scratch space too. */
const BATCH = 2048;

/** The catalogue as one profile sees it under one blend. */
export class Ranking implements RankingInputs {
  readonly graph: UserItemGraph;
  readonly segments: Segments;
  readonly #user: UserSegment;
  readonly #mixes: (Mix | undefined)[] = [];
  readonly #discounts: ReadonlyMap<Node, number>[];

  constructor(
    readonly context: ScoringContext,
    readonly blend: Blend,
    readonly walks: readonly (Walk | undefined)[],
    readonly boosts: readonly Boost[],
    readonly scratch: Scratch,
  ) {
    this.graph = context.graph;
    this.segments = new Segments(context);
    this.#discounts = walks.map((walk) => walk?.discounts).filter((discounts) => discounts !== undefined);
    const userZScores = zScores(blend.moments.person, () => userCovariates(this.graph, context.profile));
    this.#user = { history: context.seeds.length, userZScores, hasCart: context.profile.cart.length > 0 };
  }

  mixAt(flags: number): Mix {
    return (this.#mixes[flags] ??= this.blend.mixFor(segmentOf(this.#user, flags), this.walks));
  }

  discountOn(item: Node): number {
    let factor = 1;
    for (const discounts of this.#discounts) factor *= discounts.get(item) ?? 1;
    return factor;
  }

  /** If time runs out among very many candidates, the best of those that it has scored. */
  top(count: number, filter: Filter): Scored[] {
    // The filter may turn down so many that there have to be more candidates.
    for (let size = count, round = 0; count > 0; size *= 8, round++) {
      const { items, isAll } = candidatesFor(this, size, filter);
      const best = new TopK(this.graph.terms, count, filter.keyOf);
      for (const batch of this.#batchesOf(items)) {
        for (const scored of this.#scoredAtOnce(batch))
          if (best.wouldTake(scored.item, scored.score) && filter.admits(scored.item, scored.isUnwanted))
            best.take(scored);
        if (items.length > BATCH && best.list.length === count && isOverdue()) return best.list;
      }
      // Below zero, any item that no path reaches would do better.
      const isEnough = best.list.length === count && (best.list[count - 1].score >= 0 || round > 1 || isOverdue());
      if (isAll || isEnough) return best.list;
    }
    return [];
  }

  /** Those of these items that are in the catalogue and that something reaches, each with its exact score. */
  scored(nodes: readonly Node[]): Verdict[] {
    return this.#batchesOf(nodes).flatMap((batch) => this.#scoredAtOnce(batch));
  }

  /** The most popular first, since time may run out before the last. */
  #batchesOf(nodes: readonly Node[]): (readonly Node[])[] {
    if (nodes.length <= BATCH) return [nodes];
    const wanted = new BitSet(nodes);
    return [
      ...inBatches(
        this.graph.interactions.mostPopularFirst.filter((item) => wanted.has(item)),
        BATCH,
      ),
    ];
  }

  #scoredAtOnce(nodes: readonly Node[]): Verdict[] {
    const { blend, scratch, walks } = this;
    const targets = this.targetsAmong(nodes);
    const { keys, size } = targets;
    const units = this.mixAt(0).outer.length;
    // By slot: the item's z-scores, the units' gains and their losses, and what counts against it beside dislikes.
    const width = ITEM_COVARIATES + 2 * units + 1;
    const rows = this.context.workspace.zeros(width * size);
    const mixes: Mix[] = [];
    for (let slot = 0; slot < size; slot++) {
      mixes.push(this.mixAt(this.segments.flagsOf(keys[slot])));
      writeZScores(this.graph, keys[slot], blend.moments.item, rows, width * slot);
    }

    walks.forEach((walk, source) => {
      if (!walk) return;
      checkTime();
      walk.follow(targets, scratch.totals.reset(size, blend.groupWeights[source]));
      const { values } = scratch.totals;
      const isOfInterests = blend.sources[source]?.kind === 'INTEREST';
      for (let slot = 0, row = 0; slot < size; slot++, row += width) {
        const gain = values[2 * slot];
        const loss = values[2 * slot + 1];
        if (gain === 0 && loss === 0) continue;
        const mix = mixes[slot];
        const gate = mix.gate(source, rows, row);
        if (gain > 0) mix.feed(rows, row + ITEM_COVARIATES, source, gain * gate);
        if (loss > 0) mix.feed(rows, row + ITEM_COVARIATES + units, source, loss * gate);
        if (isOfInterests) rows[row + width - 1] += loss;
      }
    });

    const scored: Verdict[] = [];
    for (let slot = 0, row = 0; slot < size; slot++, row += width) {
      const mix = mixes[slot];
      const gain = stablyRounded(this.discountOn(keys[slot]) * mix.result(rows, row + ITEM_COVARIATES));
      const loss = stablyRounded(mix.against * mix.result(rows, row + ITEM_COVARIATES + units));
      if (gain === 0 && loss === 0 && !blend.countsPopularity) continue;
      const boost = totalBoost(this.boosts, keys[slot]);
      // Where the whole catalogue is ranked, a dislike only lowers what is like it, and so does a boost anywhere.
      const isUnwanted = gain + Math.max(0, boost) < loss && (!blend.countsPopularity || rows[row + width - 1] > 0);
      scored.push({ item: keys[slot], score: stablyRounded(gain - loss + boost), isUnwanted });
    }
    return scored;
  }

  /** Every path to each of these items, by what it belongs to. */
  explain(items: readonly Node[]): Map<Node, PathBundle[]> {
    const targets = this.targetsAmong(items);
    const log = this.logPaths(targets, 'every path');
    return attributed(this, log, targets.toArray());
  }

  /** Logs the paths to these targets, good until the next call. Raw totals leave out the weights of groups, for fitting those. */
  logPaths(targets: Slots, detail: 'every path' | 'raw totals'): PathLog {
    const log = this.scratch.log.reset(targets.size, detail === 'every path');
    this.walks.forEach((walk, source) =>
      walk?.follow(targets, log.from(source, log.isItemised ? this.blend.groupWeights[source] : undefined)),
    );
    return log;
  }

  /** Gives a slot to each of these nodes that is in the catalogue, good until the next call. */
  targetsAmong(nodes: readonly Node[]): Slots {
    const targets = this.scratch.targets.reset(this.graph.terms.size);
    for (const node of nodes) if (this.graph.items.has(node)) targets.include(node);
    return targets;
  }
}
