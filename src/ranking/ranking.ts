import type { Path, PathKind } from '../evidence/path.js';
import { popularPath } from '../evidence/popular.js';
import type { Profile } from '../evidence/profile.js';
import type { Walk } from '../evidence/source.js';
import { Tally } from '../evidence/tally.js';
import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import { Best, outranks, type Scored } from './best.js';
import type { Filter } from './filter.js';
import { settled } from './precision.js';
import type { Blend, Curve } from './strategies.js';

export interface WeighedPath {
  readonly kind: PathKind;
  readonly contribution: number;
  readonly path: Path;
}

// Ranking never waits, so one pair of tallies serves every request.
const [sourceTotals, scores] = [new Tally(), new Tally()];

/** Shares what the curve makes of each side's total among that side's paths, which keeps the sum exact. */
function weigh(kind: PathKind, paths: readonly Path[], curve: Curve): WeighedPath[] {
  const [gain, loss] = [1, -1].map((sign) => {
    const total = paths.reduce((sum, { weight }) => sum + Math.max(0, sign * weight), 0);
    return total > 0 ? curve(total) / total : 0;
  });
  return paths.map((path) => ({ kind, contribution: settled(path.weight * (path.weight > 0 ? gain : loss)), path }));
}

/** The catalogue as one profile sees it under one blend. */
export class Ranking {
  readonly #walks: { kind: PathKind; walk: Walk; curve: Curve }[];

  constructor(
    readonly graph: Graph,
    profile: Profile,
    private readonly blend: Blend,
  ) {
    this.#walks = blend.sources.map(({ source, curve }) => ({
      kind: source.kind,
      walk: source.walk(graph, profile),
      curve,
    }));
  }

  top(count: number, filter: Filter): Scored[] {
    const best = new Best(this.graph.terms, count);
    this.#forEachContender(filter, (item, score) => {
      if (!best.wouldTake(item, score)) return false;
      if (filter.admits(item, score)) best.take(item, score);
      return true;
    });
    return best.list;
  }

  /** How many admitted items come before this one. */
  countAbove(other: Scored, filter: Filter): number {
    let count = 0;
    this.#forEachContender(filter, (item, score) => {
      if (!outranks(this.graph.terms, item, score, other)) return false;
      if (filter.admits(item, score)) count++;
      return true;
    });
    return count;
  }

  /** Undefined where nothing reaches the item. */
  scoreOf(item: Node): number | undefined {
    this.#accumulate();
    return this.#isReached(item) ? this.#score(item) : undefined;
  }

  /** All of them, largest absolute contribution first. */
  pathsTo(item: Node): WeighedPath[] {
    if (!this.graph.items.has(item)) return [];
    const paths = this.#walks.flatMap(({ kind, walk, curve }) => weigh(kind, walk.pathsTo(item), curve));
    const { popularity } = this.blend;
    if (popularity && (paths.length === 0 || this.graph.tastes.fans(item) > 0)) {
      paths.push(...weigh('POPULAR', [popularPath(this.graph, item)], popularity));
    }
    const { compare } = this.graph.terms;
    const byNodes = (a: readonly Node[], b: readonly Node[]) =>
      a.reduce((order, node, n) => order || compare(node, b[n] ?? 0), 0) || a.length - b.length;
    return paths.sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution) || byNodes(a.path.via, b.path.via));
  }

  /** Visits every item that a path reaches, then the rest by popularity for as long as `visit` asks for more. */
  #forEachContender({ candidates }: Filter, visit: (item: Node, score: number) => boolean): void {
    this.#accumulate();
    for (const item of candidates ?? scores.touched) if (this.#isReached(item)) visit(item, this.#score(item));
    if (candidates || !this.blend.popularity) return;
    for (const item of this.graph.tastes.mostPopularFirst)
      if (!scores.has(item) && !visit(item, this.#score(item))) return;
  }

  #accumulate(): void {
    const { size } = this.graph.terms;
    scores.reset(size);
    for (const { walk, curve } of this.#walks) {
      walk.accumulate(sourceTotals.reset(size));
      const { touched, gains, losses } = sourceTotals;
      for (const item of touched) {
        if (gains[item] > 0) scores.add(item, curve(gains[item]));
        if (losses[item] > 0) scores.add(item, -curve(losses[item]));
      }
    }
  }

  #isReached(item: Node): boolean {
    return this.graph.items.has(item) && (this.blend.popularity !== undefined || scores.has(item));
  }

  #score(item: Node): number {
    const popularity = this.blend.popularity?.(this.graph.tastes.fans(item)) ?? 0;
    return settled(settled(scores.gains[item] + popularity) - settled(scores.losses[item]));
  }
}
