import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { documentFactory, ParseError, type DocumentOptions, type Parsed } from './document.js';
import { TurtleParser } from './turtle.js';

type Format = 'Turtle' | 'N-Triples' | 'N-Quads';

/** As SPARQL writes them, with no full stop. */
const DIRECTIVE = /^\s*(prefix\s+\S*:|base)\s*<[^>]*>\s*(#|$)/i;
const BASE = /^\s*@?base\s*<[^>]*>\s*\.?/gim;
const STRING_OR_IRI = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<[^<>\s]*>/g;

const endsInFullStop = (line: string) => line.replace(STRING_OR_IRI, '').split('#', 1)[0].trimEnd().endsWith('.');

/** Whole lines. In Turtle they go on until one ends in a full stop outside a long string. */
async function* statementsOf(format: Format, text: AsyncIterable<string>) {
  let statement = '';
  let line = 0;
  let first = 1;
  let quotes = 0;
  for await (const next of createInterface({ input: Readable.from(text), crlfDelay: Infinity })) {
    if (statement === '') first = line + 1;
    line++;
    statement += `${next}\n`;
    quotes += next.match(/"""|'''/g)?.length ?? 0;
    if (format === 'Turtle' && (quotes % 2 === 1 || !(endsInFullStop(next) || DIRECTIVE.test(next)))) continue;
    yield { statement, first };
    statement = '';
  }
  yield { statement, first };
}

/** Parses each statement on its own, so that a bad one costs no other. Yields the faults among the rest. */
export async function* byStatement(
  format: Format,
  text: AsyncIterable<string>,
  options: DocumentOptions,
): AsyncGenerator<Parsed | ParseError> {
  const factory = documentFactory();
  const declared = new Map<string, string>();
  let bases = '';
  let parsed: Parsed = { quads: [], prefixes: [] };
  for await (const { statement, first } of statementsOf(format, text)) {
    try {
      const parser = new TurtleParser(format, options, factory);
      parser.write([bases, ...declared.values(), ''].join(' '));
      const { quads, prefixes } = parser.end(statement);
      for (const quad of quads) parsed.quads.push(quad);
      parsed.prefixes.push(...prefixes);
      for (const [name, namespace] of prefixes) declared.set(name, `@prefix ${name}: <${namespace}> .`);
      bases += statement.match(BASE)?.join(' ').replaceAll('\n', '') ?? '';
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      yield new ParseError(error.message, first + (format === 'Turtle' ? (error.line ?? 1) - 1 : 0));
    }
    if (parsed.quads.length < 1000) continue;
    yield parsed;
    parsed = { quads: [], prefixes: [] };
  }
  yield parsed;
}
