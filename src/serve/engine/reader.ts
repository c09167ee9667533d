import { exportUser } from '../../ingest/importing/exporter.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { bundle, type BundlePart, type BundleRequest } from '../../recommend/queries/bundle.js';
import { listItems, type ItemsRequest } from '../../recommend/queries/catalogue.js';
import { connections, type ConnectionRequest } from '../../recommend/queries/connections.js';
import {
  findItem,
  findResource,
  findUser,
  listUsers,
  searchResources,
  type ResourcesRequest,
} from '../../recommend/queries/lookups.js';
import { prospectsFor, type Prospect, type ProspectsRequest } from '../../recommend/queries/prospects.js';
import { predictRating, type RatingPrediction } from '../../recommend/queries/rating.js';
import {
  explain,
  listAround,
  recommend,
  type Explanation,
  type List,
  type RankedPage,
} from '../../recommend/queries/recommending.js';
import type { ItemListRequest, RankingRequest } from '../../recommend/queries/request.js';
import { previewRow, rows, type PreviewRequest, type Row, type RowsRequest } from '../../recommend/queries/rows.js';
import { withScenario } from '../../recommend/queries/scenarios.js';
import { similarUsers, type SimilarUser } from '../../recommend/queries/similar-users.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';
import { listDomains, type Domain } from '../../recommend/results/domain.js';
import type { NarrowablePage } from '../../recommend/results/narrowing.js';
import type { Page, PageRequest } from '../../recommend/results/paging.js';
import type { RecommendationPath } from '../../recommend/results/recommendation-path.js';
import type { Item, Resource } from '../../recommend/results/resource.js';
import type { User } from '../../recommend/results/user.js';
import { served, type ServedList } from './served-list.js';

/** What a read leaves for the writer, since it changes nothing itself. */
export type ReadNote =
  | { readonly served: ServedList }
  /** Ids that may be worth looking up. */
  | { readonly mentioned: readonly string[] };

/** The reads that need only the graph and the model, and so can run on any thread. All are synchronous. */
export abstract class Reader {
  abstract readonly graph: Graph;
  protected abstract readonly recommender: Recommender;
  /** Only the admin can cause a fetch, or read all that is stored of a user. */
  protected abstract readonly isTrusted: boolean;
  /** Signs the ids of lists. */
  protected abstract readonly listKey: string;
  protected abstract now(): number;
  protected abstract note(note: ReadNote): void;

  user(id: string): User | undefined {
    return findUser(this.graph, id);
  }

  item(id: string): Item | undefined {
    return findItem(this.graph, id);
  }

  resource(id: string): Resource | undefined {
    return findResource(this.graph, id);
  }

  users(request: PageRequest & { search?: string }): Page<User> {
    return listUsers(this.graph, request);
  }

  items(request: ItemsRequest): NarrowablePage<Item> {
    return listItems(this.graph, request);
  }

  resources(request: ResourcesRequest): Resource[] {
    return searchResources(this.graph, request);
  }

  recommend(request: RankingRequest): List {
    const list = this.#list(request, (whole) => recommend(this.graph, this.recommender, whole));
    const { likes = [], dislikes = [], interests = [] } = request;
    const mentioned = this.isTrusted ? [...likes, ...dislikes, ...interests.map(({ topic }) => topic)] : [];
    if (mentioned.length > 0) this.note({ mentioned });
    return list;
  }

  similarItems(item: Item, request: ItemListRequest): List {
    return this.#list(request, (whole) => listAround(item.product ?? item, 'similar', this.recommender, whole));
  }

  boughtTogether(item: Item, request: ItemListRequest): List {
    return this.#list(request, (whole) => listAround(item.product ?? item, 'companions', this.recommender, whole));
  }

  rows(request: RowsRequest): Row[] {
    return rows(this.graph, this.recommender, request, (asked, rank) => this.#list(asked, rank));
  }

  previewScenario(request: PreviewRequest): Row {
    return previewRow(this.graph, this.recommender, request);
  }

  explain(item: string, request: RankingRequest): Explanation {
    return explain(this.graph, this.recommender, item, withScenario(this.graph, request).request);
  }

  similarUsers(user: User, first: number): SimilarUser[] {
    return similarUsers(user, this.recommender, first);
  }

  prospects(item: Item, request: ProspectsRequest): Prospect[] {
    return prospectsFor(item.product ?? item, this.recommender, request);
  }

  predictRating(user: User, item: string, strategy?: Strategy): RatingPrediction | undefined {
    return predictRating(user, this.recommender, item, strategy);
  }

  bundle(request: BundleRequest): BundlePart[] {
    return bundle(this.graph, this.recommender, request);
  }

  get domains(): Domain[] {
    return listDomains(this.graph);
  }

  paths(request: ConnectionRequest): RecommendationPath[] {
    return connections(this.graph, request);
  }

  exportUser(user: User): string {
    return exportUser(this.graph, user.node, this.isTrusted);
  }

  /** Ranks under the request's scenario. Only a list whose id was read can be cited, so only that counts as served. */
  #list<R extends RankingRequest>(asked: R, rank: (request: R & PageRequest) => RankedPage): List {
    const { graph } = this;
    const { request, placement } = withScenario(graph, asked, this.now());
    const page = rank(request);
    let id: string | undefined;
    const serve = () => {
      const list = served(graph, placement, page, request.user, this.now(), this.listKey);
      this.note({ served: list.served });
      return list.id;
    };
    // A getter of the page's own would keep all its paths alive until V8's next full collection.
    return Object.assign(page, { listId: () => (id ??= serve()) });
  }
}
