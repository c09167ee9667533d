import CachePolicy from 'http-cache-semantics';
import { createHash } from 'node:crypto';
import { sum } from '../../common/collections.js';
import { DAY_MS } from '../../common/time.js';
import type { Copy } from '../../knowledge/definitions/document.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

import type { Triple } from '../../knowledge/rdf/term.js';

import { admit, type Admitted } from './admission.js';
import { hitsOf, partsOf, translated } from './answers.js';
import { FetchError } from './fetch-error.js';
import type { HttpClient, WebResponse } from './http-client.js';
import { languagesIn, requestFor, type Question } from './questions.js';
import { ACCEPT_PAGES, ACCEPT_RDF, Reader } from './reader.js';

/** For a source that does not say how long its answer holds. */
const USUAL_LIFETIME_MS = DAY_MS;
/** An endpoint's headers speak of its own caches, such as Wikidata's five minutes, and not of how soon facts change. */
const LEAST_LIFETIME_AT_SOURCE_MS = 30 * DAY_MS;

/** RFC 9111, as a private cache. A 304 that says nothing leaves the lifetime as it was. */
function lifetimeOf({ headers }: WebResponse, usual = USUAL_LIFETIME_MS): number {
  const saysHowLong =
    /max-age|no-cache|no-store/i.test(`${headers['cache-control']} ${headers.pragma}`) || headers.expires !== undefined;
  if (!saysHowLong) return usual;
  const policy = new CachePolicy({ headers: {} }, { status: 200, headers: { ...headers } }, { shared: false });
  return 1000 * Math.max(0, policy.maxAge() - policy.age()) || 0;
}

/** Virtuoso, which serves DBpedia, answers with a success even where it stopped at its limit of rows or of time. */
const isCutShort = ({ status, headers }: WebResponse) =>
  status === 206 || headers['x-sparql-maxrows'] !== undefined || headers['x-sql-state'] === 'S1TAT';

/**
 * A CONSTRUCT it even cuts without a word, one triple past its limit, which is 10,000 at DBpedia. To split a query
 * in vain costs little, so there any round number will do.
 */
const isAtLimit = (triples: number, questions: number) => triples > 1 && triples % (questions > 1 ? 500 : 10_000) <= 1;

const cutShort = () => new FetchError('slow', 'the endpoint cut its answer short');

export const isOurs = ({ items, users }: Graph, node: Node): boolean => items.has(node) || users.has(node);

export interface Retrieved {
  readonly copy: Copy;
  /** Absent where the source says that the copy which we hold is still good. */
  readonly facts?: Triple[];
}

const blankScopeOf = ({ id }: Question) => `web-${createHash('sha256').update(id).digest('hex').slice(0, 16)}`;

/** Sends one request, and reads its answer. */
export class Retriever {
  readonly #reader: Reader;

  constructor(
    private readonly client: HttpClient,
    private readonly base: { readonly graph: Graph },
  ) {
    this.#reader = new Reader(client);
  }

  /** The questions share a template, or there is just one, whose earlier answer may be `held`. */
  async retrieve(questions: readonly Question[], held: Copy | undefined, now: number): Promise<Retrieved[]> {
    const [{ source }] = questions;
    const request = requestFor(questions);
    // An endpoint's URL holds the whole query, so a copy keeps only the document's id.
    const copy = held && source ? { ...held, url: request.url } : held;
    const response = await this.client.get({ ...request, copy, accept: source ? ACCEPT_RDF : ACCEPT_PAGES });
    const lifetime = Math.max(
      lifetimeOf(response, response.status === 304 ? held?.lifetime : undefined),
      source ? LEAST_LIFETIME_AT_SOURCE_MS : 0,
    );
    if (held && response.status === 304) return [{ copy: { ...held, fetchedAt: now, lifetime } }];
    if (isCutShort(response)) throw cutShort();

    const { etag, 'last-modified': lastModified, 'cache-control': rules = '' } = response.headers;
    return (await this.#read(questions, response)).map(({ facts, ...rest }, n) => ({
      facts,
      copy: {
        url: source ? questions[n].id : response.url,
        fetchedAt: now,
        lifetime,
        ...(/no-store/i.test(rules) || questions.length > 1 ? {} : { etag, lastModified }),
        facts: facts.length,
        bytes: sum(facts.map(({ subject, predicate, object }) => Buffer.byteLength(subject + predicate + object))),
        ...rest,
      },
    }));
  }

  /** Why this may not be asked, if it may not. */
  objectionTo({ lookup, source, url }: Question): FetchError | undefined {
    const { allowed } = this.client;
    if (!source || allowed.has(new URL(url))) return undefined;
    const iris = 'about' in lookup ? [lookup.about] : 'class' in lookup ? lookup.class.split(' ') : [];
    const secret = iris.find((iri) => !allowed.isPublic(iri));
    return secret
      ? new FetchError('unsent', `${secret} is private, and ${source.name} is a public endpoint`)
      : undefined;
  }

  async #read(questions: readonly Question[], response: WebResponse): Promise<(Admitted & Pick<Copy, 'hits'>)[]> {
    const [first] = questions;
    const blankScope = blankScopeOf(first);
    const { triples, base } = await this.#reader.read(response, blankScope);
    if (first.query && isAtLimit(triples.length, questions.length)) throw cutShort();
    const lookups = questions.flatMap(({ lookup }) => ('about' in lookup ? lookup : []));
    if (lookups.length === 0) return hitsOf(triples, questions).map((hits) => ({ facts: [], claims: {}, hits }));

    const { graph } = this.base;
    const erased = graph.tables.bookkeeping.section('erased');
    const parts = partsOf(
      translated(triples, first, languagesIn(graph.settings)),
      lookups.map(({ about }) => about),
    );
    return lookups.map((lookup, n) =>
      admit(parts[n], {
        about: lookup.about,
        as: (lookup.type === 'description' && lookup.as) || lookup.about,
        blankScope,
        page: first.source ? undefined : { ...response, url: base },
        isOurs: (name) => isOurs(graph, graph.nodeOf(name)),
        isErased: (name) => erased.size > 0 && erased.has(erasureMarker(name)) && !graph.users.has(graph.nodeOf(name)),
      }),
    );
  }
}
