import { memo, sum } from '../collections.js';
import type { Origin, PathKind, Reason, Step } from '../evidence/path.js';
import type { Graph } from '../graph/graph.js';
import type { Scored } from '../ranking/best.js';
import { settled } from '../ranking/precision.js';
import type { Ranking, WeighedPath } from '../ranking/ranking.js';
import { sentenceFor } from '../ranking/sentences.js';
import { checkCount } from './paging.js';
import { Item, Resource } from './resource.js';

export interface PathStep {
  readonly from: Resource;
  readonly predicate: Resource;
  readonly to: Resource;
  readonly inverse: boolean;
  readonly origin: Origin;
  readonly source?: string;
}

export interface RecommendationPath {
  readonly kind: PathKind;
  readonly contribution: number;
  readonly steps: readonly PathStep[];
  sentence(language?: string): string;
}

export const pathSteps = (graph: Graph, steps: readonly Step[]): PathStep[] =>
  steps.map(({ from, predicate, to, inverse, origin, source }) => ({
    from: new Resource(graph, from),
    predicate: new Resource(graph, predicate),
    to: new Resource(graph, to),
    inverse,
    origin,
    source,
  }));

class ScoredPath implements RecommendationPath {
  readonly kind: PathKind;
  readonly contribution: number;
  #reason?: Reason;

  constructor(
    private readonly graph: Graph,
    private readonly weighed: WeighedPath,
  ) {
    this.kind = weighed.kind;
    this.contribution = weighed.contribution;
  }

  get steps(): PathStep[] {
    return pathSteps(this.graph, (this.#reason ??= this.weighed.path.reason()).steps);
  }

  sentence(language?: string): string {
    return sentenceFor(this.graph, (this.#reason ??= this.weighed.path.reason()).wording, language);
  }
}

/** An item with its score. Its paths are listed only if somebody asks for them. */
export class Recommendation {
  readonly item: Item;
  readonly score: number;
  #paths?: WeighedPath[];

  constructor(
    private readonly ranking: Ranking,
    { item, score }: Scored,
  ) {
    this.item = new Item(ranking.graph, item);
    this.score = score;
  }

  get #all(): WeighedPath[] {
    return (this.#paths ??= this.ranking.pathsTo(this.item.node));
  }

  get pathCount(): number {
    return this.#all.length;
  }

  get evidence(): { kind: PathKind; contribution: number }[] {
    const byKind = new Map<PathKind, number[]>();
    for (const { kind, contribution } of this.#all) memo(byKind, kind, () => []).push(contribution);
    return Array.from(byKind, ([kind, parts]) => ({ kind, contribution: settled(sum(parts)) })).sort(
      (a, b) => Math.abs(b.contribution) - Math.abs(a.contribution),
    );
  }

  paths(first: number, skip = 0): RecommendationPath[] {
    const start = checkCount('skip', skip, Infinity);
    return this.#all
      .slice(start, start + checkCount('first', first))
      .map((path) => new ScoredPath(this.ranking.graph, path));
  }
}
