import { memo } from '../../common/collections.js';
import { badInput, quoted, SemrecError } from '../../common/errors.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import { didYouMean } from '../../common/suggestions.js';
import type { ImportOptions } from '../../knowledge/definitions/import.js';
import type { Settings } from '../../knowledge/definitions/settings/settings.js';
import { sourceGraph } from '../../knowledge/definitions/source.js';
import { HOLDS_BACK, markOf, needsMark } from '../../knowledge/index/catalogue/holds.js';
import { chosenPublication, isPublished, propertyKey } from '../../knowledge/index/privacy/publication.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import { holdReader } from '../../knowledge/naming/holds.js';
import { localName } from '../../knowledge/rdf/ids.js';
import { textOf, type Term } from '../../knowledge/rdf/term.js';
import type { Draft } from '../../knowledge/writing/draft.js';
import { stagePublication } from './column-settings.js';
import type { Stage } from './stage.js';

// What an import settles about whole properties: who may read them, and whether they hold items back.

/** Finds a property by the name of its column or by its id, and refuses a typing error. */
function propertyNamed(stage: Stage, present: Tables, name: string): Term {
  const known = [stage.tables, present].flatMap(({ facts, terms }) =>
    facts.predicates.filter((node) => facts.uses.get(node) > 0).map((node) => terms.term(node)),
  );
  const key = propertyKey(stage.prefixes.ids.term(name, 'property'));
  const found = stage.columns.get(name) ?? known.find((iri) => propertyKey(iri) === key);
  if (found) return found;
  const ids = known.map((iri) => stage.prefixes.ids.idOfTerm(iri, 'property'));
  const hint = didYouMean(name, [...stage.columns.keys(), ...ids], localName);
  throw new SemrecError('NOT_FOUND', `there is no column or property ${quoted(name)}.${hint}`);
}

/** The properties of two opposite options, each with whether it is of the first. */
function chosen(stage: Stage, present: Tables, yes: readonly string[] = [], no: readonly string[] = []) {
  const [ayes, noes] = [yes, no].map((names) => names.map((name) => propertyNamed(stage, present, name)));
  const both = ayes.findIndex((property) => noes.includes(property));
  if (both >= 0) throw badInput(`${quoted(yes[both])} is named in two options that contradict each other`);
  return [...ayes, ...noes].map((property, n) => [property, n < ayes.length] as const);
}

export function stagePublications(stage: Stage, present: Tables, { publish, unpublish }: ImportOptions): void {
  for (const [property, isPublic] of chosen(stage, present, publish, unpublish))
    stagePublication(stage.tables.settings, present.settings, property, isPublic);
}

/** Refuses an import that opens a property. The feed key's mappings may only close one. */
export function checkPublishesNothing({ settings: staged, facts, terms }: Tables, present: Settings): void {
  if (facts.uses.get(terms.find(HOLDS_BACK)) > 0)
    throw new SemrecError('FORBIDDEN', 'The feed key cannot say which properties hold items back.');
  for (const property of [...staged.section('published').keys(), ...staged.section('role').keys()]) {
    const opensPrivate = present.roleOf(property) === 'PRIVATE' && (staged.roleOf(property) ?? 'PRIVATE') !== 'PRIVATE';
    if (opensPrivate || (chosenPublication(staged, property) && !isPublished(present, property)))
      throw new SemrecError('FORBIDDEN', `The feed key cannot publish ${quoted(property)}.`);
  }
}

/** Marks the properties that hold items back in these sources. An export restores other sources, with their own marks. */
export function* markHolds(stage: Stage, sources: readonly string[]): Work {
  const { tables, restated, now } = stage;
  const { terms } = tables;
  const bySource = new Map(sources.map((source) => [source, new Map<Node, Set<Node>>()]));
  for (const facts of [tables.facts, restated]) {
    const predicates = facts.predicates.filter((node) => holdReader(terms.term(node)));
    yield* forEach(predicates.length > 0 ? facts.rows() : [], (row) => {
      const predicate = facts.predicate.get(row);
      const values = predicates.includes(predicate) && bySource.get(tables.sourceOf(facts.graph.get(row)));
      if (values) memo(values, predicate, () => new Set<Node>()).add(facts.object.get(row));
    });
  }
  for (const [source, values] of bySource) {
    for (const [predicate, objects] of values) {
      const property = terms.term(predicate);
      if (
        needsMark(
          property,
          Array.from(objects, (node) => terms.term(node)),
          now,
        )
      )
        stage.addQuad({ ...markOf(property, true), graph: sourceGraph(source) });
      yield;
    }
  }
}

/** The admin's word is kept apart from the source, so that it outlasts a replacement. */
export function overruleHolds(draft: Draft, stage: Stage, { offerDespite, holdBackBy }: ImportOptions): void {
  const { facts, terms } = draft.tables;
  for (const [property, isOverruled] of chosen(stage, draft.tables, offerDespite, holdBackBy)) {
    const isOverruling = (row: number) => {
      const { subject, object } = facts.quadAt(row);
      return propertyKey(subject) === propertyKey(property) && textOf(object) === 'false';
    };
    if (isOverruled) draft.addFact(markOf(property, false));
    else draft.removeFacts(facts.matching(undefined, terms.find(HOLDS_BACK)).filter(isOverruling));
  }
}
