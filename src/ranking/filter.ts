import type { Profile } from '../evidence/profile.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { NodeSet } from '../graph/tables/node-set.js';

export interface FilterOptions {
  readonly includeSeen?: boolean;
  readonly includeNegative?: boolean;
  readonly candidates?: ReadonlySet<Node>;
  readonly exclude?: ReadonlySet<Node>;
  readonly domain?: NodeSet;
  readonly wasServed?: (item: Node) => boolean;
}

interface Rule {
  readonly objection: string;
  readonly rejects: (item: Node, score: number) => boolean;
}

/** Which items a request allows. The same rules cut the list and explain an absence. */
export class Filter {
  readonly candidates?: ReadonlySet<Node>;
  readonly #rules: Rule[] = [];

  constructor({ seeds }: Profile, options: FilterOptions) {
    const { includeSeen, includeNegative, candidates, exclude, domain, wasServed } = options;
    const rule = (objection: string, rejects: Rule['rejects']) => this.#rules.push({ objection, rejects });
    this.candidates = candidates;
    if (!includeSeen) rule('Already seen.', (item) => seeds.has(item));
    if (exclude) rule('Excluded by the request.', (item) => exclude.has(item));
    if (candidates) rule('Not among the candidates.', (item) => !candidates.has(item));
    if (domain) rule('Not in the domain.', (item) => !domain.has(item));
    if (!includeNegative) rule('More counts against it than for it.', (_item, score) => score < 0);
    if (wasServed) rule('Served on an earlier page.', wasServed);
  }

  admits(item: Node, score: number): boolean {
    return !this.#rules.some(({ rejects }) => rejects(item, score));
  }

  objectionsTo(item: Node, score: number): string[] {
    return this.#rules.filter(({ rejects }) => rejects(item, score)).map(({ objection }) => objection);
  }
}
