import { kthLargest, reachable, topK } from '../../common/collections.js';
import type { DomainDocument } from '../../knowledge/definitions/domain.js';
import { feedbackPredicate, type FeedbackKind, type InteractionKind } from '../../knowledge/definitions/feedback.js';
import { cachedByNode } from '../../knowledge/index/caches.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { usualWeightOf } from '../../knowledge/index/interactions/interaction.js';
import type { FactGraph, ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { folded } from '../../knowledge/index/search/label-search.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { contextKey, type Interest } from '../../knowledge/index/taxonomy/interests.js';
import { foaf, REJECTS, REJECTS_KIND, semrec, wi } from '../../knowledge/rdf/vocabulary.js';
import { provenanceOf, type Provenance, type Step, type Wording } from '../paths/path.js';

/** An item that paths start from. */
export interface Seed {
  readonly item: Node;
  /** From -1 to 1. */
  readonly weight: number;
  readonly kind: InteractionKind | 'SIMILAR';
  /** Absent where the request brought the seed. */
  readonly event?: Row;
  /** From 1 down, as the seed is older than the newest. */
  readonly recency: number;
}

/** All that is known of whoever asks: a stored user, a visitor, both together, or "more like this". */
export interface Profile {
  readonly user: Node;
  /** What was seen, whether liked or not. */
  readonly seeds: ReadonlyMap<Node, Seed>;
  readonly interests: readonly Interest[];
  readonly context?: string;
  /** The domain that is asked about, which says how attributes count. */
  readonly domain?: DomainDocument;
  /** No reason may pass through these. */
  readonly rejected: ReadonlySet<Node>;
  readonly rejectedKinds: ReadonlySet<string>;
  /** Has what was seen and is no seed: rejected, or too far back in a very long history. */
  readonly passedOver: BitSet;
  /** The seeds that were just looked at, the oldest first. */
  readonly recent: readonly Node[];
  /** The seeds that the list is to complete. */
  readonly cart: readonly Node[];
  /** Whether the person's own items may be offered again. */
  readonly includesSeen: boolean;
  /** The seeds that may be offered in any case, since the request does not count their feedback as having had them. */
  readonly stillOffered: ReadonlySet<Node>;
  /** For a profile as it was at an earlier time. */
  readonly asOf?: number;
}

export interface ProfileParts {
  readonly user?: Node;
  readonly seeds?: readonly Pick<Seed, 'item' | 'weight' | 'kind'>[];
  readonly interests?: readonly Interest[];
  readonly context?: string;
  readonly domain?: DomainDocument;
  readonly rejected?: readonly Node[];
  readonly recent?: readonly Node[];
  /** Each becomes a seed of the kind CART, unless `seeds` has it. */
  readonly cart?: readonly Node[];
  readonly includesSeen?: boolean;
  /** The kinds of feedback that take an item off the list. By default, all. */
  readonly leaveOut?: readonly FeedbackKind[];
  readonly asOf?: number;
  /** Of a longer history, only the newest items become seeds. */
  readonly maxSeeds?: number;
}

const MAX_SEEDS = 2500;

/** Of a longer history, the newest `count`. Events without a time count as the oldest. */
function storedSeeds({ interactions, terms, events }: UserItemGraph, user: Node, count: number): Map<Node, Seed> {
  const { targets: items, weights } = interactions.byUser;
  const { weights: rows } = interactions.events;
  const first = interactions.byUser.start(user);
  const firstRow = interactions.events.start(user);
  const length = interactions.byUser.count(user);
  const seeds = new Map<Node, Seed>();
  const take = (n: number) => {
    const item = items[first + n];
    const event = rows[firstRow + n] | 0;
    seeds.set(item, {
      item,
      weight: weights[first + n],
      kind: events.kind(event) as InteractionKind,
      event,
      recency: 1,
    });
  };
  if (length <= count) {
    for (let n = 0; n < length; n++) take(n);
    return seeds;
  }
  // The number of fans tells apart what the times do not, and the IRI what that does not.
  const lateness = new Float64Array(length);
  for (let n = 0; n < length; n++)
    lateness[n] = (events.at.get(rows[firstRow + n]) || 0) + 1 / (2 + interactions.fans(items[first + n]));
  const least = kthLargest(lateness.slice(), count);
  const tied: number[] = [];
  for (let n = 0; n < length; n++) {
    if (lateness[n] > least) take(n);
    else if (lateness[n] === least) tied.push(n);
  }
  topK(tied, count - seeds.size, (a, b) => terms.compare(items[first + a], items[first + b])).forEach(take);
  return seeds;
}

const NOTHING: ReadonlySet<Node> = new Set();

/** The seeds that are not disliked, and that have no feedback of these kinds. */
function seedsWithout(
  { events, resources }: FactGraph,
  user: Node,
  seeds: Profile['seeds'],
  kinds: readonly string[],
): Set<Node> {
  const isOffered = ({ kind, weight }: Seed) => weight > 0 && kind !== 'SIMILAR' && !kinds.includes(kind);
  const offered = new Set([...seeds.values()].filter(isOffered).map(({ item }) => item));
  for (const row of resources.eventsBy(user, (event) => kinds.includes(events.kind(event))))
    for (const item of resources.itemsNamed(events.object.get(row))) offered.delete(item);
  return offered;
}

const seedsBefore = ({ interactions }: UserItemGraph, user: Node, time: number) =>
  new Map<Node, Seed>(
    Array.from(interactions.interactionsOf(user, undefined, time), ([item, { weight, kind, event }]) => [
      item,
      { item, weight, kind, event, recency: 1 },
    ]),
  );

export const statedInterests = cachedByNode(['facts'], ({ interests }: UserItemGraph, user: Node) =>
  interests.of(user),
);
const rejectedReasons = cachedByNode(['facts'], ({ resources, terms }: FactGraph, user: Node) =>
  resources.values(user, [terms.find(REJECTS)]),
);
const rejectedKinds = cachedByNode(['facts'], ({ resources, terms }: FactGraph, user: Node) =>
  resources.values(user, [terms.find(REJECTS_KIND)]).map((kind) => resources.label(kind)),
);

/** All that a reader would take for this property, item or concept: a category is often named as its topic is. */
function namesakesOf({ facts, aliases, roles, taxonomy, hierarchy, resources }: ItemGraph, node: Node): Node[] {
  if (facts.uses.get(node) > 0) return [node, roles.usual(node)];
  const name = folded(resources.label(node));
  const twins = (concept: Node) =>
    hierarchy
      .linksOf(concept)
      .filter(({ to, relation }) => relation === 'same' || folded(resources.label(to)) === name)
      .map(({ to }) => to);
  return [
    aliases.representative(node),
    ...[...reachable([taxonomy.conceptOf(node)], twins)].flatMap((twin) => taxonomy.valuesOf(twin)),
  ];
}

/** What the request says of an item or a topic overrides what is stored. */
export function profileOf(
  graph: UserItemGraph,
  {
    user = NONE,
    seeds = [],
    interests = [],
    context,
    domain,
    maxSeeds = MAX_SEEDS,
    recent = [],
    cart = [],
    includesSeen = false,
    asOf,
    ...parts
  }: ProfileParts,
): Profile {
  const allSeeds = asOf === undefined ? storedSeeds(graph, user, maxSeeds) : seedsBefore(graph, user, asOf);
  const passedOver = new BitSet();
  if (asOf === undefined && allSeeds.size < graph.interactions.byUser.count(user))
    for (const item of graph.interactions.byUser.targetsOf(user)) passedOver.add(item);
  const add = (item: Node, weight: number, kind: Seed['kind']) =>
    allSeeds.set(item, { item, weight, kind, event: undefined, recency: 1 });
  // A click says little beside a purchase. Where clicks are all that is known, they have to say more.
  const clickWeight = usualWeightOf(allSeeds.size + seeds.length > 0 ? 'VIEW' : 'CONSUME');
  for (const item of recent) if (!allSeeds.has(item)) add(item, clickWeight, 'VIEW');
  for (const item of cart) add(item, 1, 'CART');
  for (const { item, weight, kind } of seeds) add(item, weight, kind);
  const latest = new Map<string, Interest>();
  for (const interest of [...statedInterests(graph, user), ...interests])
    latest.set(`${interest.topic} ${contextKey(interest.context)}`, interest);
  const rejected = new Set(
    [...rejectedReasons(graph, user), ...(parts.rejected ?? [])].flatMap((node) => namesakesOf(graph, node)),
  );
  for (const node of rejected) if (allSeeds.delete(node)) passedOver.add(node);
  return {
    user,
    seeds: allSeeds,
    interests: [...latest.values()].filter(({ topic }) => !rejected.has(topic)),
    context,
    domain,
    rejected,
    rejectedKinds: new Set(rejectedKinds(graph, user)),
    passedOver,
    recent,
    cart,
    includesSeen,
    stillOffered: parts.leaveOut ? seedsWithout(graph, user, allSeeds, parts.leaveOut) : NOTHING,
    asOf,
  };
}

/** Paths start from this item alone. What the asker has seen is still left out, and their requirements still hold. */
export const profileAround = (item: Node, asker: Profile): Profile => ({
  ...asker,
  seeds: new Map([[item, { item, weight: 1, kind: 'SIMILAR', recency: 1 }]]),
  interests: [],
  passedOver: asker.passedOver.new_union(new BitSet(asker.seeds.keys())),
});

/** For learning and evaluation, which hide parts of it. */
export const wholeProfileOf = (graph: UserItemGraph, user: Node): Profile =>
  profileOf(graph, { user, maxSeeds: Infinity });

export const hasSeen = ({ seeds, passedOver, stillOffered }: Profile, item: Node): boolean =>
  (seeds.has(item) || passedOver.has(item)) && !stillOffered.has(item);

/** The item that others should be like, or should go with. */
export function focusOf({ seeds }: Profile): Node | undefined {
  for (const { item, kind } of seeds.values()) if (kind === 'SIMILAR') return item;
  return undefined;
}

export const isRejected = (
  { features }: Pick<ItemGraph, 'features'>,
  { rejected }: Profile,
  feature: Feature,
): boolean =>
  rejected.size > 0 && (rejected.has(features.value.get(feature)) || rejected.has(features.propertyPath.get(feature)));

/** How strongly a seed counts for an item, or against it. */
export const seedWeightOf = ({ weight, recency }: Seed): number => weight * recency;

/** NaN where the seed has no time. */
export const timeOf = ({ events }: Statements, { event }: Seed): number =>
  event === undefined ? NaN : events.at.get(event);

/** Where a path starts that no single seed or interest of a visitor's leads to. */
export const askerOf = ({ terms }: Statements, { user }: Profile): Node => user || terms.intern(semrec('visitor'));

function statedStep({ terms }: Statements, user: Node, predicate: string, to: Node, provenance: Provenance): Step[] {
  return user ? [{ from: user, predicate: terms.intern(predicate), to, inverse: false, ...provenance }] : [];
}

/** From the user to a seed. A visitor's paths begin at the seed itself. */
export function stepToSeed(graph: Statements, user: Node, { item, kind, event }: Seed): Step[] {
  const source = event === undefined ? undefined : graph.sourceOf(graph.events.graph.get(event));
  return kind === 'SIMILAR' ? [] : statedStep(graph, user, feedbackPredicate(kind), item, { origin: 'STATED', source });
}

export function stepToTopic(graph: Statements, user: Node, { topic, weight, fact }: Interest): Step[] {
  return statedStep(
    graph,
    user,
    weight < 0 ? wi('not_interested_in') : foaf('topic_interest'),
    topic,
    provenanceOf(graph, fact, 'STATED'),
  );
}

export const ratingOf = ({ events }: Statements, { kind, event }: Seed): number | undefined =>
  kind === 'RATING' && event !== undefined ? events.value.get(event) : undefined;

export const seedWording = (graph: Statements, seed: Seed): Pick<Wording, 'seed' | 'cause' | 'rating' | 'event'> => ({
  event: seed.event,
  seed: seed.item,
  cause: seed.kind,
  rating: ratingOf(graph, seed),
});

const IN_CONTEXT_FACTOR = 2;
export const OUT_OF_CONTEXT_FACTOR = 0.25;

/** How much an interest counts in the context that is asked about. */
export function weightIn(context: string | undefined, interest: Interest): number {
  const asked = contextKey(context);
  const held = contextKey(interest.context);
  return interest.weight * (!asked || !held ? 1 : asked === held ? IN_CONTEXT_FACTOR : OUT_OF_CONTEXT_FACTOR);
}
