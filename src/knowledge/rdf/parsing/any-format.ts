import type { DocumentOptions, Parsed, ParseError } from './document.js';
import { byStatement } from './statements.js';
import { parseTurtle, type TurtleFormat } from './turtle.js';

export type RdfFormat = TurtleFormat | 'RDF/XML' | 'JSON-LD';

/** Yields the faults of lines that were skipped among what was parsed. */
export async function* readRdf(
  format: RdfFormat,
  text: AsyncIterable<string>,
  options: DocumentOptions,
  skipInvalid: boolean,
): AsyncGenerator<Parsed | ParseError> {
  // These two parsers take longer to load than most commands take to run.
  if (format === 'RDF/XML') yield* (await import('./rdf-xml.js')).parseRdfXml(text, options);
  else if (format === 'JSON-LD') yield* (await import('./json-ld.js')).parseJsonLd(text, options);
  else if (skipInvalid && format !== 'TriG') yield* byStatement(format, text, options);
  else yield* parseTurtle(format, text, options);
}
