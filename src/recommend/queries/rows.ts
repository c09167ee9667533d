import { topK } from '../../common/collections.js';
import { at, badInput, quoted } from '../../common/errors.js';
import { checkRequest } from '../../knowledge/definitions/arguments/requests.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { DEFAULT_VARIANT } from '../../knowledge/definitions/list-id.js';
import { HOLDOUT_VARIANT, type Scenario } from '../../knowledge/definitions/scenario.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { CustomerScope } from '../../knowledge/index/privacy/customer-scope.js';
import { readsPropertyPath, type Scope, type Scoped } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { isLiteral } from '../../knowledge/rdf/term.js';
import { hasSeen, isRejected, timeOf, type Profile, type Seed } from '../profile/profile.js';
import type { Recommender } from '../ranking/recommender.js';
import { glossaryOf } from '../reasons/glossary.js';
import { titleOf, type Heading } from '../reasons/titles.js';
import type { PageRequest } from '../results/paging.js';
import { Item } from '../results/resource.js';
import { knownItem } from './lookups.js';
import { listAround, pinnedItems, recommend, type List, type RankedPage } from './recommending.js';
import { itemNodes, requestedProfile, requestedUser, type RankingRequest } from './request.js';
import { tryScenario, under, withScenario } from './scenarios.js';

const MAX_ROWS = 20;
/** Anchors come from this many of the person's items. */
const ANCHOR_SEEDS = 20;
/** A fact makes a row only where it has this many items left to offer. */
const LEAST_ITEMS = 2;
/** A weaker fact, such as a colour, is nothing to name a row after unless the scenario asks for it. */
const LEAST_SALIENCE = 1.5;

export interface RowsRequest extends Pick<RankingRequest, 'user' | 'recent' | 'cart'>, Scoped {
  readonly scenarios: readonly string[];
  readonly item?: string;
}

export interface PreviewRequest extends Pick<RowsRequest, 'user' | 'item'> {
  readonly scenario: Scenario;
  readonly variant?: string;
}

export interface Row {
  readonly scenario: string;
  readonly list: List;
  title(language?: string): string;
  titleLanguage(language?: string): string;
}

type Request = RankingRequest & PageRequest;
/** Applies a request's scenario, and gives its page an id. */
type Serve = (asked: RankingRequest, rank: (request: Request) => RankedPage) => List;

const TOPICS: Partial<Record<Strategy, Heading['topic']>> = {
  POPULAR: 'popular',
  TRENDING: 'trending',
  NEW: 'newest',
  AGAIN: 'again',
};

/** Fills the rows of one page in turn, and remembers the items and the anchors that they have used. */
class PageOfRows {
  readonly #cart: Node[];
  readonly #taken: BitSet;
  readonly #anchors = new Set<Node>();
  readonly #item?: Node;
  readonly #scope: Scope;
  #profile?: Profile;

  constructor(
    private readonly graph: UserItemGraph,
    private readonly recommender: Recommender,
    private readonly asked: Omit<RowsRequest, 'scenarios'>,
  ) {
    this.#item = asked.item === undefined ? undefined : knownItem(graph, asked.item);
    this.#cart = itemNodes(graph, 'cart', asked.cart ?? []);
    this.#taken = new BitSet([...this.#cart, ...(this.#item ? [this.#item] : [])]);
    this.#scope = new CustomerScope(graph, requestedUser(graph, asked.user));
  }

  /** An item that a row pins is kept for it, so the rows before it do without. */
  fill(scenarios: readonly Scenario[], serve: Serve): Row[] {
    const pinned = scenarios.map((scenario, n) => {
      const isContested = n > 0 && scenario.pins?.length;
      return isContested ? pinnedItems(this.graph, withScenario(this.graph, this.#requestFor(scenario)).request) : [];
    });
    return scenarios.map((scenario, n) => this.#next(scenario, serve, pinned.slice(n + 1).flat()));
  }

  #requestFor({ name }: Scenario): RankingRequest {
    const { user, recent, cart, scope } = this.asked;
    return { user, recent, cart, scope, scenario: name };
  }

  #next(scenario: Scenario, serve: Serve, pinnedLater: readonly Node[]): Row {
    let heading: Heading;
    const list = serve(this.#requestFor(scenario), (request) => {
      const own = pinnedLater.length > 0 ? pinnedItems(this.graph, request) : [];
      const reserved = new BitSet(pinnedLater.filter((item) => !own.includes(item)));
      const filled = this.#listOf(scenario, request, reserved.union(this.#taken));
      heading = filled.heading;
      return filled.page;
    });
    for (const { item } of list.nodes) this.#taken.add(item.node);
    const titleIn = (language?: string) => titleOf(this.graph, heading, scenario.title, language);
    return {
      scenario: scenario.name,
      list,
      title: (language) => titleIn(language).text,
      titleLanguage: (language) => titleIn(language).language,
    };
  }

  #listOf({ name, row, property }: Scenario, request: Request, used: BitSet): { heading: Heading; page: RankedPage } {
    const { graph, recommender } = this;
    const among = (items: BitSet): Request => ({
      ...request,
      subset: { items: items.new_difference(used), objection: 'Not for this row.' },
    });
    const around = (anchor: Node, wants: 'similar' | 'companions') =>
      listAround(new Item(graph, anchor), wants, recommender, among(graph.items.bits));
    const plain = (
      items: BitSet,
      topic = TOPICS[request.strategy ?? 'AUTO'] ?? (this.#cart.length > 0 ? 'cart' : 'forYou'),
    ) => ({
      heading: { topic },
      page: recommend(graph, recommender, among(items)),
    });

    switch (request.strategy === 'POPULAR' ? undefined : row) {
      case 'SIMILAR_ITEMS':
      case 'BOUGHT_TOGETHER': {
        if (!this.#item) throw badInput(`the scenario ${quoted(name)} is for an item's page, so give its \`item\``);
        const topic = row === 'SIMILAR_ITEMS' ? 'similar' : 'companions';
        const heading: Heading = this.#scope.sees(this.#item) ? { topic, anchor: this.#item } : { topic: 'forYou' };
        return { heading, page: around(this.#item, topic) };
      }
      case 'LIKE_OWN_ITEM': {
        const seed = this.#ownItems().find(({ item }) => !this.#anchors.has(item));
        if (!seed) return plain(new BitSet());
        this.#anchors.add(seed.item);
        return { heading: { topic: 'because', anchor: seed.item, seed }, page: around(seed.item, 'similar') };
      }
      case 'MORE_OF_OWN_FACT': {
        const feature = this.#ownFact(property);
        if (!feature) return plain(new BitSet());
        const { value, propertyPath, holders } = graph.features;
        this.#anchors.add(value.get(feature));
        const heading = {
          topic: 'moreOf',
          anchor: value.get(feature),
          propertyPath: propertyPath.get(feature),
        } as const;
        return { ...plain(new BitSet(holders.targetsOf(feature))), heading };
      }
      default:
        return plain(graph.items.bits);
    }
  }

  get #asker(): Profile {
    const { user, recent } = this.asked;
    return (this.#profile ??= requestedProfile(this.graph, { user, recent }));
  }

  /** What the person thought well of and may be told of: their clicks of now, then the newest, then the best liked. */
  #ownItems(): Seed[] {
    const { graph } = this;
    const { seeds, recent } = this.#asker;
    const lateness = (seed: Seed) => timeOf(graph, seed) || 0;
    return topK(
      [...seeds.values()].filter(
        ({ item, weight }) => weight > 0 && item !== this.#item && graph.items.has(item) && this.#scope.sees(item),
      ),
      ANCHOR_SEEDS,
      (a, b) =>
        recent.lastIndexOf(b.item) - recent.lastIndexOf(a.item) ||
        lateness(b) - lateness(a) ||
        b.weight - a.weight ||
        graph.terms.compare(a.item, b.item),
    );
  }

  /** The most telling fact of those items that still has something to offer. */
  #ownFact(property?: string): Feature | undefined {
    const { graph } = this;
    const { features, terms, roles } = graph;
    const wanted =
      property === undefined ? undefined : graph.properties.nodesOf(property).map((node) => roles.usual(node));
    const worths = new Map<Feature, number>();
    this.#ownItems().forEach(({ item, weight }, rank) =>
      features.forEach(item, (feature) => {
        const [path, value] = [features.propertyPath.get(feature), features.value.get(feature)];
        const salience = glossaryOf(graph).salienceOf(feature);
        const isOpen =
          readsPropertyPath(graph, this.#scope, item, path) &&
          (isLiteral(terms.term(value)) || this.#scope.sees(value));
        const isFit = (wanted ? wanted.includes(path) : salience >= LEAST_SALIENCE) && !features.isBand(feature);
        if (isOpen && isFit && !this.#anchors.has(value) && !isRejected(graph, this.#asker, feature))
          worths.set(feature, (worths.get(feature) ?? 0) + ((salience || 1) ** 2 * weight) / Math.sqrt(1 + rank));
      }),
    );
    const isLeft = (item: Node) => !this.#taken.has(item) && !hasSeen(this.#asker, item) && this.#scope.sees(item);
    const hasEnough = (feature: Feature) => {
      let count = 0;
      return features.holders.targetsOf(feature).some((item) => isLeft(item) && ++count === LEAST_ITEMS);
    };
    return [...worths]
      .sort(([a, one], [b, other]) => other - one || features.compare(a, b))
      .find(([feature]) => hasEnough(feature))?.[0];
  }
}

/** The rows of one page, with no item twice. A row that has nothing to offer keeps its place, and is empty. */
export function rows(graph: UserItemGraph, recommender: Recommender, request: RowsRequest, serve: Serve): Row[] {
  checkCount('the length of scenarios', request.scenarios.length, MAX_ROWS);
  checkRequest(request);
  const scenarios = at('scenarios', () => request.scenarios.map((name) => graph.settings.scenarioNamed(name)));
  return new PageOfRows(graph, recommender, request).fill(scenarios, serve);
}

/** What a scenario would show if it were saved. Nothing is counted, and so the list has no id. */
export function previewRow(graph: UserItemGraph, recommender: Recommender, request: PreviewRequest): Row {
  const { scenario, variant: name = DEFAULT_VARIANT } = request;
  tryScenario(graph, recommender, scenario);
  const variant = [HOLDOUT_VARIANT, ...(scenario.variants ?? [])].find((one) => one.name === name);
  if (!variant && name !== DEFAULT_VARIANT) throw badInput(`variant: the scenario has none called ${quoted(name)}`);
  return new PageOfRows(graph, recommender, request).fill([scenario], (asked, rank) =>
    Object.assign(rank(under(scenario, variant, asked, Date.now())), { listId: () => '' }),
  )[0];
}
