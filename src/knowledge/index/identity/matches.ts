import { readMatch, type Match, type MatchStatus } from '../../definitions/match.js';
import type { Bookkeeping } from '../../definitions/settings/bookkeeping.js';
import type { Term } from '../../rdf/term.js';
import type { FactGraph } from '../readers.js';
import type { Node } from '../tables/dictionary.js';

export const REJECTED = 'The admin rejected a match.';

/** The name that a thing has at one of the web sources, whoever linked it. */
export function linkOf({ aliases, terms, settings }: FactGraph, node: Node): Term | undefined {
  const namespaces = settings.get('webSources').flatMap(({ namespace }) => namespace ?? []);
  return aliases
    .names(node)
    .map((name) => terms.term(name))
    .find((name) => namespaces.some((namespace) => name.startsWith(namespace)));
}

/** An item's match as it stands now: facts can make a link or remove it, which accepts or rejects it too. */
export function currentMatch(graph: FactGraph, bookkeeping: Bookkeeping, item: Node): Match | undefined {
  const json = bookkeeping.section('match').get(graph.terms.term(item));
  if (json === undefined) return undefined;
  const match = readMatch(json);
  if (match.link && graph.aliases.names(item).includes(graph.terms.find(match.link))) return match;
  const rest = match.link ? rejecting(match, [match.link]) : match;
  const link = linkOf(graph, item);
  return link ? { ...rest, link, why: 'Your own data links it.' } : rest;
}

export const rejecting = (match: Match, iris: readonly Term[]): Match => ({
  source: match.source,
  candidates: match.candidates.filter(({ iri }) => !iris.includes(iri)),
  why: REJECTED,
  rejected: [...new Set([...match.rejected, ...iris])],
});

export const statusOf = ({ link, candidates, rejected }: Match): MatchStatus =>
  link ? 'LINKED' : candidates.length > 0 ? 'DOUBTFUL' : rejected.length > 0 ? 'REJECTED' : 'NOT_FOUND';
