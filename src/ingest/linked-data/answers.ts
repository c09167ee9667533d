import { addTo, memo, reachable } from '../../common/collections.js';
import type { Hit } from '../../knowledge/definitions/document.js';
import { isHttp } from '../../knowledge/definitions/web-source.js';
import { isBlank, isLiteral, languageOf, textOf, type Term, type Triple } from '../../knowledge/rdf/term.js';
import { COMMON_PREFIXES, owl, rdfs, schema, skos, usualSpelling } from '../../knowledge/rdf/vocabulary.js';
import { spellingsOfId } from './matching/identifiers.js';
import { keyOf, withoutQualifier } from './matching/names.js';
import { publicName } from './public-names.js';
import type { Question } from './questions.js';
import { addressKey } from './topic.js';

// Reads a web source's answer, which may be to many questions.

/** Wikidata's stand-in for a value that exists and is not known. */
const isUnknownValue = (term: Term) => isBlank(term) || term.includes('/.well-known/genid/');

/** Puts an answer into our vocabulary. A thing's own document also has much that no query would ask for. */
export function translated(triples: readonly Triple[], { source, query }: Question, languages: string[]): Triple[] {
  const ours = new Map(source?.properties?.map(({ local, remote }) => [remote, local]));
  if (ours.size === 0) return [...triples];
  const isWanted = ({ predicate, object }: Triple) =>
    predicate === owl('sameAs') || (predicate === rdfs('label') && languages.includes(languageOf(object)));
  return triples.flatMap((triple) => {
    const { subject, predicate, object } = triple;
    const local = ours.get(predicate);
    if (local) return isUnknownValue(object) ? [] : { subject, predicate: local, object };
    if (usualSpelling(predicate) !== schema('about')) return query || isWanted(triple) ? triple : [];
    const topic = publicName(subject);
    return topic?.startsWith(COMMON_PREFIXES.dbr)
      ? { subject: object, predicate: skos('exactMatch'), object: topic }
      : [];
  });
}

/** Each thing's part of a description of many. Of another that was asked about, it has only the labels. */
export function partsOf(triples: readonly Triple[], things: readonly Term[]): (readonly Triple[])[] {
  if (things.length === 1) return [triples];
  const keys = new Map<Term, string>();
  const key = (term: Term) => (term.startsWith('http') ? memo(keys, term, () => addressKey(term)) : term);
  const from = new Map<string, Triple[]>();
  const blanksAt = new Map<string, Term[]>();
  for (const triple of triples) {
    addTo(from, key(triple.subject), triple);
    if (isBlank(triple.subject)) addTo(blanksAt, key(triple.object), triple.subject);
  }
  const asked = new Set(things.map(key));
  return things.map(key).map((own) => {
    const factsOf = (subject: string) =>
      (from.get(subject) ?? []).filter(
        ({ predicate }) => subject === own || !asked.has(subject) || predicate === rdfs('label'),
      );
    const starts = [own, ...(blanksAt.get(own) ?? [])];
    return [...reachable(starts, (subject) => factsOf(subject).map(({ object }) => key(object)))].flatMap(factsOf);
  });
}

/** What each question for a name or an identifier has found. */
export function hitsOf(triples: readonly Triple[], questions: readonly Question[]): Hit[][] {
  const [{ source, lookup: first, query }] = questions;
  const keyOfValue = (value: Term) => (first.type === 'id' ? textOf(value) : keyOf(withoutQualifier(textOf(value))));
  const from = new Map<Term, Triple[]>();
  const byKey = new Map<string, Term[]>();
  for (const triple of triples) {
    const { subject, object } = triple;
    if (!isHttp(subject) || !subject.startsWith(source?.namespace ?? '')) continue;
    addTo(from, subject, triple);
    addTo(byKey, keyOfValue(object), subject);
  }
  const textsOf = (iri: Term, property: Term) =>
    (from.get(iri) ?? []).flatMap(({ predicate, object }) =>
      predicate === property && isLiteral(object) ? textOf(object) : [],
    );
  const hitAt = (iri: Term) => ({
    iri,
    labels: textsOf(iri, rdfs('label')),
    otherNames: textsOf(iri, skos('altLabel')),
  });
  return questions.map(({ lookup }) => {
    // A template for one name says by itself what matches.
    if ('name' in lookup && query?.room === 1)
      return [...from.keys()].sort().map((iri) => ({ ...hitAt(iri), otherNames: [lookup.name] }));
    const values = lookup.type === 'id' ? spellingsOfId(lookup) : 'name' in lookup ? [`"${lookup.name}"`] : [];
    return [...new Set(values.flatMap((value) => byKey.get(keyOfValue(value)) ?? []))].sort().map(hitAt);
  });
}
