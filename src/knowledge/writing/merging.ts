import { badInput, quoted } from '../../common/errors.js';
import { contextKey, type Interest } from '../index/taxonomy/interests.js';
import { spelledOut } from '../rdf/ids.js';
import type { Term } from '../rdf/term.js';
import { foaf, IDENTITY_LINKS, REJECTS, REJECTS_KIND } from '../rdf/vocabulary.js';
import { Belongings, ownedFacts } from './belongings.js';
import { exportedLineOf } from './claims.js';
import { noteMerge } from './departures.js';
import type { Draft } from './draft.js';
import { mergeParticipants } from './enrolment.js';
import { EventBatch, shownTerm, subjectTerm } from './feedback.js';
import { setInterests } from './interests.js';

/**
 * Gives one user all that is known of another, who is then no more. Where both state something, the first keeps theirs.
 * Unless it `isForGood`, what comes later under the former id stays there.
 */
export function mergeUsers(draft: Draft, from: string, into: string, now: number, isForGood = true): void {
  const { graph } = draft;
  const { facts, events, terms } = draft.tables;
  const visitor = graph.nodeOf(subjectTerm(graph.ids, from, 'user'));
  const account = graph.nodeOf(subjectTerm(graph.ids, into, 'user'));
  const user = terms.term(account) || subjectTerm(graph.ids, into, 'user');
  if (graph.items.has(account) && !graph.users.has(account)) throw badInput(`${quoted(into)} is an item, not a user`);
  const former = shownTerm(graph, subjectTerm(graph.ids, from, 'user'));
  if (former === user || (graph.items.has(visitor) && !graph.users.has(visitor))) return;
  const names = new Set([former, ...draft.namesOf(former).map((node) => terms.term(node))]);
  for (const name of isForGood ? names : []) noteMerge(draft, name, user);
  if (isForGood) mergeParticipants(draft, names, user, now);
  // A visitor who did nothing is unknown, and a retry finds them gone.
  if (!graph.users.has(visitor)) return;

  const rows = graph.aliases.names(visitor).flatMap((name) => events.bySubject.rows(name));
  const moved = new EventBatch();
  for (const event of rows.filter((row) => events.counts(row)).map((row) => events.eventAt(row))) {
    // An id that was made of the order and the visitor's name says nothing more, and must not outlive that name.
    const namesVisitor = event.id?.startsWith(`${event.order}/${graph.ids.idOfTerm(event.user, 'user')}/`);
    moved.add({ ...event, user, id: namesVisitor ? undefined : event.id });
  }
  for (const event of moved) {
    const exported = exportedLineOf(events, event);
    if (!exported) draft.putEvent(event);
    else if (event.list && !exported.list) draft.putEvent({ ...exported, list: event.list });
  }
  draft.removeEvents(rows);

  const keyOf = ({ topic, context }: Interest) => `${topic} ${contextKey(context)}`;
  const held = new Set(graph.interests.of(account).map(keyOf));
  const fresh = graph.interests
    .of(visitor)
    .filter((interest) => !held.has(keyOf(interest)) && !facts.isInferred(interest.fact));
  setInterests(
    draft,
    spelledOut(user),
    fresh.map(({ topic, weight, context }) => ({ topic: spelledOut(terms.term(topic)), weight, context })),
  );

  const statements = graph.interests.statementsBy(visitor);
  const own = facts.bySubject.rows(visitor).filter((row) => facts.isLocal(row) && !statements.includes(row));
  const isAdditive = (predicate: Term) => [REJECTS, REJECTS_KIND, foaf('knows')].includes(predicate);
  for (const row of own) {
    const { predicate, object } = facts.quadAt(row);
    const isStated = facts.from(account, [facts.predicate.get(row)]).length > 0;
    if (object !== user && !IDENTITY_LINKS.includes(predicate) && (isAdditive(predicate) || !isStated))
      draft.addFact({ subject: user, predicate, object });
  }
  const belongings = new Belongings(graph, graph.aliases.names(visitor));
  for (const row of facts.byObject.rows(visitor))
    if (facts.isLocal(row) && belongings.isOwnership(row)) draft.addFact({ ...facts.quadAt(row), object: user });
  draft.removeFacts([...own, ...facts.byObject.rows(visitor), ...ownedFacts(draft.tables, statements)]);
}
