import type { Match, MatchStatus } from '../../knowledge/definitions/match.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import { currentMatch, statusOf } from '../../knowledge/index/identity/matches.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { pageOf, type Page, type PageRequest } from '../results/paging.js';
import { Item } from '../results/resource.js';

export interface MatchView extends Match {
  readonly item: Item;
  readonly status: MatchStatus;
  readonly isLinked: boolean;
}

export function matchesOf(graph: UserItemGraph, bookkeeping: Bookkeeping, items: Iterable<Node>): MatchView[] {
  return [...items].flatMap((item) => {
    const match = graph.items.has(item) && currentMatch(graph, bookkeeping, item);
    return match
      ? { ...match, item: new Item(graph, item), status: statusOf(match), isLinked: Boolean(match.link) }
      : [];
  });
}

export function listMatches(
  graph: UserItemGraph,
  bookkeeping: Bookkeeping,
  { status, ...page }: PageRequest & { status?: MatchStatus },
): Page<MatchView> {
  const items = bookkeeping.sorted('match').map(([item]) => graph.terms.find(item));
  const chosen = matchesOf(graph, bookkeeping, items).filter((match) => !status || match.status === status);
  return pageOf(
    chosen,
    ({ item }) => [0, graph.terms.term(item.node)],
    (match) => match,
    page,
  );
}
