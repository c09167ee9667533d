import type * as RDF from '@rdfjs/types';
import { Writer } from 'n3';
import { xsd } from '../../knowledge/rdf/vocabulary.js';
import type { SparqlAnswer } from './messages.js';

const JSON_RESULTS = 'application/sparql-results+json';

function termInJson(term: RDF.Term): object {
  if (term.termType !== 'Literal') return { type: term.termType === 'BlankNode' ? 'bnode' : 'uri', value: term.value };
  const datatype = term.datatype.value === xsd('string') ? undefined : term.datatype.value;
  return { type: 'literal', value: term.value, ...(term.language ? { 'xml:lang': term.language } : { datatype }) };
}

export function bindingsAnswer(vars: readonly string[], rows: readonly RDF.Bindings[]): SparqlAnswer {
  const bindings = rows.map((row) =>
    Object.fromEntries(Array.from(row, ([{ value }, term]) => [value, termInJson(term)])),
  );
  return { type: JSON_RESULTS, body: JSON.stringify({ head: { vars }, results: { bindings } }) };
}

export const booleanAnswer = (boolean: boolean): SparqlAnswer => ({
  type: JSON_RESULTS,
  body: JSON.stringify({ head: {}, boolean }),
});

/** N-Triples is also Turtle, which more clients know. */
export const graphAnswer = (quads: RDF.Quad[]): SparqlAnswer => ({
  type: 'text/turtle',
  body: new Writer({ format: 'N-Triples' }).quadsToString(quads),
});
