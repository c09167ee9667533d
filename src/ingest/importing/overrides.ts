import { addTo } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { DIRECT, type Change, type StoredQuad } from '../../knowledge/definitions/change.js';
import { WRITTEN_SOURCES } from '../../knowledge/definitions/source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { MAX_TERM_LENGTH, textOf, type Term } from '../../knowledge/rdf/term.js';
import { OVERRIDDEN } from '../../knowledge/rdf/vocabulary.js';
import type { Reconciliation } from './reconciliation.js';
import type { Replacement, Stage } from './stage.js';

// A value that another source overrides, as a sale does a price, is set aside in its own source under a private
// property. It comes back when the other source no longer speaks of it.

type SetAside = [overrider: string, predicate: Term, object: Term];

const setAside = ({ subject, predicate, object, graph }: StoredQuad, overrider: string): StoredQuad => ({
  subject,
  predicate: OVERRIDDEN,
  object: `"${JSON.stringify([overrider, predicate, object] satisfies SetAside)}"`,
  graph,
  generation: DIRECT,
});

/** What an import sets aside, and what it brings back. */
export function* overridesOf(graph: Graph, stage: Stage, { facts: outcome, overriders }: Reconciliation): Work<Change> {
  const { tables, terms } = graph;
  const { facts } = tables;
  const remove: StoredQuad[] = [];
  const add: StoredQuad[] = [];
  const sourceOf = (row: Row) => tables.sourceOf(facts.graph.get(row));

  yield* forEach(overriders, ([row, overrider]) => {
    const isOwn = [overrider, ...WRITTEN_SOURCES].includes(sourceOf(row));
    // Within a text, a user's name would escape their deletion.
    const mayStay =
      graph.inCatalogue(facts.subject.get(row)) &&
      !graph.users.has(graph.aliases.representative(facts.object.get(row)));
    const kept = !isOwn && mayStay && setAside(facts.quadAt(row), overrider);
    if (kept && kept.object.length <= MAX_TERM_LENGTH) add.push(kept);
  });

  const waiting = facts.matching(undefined, terms.find(OVERRIDDEN));
  const gone = new Set(waiting.length > 0 ? [...outcome.replaced, ...outcome.superseded] : []);
  const restated = new Map<Node, Replacement[]>();
  yield* forEach(waiting.length > 0 ? stage.replacements : [], (one) => addTo(restated, one.subject, one));
  yield* forEach(waiting, (row) => {
    if (gone.has(row)) return;
    const quad = facts.quadAt(row);
    const [overrider, predicate, object] = JSON.parse(textOf(quad.object)) as SetAside;
    const subject = facts.subject.get(row);
    const predicates = tables.vocabulary(predicate);
    const speakers = [
      ...(restated.get(subject) ?? []).flatMap((one) => (one.predicates.includes(predicates[0]) ? one.source : [])),
      ...stage.tables.facts.from(subject, predicates).map((one) => tables.sourceOf(stage.tables.facts.graph.get(one))),
    ];
    const isUnread = (source: string) => stage.unread.get(source)?.includes(predicates[0]) ?? false;
    if (isUnread(sourceOf(row))) return void remove.push(quad);
    const isSwapped = (stage.replaces && stage.generations.has(overrider)) || isUnread(overrider);
    const hasEnded = isSwapped && !speakers.includes(overrider);
    if (!hasEnded && !speakers.includes(sourceOf(row))) return;
    remove.push(quad);
    const staying = facts.from(subject, predicates).filter((one) => facts.isLocal(one) && !gone.has(one));
    const holders = [...speakers, ...staying.map(sourceOf)];
    const value = { ...quad, predicate, object, generation: DIRECT };
    if (!holders.includes(sourceOf(row))) add.push(holders.length > 0 ? setAside(value, holders[0]) : value);
  });
  return { remove, add: add.filter((quad) => !facts.find(quad)) };
}
