import { at } from '../../common/errors.js';
import { policyClauses, requirementClauses } from '../../knowledge/constraints/clauses.js';
import { selectionOf } from '../../knowledge/constraints/selection.js';
import type { ArgumentGroup } from '../../knowledge/definitions/arguments/declaration.js';
import type { ArgumentsOf } from '../../knowledge/definitions/arguments/requests.js';
import type { InterestInput } from '../../knowledge/definitions/feedback.js';
import type { Merchandising } from '../../knowledge/definitions/merchandising.js';
import { domainNamed, itemsOfDomain } from '../../knowledge/index/catalogue/known-classes.js';
import { EVERYTHING, type Scope, type Scoped } from '../../knowledge/index/privacy/scope.js';
import type { FactGraph, ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { plainIri } from '../../knowledge/rdf/ids.js';
import { isLiteral, textOf } from '../../knowledge/rdf/term.js';
import { checkWeight } from '../../knowledge/writing/interests.js';
import { profileOf, type Profile } from '../profile/profile.js';
import { Filter, type Subset } from '../ranking/filter.js';
import type { ServedItems } from './served-items.js';

/** What a scenario and a row of a page add to a request. */
interface Placing extends Scoped {
  readonly merchandising?: Merchandising;
  readonly subset?: Subset;
}

export type ItemListRequest = ArgumentsOf<'user' | 'list' | 'page'> & Placing;
export type RankingRequest = ArgumentsOf<ArgumentGroup> & Placing;

/** Ids that name nothing are passed over: a stale id in a visitor's history must not break their page. */
export function itemNodes(graph: FactGraph, argument: string, ids: readonly string[]): Node[] {
  const nodes = at(argument, () => ids.map((id) => graph.terms.find(graph.ids.term(id, 'item'))));
  return nodes.filter(Boolean).flatMap((node) => graph.resources.itemsNamed(node));
}

/**
 * NONE for a topic that nothing mentions, unless items have its name as a text. It is then spelled as they spell it, so
 * that requests cannot fill the dictionary with spellings.
 */
function topicNode(graph: ItemGraph, id: string): Node {
  const { terms, features } = graph;
  const term = graph.ids.resourceTerm(id);
  const known = graph.nodeOf(term);
  const text = known ? undefined : features.valuesCalled(term).sort(terms.compare).at(0);
  return text ? terms.intern(plainIri('resource', textOf(terms.term(text)))) : known;
}

/** NONE for somebody who is not stored. */
export function requestedUser(graph: ItemGraph, id?: string): Node {
  const node = id === undefined ? NONE : graph.nodeOf(at('user', () => graph.ids.term(id, 'user')));
  return graph.users.has(node) ? node : NONE;
}

export function requestedProfile(
  graph: UserItemGraph,
  {
    user,
    likes = [],
    dislikes = [],
    interests = [],
    context,
    domain,
    notBecause = [],
    recent = [],
    cart = [],
    includeSeen,
    leaveOut,
    strategy,
  }: RankingRequest,
  /** The item that others should be like. */
  focus?: Node,
): Profile {
  const seeds = [
    ...itemNodes(graph, 'likes', likes).map((item) => ({
      item,
      weight: 1,
      kind: 'LIKE' as const,
    })),
    ...itemNodes(graph, 'dislikes', dislikes).map((item) => ({
      item,
      weight: -1,
      kind: 'DISLIKE' as const,
    })),
    ...(focus ? [{ item: focus, weight: 1, kind: 'SIMILAR' as const }] : []),
  ];

  const resolve = ({ topic, weight, context: held }: InterestInput) => ({
    topic: topicNode(graph, topic),
    weight: checkWeight(weight),
    context: held,
  });
  const asked = interests
    .map((interest, n) => at(`interests[${n}]`, () => resolve(interest)))
    .filter(({ topic }) => topic);

  const rejected = at('notBecause', () =>
    notBecause.map((id) => graph.terms.find(graph.ids.anyTerm(id, ['item', 'resource', 'property']))),
  )
    .filter(Boolean)
    .map((node) => graph.variants.productOf(node));
  return profileOf(graph, {
    user: requestedUser(graph, user),
    seeds,
    interests: asked,
    recent: itemNodes(graph, 'recent', recent),
    cart: focus ? [] : itemNodes(graph, 'cart', cart),
    leaveOut,
    includesSeen: includeSeen === true || strategy === 'AGAIN',
    context,
    rejected,
    domain: domain === undefined ? undefined : domainNamed(graph, domain),
  });
}

/** Begins a key that is made of values which the caller may not see. */
const CLOSED = '!';

/** Text is compared whatever its letter case. An item with none of the properties is a duplicate of nothing. */
function keyBy(
  { terms, resources, aliases, properties: names }: FactGraph,
  properties: readonly string[],
  scope: Scope,
): (item: Node) => string | undefined {
  const isOpen = properties.every((id) => scope.follows([id]));
  const predicates = at('distinctBy', () => properties.map((id) => (isOpen ? names.known(id) : names.nodesOf(id))));
  const nameOf = (value: Node) => {
    const term = terms.term(aliases.canonical(value));
    return isLiteral(term) ? textOf(term).trim().toLowerCase() : term;
  };
  return (item) => {
    const values = predicates.map((nodes) => [...new Set(resources.values(item, nodes).map(nameOf))].sort());
    return values.some((some) => some.length > 0) ? (isOpen ? '' : CLOSED) + JSON.stringify(values) : undefined;
  };
}

export function requestedFilter(
  graph: ItemGraph,
  profile: Profile,
  request: RankingRequest,
  subsets: readonly Subset[],
  served?: ServedItems,
): Filter {
  const { domain, candidates, exclude, includeNegative, distinctBy, subset, scope = EVERYTHING } = request;

  const keyOf = distinctBy?.length ? keyBy(graph, distinctBy, scope) : undefined;
  return new Filter(profile, {
    subsets: subset ? [...subsets, subset] : subsets,
    includeNegative,
    keyOf,
    selection: selectionOf(graph, request, [...requirementClauses(graph, profile.user), ...policyClauses(graph)]),
    candidates: candidates && new Set(itemNodes(graph, 'candidates', candidates)),
    exclude: exclude && new Set(itemNodes(graph, 'exclude', exclude)),
    domain: domain === undefined ? undefined : itemsOfDomain(graph, domain),
    wasServed: served?.depth ? servedTest(graph, served, keyOf) : undefined,
  });
}

/** What a cursor remembers an item by. A closed key is left out, since guesses could be tried against its checksum. */
export const namesOf = ({ terms }: Statements, item: Node, keyOf: Filter['keyOf']): string[] =>
  [terms.term(item), keyOf?.(item) ?? []].flat().filter((name) => !name.startsWith(CLOSED));

/** Closed keys are read again from the items that the cursor remembers. */
function servedTest(graph: ItemGraph, served: ServedItems, keyOf: Filter['keyOf']): (item: Node) => boolean {
  const isServed = (item: Node) => served.has(graph.terms.term(item));
  let servedKeys: Set<string | undefined> | undefined;
  return (item) => {
    const key = keyOf?.(item);
    if (key?.startsWith(CLOSED))
      return (servedKeys ??= new Set([...graph.items].filter(isServed).map((one) => keyOf?.(one)))).has(key);
    return isServed(item) || (key !== undefined && served.has(key));
  };
}
