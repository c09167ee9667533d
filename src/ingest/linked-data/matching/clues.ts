import { compareText, reachable } from '../../../common/collections.js';
import { isHttp, type WebSource } from '../../../knowledge/definitions/web-source.js';
import type { Graph } from '../../../knowledge/index/graph.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../../knowledge/index/tables/row-index.js';
import { kindOfClass, meaningOf } from '../../../knowledge/naming/meanings.js';
import { foldedName, localName, plainIdOf, wordsOf } from '../../../knowledge/rdf/ids.js';
import { DEFAULT_LANGUAGE } from '../../../knowledge/rdf/language.js';
import { languageOf, textOf, type Term } from '../../../knowledge/rdf/term.js';
import { dct, rdfs, usualSpelling } from '../../../knowledge/rdf/vocabulary.js';
import { identifierAt, identifierIn, type Identifier } from './identifiers.js';
import { readTitle, withoutQualifier, yearIn, type Title } from './names.js';

// What tells an item from its namesakes: in our own facts, and in a source's.

export interface Traits {
  readonly years: readonly number[];
  readonly creators: readonly string[];
}

export interface Clues extends Traits {
  readonly label?: string;
  readonly title?: Title;
  readonly identifiers: readonly Identifier[];
  /** With those that they fall under. */
  readonly classes: readonly Term[];
}

const YEAR_CATEGORY = /^\d{4} (.+ )?(films|novels|books|albums|songs|singles|plays|games|debuts|collections|works)$/;

function traitsIn({ facts, terms, roles, resources }: Graph, rows: readonly Row[]): Traits {
  const years: (number | undefined)[] = [];
  const creators: string[] = [];
  for (const row of rows) {
    const [predicate, object] = [facts.predicate.get(row), facts.object.get(row)];
    const meaning = meaningOf(roles.words(predicate));
    const text = resources.label(object);
    if (meaning === 'creator' || meaning === 'director' || meaning === 'writer') creators.push(withoutQualifier(text));
    else if (meaning === 'time' && !/birth|death|active|created/.test(roles.words(predicate))) years.push(yearIn(text));
    else if (terms.term(predicate) === dct('subject') && YEAR_CATEGORY.test(text)) years.push(yearIn(text));
    else if (terms.term(predicate) === rdfs('comment')) years.push(yearIn(/ is an? \d{4} /.exec(text)?.[0] ?? ''));
  }
  return { years: [...new Set(years)].filter((year) => year !== undefined), creators };
}

export function cluesOf(graph: Graph, item: Node): Clues {
  const { facts, terms, roles, resources, tables } = graph;
  const rows = resources
    .factsFrom(item)
    .filter((row) => facts.isLocal(row) && !roles.isPrivate(facts.predicate.get(row)));
  const above = (type: Node) => facts.localObjects(type, tables.vocabulary(rdfs('subClassOf')));
  const classes = Array.from(reachable(resources.localTypes(item).sort(terms.compare), above), (type) =>
    terms.term(type),
  );
  const isSeries = classes.some((type) => kindOfClass(wordsOf(localName(type))) === 'show');
  const own = terms.term(item);
  const identifiers = [
    identifierAt(plainIdOf(own)?.id ?? own),
    ...rows.map((row) =>
      identifierIn(roles.words(facts.predicate.get(row)), textOf(terms.term(facts.object.get(row))), isSeries),
    ),
  ].filter((identifier) => identifier !== undefined);
  const label = resources.statedLabel(item)?.trim() || undefined;
  const title = label ? readTitle(label) : undefined;
  const { years, creators } = traitsIn(graph, rows);
  // A date in the catalogue may be that of a new release, where the year in a title is the work's own.
  return { label, title, identifiers, classes, creators, years: title?.year ? [title.year] : years };
}

/** The facts that were fetched about this very IRI, without what an item that is linked to it adds. */
const fetchedFacts = ({ facts, terms }: Graph, iri: Term) =>
  facts.bySubject.rows(terms.find(iri)).filter((row) => facts.isFetched(row));

/** The English ones first. */
export function labelsAtSource(graph: Graph, iri: Term): string[] {
  const isForeign = (label: Term) => Number(languageOf(label) !== DEFAULT_LANGUAGE);
  return fetchedFacts(graph, iri)
    .map((row) => graph.facts.quadAt(row))
    .flatMap(({ predicate, object }) => (predicate === rdfs('label') ? object : []))
    .sort((a, b) => isForeign(a) - isForeign(b) || compareText(a, b))
    .map(textOf);
}

export function traitsAtSource(graph: Graph, iri: Term, labels: readonly string[]): Traits {
  const { years, creators } = traitsIn(graph, fetchedFacts(graph, iri));
  const qualified = labels.flatMap((label) => yearIn(label.slice(withoutQualifier(label).length)) ?? []);
  return { years: [...new Set([...qualified, ...years])], creators };
}

/** The source's classes for ours, by IRI or else by name. A source that lists none is taken to use ours. */
export function classesAt({ classes: pairs }: WebSource, classes: readonly Term[]): Term[] {
  if (!pairs) return classes.filter(isHttp).slice(0, 1);
  const nameOf = (iri: Term) => foldedName(localName(iri));
  const pairOf = (same: (iri: Term) => string) =>
    classes.flatMap((type) => pairs.find(({ local, remote }) => [local, remote].map(same).includes(same(type))) ?? []);
  const [pair] = [...pairOf(usualSpelling), ...pairOf(nameOf)];
  return pairs.filter(({ local }) => local === pair?.local).map(({ remote }) => remote);
}
