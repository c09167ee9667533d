import { at } from '../../common/errors.js';
import { checkRequest, USUAL_FIRST } from '../../knowledge/definitions/arguments/requests.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { itemsOfDomain } from '../../knowledge/index/catalogue/known-classes.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { preferenceBoosts } from '../profile/preference.js';
import { profileAround, type Profile } from '../profile/profile.js';
import { Filter } from '../ranking/filter.js';
import type { Ranking } from '../ranking/ranking.js';
import type { Recommender } from '../ranking/recommender.js';
import { arrange, beyond, type Placed } from '../ranking/reranking/arrange.js';
import { outranks, type Scored } from '../ranking/top-k.js';
import { basisOf, type Basis } from '../results/basis.js';
import { narrowable, type NarrowablePage } from '../results/narrowing.js';
import { Page, type PageRequest } from '../results/paging.js';
import { recommendationsOf, type Recommendation } from '../results/recommendation.js';
import type { Item } from '../results/resource.js';
import { knownItem } from './lookups.js';
import { arrangementOf, featuredBoosts } from './merchandising.js';
import { namesOf, requestedFilter, requestedProfile, type RankingRequest } from './request.js';
import { MAX_DEPTH, ServedItems } from './served-items.js';
import { subsetsOf } from './subsets.js';

const MAX_PAGES_EXPLAINED = 20;

export type RankedPage = NarrowablePage<Recommendation> & { basis(): Basis };

/** With an id that feedback can cite. */
export type List = RankedPage & { listId(): string };

export interface Explanation {
  /** From 1. Undefined where the item is left out. */
  readonly rank?: number;
  readonly recommendation: Recommendation;
  readonly exclusions: readonly string[];
}

function prepared(
  graph: UserItemGraph,
  recommender: Recommender,
  profile: Profile,
  request: RankingRequest,
  served?: ServedItems,
) {
  const preferences = at('prefer', () => preferenceBoosts(graph, profile, request.prefer ?? [], request.scope));
  const subsets = subsetsOf(graph, request);
  const boosts = [...preferences, ...subsets, ...featuredBoosts(graph, request.merchandising)];
  const ranking = recommender.ranking(graph, profile, request.strategy, boosts);
  return { ranking, filter: requestedFilter(graph, profile, request, subsets, served) };
}

/** Only a disinterest, or a strategy that reaches some items alone, lets a score keep an item out. */
function listedAmong(ranking: Ranking, filter: Filter, items: BitSet): BitSet {
  if (ranking.blend.countsPopularity && ranking.context.profile.interests.every(({ weight }) => weight >= 0))
    return items;
  const { unconstrained } = filter;
  const listed = ranking.scored(items.array()).filter(({ item, isUnwanted }) => unconstrained.admits(item, isUnwanted));
  return new BitSet(listed.map(({ item }) => item));
}

export function rankedPage(
  graph: UserItemGraph,
  recommender: Recommender,
  profile: Profile,
  request: RankingRequest & PageRequest,
): RankedPage {
  const served = ServedItems.fromCursor(request.after);
  const room = MAX_DEPTH - served.depth;
  const size = Math.min(request.first, room);
  const { ranking, filter } = prepared(graph, recommender, profile, request, served);
  const { page, hasMore } = arrange(ranking, filter, size, arrangementOf(graph, request, served.depth));
  const cursorAt = (position: number) =>
    served.cursorAfter(page.slice(0, position + 1).map(({ item }) => namesOf(graph, item, filter.keyOf)));
  const nodes = recommendationsOf(ranking, page);
  const basis = () => basisOf(nodes, profile, itemsOfDomain(graph, request.domain), request.strategy);
  return narrowable(Object.assign(new Page(nodes, cursorAt, served.depth > 0, hasMore && size < room), { basis }), {
    graph,
    user: profile.user,
    selection: filter.selection,
    eligible: () => filter.eligible(graph),
    hasResults: page.length > 0,
    listed: (items) => listedAmong(ranking, filter, items),
    countOf: (items) => (filter.keyOf ? new Set(items.map((item) => filter.keyOf?.(item) ?? item)).size : items.length),
  });
}

/** The items that the request's pins put on its first page. */
export function pinnedItems(graph: UserItemGraph, request: RankingRequest & PageRequest): Node[] {
  const { pins = [] } = arrangementOf(graph, request, 0);
  if (pins.length === 0) return [];
  const filter = requestedFilter(graph, requestedProfile(graph, request), request, subsetsOf(graph, request));
  return pins.filter(({ item, place }) => place < request.first && filter.admits(item)).map(({ item }) => item);
}

export function recommend(
  graph: UserItemGraph,
  recommender: Recommender,
  request: RankingRequest & PageRequest,
): RankedPage {
  checkRequest(request);
  return rankedPage(graph, recommender, requestedProfile(graph, request), request);
}

/** The strategies under which the paths to an item's companions are the usual ones. POPULAR is what a holdout gets instead. */
const UNCONFINED: readonly Strategy[] = ['AUTO', 'NEW', 'POPULAR'];

/** A user's history tips the balance among similar items. What goes into one order with an item rests on that item alone. */
export function listAround(
  { graph, node: item }: Item,
  wants: 'similar' | 'companions',
  recommender: Recommender,
  request: RankingRequest & PageRequest,
): RankedPage {
  checkRequest(request);
  const asker = requestedProfile(graph, request, item);
  if (wants === 'similar') return rankedPage(graph, recommender, asker, request);
  const profile = { ...profileAround(item, asker), cart: [item] };
  if (UNCONFINED.includes(request.strategy ?? 'AUTO')) return rankedPage(graph, recommender, profile, request);
  // Another strategy only puts the companions in another order.
  const companions = recommender.ranking(graph, profile).top(MAX_DEPTH, new Filter(profile, {}));
  const items = new BitSet([...companions.map((one) => one.item), ...pinnedItems(graph, request)]).intersection(
    request.subset?.items ?? graph.items.bits,
  );
  return rankedPage(graph, recommender, profile, { ...request, subset: { items, objection: 'Does not go with it.' } });
}

/** The admitted items that come before this one. Undefined where a whole list of them does. */
function itemsAbove(ranking: Ranking, filter: Filter, { item, score }: Scored, room: number): Scored[] | undefined {
  const isAbove = (other: Scored) => other.item !== item && !outranks(ranking.graph.terms, item, score, other);
  for (const count of [Math.min(100, room), room]) {
    const above = ranking.top(count, filter).filter(isAbove);
    if (above.length < count) return above;
  }
  return undefined;
}

/** The first page, or where each page is rearranged, as many as it takes to come to the item. */
function pagesUpTo(item: Node, ranking: Ranking, filter: Filter, request: RankingRequest): Placed[] {
  const size = request.first ?? USUAL_FIRST;
  const served: Placed[] = [];
  const { diversity, surprises, merchandising: { pins, caps } = {} } = request;
  for (let left = diversity || surprises || pins?.length || caps?.length ? MAX_PAGES_EXPLAINED : 1; left > 0; left--) {
    const { page, hasMore } = arrange(
      ranking,
      filter.narrowedTo(beyond(served, filter)),
      size,
      arrangementOf(ranking.graph, request, served.length),
    );
    served.push(...page);
    if (!hasMore || served.length >= MAX_DEPTH || page.some((placed) => placed.item === item)) break;
  }
  return served;
}

/** Where an item stands in a request's list, or why it is left out. `first` matters where the pages are rearranged. */
export function explain(
  graph: UserItemGraph,
  recommender: Recommender,
  id: string,
  request: RankingRequest,
): Explanation {
  checkRequest(request);
  const item = knownItem(graph, id);
  const { ranking, filter } = prepared(graph, recommender, requestedProfile(graph, request), request);
  const page = pagesUpTo(item, ranking, filter, request);
  const position = page.findIndex((placed) => placed.item === item);
  if (position >= 0) {
    // Reasons depend on those above them on the same page.
    const place = position % (request.first ?? USUAL_FIRST);
    const recommendation = recommendationsOf(ranking, page.slice(position - place, position + 1))[place];
    return { rank: position + 1, recommendation, exclusions: [] };
  }

  const reached = ranking.scored([item]).at(0);
  const scored = reached ?? { item, score: 0, isUnwanted: false };
  const [recommendation] = recommendationsOf(ranking, [scored]);
  const absence = graph.items.has(item) ? 'No path of this strategy reaches it.' : 'Not in the catalogue.';
  const exclusions = [...(reached ? [] : [absence]), ...filter.objectionsTo(item, scored.isUnwanted)];
  if (exclusions.length > 0) return { recommendation, exclusions };

  const above =
    page.length < MAX_DEPTH &&
    itemsAbove(ranking, filter.narrowedTo(beyond(page, filter)), scored, MAX_DEPTH - page.length);
  if (!above) return { recommendation, exclusions: [`A list ends after ${MAX_DEPTH} items, and it comes later.`] };
  const before = [...page, ...above];
  if (!beyond(before, filter)(item)) return { recommendation, exclusions: ['A near-duplicate comes before it.'] };
  return {
    rank: new Set(before.map((other) => filter.keyOf?.(other.item) ?? other.item)).size + 1,
    recommendation,
    exclusions,
  };
}
