import { MIMEType } from 'node:util';
import { memo } from '../../common/collections.js';
import { messageOf } from '../../common/errors.js';
import { readRdf, type RdfFormat } from '../../knowledge/rdf/parsing/any-format.js';
import { inPieces, ParseError, type DocumentOptions } from '../../knowledge/rdf/parsing/document.js';
import type { Triple } from '../../knowledge/rdf/term.js';
import { FetchError } from './fetch-error.js';
import { dataInHtml, type HtmlData } from './html.js';
import type { HttpClient, WebResponse } from './http-client.js';

const CDATA = /(\/\*|\/\/)? ?(<!\[CDATA\[|\]\]>) ?(\*\/)?/g;

const FORMATS = new Map<string, RdfFormat | 'HTML'>([
  ['text/turtle', 'Turtle'],
  ['application/x-turtle', 'Turtle'],
  ['text/n3', 'Turtle'],
  ['text/plain', 'Turtle'],
  ['application/n-triples', 'N-Triples'],
  ['application/rdf+xml', 'RDF/XML'],
  ['application/xml', 'RDF/XML'],
  ['text/xml', 'RDF/XML'],
  ['application/ld+json', 'JSON-LD'],
  ['application/json', 'JSON-LD'],
  ['text/html', 'HTML'],
  ['application/xhtml+xml', 'HTML'],
]);

export const ACCEPT_RDF =
  'text/turtle, application/n-triples;q=0.9, application/rdf+xml;q=0.8, application/ld+json;q=0.7';
export const ACCEPT_PAGES = `${ACCEPT_RDF}, text/html;q=0.3, */*;q=0.1`;

/** It is read whole, and queries wait meanwhile. */
const MAX_JSON_LD = 2 ** 21;
const CONTEXTS_A_DOCUMENT = 8;
const CONTEXTS_KEPT = 32;

/** DBpedia has IRIs with quotes and other signs that Turtle forbids. */
const withLegalIris = (turtle: string) =>
  turtle.replace(/(?<=<)https?:[^<>\n]*(?=>)/g, (iri) => iri.replace(/[ "{}|^`]/g, encodeURIComponent));

function decode({ headers, body }: WebResponse): { type: string; text: string } {
  const { essence, params } = new MIMEType(headers['content-type'] ?? 'text/plain');
  return { type: essence, text: new TextDecoder(params.get('charset') ?? 'utf-8', { fatal: true }).decode(body) };
}

/** Turns an answer into triples. */
export class Reader {
  readonly #contexts = new Map<string, unknown>();

  constructor(private readonly client: HttpClient) {}

  /** `base` is the address of the document that stated them, which for a page may be one that it links to. */
  async read(
    response: WebResponse,
    blankScope: string,
    mayFollow = true,
  ): Promise<{ triples: Triple[]; base: string }> {
    try {
      const { type, text } = decode(response);
      const format = FORMATS.get(type);
      if (!format) throw new FetchError('lasting', `it is ${type}, which is not RDF`);
      const options = { base: response.url, blankScope, loadContext: this.#contextLoader() };
      if (format !== 'HTML') return { triples: await this.#parseLeniently(format, text, options), base: response.url };

      const page = dataInHtml(text);
      // Data that a page links to is made for machines, where its own blocks may only describe the site.
      const alternate = mayFollow
        ? page.alternates.find(({ type: linked }) => /rdf|turtle|triples|ld\+json/.test(linked))
        : undefined;
      const triples = await this.#parseBlocks(page, options);
      try {
        if (alternate)
          return await this.read(
            await this.client.get({ url: new URL(alternate.href, response.url).href, accept: ACCEPT_RDF }),
            blankScope,
            false,
          );
      } catch (error) {
        if (triples.length === 0 || !(error instanceof FetchError) || error.trouble !== 'lasting') throw error;
      }
      if (triples.length > 0) return { triples, base: response.url };
      throw new FetchError(
        'lasting',
        page.blocks.length > 0 ? 'it is a page whose JSON-LD is malformed' : 'it is a page without readable data',
      );
    } catch (error) {
      if (error instanceof FetchError) throw error;
      const place = error instanceof ParseError && error.line ? ` at line ${error.line}` : '';
      throw new FetchError('lasting', `it is malformed${place}: ${messageOf(error).slice(0, 200)}`);
    }
  }

  async #parseLeniently(format: RdfFormat, text: string, options: DocumentOptions): Promise<Triple[]> {
    try {
      return await this.#parse(format, text, options);
    } catch (error) {
      if (!(error instanceof ParseError) || format === 'RDF/XML' || format === 'JSON-LD') throw error;
      return this.#parse(format, withLegalIris(text), options);
    }
  }

  /** A broken block does not spoil the others. */
  async #parseBlocks({ blocks, base = '' }: HtmlData, options: DocumentOptions): Promise<Triple[]> {
    const found: Triple[][] = [];
    let room = this.client.limits.triples;
    for (const [n, block] of blocks.entries()) {
      const own = { ...options, base: new URL(base, options.base).href, blankScope: `${options.blankScope}:${n}` };
      found[n] = await this.#parse('JSON-LD', block.replace(CDATA, ''), own, room).catch((error: unknown) => {
        if (error instanceof FetchError) throw error;
        return [];
      });
      room -= found[n].length;
    }
    return found.flat();
  }

  async #parse(
    format: RdfFormat,
    text: string,
    options: DocumentOptions,
    room = this.client.limits.triples,
  ): Promise<Triple[]> {
    const { limits } = this.client;
    if (format === 'JSON-LD' && text.length > MAX_JSON_LD)
      throw new FetchError('lasting', 'it has over 2 MB of JSON-LD');
    const triples: Triple[] = [];
    // Prefixes and entities let a small document spell out a huge one.
    let characters = 0;
    for await (const parsed of readRdf(format, inPieces(text), options, false)) {
      if (parsed instanceof ParseError) throw parsed;
      for (const { subject, predicate, object } of parsed.quads) {
        characters += subject.length + predicate.length + object.length;
        if (triples.push({ subject, predicate, object }) > room)
          throw new FetchError('lasting', `it has over ${limits.triples} triples`);
        if (characters > 4 * limits.bytes) throw new FetchError('lasting', 'it is too large when written out');
      }
    }
    return triples;
  }

  #contextLoader(): (url: string) => Promise<unknown> {
    let left = CONTEXTS_A_DOCUMENT;
    return async (url) => {
      if (this.#contexts.has(url)) return this.#contexts.get(url);
      if (--left < 0) throw new Error('it names too many contexts');
      const { text } = decode(await this.client.get({ url, accept: 'application/ld+json, application/json;q=0.9' }));
      if (text.length > MAX_JSON_LD) throw new Error('its context is over 2 MB');
      if (this.#contexts.size === CONTEXTS_KEPT) this.#contexts.clear();
      return memo(this.#contexts, url, (): unknown => JSON.parse(text));
    };
  }
}
