import type * as RDF from '@rdfjs/types';
import { DataFactory, termToId, type Term as N3Term } from 'n3';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { badInput, quoted } from '../../../common/errors.js';
import { remarkOf, worded, type Remark } from '../../../common/remarks.js';
import { isAbsoluteIri, isWellFormed } from '../ids.js';
import { blankIri, storable, type Quad, type Term } from '../term.js';

export interface DocumentOptions {
  /** What relative IRIs are resolved against. */
  readonly base: string;
  /** Tells this document's blank nodes from those of any other. */
  readonly blankScope: string;
  /** Gets a JSON-LD context. Without it, only schema.org's is known. */
  readonly loadContext?: (url: string) => Promise<unknown>;
}

/** A stretch of a parsed document. */
export interface Parsed {
  readonly quads: Quad[];
  readonly prefixes: [name: string, namespace: string][];
}

/** A fault at one place of a document. */
export class ParseError extends Error {
  readonly remark: Remark;

  constructor(
    said: Remark | string,
    readonly line?: number,
  ) {
    super(worded(said));
    this.remark = remarkOf(said);
  }
}

/** Numbers anonymous nodes from zero, where n3's own counter depends on what the process parsed before. */
export function documentFactory(): RDF.DataFactory {
  let anonymous = 0;
  const blankNode = (label?: string) => DataFactory.blankNode(label === undefined ? `a${anonymous++}` : `n${label}`);
  const factory = DataFactory as RDF.DataFactory;
  // The JSON-LD parser passes null for a plain string, which n3 does not expect.
  return { ...factory, blankNode, literal: (text, tag) => factory.literal(text, tag ?? undefined) };
}

function iriOf({ value }: RDF.NamedNode): Term {
  if (!isAbsoluteIri(value)) throw badInput(`${quoted(value)} is not an absolute IRI`);
  return storable(value);
}

function termOf(term: RDF.Term, blankScope: string): Term {
  switch (term.termType) {
    case 'NamedNode':
      return iriOf(term);
    case 'BlankNode':
      return storable(blankIri(blankScope, term.value));
    case 'DefaultGraph':
      return '';
    case 'Literal':
      if (term.direction) throw badInput('text direction (RDF 1.2) cannot be stored');
      // DBpedia writes these, and no parser of N-Quads would take them back.
      if (!term.language && /#(l|dirL)angString$/.test(iriOf(term.datatype))) return storable(`"${term.value}"`);
      if (term.language && !isWellFormed(`""@${term.language.toLowerCase()}`))
        throw badInput(`${quoted(term.language)} is not a language tag`);
      return storable(termToId(term as N3Term));
    default:
      throw badInput('triple terms (RDF-star) and variables cannot be stored');
  }
}

/** Refuses whatever the record could not give back unchanged. */
export const quadOf = (quad: RDF.Quad, blankScope: string): Quad => ({
  subject: termOf(quad.subject, blankScope),
  predicate: termOf(quad.predicate, blankScope),
  object: termOf(quad.object, blankScope),
  graph: termOf(quad.graph, blankScope),
});

const PIECE = 2 ** 13;

/** Other work gets a turn between pieces. None ends in the middle of a character. */
export async function* inPieces(text: string): AsyncGenerator<string> {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + PIECE + Number((text.codePointAt(start + PIECE - 1) ?? 0) > 0xffff);
    yield text.slice(start, end);
    await nextTurn();
  }
}
