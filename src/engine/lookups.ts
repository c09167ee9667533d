import { quoted, SemrecError } from '../errors.js';
import type { Graph } from '../graph/graph.js';
import { classAndSubclasses } from '../graph/item-classes.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { NodeSet } from '../graph/tables/node-set.js';
import type { Term } from '../rdf/term.js';
import { spellingsOf } from '../rdf/vocabulary.js';
import { checkCount, pageOf, type Page, type PageRequest } from './paging.js';
import { Item, Resource } from './resource.js';
import { User } from './user.js';

export function findUser(graph: Graph, id: string): User | undefined {
  const node = graph.nodeOf(graph.ids.term(id, 'user'));
  return graph.users.has(node) ? new User(graph, node) : undefined;
}

export function findItem(graph: Graph, id: string): Item | undefined {
  return new Resource(graph, graph.nodeOf(graph.ids.term(id, 'item'))).item;
}

export function findResource(graph: Graph, id: string): Resource | undefined {
  const node = graph.terms.find(graph.ids.anyTerm(id));
  return graph.tables.knows(node) ? new Resource(graph, graph.aliases.face(node)) : undefined;
}

/** A class that nothing mentions is more likely a slip than meant. */
function knownClass({ ids, terms, tables, classes }: Graph, argument: string, id: string): Term {
  const iri = ids.term(id, 'resource');
  const nodes = spellingsOf(iri).map((spelling) => terms.find(spelling));
  if (nodes.some((node) => tables.mentions(node) || classes.has(node))) return iri;
  const known = [...tables.settings.section('itemClass').keys()].sort();
  const hint = known.length > 0 ? ` The item classes are ${known.join(', ')}.` : '';
  throw new SemrecError('NOT_FOUND', `${argument}: there is no class ${quoted(id)}.${hint}`);
}

export const itemsOfDomain = (graph: Graph, domain?: string): NodeSet =>
  domain === undefined ? graph.items : graph.domains.itemsOf(knownClass(graph, 'domain', domain));

function list<T>(
  graph: Graph,
  members: NodeSet,
  view: (node: Node) => T,
  request: PageRequest & { search?: string },
): Page<T> {
  if (request.search?.trim()) {
    const matches = graph.search.find(request.search, (node) => members.has(node));
    return pageOf(
      matches,
      ({ rank, node }) => [rank, graph.terms.term(node)],
      ({ node }) => view(node),
      request,
    );
  }
  return pageOf(members.sorted, (node) => [0, graph.terms.term(node)], view, request);
}

export function listUsers(graph: Graph, request: PageRequest & { search?: string }): Page<User> {
  return list(graph, graph.users, (node) => new User(graph, node), request);
}

export function listItems(graph: Graph, request: PageRequest & { search?: string; domain?: string }): Page<Item> {
  return list(graph, itemsOfDomain(graph, request.domain), (node) => new Item(graph, node), request);
}

/** Among equally good matches, what more facts point to comes first. Users are left out. */
export function searchResources(graph: Graph, request: { search: string; class?: string; first: number }): Resource[] {
  const first = checkCount('first', request.first);
  const classes =
    request.class === undefined
      ? undefined
      : classAndSubclasses(graph.tables, knownClass(graph, 'class', request.class));
  const isInstance = (node: Node) => !classes || graph.things.types(node).some((type) => classes.has(type));
  const references = (node: Node) => graph.tables.facts.byObject.count(node);
  return graph.search
    .find(request.search, (node) => !graph.users.has(node) && isInstance(node))
    .sort((a, b) => a.rank - b.rank || references(b.node) - references(a.node))
    .slice(0, first)
    .map(({ node }) => new Resource(graph, node));
}
