import { compareText } from '../../common/collections.js';
import { stablyRounded } from '../../common/precision.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import { CustomerScope } from '../../knowledge/index/privacy/customer-scope.js';
import { EVERYTHING, type Scope } from '../../knowledge/index/privacy/scope.js';
import { pathsIn, type PathBundle, type WeightedPath } from '../paths/weighted-path.js';
import type { Ranking } from '../ranking/ranking.js';
import type { Placed } from '../ranking/reranking/arrange.js';
import { PageReasons, type Reasons } from '../reasons/reason-order.js';
import { Reason } from './reason.js';
import { somePaths, type Readers, type RecommendationPath } from './recommendation-path.js';
import { Item } from './resource.js';

/** Items are explained this many at a time: one walk serves them all, and most of a long page may never be asked about. */
const AT_ONCE = 12;

/** The paths and the reasons for the items of one page, found when they are first asked for. */
class ExplainedPage {
  readonly #bundles: (readonly PathBundle[] | undefined)[] = [];
  readonly #reasons: Reasons[] = [];
  #maker?: PageReasons;
  #customer?: Scope;

  constructor(
    readonly ranking: Ranking,
    readonly placed: readonly Placed[],
  ) {}

  get customer(): Scope {
    const { graph, profile } = this.ranking.context;
    return (this.#customer ??= new CustomerScope(graph, profile.user));
  }

  bundlesAt(position: number): readonly PathBundle[] {
    if (!this.#bundles[position]) {
      const some = this.placed.slice(position, position + AT_ONCE);
      const found = this.ranking.explain(some.map(({ item }) => item));
      some.forEach(({ item, lift }, n) => {
        const bundles = found.get(item) ?? [];
        if (lift) bundles.push(lift);
        this.#bundles[position + n] = bundles;
      });
    }
    return this.#bundles[position] ?? [];
  }

  /** An item's reasons avoid repeating those above it, so those come first. */
  reasonsAt(position: number): Reasons {
    const { graph, profile } = this.ranking.context;
    const maker = (this.#maker ??= new PageReasons(graph, profile, this.customer));
    const reasons = this.#reasons;
    while (reasons.length <= position)
      reasons.push(maker.next(this.placed[reasons.length].item, this.bundlesAt(reasons.length)));
    return reasons[position];
  }
}

/** An item with its score. Its paths are listed only if somebody asks for them. */
export class Recommendation {
  readonly item: Item;
  readonly score: number;

  constructor(
    private readonly page: ExplainedPage,
    private readonly position: number,
    readonly scope = EVERYTHING,
  ) {
    const { item, score } = page.placed[position];
    this.item = new Item(page.ranking.graph, item, scope);
    this.score = score;
  }

  within(scope: Scope): Recommendation | undefined {
    return scope.sees(this.item.node) ? new Recommendation(this.page, this.position, scope) : undefined;
  }

  get #readers(): Readers {
    return { graph: this.item.graph, customer: this.page.customer, scope: this.scope };
  }

  get #all(): WeightedPath[] {
    return pathsIn(this.page.bundlesAt(this.position));
  }

  get pathCount(): number {
    return this.#all.length;
  }

  get evidence(): { kind: PathKind; contribution: number }[] {
    const byKind = new Map<PathKind, number>();
    for (const { kind, contribution } of this.#all) byKind.set(kind, (byKind.get(kind) ?? 0) + contribution);
    return Array.from(byKind, ([kind, total]) => ({ kind, contribution: stablyRounded(total) })).sort(
      (a, b) => Math.abs(b.contribution) - Math.abs(a.contribution) || compareText(a.kind, b.kind),
    );
  }

  paths(first: number, skip = 0): RecommendationPath[] {
    return somePaths(this.#readers, first === 0 ? [] : this.#all, first, skip);
  }

  get reasonCount(): number {
    return this.page.reasonsAt(this.position).count;
  }

  reasons(first: number): Reason[] {
    const groups = this.page.reasonsAt(this.position).first(checkCount('first', first));
    const readers = this.#readers;
    const { profile } = this.page.ranking.context;
    return groups.map((group, n) => new Reason(readers, profile, this.item.node, group, this.position + n));
  }
}

export function recommendationsOf(ranking: Ranking, placed: readonly Placed[]): Recommendation[] {
  const page = new ExplainedPage(ranking, placed);
  return placed.map((_, position) => new Recommendation(page, position));
}
