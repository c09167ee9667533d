import { createHash } from 'node:crypto';
import { FINDINGS, readDocument, type CachedDocument, type Finding } from '../definitions/document.js';
import { CACHE, findingSource, LINKS, sourceGraph } from '../definitions/source.js';
import { isHttp } from '../definitions/web-source.js';
import type { Tables } from '../index/tables/tables.js';
import { withoutFragment } from '../rdf/ids.js';
import { textOf, type Quad, type Term, type Triple } from '../rdf/term.js';
import { PROFILE_LINKS } from '../rdf/vocabulary.js';
import { ownedFacts } from './belongings.js';
import type { Draft } from './draft.js';

export function dropDocuments(draft: Draft, ids: Iterable<string>): void {
  const { facts, terms } = draft.tables;
  for (const id of ids) {
    draft.removeFacts(facts.fetchedInto(terms.find(sourceGraph(CACHE, id))));
    draft.set('document', id, undefined);
  }
}

/** Without `facts`, the document keeps those that it has. A kept link goes once its document no longer states it. */
export function storeDocument(draft: Draft, document: CachedDocument, facts?: readonly Triple[]): void {
  const { facts: table, terms } = draft.tables;

  draft.set('document', document.id, JSON.stringify(document));
  if (!facts) return;
  const key = ({ subject, predicate, object }: Triple) => `${subject} ${predicate} ${object}`;
  const stated = new Set(facts.map(key));
  const before = [CACHE, LINKS].flatMap((source) => table.fetchedInto(terms.find(sourceGraph(source, document.id))));
  draft.removeFacts(before.filter((row) => !stated.has(key(table.quadAt(row)))));
  for (const fact of facts) draft.addFact(fact, CACHE, document.id);
}

/** Each quad's graph is the document that states it. */
export function keepLinks(draft: Draft, links: readonly Quad[]): void {
  for (const link of links) draft.addFact(link, LINKS, link.graph);
}

function removeFindings(draft: Draft, finding: Finding, subject: Term): void {
  const { tables } = draft;
  const { facts } = tables;
  const source = findingSource(finding, subject);
  const node = tables.terms.find(subject);
  const around = [...facts.bySubject.rows(node), ...facts.byObject.rows(node)];
  draft.removeFacts(
    ownedFacts(
      tables,
      around.filter((row) => tables.sourceOf(facts.graph.get(row)) === source),
    ),
  );
}

const checksumOf = (facts: readonly Quad[]) =>
  facts.length > 0 ? createHash('sha256').update(JSON.stringify(facts)).digest('base64url').slice(0, 16) : undefined;

export const isNewFinding = (
  { bookkeeping }: Tables,
  finding: Finding,
  subject: Term,
  facts: readonly Quad[],
): boolean => bookkeeping.section('finding').get(findingSource(finding, subject)) !== checksumOf(facts);

/** Replaces what was found before. Finding the same again changes nothing, so that what the admin removed stays away. */
export function storeFinding(draft: Draft, finding: Finding, subject: Term, facts: readonly Quad[]): void {
  const { tables } = draft;
  if (!isNewFinding(tables, finding, subject, facts) || !tables.mentions(tables.terms.find(subject))) return;
  removeFindings(draft, finding, subject);
  const source = findingSource(finding, subject);
  for (const fact of facts) draft.addFact(fact, source, fact.graph);
  draft.set('finding', source, checksumOf(facts));
}

/** A user's cached profile is as much theirs as their feedback. Of a document that they share with others, their part goes. */
export function forgetProfile(draft: Draft, id: string): void {
  const { graph, tables } = draft;
  const names = draft.namesOf(graph.ids.term(id, 'user'));
  const pointedTo = tables.vocabulary(...PROFILE_LINKS);
  const iris = [...names, ...names.flatMap((name) => tables.facts.objects(name, pointedTo))].map((node) =>
    textOf(tables.terms.term(node)),
  );
  const addresses = new Set(iris.filter(isHttp).flatMap((iri) => [iri, withoutFragment(iri)]));
  const spellings = Array.from(addresses, (address) => JSON.stringify(address));
  for (const [key, json] of addresses.size > 0 ? tables.bookkeeping.section('document') : []) {
    if (!spellings.some((address) => json.includes(address))) continue;
    const { lookup, copy, ...document } = readDocument(json);
    if (!('about' in lookup) || !addresses.has(lookup.about)) continue;
    const described = tables.facts
      .fetchedInto(tables.terms.find(sourceGraph(CACHE, key)))
      .map((row) => graph.aliases.representative(tables.facts.subject.get(row)));
    const isShared = described.some((node) => graph.users.has(node) && !names.includes(node));
    const claims = Object.fromEntries(Object.entries(copy?.claims ?? {}).filter(([name]) => !iris.includes(name)));
    if (copy && isShared) storeDocument(draft, { ...document, lookup, copy: { ...copy, claims } });
    else dropDocuments(draft, [key]);
  }
  for (const iri of iris) for (const finding of FINDINGS) draft.set('finding', findingSource(finding, iri), undefined);
}
