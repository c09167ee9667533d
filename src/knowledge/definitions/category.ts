import { plainIri } from '../rdf/ids.js';
import type { Quad, Term } from '../rdf/term.js';
import { rdf, skos } from '../rdf/vocabulary.js';

/** The parts of `A > B > C`. */
export const pathOf = (text: string): string[] =>
  text
    .split('>')
    .map((part) => part.trim())
    .filter(Boolean);

export const conceptAt = (path: readonly string[]): Term => plainIri('resource', path.join(' > '));

/** A concept's id is its whole path, since names repeat in different branches. */
export const factsAlong = (path: readonly string[]): Quad[] =>
  path.flatMap((name, n) => {
    const subject = conceptAt(path.slice(0, n + 1));
    const facts = [
      [rdf('type'), skos('Concept')],
      [skos('prefLabel'), `"${name}"`],
      ...(n > 0 ? [[skos('broader'), conceptAt(path.slice(0, n))]] : []),
    ];
    return facts.map(([predicate, object]) => ({ subject, predicate, object, graph: '' }));
  });
