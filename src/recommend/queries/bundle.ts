import { checkRequest } from '../../knowledge/definitions/arguments/requests.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { domainNamed } from '../../knowledge/index/catalogue/known-classes.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { profileAround } from '../profile/profile.js';
import type { Recommender } from '../ranking/recommender.js';
import { Domain, listDomains } from '../results/domain.js';
import type { Recommendation } from '../results/recommendation.js';
import { knownItem } from './lookups.js';
import { rankedPage } from './recommending.js';
import { requestedProfile, type RankingRequest } from './request.js';

const MAX_A_DOMAIN = 50;

export interface BundleRequest extends Pick<
  RankingRequest,
  'user' | 'likes' | 'dislikes' | 'interests' | 'context' | 'exclude'
> {
  readonly item?: string;
  readonly domains?: readonly string[];
  readonly first: number;
}

export interface BundlePart {
  readonly domain: Domain;
  readonly nodes: readonly Recommendation[];
}

/** The best few of each domain that something other than popularity ties to the item, or without one to the asker. */
export function bundle(
  graph: UserItemGraph,
  recommender: Recommender,
  { item, domains, ...request }: BundleRequest,
): BundlePart[] {
  const first = checkCount('first', request.first, MAX_A_DOMAIN);
  checkRequest(request);
  const asker = requestedProfile(graph, request);
  const profile = item === undefined ? asker : profileAround(knownItem(graph, item), asker);
  checkCount('the length of domains', domains?.length ?? 0, MAX_A_DOMAIN);
  return (domains?.map((id) => new Domain(graph, domainNamed(graph, id))) ?? listDomains(graph))
    .map((domain) => {
      // Unrelated popular items may stand before related items, so it looks further than it needs to.
      const { nodes } = rankedPage(
        graph,
        recommender,
        { ...profile, domain: domain.document },
        { ...request, domain: domain.id, first: first + 20 },
      );
      return {
        domain,
        nodes: nodes
          .filter(({ evidence }) => evidence.some(({ kind, contribution }) => kind !== 'POPULAR' && contribution > 0))
          .slice(0, first),
      };
    })
    .filter(({ nodes }) => nodes.length > 0);
}
