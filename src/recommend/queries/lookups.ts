import { sum, topK } from '../../common/collections.js';
import { at, quoted, SemrecError } from '../../common/errors.js';
import { policyClauses } from '../../knowledge/constraints/clauses.js';
import { selectionOf } from '../../knowledge/constraints/selection.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { classAndSubclasses } from '../../knowledge/index/catalogue/item-classes.js';
import { knownClass } from '../../knowledge/index/catalogue/known-classes.js';
import type { Scoped } from '../../knowledge/index/privacy/scope.js';
import type { FactGraph, ItemGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Match } from '../../knowledge/index/search/label-search.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { pageAmong, pageOf, type Page, type PageRequest } from '../results/paging.js';
import { Resource, type Item } from '../results/resource.js';
import { User } from '../results/user.js';

export function findUser(graph: UserItemGraph, id: string): User | undefined {
  const node = graph.nodeOf(graph.ids.term(id, 'user'));
  return graph.users.has(node) ? new User(graph, node) : undefined;
}

export function findItem(graph: UserItemGraph, id: string): Item | undefined {
  return new Resource(graph, graph.nodeOf(graph.ids.term(id, 'item'))).item;
}

export function findResource(graph: UserItemGraph, id: string): Resource | undefined {
  const node = graph.terms.find(graph.ids.anyTerm(id));
  return graph.knows(node) ? new Resource(graph, graph.aliases.representative(node)) : undefined;
}

export const pageOfMatches = <T>(
  { terms }: Statements,
  matches: readonly Match[],
  view: (node: Node) => T,
  request: PageRequest,
): Page<T> =>
  pageAmong(
    matches,
    ({ rank, node }) => [rank, terms.term(node)],
    ({ node }) => view(node),
    request,
  );

export function listUsers(graph: UserItemGraph, request: PageRequest & { search?: string }): Page<User> {
  const view = (node: Node) => new User(graph, node);
  if (request.search?.trim())
    return pageOfMatches(
      graph,
      graph.search.find(request.search, (node) => graph.users.has(node)),
      view,
      request,
    );
  return pageOf(graph.users.sorted, (node) => [0, graph.terms.term(node)], view, request);
}

export interface ResourcesRequest extends Scoped {
  readonly search: string;
  readonly class?: string;
  readonly first: number;
}

/** A user or the public finds what anybody sees, and of the items those that the policies allow. */
function offeredIn(graph: ItemGraph): (node: Node) => boolean {
  const allowed = selectionOf(graph, {}, policyClauses(graph))?.matches;
  const { view } = graph.privacy;
  return (node) => view.has(node) && (!graph.items.has(node) || (allowed?.has(node) ?? true));
}

/** Among equally good matches, what describes more items comes first. Users are left out, and so is what they say. */
export function searchResources(graph: UserItemGraph, request: ResourcesRequest): Resource[] {
  const first = checkCount('first', request.first);
  const classes =
    request.class === undefined ? undefined : classAndSubclasses(graph, knownClass(graph, 'class', request.class));
  const isInstance = (node: Node) => !classes || graph.resources.types(node).some((type) => classes.has(type));
  const { features } = graph;
  const uses = (node: Node) => sum(features.withValue(node).map((feature) => features.holders.count(feature)));
  const isOffered = request.scope ? offeredIn(graph) : () => true;
  const matches = graph.search.find(
    request.search,
    (node) => !graph.users.has(node) && isInstance(node) && isOffered(node),
  );
  return topK(
    matches,
    first,
    (a, b) => a.rank - b.rank || uses(b.node) - uses(a.node) || graph.terms.compare(a.node, b.node),
  ).map(({ node }) => new Resource(graph, node));
}

/** For a variant, its product. It need not be in the catalogue any more. */
export function knownItem(graph: FactGraph, id: string): Node {
  const node = graph.terms.find(at('item', () => graph.ids.term(id, 'item')));
  if (!graph.mentions(node)) throw new SemrecError('NOT_FOUND', `item: there is no item ${quoted(id)}`);
  return graph.resources.itemsNamed(node)[0];
}
