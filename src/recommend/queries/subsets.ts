import { itemsOfDomain } from '../../knowledge/index/catalogue/known-classes.js';
import { newestAmong } from '../../knowledge/index/catalogue/newest.js';
import { EVERYTHING } from '../../knowledge/index/privacy/scope.js';
import type { ItemGraph } from '../../knowledge/index/readers.js';
import { searchItems } from '../../knowledge/index/search/item-search.js';
import { saying, type Boost } from '../profile/boost.js';
import type { Subset } from '../ranking/filter.js';
import type { RankingRequest } from './request.js';

/** For a perfect match. Other paths come to some tens at most, and so break only near ties. */
const SEARCH_WEIGHT = 1000;

/** What a search and the strategy NEW confine a list to. Each gives its items a path that says so. */
export function subsetsOf(
  graph: ItemGraph,
  { search = '', strategy, domain, scope = EVERYTHING }: RankingRequest,
): (Subset & Boost)[] {
  const subsets: (Subset & Boost)[] = [];
  if (search.trim()) {
    const members = itemsOfDomain(graph, domain);
    const { items, qualityOf } = searchItems(graph, scope, search, (item) => members.has(item));
    const objection = 'Does not match the search.';
    subsets.push({
      items,
      objection,
      kind: 'SEARCH',
      weight: SEARCH_WEIGHT,
      shareOf: qualityOf,
      traceTo: saying('MATCHES_SEARCH'),
    });
  }
  if (strategy === 'NEW') {
    const items = newestAmong(graph, itemsOfDomain(graph, domain));
    subsets.push({ items, objection: 'Not among the newest.', kind: 'NEW', weight: 0, traceTo: saying('NEW') });
  }
  return subsets;
}
