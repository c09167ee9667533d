import { addTo } from '../../common/collections.js';
import { at, badInput, quoted, SemrecError } from '../../common/errors.js';
import { conceptAt, factsAlong, pathOf } from '../definitions/category.js';
import type { EntityInput, FactInput } from '../definitions/command.js';
import { boundOf, quantityIn, type Requirement } from '../definitions/constraint.js';
import { isFeedback } from '../definitions/feedback.js';
import { MUTATIONS, UPSERTS } from '../definitions/source.js';
import { HOLDS_BACK } from '../index/catalogue/holds.js';
import { NONE } from '../index/tables/dictionary.js';
import { namesSupply } from '../naming/property-words.js';
import { foldedName, localName, wordsOf } from '../rdf/ids.js';
import { isLiteral, literalOf, type Term, type Value } from '../rdf/term.js';
import { HIDDEN_FROM, rdf, rdfs, semrec, skos } from '../rdf/vocabulary.js';
import { noteArrivals } from './arrivals.js';
import type { Draft } from './draft.js';
import { propertyTerm, shownTerm, subjectTerm } from './feedback.js';
import { markHolds } from './holds.js';

const TYPE = rdf('type');

/** A feed of stock levels and prices also has ids that are not, or no longer, in the catalogue. */
function givesOnlyLevels({ graph }: Draft, { label, class: type, facts = [] }: EntityInput): boolean {
  const isLevel = ({ property, values = [], resources = [] }: FactInput) =>
    namesSupply(wordsOf(localName(propertyTerm(graph, property)))) ||
    (resources.length === 0 && values.every((value) => typeof value === 'boolean' || quantityIn(value)));
  return label === undefined && type === undefined && facts.length > 0 && facts.every(isLevel);
}

/** Creates items or users, or replaces the named properties of existing ones. */
export function upsert(draft: Draft, space: 'item' | 'user', entities: readonly EntityInput[], now: number): void {
  const { graph } = draft;
  const newItems: Term[] = [];
  const written = new Map<Term, Term[]>();
  const place = (n: number) => `${space}s[${n}]`;
  const subjects = entities.map(({ id }, n) => at(place(n), () => subjectTerm(graph.ids, id, space)));
  // Items of one request may link to each other.
  const arriving = new Set(space === 'item' ? subjects : []);
  const link = (id: string) =>
    arriving.has(graph.ids.term(id, 'item')) ? graph.ids.term(id, 'item') : graph.ids.resourceTerm(id);

  for (const [n, entity] of entities.entries()) {
    at(place(n), () => {
      const subject = shownTerm(graph, subjects[n]);
      const properties = propertiesOf(draft, space, entity, link);
      const isUnknownItem = space === 'item' && !graph.inCatalogue(graph.nodeOf(subject));
      const staysOut = isUnknownItem && givesOnlyLevels(draft, entity);
      if (isUnknownItem && !staysOut) newItems.push(subject);
      const marker = staysOut ? undefined : markerFor(draft, space, subject, properties.get(TYPE));
      for (const [predicate, objects] of properties) draft.replaceValues(subject, predicate, objects, UPSERTS);
      for (const [predicate, objects] of properties) for (const object of objects) addTo(written, predicate, object);
      if (marker) draft.addFact({ subject, predicate: TYPE, object: marker }, UPSERTS);
    });
  }
  if (space === 'item') markHolds(draft, written, UPSERTS, now);
  noteArrivals(draft, newItems, now);
}

/** Under a category that a table has brought, `A > B` means here what it meant there. */
function termOfValue(draft: Draft, predicate: Term, value: Value): Term {
  const { facts, terms } = draft.tables;
  const path = typeof value === 'string' ? pathOf(value) : [];
  const root = path.length > 0 ? terms.find(conceptAt([path[0]])) : NONE;
  const isConcept = root !== NONE && facts.matching(root, terms.find(TYPE), terms.find(skos('Concept'))).length > 0;
  if (!isConcept || (path.length === 1 && facts.to(root, draft.tables.vocabulary(predicate)).length === 0))
    return literalOf(value);
  for (const fact of draft.tables.mentions(terms.find(conceptAt(path))) ? [] : factsAlong(path)) draft.addFact(fact);
  return conceptAt(path);
}

function checkBounds({ graph, tables }: Draft, predicate: Term, values: readonly Value[]): void {
  const isBound = ({ userProperty, relation }: Requirement) =>
    relation.startsWith('AT_') && foldedName(propertyTerm(graph, userProperty)) === foldedName(predicate);
  if (tables.settings.get('requirements').some(isBound)) values.forEach(boundOf);
}

function propertiesOf(
  draft: Draft,
  space: 'item' | 'user',
  entity: EntityInput,
  link: (id: string) => Term,
): Map<Term, Term[]> {
  const { graph } = draft;
  const properties = new Map<Term, Term[]>();
  if (entity.label !== undefined) addTo(properties, rdfs('label'), `"${entity.label}"`);
  if (entity.class !== undefined) addTo(properties, TYPE, graph.ids.term(entity.class, 'resource'));
  const read = ({ property, values, resources }: FactInput) => {
    const predicate = propertyTerm(graph, property);
    if (isFeedback({ predicate })) throw badInput('feedback is written with recordFeedback');
    if (predicate === HOLDS_BACK) throw badInput('semrec:holdsBack is said of a property, with addFacts');
    if (!values && !resources)
      throw badInput(`${quoted(property)} needs values or resources; an empty list removes it`);
    if (space === 'user') checkBounds(draft, predicate, values ?? []);
    const objects = [
      ...(values ?? []).map((value) => termOfValue(draft, predicate, value)),
      ...(resources ?? []).map(link),
    ];
    properties.set(predicate, [...(properties.get(predicate) ?? []), ...objects]);
  };
  entity.facts?.forEach((fact, n) => at(`facts[${n}]`, () => read(fact)));
  if (properties.get(TYPE)?.some(isLiteral)) throw badInput('a class must be a resource');
  return properties;
}

/** The class that makes the subject an item or a user, where nothing else would. */
function markerFor(
  { graph }: Draft,
  space: 'item' | 'user',
  subject: Term,
  newTypes?: readonly Term[],
): Term | undefined {
  if (space === 'user') return semrec('User');
  const isItem = newTypes
    ? newTypes.some((type) => graph.classes.has(graph.terms.find(type)))
    : graph.classes.areSet && graph.inCatalogue(graph.nodeOf(subject));
  return isItem ? undefined : semrec('Item');
}

/** From this time on, or with none, no longer. */
export function hideItem(draft: Draft, id: string, time: number | undefined): void {
  const { ids, terms, facts, withdrawn } = draft.graph;
  const item = draft.graph.nodeOf(ids.term(id, 'item'));
  if (!draft.graph.inCatalogue(item)) throw new SemrecError('NOT_FOUND', `there is no item ${quoted(id)}`);
  const hold = time === undefined ? withdrawn.holdsOn(item).at(0) : undefined;
  if (hold && facts.from(item, [terms.find(HIDDEN_FROM)]).length === 0)
    throw badInput(
      `${quoted(id)} is not hidden, but held back by its ${quoted(ids.idOfTerm(hold.property, 'property'))}; change that value`,
    );
  draft.replaceValues(
    terms.term(item),
    HIDDEN_FROM,
    time === undefined ? [] : [literalOf(new Date(time).toISOString())],
    MUTATIONS,
  );
}
