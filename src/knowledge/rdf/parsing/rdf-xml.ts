import type * as RDF from '@rdfjs/types';
import { RdfXmlParser } from 'rdfxml-streaming-parser';
import { messageOf } from '../../../common/errors.js';
import { documentFactory, ParseError, quadOf, type DocumentOptions, type Parsed } from './document.js';

type Tag = Parameters<RdfXmlParser['onTag']>[0];

/** Adds what the library leaves out: declared prefixes, and a check that the document is whole. */
class WholeDocumentParser extends RdfXmlParser {
  readonly #blankScope: string;
  #parsed: Parsed = { quads: [], prefixes: [] };
  #openTags: number | undefined;
  #failure: unknown;
  #line = 1;

  constructor({ base, blankScope }: DocumentOptions) {
    super({ baseIRI: base, dataFactory: documentFactory() });
    this.#blankScope = blankScope;
    this.on('error', (error: Error) => (this.#failure ??= error));
  }

  override push(quad: RDF.Quad | null): boolean {
    if (quad) this.#parsed.quads.push(quadOf(quad, this.#blankScope));
    return true;
  }

  protected override onTag(tag: Tag): void {
    this.#openTags = (this.#openTags ?? 0) + 1;
    this.#parsed.prefixes.push(...Object.entries(tag.ns).filter(([name]) => name !== ''));
    super.onTag(tag);
  }

  protected override onCloseTag(): void {
    this.#openTags = (this.#openTags ?? 0) - 1;
    super.onCloseTag();
  }

  /** Goes line by line, so that every kind of failure has a line number. */
  parse(text: string): Parsed {
    for (const line of text.split(/(?<=\n)/)) {
      this._transform(line, 'utf8', (error) => (this.#failure ??= error));
      if (this.#failure) throw new ParseError(messageOf(this.#failure).replace(/^\d+:\d+: /, ''), this.#line);
      if (line.endsWith('\n')) this.#line++;
    }
    const parsed = this.#parsed;
    this.#parsed = { quads: [], prefixes: [] };
    return parsed;
  }

  finish(): void {
    if (this.#openTags !== 0) throw new ParseError('the document ends before its root element does', this.#line);
  }
}

export async function* parseRdfXml(text: AsyncIterable<string>, options: DocumentOptions): AsyncGenerator<Parsed> {
  const parser = new WholeDocumentParser(options);
  for await (const piece of text) yield parser.parse(piece);
  parser.finish();
}
