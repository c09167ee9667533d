import { badInput, quoted } from '../../common/errors.js';
import type { Graph } from '../index/graph.js';
import type { Node } from '../index/tables/dictionary.js';
import type { QuadTable } from '../index/tables/quad-table.js';
import type { Row } from '../index/tables/row-index.js';
import { rdf, semrec } from '../rdf/vocabulary.js';
import { Belongings, ownedFacts } from './belongings.js';
import { noteErasure } from './departures.js';
import type { Draft } from './draft.js';
import { forgetParticipants } from './enrolment.js';
import { forgetExposures } from './experiments.js';
import { subjectTerm } from './feedback.js';

/** But for an alias that they share with somebody else. */
function ownNames(graph: Graph, id: string): Node[] {
  const user = graph.nodeOf(subjectTerm(graph.ids, id, 'user'));
  if (graph.items.has(user) && !graph.users.has(user)) throw badInput(`${quoted(id)} is an item, not a user`);
  return user ? graph.aliases.names(user).filter((name) => graph.aliases.representatives(name).length === 1) : [];
}

const around = (table: QuadTable, names: readonly Node[]): Row[] =>
  ([] as Row[]).concat(...[table.byObject, table.bySubject].flatMap((index) => names.map((name) => index.rows(name))));

/** The events that go with a user. Their own come last, since those may be all that makes them one. */
export const eventsOfUser = (graph: Graph, id: string): Row[] => around(graph.tables.events, ownNames(graph, id));

export function deleteUser(draft: Draft, id: string, now: number): void {
  const { graph, tables } = draft;
  const names = ownNames(graph, id);
  const belongings = new Belongings(graph, names);
  draft.removeEvents(around(tables.events, names));
  draft.removeFacts(belongings.withParts([...around(tables.facts, names), ...belongings.records()]));
  const iris = new Set([subjectTerm(graph.ids, id, 'user'), ...names.map((node) => graph.terms.term(node))]);
  forgetExposures(draft, iris);
  forgetParticipants(draft, iris, now);
  for (const name of iris) {
    noteErasure(draft, name, now);
    draft.set('arrived', name, undefined);
    draft.set('match', name, undefined);
  }
}

/** An item with feedback loses only its place in the catalogue, so that the feedback still teaches. */
export function deleteItem(draft: Draft, id: string): void {
  const { graph, tables } = draft;
  const { facts, events } = tables;
  const item = graph.nodeOf(graph.ids.term(id, 'item'));
  if (!graph.inCatalogue(item)) return;
  const hasFeedback = graph.resources.namesOfItem(item).some((name) => events.byObject.count(name) > 0);
  // Without its link, a public alias would become an item in its own right.
  const goes = (row: Row) =>
    hasFeedback
      ? graph.classes.has(facts.object.get(row))
      : !graph.aliases.predicates.includes(facts.predicate.get(row));
  draft.removeFacts(
    ownedFacts(
      tables,
      facts.bySubject.rows(item).filter((row) => !facts.isFetched(row) && goes(row)),
    ),
  );
  draft.addFact({ subject: graph.terms.term(item), predicate: rdf('type'), object: semrec('Removed') });
  draft.set('match', graph.terms.term(item), undefined);
}
