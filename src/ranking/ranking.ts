import { memo, sum } from '../collections.js';
import { popularPath } from '../evidence/popular.js';
import { totalShift, type Shift } from '../evidence/shift.js';
import { joined, type Walk } from '../evidence/source.js';
import { Sink } from '../evidence/tally.js';
import type { Viewpoint } from '../evidence/viewpoint.js';
import type { Graph } from '../graph/graph.js';
import { NONE, type Node } from '../graph/tables/dictionary.js';
import { settled } from '../precision.js';
import { Best, type Scored } from './best.js';
import type { Blend } from './blend.js';
import type { Filter } from './filter.js';
import { itemised, type Family, type WeighedPath } from './itemise.js';
import { deviations, measuresOfItem, measuresOfPerson } from './measures.js';
import type { Mix, Standing } from './mix.js';
import { mostPromising, reached, totals, type Sketcher } from './shortlist.js';
import { Situations, situationsAt } from './situations.js';

/** How many items AUTO scores beyond those asked for: the most promising, and the most popular. */
const [PROMISING, POPULAR] = [200, 40];

/** Where constraints leave no more than this, all are scored: a rough pass would seldom reach them. */
const FEW_MATCHES = 1500;

/** The catalogue as one profile sees it under one blend. */
export class Ranking {
  readonly graph: Graph;
  readonly walks: readonly Walk[];
  readonly situations: Situations;
  readonly #mixes: readonly Mix[];
  readonly #sketchers: readonly Sketcher[];

  constructor(
    readonly viewpoint: Viewpoint,
    private readonly blend: Blend,
    readonly shifts: readonly Shift[] = [],
  ) {
    this.graph = viewpoint.graph;
    this.walks = blend.sources.map((source) =>
      viewpoint.profile.rejectedKinds.has(source.kind) ? joined([]) : source.walk(viewpoint),
    );
    this.situations = new Situations(viewpoint);
    const habits = deviations(blend.norms.person, () => measuresOfPerson(this.graph, viewpoint.profile));
    this.#mixes = situationsAt(viewpoint.profile.seeds.size, habits)
      .filter(({ isForeign }) => !isForeign || this.situations.hasForeign)
      .map((situation) => blend.mixFor(situation));
    this.#sketchers = this.walks.map((walk, source) => {
      const sinks = new Map<Node, Sink>();
      const plain = new Sink(totals);
      return {
        walk,
        sinkFor: (facet = NONE) =>
          facet === NONE
            ? plain
            : (sinks.get(facet) ??
              memo(
                sinks,
                facet,
                () => new Sink(totals, blend.facetWeight(blend.sources[source], this.graph.terms.term(facet))),
              )),
        worth: (total) => this.#mixes.map((mix) => mix.alone(source, total)),
      };
    });
  }

  top(count: number, filter: Filter): Scored[] {
    // The filter may turn down so many that the shortlist has to grow.
    for (let size = count; ; size *= 8) {
      const { items, isAll } = this.#contenders(size, filter);
      const best = new Best(this.graph.terms, count, filter.keyOf);
      for (const { item, score } of this.scored(items))
        if (best.wouldTake(item, score) && filter.admits(item, score)) best.take(item, score);
      if (isAll || best.list.length === count) return best.list;
    }
  }

  /** Those of these items that are in the catalogue and that something reaches, each with its exact score. */
  scored(nodes: readonly Node[]): Scored[] {
    const { tastes, terms, items: catalogue } = this.graph;
    const items = nodes.filter((node) => catalogue.has(node));
    const units = this.#mixes[0].outer.length;
    const sums = new Float64Array(2 * units * items.length);
    const [mixes, standings] = [
      items.map((item) => this.#mixes[this.situations.flagsOf(item)]),
      items.map((item) => this.#standingOf(item)),
    ];
    for (const [source, { walk, sinkFor }] of this.#sketchers.entries()) {
      const { gains, losses } = totals.reset(terms.size);
      walk.accumulate(sinkFor, items);
      for (let n = 0, count = totals.touched.length > 0 ? items.length : 0; n < count; n++) {
        if (gains[items[n]] > 0) mixes[n].feed(sums, 2 * n * units, source, gains[items[n]], standings[n]);
        if (totals.hasLosses && losses[items[n]] > 0)
          mixes[n].feed(sums, (2 * n + 1) * units, source, losses[items[n]], standings[n]);
      }
    }
    const scored: Scored[] = [];
    for (const [n, item] of items.entries()) {
      if (this.blend.countsPopularity)
        mixes[n].feed(sums, 2 * n * units, this.walks.length, tastes.fans(item), standings[n]);
      const [gain, loss] = [mixes[n].result(sums, 2 * n * units), mixes[n].result(sums, (2 * n + 1) * units)];
      if (gain > 0 || loss > 0 || this.blend.countsPopularity)
        scored.push({
          item,
          score: settled(settled(gain) - settled(mixes[n].against * loss) + totalShift(this.shifts, item)),
        });
    }
    return scored;
  }

  /** All of them, in no order. */
  pathsTo(item: Node): WeighedPath[] {
    if (!this.graph.items.has(item)) return [];
    const families = this.#sketchers.map(({ walk, sinkFor }, n): Family => ({
      kind: this.blend.sources[n].kind,
      paths: walk.pathsTo(item),
      sinkFor,
    }));
    const isUnreached = families.every(({ paths }) => paths.length === 0);
    const shifted = (isUnreached && !this.blend.countsPopularity ? [] : this.shifts)
      .filter(({ items }) => items.has(item))
      .map((shift) => ({ kind: shift.kind, contribution: settled(shift.weight), path: shift.pathTo(item) }));
    if (this.blend.countsPopularity) {
      const isNeeded = this.graph.tastes.fans(item) > 0 || (isUnreached && shifted.length === 0);
      families.push({ kind: 'POPULAR', paths: isNeeded ? [popularPath(this.graph, item)] : [] });
    }
    return itemised(families, this.#mixes[this.situations.flagsOf(item)], this.#standingOf(item)).concat(shifted);
  }

  #contenders(count: number, filter: Filter): { items: Node[]; isAll: boolean } {
    if (filter.candidates) return { items: [...filter.candidates], isAll: true };
    const matches = filter.selection?.matches;
    if (matches && matches.size() <= FEW_MATCHES) return { items: matches.array(), isAll: true };
    if (!this.blend.countsPopularity) return reached(this.graph, this.#sketchers, count);
    return this.shortlist(count, filter);
  }

  /** The items worth scoring to find the best `count`, and whether they are all that the filter admits. */
  shortlist(count: number, filter: Filter): { items: Node[]; isAll: boolean } {
    const { graph } = this;

    const items = new Set(
      mostPromising(
        graph,
        this.#sketchers,
        this.situations,
        (item) => filter.admits(item),
        count + PROMISING,
        this.shifts,
      ),
    );
    for (const { item } of this.#mostFavoured(count + POPULAR, filter)) items.add(item);
    // Popular items also make up for what the paths did not find.
    let wanted = POPULAR + (items.size < count + PROMISING ? count : 0);
    for (const item of graph.tastes.mostPopularFirst) {
      if (!filter.admits(item)) continue;
      items.add(item);
      if (--wanted === 0) return { items: [...items], isAll: false };
    }
    return { items: [...items], isAll: true };
  }

  /** The best by shifts and popularity alone. It stops where not even every gain could lift a less popular item far enough. */
  #mostFavoured(count: number, filter: Filter): Scored[] {
    const { tastes, terms } = this.graph;
    const [best, most] = [new Best(terms, count), sum(this.shifts.map(({ weight }) => Math.max(0, weight)))];
    const worths = new Map<number, number>();
    for (const item of this.shifts.length > 0 ? tastes.mostPopularFirst : []) {
      const worth =
        worths.get(tastes.fans(item)) ??
        memo(worths, tastes.fans(item), () => this.#mixes[0].alone(this.walks.length, tastes.fans(item)));
      if (!best.wouldTake(item, worth + most)) break;
      const score = worth + totalShift(this.shifts, item);
      if (best.wouldTake(item, score) && filter.admits(item)) best.take(item, score);
    }
    return best.list;
  }

  #standingOf(item: Node): Standing {
    return deviations(this.blend.norms.item, () => measuresOfItem(this.graph, item));
  }
}
