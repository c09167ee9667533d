import { badInput, quoted, SemrecError } from '../../common/errors.js';
import type { Match } from '../definitions/match.js';
import { findingSource } from '../definitions/source.js';
import { isHttp } from '../definitions/web-source.js';
import { currentMatch, rejecting } from '../index/identity/matches.js';
import type { Term } from '../rdf/term.js';
import { owl } from '../rdf/vocabulary.js';
import type { Draft } from './draft.js';
import { storeFinding } from './web.js';

export function storeMatch(draft: Draft, item: Term, match: Match): void {
  if (!draft.graph.items.has(draft.graph.nodeOf(item))) return;
  draft.set('match', item, JSON.stringify(match));
  const links = match.link ? [{ subject: item, predicate: owl('sameAs'), object: match.link, graph: '' }] : [];
  storeFinding(draft, 'match', item, links);
}

function matchOf({ graph, tables }: Draft, id: string): [item: Term, match: Match] {
  const item = graph.nodeOf(graph.ids.term(id, 'item'));
  const match = graph.items.has(item) ? currentMatch(graph, tables.bookkeeping, item) : undefined;
  if (!match) throw new SemrecError('NOT_FOUND', `no item ${quoted(id)} has been looked for at a web source`);
  return [graph.terms.term(item), match];
}

/** By default, its first candidate. */
export function acceptMatch(draft: Draft, id: string, choice?: string): void {
  const { graph } = draft;
  const [item, match] = matchOf(draft, id);
  const link = choice === undefined ? match.candidates.at(0)?.iri : graph.ids.term(choice, 'resource');
  if (link === undefined) throw badInput(`${quoted(id)} has no candidate; name the IRI to link it to`);
  if (!isHttp(link)) throw badInput(`${quoted(choice ?? link)} is not an http IRI`);
  if (graph.users.has(graph.nodeOf(link)) || (link !== item && graph.items.has(graph.terms.find(link))))
    throw badInput(`${quoted(link)} is a user or another item; state owl:sameAs to merge the two`);
  const rejected = match.rejected.filter((iri) => iri !== link);
  // The admin's word restores a link that was removed before.
  const finding = findingSource('match', item);
  if (match.rejected.includes(link)) draft.addFact({ subject: item, predicate: owl('sameAs'), object: link }, finding);
  storeMatch(draft, item, { ...match, link, why: 'The admin accepted it.', rejected });
}

/** By default its link, or else all of its candidates. */
export function rejectMatch(draft: Draft, id: string, choice?: string): void {
  const { graph, tables } = draft;
  const [item, match] = matchOf(draft, id);
  const usual = match.link ? [match.link] : match.candidates.map(({ iri }) => iri);
  const iris = choice === undefined ? usual : [graph.ids.term(choice, 'resource')];
  const rest = rejecting(match, iris);
  if (match.link && !iris.includes(match.link))
    return draft.set('match', item, JSON.stringify({ ...rest, link: match.link, why: match.why }));
  const [subject, sameAs, object] = [item, owl('sameAs'), match.link ?? ''].map((term) => tables.terms.find(term));
  draft.removeFacts(tables.facts.matching(subject, sameAs, object));
  storeMatch(draft, item, rest);
}
