import type * as RDF from '@rdfjs/types';
import { termToId, type Term as N3Term } from 'n3';
import { Readable } from 'node:stream';
import type { MessagePort } from 'node:worker_threads';
import { toRdfJs } from '../../knowledge/rdf/n-quads.js';
import type { Pattern } from './matching.js';
import type { IndexReply, IndexRequest } from './messages.js';

type Place = RDF.Term | null | undefined;

function patternOf(places: readonly Place[]): Pattern {
  const [subject, predicate, object, graph] = places.map((term) =>
    !term || term.termType === 'Variable' ? undefined : termToId(term as N3Term),
  );
  return { subject, predicate, object, graph };
}

/** The index as an RDF/JS source, seen from another thread. */
export class IndexSource implements RDF.Source {
  readonly #waiting: ((reply: IndexReply) => void)[] = [];
  #cursors = 0;

  constructor(private readonly port: MessagePort) {
    port.on('message', (reply: IndexReply) => this.#waiting.shift()?.(reply));
  }

  match(...places: Place[]): RDF.Stream {
    return Readable.from(this.#quads(patternOf(places)));
  }

  async countQuads(...places: Place[]): Promise<number> {
    return (await this.#ask({ pattern: patternOf(places) })).count;
  }

  async *#quads(pattern: Pattern): AsyncGenerator<RDF.Quad> {
    // Several sources may state one triple, which is in their union once.
    const seen = new Set<string>();
    for (let cursor = ++this.#cursors, isLast = false; !isLast;) {
      const reply = await this.#ask({ pattern, cursor });
      isLast = reply.isLast;
      for (const quad of reply.quads) {
        const known = seen.size;
        if (pattern.graph !== '' || seen.add(`${quad.subject} ${quad.predicate} ${quad.object}`).size > known)
          yield toRdfJs(quad);
      }
    }
  }

  #ask(request: IndexRequest): Promise<IndexReply> {
    this.port.postMessage(request);
    return new Promise((resolve) => this.#waiting.push(resolve));
  }
}
