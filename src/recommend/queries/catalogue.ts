import { at, badInput } from '../../common/errors.js';
import { decodedList, encodedList } from '../../common/opaque.js';
import { policyClauses } from '../../knowledge/constraints/clauses.js';
import { Ordering, type Order, type SortValue } from '../../knowledge/constraints/ordering.js';
import { selectionOf, type SelectionRequest } from '../../knowledge/constraints/selection.js';
import { checkRequest } from '../../knowledge/definitions/arguments/requests.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { itemsOfDomain } from '../../knowledge/index/catalogue/known-classes.js';
import { EVERYTHING } from '../../knowledge/index/privacy/scope.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import { searchItems } from '../../knowledge/index/search/item-search.js';
import type { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { narrowable, type NarrowablePage } from '../results/narrowing.js';
import { Page, pageOf, type PageRequest } from '../results/paging.js';
import { Item } from '../results/resource.js';
import { pageOfMatches } from './lookups.js';

const MAX_ORDERS = 5;

export interface ItemsRequest extends PageRequest, SelectionRequest {
  readonly search?: string;
  readonly domain?: string;
  readonly orderBy?: readonly Order[];
  readonly ignorePolicies?: boolean;
}

function readKey(cursor: string, length: number): SortValue[] {
  const key = decodedList(cursor);
  const isValue = (value: unknown): value is SortValue =>
    value === null || typeof value === 'number' || typeof value === 'string';
  if (key?.length !== length || !key.every(isValue)) throw badInput('after: this is not a cursor from this list');
  return key;
}

function orderedPage(graph: UserItemGraph, items: BitSet, { orderBy = [], first, after }: ItemsRequest): Page<Item> {
  checkCount('the length of orderBy', orderBy.length, MAX_ORDERS);
  const ordering = at('orderBy', () => new Ordering(graph, orderBy));
  const nodes = ordering.first(
    items,
    checkCount('first', first) + 1,
    after === undefined ? undefined : readKey(after, orderBy.length + 1),
  );
  const page = nodes.slice(0, first).map((node) => new Item(graph, node));
  return new Page(
    page,
    (position) => encodedList(ordering.keyOf(nodes[position])),
    after !== undefined,
    nodes.length > first,
    items.size(),
  );
}

export function listItems(graph: UserItemGraph, request: ItemsRequest): NarrowablePage<Item> {
  const { search = '', domain, orderBy, ignorePolicies, scope = EVERYTHING } = request;
  const members = itemsOfDomain(graph, domain);
  const selection = selectionOf(graph, request, ignorePolicies ? [] : policyClauses(graph));
  checkRequest({ search });
  const found = search.trim() ? searchItems(graph, scope, search, (node) => members.has(node)) : undefined;
  const eligible = found?.items ?? members.bits;
  const items = selection ? selection.matches.new_intersection(eligible) : eligible;
  const view = (node: Node) => new Item(graph, node);

  const page = orderBy?.length
    ? orderedPage(graph, items, request)
    : found
      ? pageOfMatches(
          graph,
          items.array().map((node) => ({ node, rank: Math.round(-1000 * found.qualityOf(node)) })),
          view,
          request,
        )
      : pageOf(members.sorted, (node) => [0, graph.terms.term(node)], view, request, {
          has: (node) => items.has(node),
          size: items.size(),
        });
  return narrowable(page, { graph, selection, eligible: () => eligible });
}
