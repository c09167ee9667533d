import { setImmediate as nextTurn } from 'node:timers/promises';
import pLimit from 'p-limit';
import { addTo, inBatches, memo } from '../../common/collections.js';
import { SemrecError } from '../../common/errors.js';
import type { CachedDocument, Lookup } from '../../knowledge/definitions/document.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Answer, Base, DocumentCache } from './cache.js';
import type { FetchError } from './fetch-error.js';
import { asDocument, type Question } from './questions.js';
import type { Retriever } from './retrieval.js';
import { Route, routeKeyOf, type Traffic } from './route.js';

export interface Budget {
  readonly requests: number;
  readonly seconds: number;
}

export interface EnrichmentProgress {
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

export interface FetchReport {
  readonly fetched: number;
  readonly fromCache: number;
  /** Of those two, the ones that say nothing about what was asked. */
  readonly empty: number;
  /** Documents that the budget left no room for. */
  readonly postponed: number;
  readonly evicted: number;
  readonly failureCount: number;
  readonly failures: readonly { readonly url: string; readonly reason: string }[];
}

const LISTED_FAILURES = 1000;
/** Enough to keep several hosts busy. Each has its own, lower limit. */
const AT_ONCE = 16;
const BETWEEN_TURNS = 100;

function refusal({ url }: Question, { message }: FetchError): SemrecError {
  const advice = 'It may want a contact (--contact), or a key in its address. What was fetched is kept.';
  return new SemrecError('FETCH_FAILED', `Stopped, since ${new URL(url).host} refuses us: ${message}. ${advice}`);
}

/** One run's way to the cache. It asks for each document once, those that are missing first, and keeps count. */
export class Crawl {
  #progress = { stage: 'Starting', done: 0, total: 0 };
  readonly #answers = new Map<string, Answer>();
  readonly #postponed = new Map<string, CachedDocument | undefined>();
  readonly #stale: { readonly question: Question; readonly freshUntil: number }[] = [];
  readonly #otherFailures = new Map<string, string>();
  readonly #routes = new Map<string, Route>();
  #requestsLeft: number;
  #deadline?: number;
  #refusal?: SemrecError;

  constructor(
    readonly base: Base,
    private readonly cache: DocumentCache,
    private readonly retriever: Pick<Retriever, 'objectionTo'>,
    private readonly signal: AbortSignal,
    /** What the cache can answer costs nothing, so the next run goes on where this one stops. */
    private readonly budget: Budget,
  ) {
    this.#requestsLeft = budget.requests;
  }

  get graph(): Graph {
    return this.base.graph;
  }

  get progress(): EnrichmentProgress {
    return this.#progress;
  }

  get report(): FetchReport {
    const answers = [...this.#answers.values()];
    const count = (test: (answer: Answer) => unknown) => answers.filter(test).length;
    const failures = [
      ...Array.from(this.#otherFailures, ([url, reason]) => ({ url, reason })),
      ...answers.flatMap(({ document: { id, failure, copy } }) =>
        failure ? { url: id, reason: failure + (copy ? '; the earlier copy stays in use' : '') } : [],
      ),
    ];
    return {
      fetched: count(({ isNew }) => isNew),
      fromCache: count(({ isNew, document }) => !isNew && document.copy),
      empty: count(({ document }) => document.copy?.facts === 0 && document.lookup.type === 'description'),
      postponed: this.#postponed.size,
      evicted: answers.reduce((all, { evicted = 0 }) => all + evicted, 0),
      failureCount: failures.length,
      failures: failures.slice(0, LISTED_FAILURES),
    };
  }

  noteFailure(url: string, reason: string): void {
    this.#otherFailures.set(url, reason);
  }

  /** Does a stage's work, a few at a time, and lets queries in between. */
  async each<T>(stage: string, elements: readonly T[], work: (element: T) => unknown): Promise<void> {
    const progress = (this.#progress = { stage, done: 0, total: elements.length });
    for (const batch of inBatches(elements, BETWEEN_TURNS)) {
      await nextTurn();
      this.signal.throwIfAborted();
      await Promise.all(batch.map(work));
      progress.done += batch.length;
    }
  }

  /** The documents, in the order of the lookups. One is undefined where the budget has run out and there is no copy. */
  async fetch(stage: string, lookups: readonly Lookup[], isBudgeted = false): Promise<(CachedDocument | undefined)[]> {
    const ids: string[] = [];
    const missing = new Map<string, Question>();
    await this.each(stage, lookups, (lookup) => {
      const question = this.cache.questionFor(lookup);
      const { id } = question;
      ids.push(id);
      if (this.#answers.has(id)) return;
      const document = this.cache.answered(question);
      if (!document) return void missing.set(id, question);
      this.#answers.set(id, { document, isNew: false });
      if (this.cache.isStale(document)) this.#stale.push({ question, freshUntil: document.freshUntil });
    });
    for (const question of await this.#ask(stage, [...missing.values()], isBudgeted))
      this.#postponed.set(question.id, this.cache.held(question));
    return ids.map((id) => this.#answers.get(id)?.document ?? this.#postponed.get(id));
  }

  /** Spends the rest of the budget on the stale copies that the run used, the oldest first. Tells whether any changed. */
  async renewStale(): Promise<boolean> {
    const stale = this.#stale.splice(0).sort((a, b) => a.freshUntil - b.freshUntil);
    const questions = stale.map(({ question }) => question);
    await this.#ask('Renewing', questions, true);
    return questions.map(({ id }) => this.#answers.get(id)).some((answer) => answer?.isNew || answer?.document.isGone);
  }

  /** Asks the sources even for what is fresh. */
  async refresh(lookups: readonly Lookup[]): Promise<void> {
    const questions = new Map<string, Question>();
    await this.each('Refreshing', lookups, (lookup) => {
      const question = this.cache.questionFor(lookup);
      questions.set(question.id, question);
    });
    await this.#ask('Refreshing', [...questions.values()], false);
  }

  /** Asks as many questions as the budget allows, and gives the rest. */
  async #ask(stage: string, questions: readonly Question[], isBudgeted: boolean): Promise<Question[]> {
    const allowed = isBudgeted ? questions.slice(0, this.#requestsLeft) : questions;
    if (isBudgeted) this.#requestsLeft -= allowed.length;
    const deadline = isBudgeted ? (this.#deadline ??= Date.now() + 1000 * this.budget.seconds) : Infinity;
    this.#progress = { stage, done: 0, total: allowed.length };
    const fallbacks: Question[] = [];
    const traffic: Traffic = {
      mayGoOn: () => !this.#refusal && !this.signal.aborted && Date.now() <= deadline,
      ask: async (batch) => (await this.cache.ask(batch)).forEach((answer) => this.#note(answer)),
      fail: async (question, error) => {
        const fallback = question.query && error.trouble !== 'unsent' && asDocument(question);
        if (error.trouble === 'refused' && question.source) this.#refusal ??= refusal(question, error);
        else if (fallback) fallbacks.push(fallback);
        else this.#note(await this.cache.noteFailure(question, error));
      },
    };
    const left = [...(await this.#send(allowed, traffic)), ...(await this.#send(fallbacks, traffic))];
    this.signal.throwIfAborted();
    if (this.#refusal) throw this.#refusal;
    return [...left, ...questions.slice(allowed.length)];
  }

  async #send(questions: readonly Question[], traffic: Traffic): Promise<Question[]> {
    const byRoute = new Map<string, Question[]>();
    for (const question of questions) {
      const objection = this.retriever.objectionTo(question);
      if (objection) await traffic.fail(question, objection);
      else addTo(byRoute, routeKeyOf(question), question);
    }
    const left = await pLimit(AT_ONCE).map(byRoute, ([key, some]) =>
      memo(this.#routes, key, () => new Route()).send(some, traffic),
    );
    return left.flat();
  }

  #note(answer: Answer): void {
    this.#answers.set(answer.document.id, answer);
    this.#postponed.delete(answer.document.id);
    this.#progress.done++;
  }
}
