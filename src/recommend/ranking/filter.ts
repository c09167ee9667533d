import type { Selection } from '../../knowledge/constraints/selection.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { NodeSet } from '../../knowledge/index/tables/node-set.js';
import { focusOf, hasSeen, type Profile } from '../profile/profile.js';

/** The only items that a list is about, such as those that match a search. */
export interface Subset {
  readonly items: BitSet;
  /** What `explain` says of any other item. */
  readonly objection: string;
}

export interface FilterOptions {
  readonly subsets?: readonly Subset[];
  readonly includeNegative?: boolean;
  readonly candidates?: ReadonlySet<Node>;
  readonly exclude?: ReadonlySet<Node>;
  readonly domain?: NodeSet;
  readonly selection?: Selection;
  readonly wasServed?: (item: Node) => boolean;
  /** Items with the same key are near-duplicates, of which a list has one. Undefined makes an item unique. */
  readonly keyOf?: (item: Node) => string | undefined;
  readonly only?: (item: Node) => boolean;
}

const atHandOf = (profile: Profile) => [...profile.cart, ...profile.recent, ...[focusOf(profile) ?? []].flat()];

interface Rule {
  readonly objection: string | ((item: Node) => string);
  readonly rejects: (item: Node, isUnwanted: boolean) => boolean;
}

/** Which items a request allows. The same rules cut the list and explain an absence. */
export class Filter {
  readonly candidates?: ReadonlySet<Node>;
  readonly selection?: Selection;
  /** The items that the constraints and the subsets leave, where there are any. */
  readonly matches?: BitSet;
  readonly keyOf: FilterOptions['keyOf'];
  readonly #rules: Rule[] = [];

  constructor(
    private readonly profile: Profile,
    private readonly options: FilterOptions,
  ) {
    const { includeNegative, candidates, exclude, domain, wasServed, only, selection, subsets = [] } = options;
    const rule = (objection: Rule['objection'], rejects: Rule['rejects']) => this.#rules.push({ objection, rejects });
    this.candidates = candidates;
    this.selection = selection;
    this.keyOf = options.keyOf;
    this.matches = subsets.reduce((left, { items }) => left?.new_intersection(items) ?? items, selection?.matches);
    for (const { items, objection } of subsets) rule(objection, (item) => !items.has(item));
    const { includesSeen } = profile;
    const atHand = new Set(atHandOf(profile));
    if (atHand.size > 0) rule('In the cart, or just looked at.', (item) => atHand.has(item));
    if (!includesSeen)
      rule(
        (item) => (profile.seeds.get(item)?.kind === 'DISLIKE' ? 'Disliked.' : 'Already seen.'),
        (item) => hasSeen(profile, item) && !atHand.has(item),
      );
    if (exclude) rule('Excluded by the request.', (item) => exclude.has(item));
    if (candidates) rule('Not among the candidates.', (item) => !candidates.has(item));
    if (domain) rule('Not in the domain.', (item) => !domain.has(item));
    if (!includeNegative) rule('More counts against it than for it.', (_, isUnwanted) => isUnwanted);
    if (wasServed) rule('Served on an earlier page.', wasServed);
    if (only) rule('Not of the kind that is looked for.', (item) => !only(item));
  }

  narrowedTo(only: (item: Node) => boolean): Filter {
    return new Filter(this.profile, {
      ...this.options,
      only: (item) => (this.options.only?.(item) ?? true) && only(item),
    });
  }

  /** How many items it turns down for having been seen. Paths lead to those most of all. */
  get seenCount(): number {
    return this.profile.includesSeen ? 0 : this.profile.seeds.size;
  }

  /** Whether a list may have the item. Before it is scored, only the rules that need no score apply. */
  admits(item: Node, isUnwanted = false): boolean {
    if (this.selection && !this.selection.matches.has(item)) return false;
    for (const { rejects } of this.#rules) if (rejects(item, isUnwanted)) return false;
    return true;
  }

  /** The items that the request allows on any page, constraints and scores aside. */
  eligible({ items }: ItemGraph): BitSet {
    const { domain = items, candidates, exclude = [], subsets = [] } = this.options;
    const { profile } = this;
    const seen = profile.includesSeen ? [] : [...profile.seeds.keys(), ...profile.passedOver];
    const eligible = candidates ? new BitSet(candidates).intersection(domain.bits) : domain.bits.clone();
    for (const subset of subsets) eligible.intersection(subset.items);
    for (const item of [...exclude, ...atHandOf(profile), ...seen.filter((one) => hasSeen(profile, one))])
      eligible.remove(item);
    return eligible;
  }

  /** The same, for counting what other constraints would admit. */
  get unconstrained(): Filter {
    return new Filter(this.profile, { ...this.options, selection: undefined, wasServed: undefined });
  }

  objectionsTo(item: Node, isUnwanted: boolean): string[] {
    const broken = this.#rules.filter(({ rejects }) => rejects(item, isUnwanted));
    return [
      ...broken.map(({ objection }) => (typeof objection === 'string' ? objection : objection(item))),
      ...(this.selection?.objectionsTo(item) ?? []),
    ];
  }
}
