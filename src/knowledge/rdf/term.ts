import { quoted, SemrecError } from '../../common/errors.js';
import { xsd } from './vocabulary.js';

/** An RDF term as one string, in n3's notation: an IRI as it is, or `"text"`, `"text"@en`, `"4"^^datatype`. */
export type Term = string;

export interface Triple {
  readonly subject: Term;
  readonly predicate: Term;
  readonly object: Term;
}

export interface Quad extends Triple {
  /** Empty for the default graph. */
  readonly graph: Term;
}

/** What a client sees of a literal. */
export type Value = string | number | boolean;

/** Quadstore cannot hold a term of over 1,679,615 characters. */
export const MAX_TERM_LENGTH = 1_000_000;

const BLANK = 'urn:semrec:blank:';
const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
const NUMERIC_TYPE = /#(decimal|double|float|\w*[iI]nteger|(unsigned)?([iI]nt|[lL]ong|[sS]hort|[bB]yte))$/;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

export const isLiteral = (term: Term): boolean => term.startsWith('"');

export const textOf = (term: Term): string => (isLiteral(term) ? term.slice(1, term.lastIndexOf('"')) : term);

function suffixOf(term: Term, marker: string): string {
  const start = term.lastIndexOf('"') + 1;
  return isLiteral(term) && term.startsWith(marker, start) ? term.slice(start + marker.length) : '';
}

export const languageOf = (term: Term): string => suffixOf(term, '@');

/** A literal's datatype, which is empty for plain and language-tagged text. */
export const datatypeOf = (term: Term): string => suffixOf(term, '^^');

export const isNumeric = (term: Term): boolean => NUMERIC_TYPE.test(datatypeOf(term));

export function parseNumber(text: string): number | undefined {
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** Reads untyped numbers too: publishers often write `"0.5"`. */
export const numberOf = (term: Term): number | undefined => parseNumber(textOf(term).trim());

export function valueOf(literal: Term): Value {
  const text = textOf(literal);
  if (datatypeOf(literal) === xsd('boolean')) return text === 'true' || text === '1';
  if (!isNumeric(literal)) return text;
  const number = numberOf(literal);
  // An integer beyond 2^53 keeps its digits as text.
  return number === undefined || (/^[+-]?\d+$/.test(text) && !Number.isSafeInteger(number)) ? text : number;
}

export function literalOf(value: Value): Term {
  if (typeof value === 'boolean') return `"${value}"^^${xsd('boolean')}`;
  if (typeof value === 'number') return `"${value}"^^${xsd(Number.isSafeInteger(value) ? 'integer' : 'double')}`;
  if (ISO_DATE.test(value)) return `"${value}"^^${xsd(value.includes('T') ? 'dateTime' : 'date')}`;
  return `"${value}"`;
}

/** Blank nodes are stored under IRIs, so that equal labels in two documents stay apart. */
export const blankIri = (scope: string, label: string): Term => `${BLANK}${scope}:${encodeURIComponent(label)}`;

export const isBlank = (term: Term): boolean => term.startsWith(BLANK);

/** Refuses text that would not come back from the record as it went in. */
export function storable(text: string): string {
  if (text.length > MAX_TERM_LENGTH) {
    throw new SemrecError('LIMIT_EXCEEDED', `${quoted(text)} is longer than ${MAX_TERM_LENGTH} characters`);
  }
  if (!text.isWellFormed()) {
    throw new SemrecError('BAD_USER_INPUT', `${quoted(text)} holds half of a surrogate pair, which is not Unicode`);
  }
  return text;
}
