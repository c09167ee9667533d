import { EventEmitter } from 'node:events';
import type * as RDF from '@rdfjs/types';
import { Parser, type Token } from 'n3';
import { messageOf } from '../../../common/errors.js';
import { documentFactory, ParseError, quadOf, type DocumentOptions, type Parsed } from './document.js';

export type TurtleFormat = 'Turtle' | 'TriG' | 'N-Triples' | 'N-Quads';

/** n3 takes named callbacks, which its type definitions do not yet describe. */
interface CallbackParser {
  parse(
    input: EventEmitter,
    callbacks: {
      onQuad(error: (Error & { context?: { line?: number } }) | null, quad: RDF.Quad | null): void;
      onPrefix(name: string, namespace: RDF.NamedNode): void;
      onToken(token: Token): void;
    },
  ): void;
}

/** Parses Turtle and its relatives, strictly, a piece at a time. */
export class TurtleParser {
  readonly #input = new EventEmitter();
  #parsed: Parsed = { quads: [], prefixes: [] };
  #failure?: ParseError;
  #line = 1;

  constructor(format: TurtleFormat, { base, blankScope }: DocumentOptions, factory = documentFactory()) {
    const parser = new Parser({ format, baseIRI: base, blankNodePrefix: '', factory });
    (parser as unknown as CallbackParser).parse(this.#input, {
      onToken: (token) => (this.#line = token.line),
      onPrefix: (name, namespace) => this.#parsed.prefixes.push([name, namespace.value]),
      onQuad: (error, quad) => {
        if (error) this.#failure ??= new ParseError(error.message.replace(/ on line \d+\.$/, ''), error.context?.line);
        try {
          if (quad) this.#parsed.quads.push(quadOf(quad, blankScope));
        } catch (refusal) {
          this.#failure ??= new ParseError(messageOf(refusal), this.#line);
        }
      },
    });
  }

  write(text: string): Parsed {
    this.#input.emit('data', text);
    return this.#take();
  }

  end(text = ''): Parsed {
    this.#input.emit('data', text);
    this.#input.emit('end');
    return this.#take();
  }

  #take(): Parsed {
    if (this.#failure) throw this.#failure;
    const parsed = this.#parsed;
    this.#parsed = { quads: [], prefixes: [] };
    return parsed;
  }
}

export async function* parseTurtle(
  format: TurtleFormat,
  text: AsyncIterable<string>,
  options: DocumentOptions,
): AsyncGenerator<Parsed> {
  const parser = new TurtleParser(format, options);
  for await (const piece of text) yield parser.write(piece);
  yield parser.end();
}
