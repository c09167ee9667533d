import { setMaxListeners } from 'node:events';
import { sum } from '../../common/collections.js';
import { badInput, SemrecError } from '../../common/errors.js';
import type { Work } from '../../common/scheduling/pacing.js';
import type { CachedDocument } from '../../knowledge/definitions/document.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { DocumentCache, type Base } from './cache.js';
import { Crawl, type Budget, type FetchReport } from './crawl.js';
import { forecast, type Forecast } from './forecast.js';
import { HttpClient } from './http-client.js';
import { link, type Subjects } from './linker.js';
import { matchItems, type Matching } from './matching/matcher.js';
import type { WebOptions } from './options.js';
import { ITEM_PROFILER, profile, USER_PROFILER } from './profiler.js';
import { sourceNamed } from './questions.js';
import { Retriever } from './retrieval.js';

export interface Assignment extends Budget {
  readonly depth: number;
  /** The name of the source at which to match items by name. Without one, all are asked for identifiers. */
  readonly match?: string;
}

export interface Enriched extends FetchReport {
  readonly linksKept: number;
  /** The items that had no link, and were looked for. */
  readonly sought: readonly Node[];
}

const USERS = { stage: 'Profiling users', setup: USER_PROFILER };
const ITEMS = { stage: 'Profiling items', setup: ITEM_PROFILER };

/** The way to the Web of Data, for one knowledge base. */
export class Web {
  readonly #stopping = new AbortController();
  readonly #client: HttpClient;
  readonly #retriever: Retriever;
  readonly #cache: DocumentCache;

  constructor(
    private readonly base: Base,
    options: WebOptions,
    clock: () => number,
  ) {
    setMaxListeners(0, this.#stopping.signal);
    this.#client = new HttpClient(options, this.#stopping.signal, () => base.graph.settings.get('contact'));
    this.#retriever = new Retriever(this.#client, base);
    this.#cache = new DocumentCache(base, this.#retriever, clock);
  }

  crawl(budget: Budget = { requests: 0, seconds: 0 }): Crawl {
    return new Crawl(this.base, this.#cache, this.#retriever, this.#stopping.signal, budget);
  }

  forecast(subjects: Subjects, assignment: Assignment): Work<Forecast> {
    const plan = { ...assignment, matchings: this.#matchingsFor(assignment) };
    return forecast(this.base.graph, { cache: this.#cache, client: this.#client }, subjects, plan);
  }

  /** What is stale is renewed last, so that a run gets to its end however soon its documents expire. */
  async enrich(crawl: Crawl, subjects: Subjects, assignment: Assignment): Promise<Enriched> {
    const passes = [await this.#pass(crawl, subjects, assignment)];
    if (await crawl.renewStale()) passes.push(await this.#pass(crawl, subjects, assignment));
    return {
      ...crawl.report,
      linksKept: sum(passes.map(({ linksKept }) => linksKept)),
      sought: [...new Set(passes.flatMap(({ sought }) => sought))],
    };
  }

  /** Asks for these documents again. Users' interests follow their profiles. */
  async refresh(crawl: Crawl, documents: readonly CachedDocument[]): Promise<Enriched> {
    await crawl.refresh(documents.map(({ lookup }) => lookup));
    await profile(this.crawl(), [...crawl.graph.users], { ...USERS, followsSameAs: true, isBudgeted: true });
    return { ...crawl.report, linksKept: 0, sought: [] };
  }

  async close(): Promise<void> {
    this.#stopping.abort(new SemrecError('FETCH_FAILED', 'Enrichment was stopped. Run it again to go on.'));
    await this.#client.close();
  }

  #matchingsFor({ match }: Assignment): Matching[] {
    const sources = this.base.graph.settings.get('webSources');
    if (match === undefined) return sources.map((source) => ({ source, byName: false }));
    const source = sourceNamed(sources, match);
    if (!source.endpoint) throw badInput(`match: ${source.name} has no endpoint to search`);
    return [{ source, byName: true }];
  }

  /** The subjects' own descriptions are always fetched. The budget is for all that lies beyond them. */
  async #pass(
    crawl: Crawl,
    subjects: Subjects,
    assignment: Assignment,
  ): Promise<Pick<Enriched, 'linksKept' | 'sought'>> {
    const { items, users, topics } = subjects;
    const sought: Node[][] = [];
    for (const matching of this.#matchingsFor(assignment)) sought.push(await matchItems(crawl, matching, items));
    const own = { followsSameAs: assignment.depth > 0, isBudgeted: false };
    await profile(crawl, users, { ...USERS, ...own });
    await profile(crawl, [...items, ...topics], { ...ITEMS, ...own });
    return { sought: sought.flat(), linksKept: await link(crawl, subjects, assignment.depth) };
  }
}
