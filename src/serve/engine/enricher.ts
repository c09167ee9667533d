import { setImmediate as nextTurn } from 'node:timers/promises';
import { at, quoted, SemrecError } from '../../common/errors.js';
import { paced } from '../../common/scheduling/pacing.js';
import type { Base } from '../../ingest/linked-data/cache.js';
import type { Budget, Crawl, EnrichmentProgress } from '../../ingest/linked-data/crawl.js';
import type { Forecast } from '../../ingest/linked-data/forecast.js';
import type { Subjects } from '../../ingest/linked-data/linker.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import type { MatchStatus } from '../../knowledge/definitions/match.js';
import type { Bookkeeping } from '../../knowledge/definitions/settings/bookkeeping.js';
import { isHttp } from '../../knowledge/definitions/web-source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { findDocuments, listDocuments, type DocumentView } from '../../recommend/queries/documents.js';
import { gainsOf, watchReasons, type Example, type Gains } from '../../recommend/queries/gains.js';
import { listMatches, matchesOf, type MatchView } from '../../recommend/queries/matches.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';
import type { Page, PageRequest } from '../../recommend/results/paging.js';

import type { WebOptions } from '../../ingest/linked-data/options.js';
import type { Assignment, Enriched, Web } from '../../ingest/linked-data/web.js';

export interface EnrichRequest extends Partial<Assignment> {
  /** By default, every item and user. */
  readonly ids?: readonly string[];
}

export interface EnrichResult extends Omit<Enriched, 'sought'> {
  readonly matches: readonly MatchView[];
  readonly gains: Gains;
  readonly example?: Example;
}

export const USUAL_ASSIGNMENT = { depth: 2, requests: 20_000, seconds: 3600 };
export const MAX_ENRICH_DEPTH = 6;
const MAX_IDS = 100_000;

const IN_BACKGROUND = { depth: 2, requests: 200, seconds: 120 };
const MOST_WAITING = 1000;
const MOST_REMEMBERED = 100_000;

function subjectsOf(graph: Graph, ids?: readonly string[]): Subjects {
  if (!ids) return { items: [...graph.items.sorted], users: [...graph.users.sorted], topics: [] };
  checkCount('the length of ids', ids.length, MAX_IDS);
  const nodes = ids.flatMap((id, n) =>
    at(`ids[${n}]`, () => {
      const term = graph.ids.anyTerm(id, ['item', 'user', 'resource']);
      if (!isHttp(term) && !graph.tables.mentions(graph.terms.find(term)))
        throw new SemrecError('NOT_FOUND', `${quoted(id)} is neither known nor an http IRI`);
      return graph.aliases.representatives(graph.terms.intern(term));
    }),
  );
  const among = (test: (node: Node) => boolean) => [...new Set(nodes)].filter(test);
  return {
    items: among((node) => graph.items.has(node)),
    users: among((node) => graph.users.has(node)),
    topics: among((node) => !graph.items.has(node) && !graph.users.has(node)),
  };
}

function assignmentOf(request: EnrichRequest): Assignment {
  const {
    depth = USUAL_ASSIGNMENT.depth,
    requests = USUAL_ASSIGNMENT.requests,
    seconds = USUAL_ASSIGNMENT.seconds,
  } = request;
  return {
    match: request.match,
    depth: checkCount('depth', depth, MAX_ENRICH_DEPTH),
    requests: checkCount('requests', requests, Infinity),
    seconds: checkCount('seconds', seconds, Infinity),
  };
}

/** Runs enrichment, when asked and in the background. */
export class Enricher {
  #web?: Promise<Web>;
  readonly #runs = new Map<Crawl, Promise<unknown>>();
  #onFailure?: (error: unknown) => void;
  readonly #waiting = new Set<string>();
  readonly #noticed = new Set<string>();
  #background?: Promise<void>;

  constructor(
    private readonly base: Base,
    private readonly trainer: { readonly recommender: Recommender },
    private readonly options: WebOptions,
    private readonly clock: () => number,
  ) {}

  /** Of the oldest run under way. */
  get progress(): EnrichmentProgress | undefined {
    return [...this.#runs.keys()].at(0)?.progress;
  }

  async enrich(request: EnrichRequest): Promise<EnrichResult> {
    const [assignment, subjects] = [assignmentOf(request), subjectsOf(this.base.graph, request.ids)];
    const now = () => ({ graph: this.base.graph, recommender: this.trainer.recommender });
    const example = watchReasons(now, subjects.items);
    const outcome = await this.#run(assignment, (web, crawl) => web.enrich(crawl, subjects, assignment));
    return { ...(await this.#resultOf(outcome, subjects.items)), example: example() };
  }

  async forecast(request: EnrichRequest): Promise<Forecast> {
    return paced((await this.#opened()).forecast(subjectsOf(this.base.graph, request.ids), assignmentOf(request)));
  }

  /** By default, all of them. */
  async refresh(urls?: readonly string[]): Promise<EnrichResult> {
    const documents = findDocuments(this.base.graph, this.#bookkeeping, urls);
    const outcome = await this.#run(USUAL_ASSIGNMENT, (web, crawl) => web.refresh(crawl, documents));
    return this.#resultOf(outcome, [...this.base.graph.items]);
  }

  documents(request: PageRequest & { search?: string }): Page<DocumentView> {
    return listDocuments(this.#bookkeeping, request);
  }

  matches(request: PageRequest & { status?: MatchStatus }): Page<MatchView> {
    return listMatches(this.base.graph, this.#bookkeeping, request);
  }

  enrichInBackground(onFailure: (error: unknown) => void): void {
    this.#onFailure = onFailure;
  }

  /** Has these IRIs looked up later, where that is switched on. It never waits. */
  notice(ids: () => readonly string[]): void {
    if (!this.#onFailure) return;
    if (this.#noticed.size > MOST_REMEMBERED) this.#noticed.clear();
    for (const id of ids()) if (!this.#noticed.has(id) && this.#waiting.size < MOST_WAITING) this.#waiting.add(id);
    if (this.#waiting.size > 0) this.#background ??= this.#catchUp();
  }

  async stop(): Promise<void> {
    this.#onFailure = undefined;
    await (await this.#web)?.close();
    await Promise.allSettled([...this.#runs.values(), this.#background]);
  }

  async #catchUp(): Promise<void> {
    await nextTurn();
    while (this.#onFailure && this.#waiting.size > 0) {
      const { tables, terms } = this.base.graph;
      const ids = [...this.#waiting].filter((id) => isHttp(id) || tables.mentions(terms.find(id)));
      for (const id of this.#waiting) if (isHttp(id)) this.#noticed.add(id);
      this.#waiting.clear();
      await this.#run(IN_BACKGROUND, (web, crawl) =>
        web.enrich(crawl, subjectsOf(this.base.graph, ids), IN_BACKGROUND),
      ).catch((error: unknown) => this.#onFailure?.(error));
    }
    this.#background = undefined;
  }

  get #bookkeeping(): Bookkeeping {
    return this.base.graph.tables.bookkeeping;
  }

  /** The HTTP client takes longer to load than most commands take to run. */
  #opened(): Promise<Web> {
    return (this.#web ??= import('../../ingest/linked-data/web.js').then(
      ({ Web }) => new Web(this.base, this.options, this.clock),
    ));
  }

  async #run(budget: Budget, work: (web: Web, crawl: Crawl) => Promise<Enriched>): Promise<Enriched> {
    const web = await this.#opened();
    const crawl = web.crawl(budget);
    const running = work(web, crawl).finally(() => this.#runs.delete(crawl));
    this.#runs.set(crawl, running);
    return running;
  }

  async #resultOf({ sought, ...report }: Enriched, items: readonly Node[]): Promise<EnrichResult> {
    const gains = await paced(gainsOf(this.base.graph, items));
    return { ...report, gains, matches: matchesOf(this.base.graph, this.#bookkeeping, sought) };
  }
}
