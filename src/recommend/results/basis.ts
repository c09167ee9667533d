import { sum } from '../../common/collections.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import type { NodeSet } from '../../knowledge/index/tables/node-set.js';
import type { Profile } from '../profile/profile.js';
import type { Recommendation } from './recommendation.js';

export interface Basis {
  readonly strategy: Strategy;
  readonly history: number;
  readonly shares: readonly { readonly kind: PathKind; readonly share: number }[];
}

const METHOD_OF: Partial<Record<PathKind, Strategy>> = {
  INTEREST: 'INTEREST_PATHS',
  SHARED_FACT: 'CONTENT',
  DIRECT_LINK: 'CONTENT',
  RULE: 'CONTENT',
  SHARED_WORDS: 'CONTENT',
  SEQUENCE: 'COLLABORATIVE',
  BOUGHT_TOGETHER: 'COLLABORATIVE',
  REPEAT: 'AGAIN',
  SIMILAR_TASTE: 'COLLABORATIVE',
  SIMILAR_PROFILE: 'DEMOGRAPHIC',
  SOCIAL: 'DEMOGRAPHIC',
};

/** Popularity fills most lists, so a personal method is named once it has this much of the scores. */
const NOTICEABLE = 0.1;

/** What a page rests on, read off its own paths. */
export function basisOf(
  page: readonly Recommendation[],
  { seeds }: Profile,
  domain: NodeSet,
  asked: Strategy = 'AUTO',
): Basis {
  const totals = new Map<PathKind, number>();
  for (const { kind, contribution } of page.flatMap(({ evidence }) => evidence))
    if (contribution > 0) totals.set(kind, (totals.get(kind) ?? 0) + contribution);
  const shares = Array.from(totals, ([kind, total]) => ({ kind, share: total / sum([...totals.values()]) })).sort(
    (a, b) => b.share - a.share,
  );
  // Without a history, like-minded people were found by their profile.
  const methodOf = (kind: PathKind) =>
    METHOD_OF[kind === 'SIMILAR_TASTE' && seeds.size === 0 ? 'SIMILAR_PROFILE' : kind];
  const shareOf = (strategy?: Strategy) =>
    sum(shares.filter(({ kind }) => methodOf(kind) === strategy).map(({ share }) => share));
  const [leading] = shares
    .flatMap(({ kind }) => methodOf(kind) ?? [])
    .filter((strategy) => shareOf(strategy) >= NOTICEABLE)
    .sort((a, b) => shareOf(b) - shareOf(a));
  return {
    strategy: asked === 'AUTO' ? (leading ?? 'POPULAR') : asked,
    history: [...seeds.keys()].filter((item) => domain.has(item)).length,
    shares,
  };
}
