import { at, quoted, SemrecError } from '../errors.js';
import { profileOf, type Profile, type Seed } from '../evidence/profile.js';
import type { Graph } from '../graph/graph.js';
import { NONE, type Node } from '../graph/tables/dictionary.js';
import type { InterestInput } from '../model/command.js';
import { Filter } from '../ranking/filter.js';
import { Ranking } from '../ranking/ranking.js';
import { MAX_DEPTH, Served } from '../ranking/served.js';
import { BLENDS, type Strategy } from '../ranking/strategies.js';
import { checkWeight } from '../writing/interests.js';
import { itemsOfDomain } from './lookups.js';
import { checkCount, Page, type PageRequest } from './paging.js';
import { Recommendation } from './recommendation.js';
import type { Item } from './resource.js';

const MAX_LIST_LENGTH = 100_000;
const MAX_PROFILE_ADDITIONS = 1000;

export interface FilterRequest {
  readonly domain?: string;
  readonly candidates?: readonly string[];
  readonly exclude?: readonly string[];
  readonly includeNegative?: boolean;
  readonly strategy?: Strategy;
}

export interface RankingRequest extends FilterRequest {
  readonly user?: string;
  readonly likes?: readonly string[];
  readonly dislikes?: readonly string[];
  readonly interests?: readonly InterestInput[];
  readonly context?: string;
  readonly includeSeen?: boolean;
}

export interface Explanation {
  /** From 1. Undefined where the item is left out. */
  readonly rank?: number;
  readonly recommendation: Recommendation;
  readonly exclusions: readonly string[];
}

/** Ids that name nothing are passed over: a stale id in a visitor's history must not break their page. */
function itemNodes(graph: Graph, argument: string, ids: readonly string[], limit: number): Node[] {
  checkCount(`the length of ${argument}`, ids.length, limit);
  const nodes = at(argument, () => ids.map((id) => graph.terms.find(graph.ids.term(id, 'item'))));
  return nodes.filter(Boolean).flatMap((node) => graph.aliases.faces(node));
}

function requestedProfile(
  graph: Graph,
  { user, likes = [], dislikes = [], interests = [], context }: RankingRequest,
): Profile {
  const seeds = [
    ...itemNodes(graph, 'likes', likes, MAX_PROFILE_ADDITIONS).map((item): Seed => ({ item, weight: 1, kind: 'LIKE' })),
    ...itemNodes(graph, 'dislikes', dislikes, MAX_PROFILE_ADDITIONS).map((item): Seed => ({
      item,
      weight: -1,
      kind: 'DISLIKE',
    })),
  ];
  checkCount('the length of interests', interests.length, MAX_PROFILE_ADDITIONS);
  const resolve = ({ topic, weight, context: held }: InterestInput) => ({
    topic: graph.nodeOf(graph.ids.resourceTerm(topic)),
    weight: checkWeight(weight),
    context: held,
  });
  const asked = interests
    .map((interest, n) => at(`interests[${n}]`, () => resolve(interest)))
    .filter(({ topic }) => topic);
  const node = user === undefined ? NONE : graph.nodeOf(at('user', () => graph.ids.term(user, 'user')));
  return profileOf(graph, { user: graph.users.has(node) ? node : NONE, seeds, interests: asked, context });
}

function prepare(
  graph: Graph,
  profile: Profile,
  request: RankingRequest,
  served?: Served,
): { ranking: Ranking; filter: Filter } {
  const { domain, candidates, exclude, includeSeen, includeNegative, strategy = 'AUTO' } = request;
  const filter = new Filter(profile, {
    includeSeen,
    includeNegative,
    candidates: candidates && new Set(itemNodes(graph, 'candidates', candidates, MAX_LIST_LENGTH)),
    exclude: exclude && new Set(itemNodes(graph, 'exclude', exclude, MAX_LIST_LENGTH)),
    domain: domain === undefined ? undefined : itemsOfDomain(graph, domain),
    wasServed: served?.depth ? (item) => served.has(graph.terms.term(item)) : undefined,
  });
  return { ranking: new Ranking(graph, profile, BLENDS[strategy]), filter };
}

function rankedPage(graph: Graph, profile: Profile, request: RankingRequest & PageRequest): Page<Recommendation> {
  const served = Served.fromCursor(request.after);
  const room = MAX_DEPTH - served.depth;
  const size = Math.min(checkCount('first', request.first), room);
  const { ranking, filter } = prepare(graph, profile, request, served);
  const found = ranking.top(size + 1, filter);
  const page = found.slice(0, size);
  const cursorAt = (position: number) =>
    served.cursorAfter(page.slice(0, position + 1).map(({ item }) => graph.terms.term(item)));
  const nodes = page.map((scored) => new Recommendation(ranking, scored));
  return new Page(nodes, cursorAt, served.depth > 0, found.length > size && size < room);
}

export function recommend(graph: Graph, request: RankingRequest & PageRequest): Page<Recommendation> {
  return rankedPage(graph, requestedProfile(graph, request), request);
}

export function similarItems({ graph, node }: Item, request: FilterRequest & PageRequest): Page<Recommendation> {
  return rankedPage(graph, profileOf(graph, { seeds: [{ item: node, weight: 1, kind: 'SIMILAR' }] }), request);
}

export function explain(graph: Graph, id: string, request: RankingRequest): Explanation {
  const node = graph.terms.find(at('item', () => graph.ids.term(id, 'item')));
  if (!graph.tables.mentions(node)) throw new SemrecError('NOT_FOUND', `item: there is no item ${quoted(id)}`);
  const item = graph.aliases.face(node);
  const { ranking, filter } = prepare(graph, requestedProfile(graph, request), request);
  const score = ranking.scoreOf(item);
  const absence = graph.items.has(item) ? 'No path of this strategy reaches it.' : 'Not in the catalogue.';
  const scored = { item, score: score ?? 0 };
  const exclusions = [...(score === undefined ? [absence] : []), ...filter.objectionsTo(item, scored.score)];
  const rank = exclusions.length > 0 ? undefined : ranking.countAbove(scored, filter) + 1;
  return { rank, recommendation: new Recommendation(ranking, scored), exclusions };
}
