import { DataFactory, Quad as N3Quad, termFromId, Writer } from 'n3';
import { isBlank, type Quad, type Term } from './term.js';

const writer = new Writer({ format: 'N-Quads' });

const parsed = (term: Term) => termFromId(term, DataFactory);

export const toRdfJs = ({ subject, predicate, object, graph }: Quad): N3Quad =>
  new N3Quad(parsed(subject), parsed(predicate), parsed(object), parsed(graph));

export const toNQuads = (quads: readonly Quad[]): string => writer.quadsToString(quads.map(toRdfJs));

const asBlankNode = (term: Term): Term =>
  isBlank(term)
    ? `_:b${term
        .split(':')
        .slice(3)
        .join('_')
        .replace(/\W/g, (sign) => `-${sign.charCodeAt(0)}-`)}`
    : term;

/** Turns the IRIs that we gave to blank nodes back into blank nodes. */
export const withBlankNodes = ({ subject, predicate, object, graph }: Quad): Quad => ({
  subject: asBlankNode(subject),
  predicate,
  object: asBlankNode(object),
  graph: asBlankNode(graph),
});
