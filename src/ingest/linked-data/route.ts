import { FetchError } from './fetch-error.js';
import type { Question } from './questions.js';

const FAILURES_WHEN_CLOSED = 3;
const GROWTH = 1.1;
/** As many as any host is sent at once. */
const DOCUMENTS_AT_ONCE = 4;

export interface Traffic {
  /** Sends one request for these questions, and throws a FetchError where it fails. */
  ask(questions: readonly Question[]): Promise<void>;
  fail(question: Question, error: FetchError): Promise<void>;
  mayGoOn(): boolean;
}

/** Questions take the same route where they share an endpoint and a template, or else a host. */
export const routeKeyOf = ({ url, query }: Question): string =>
  query ? `${url} ${query.template}` : new URL(url).host;

/** One run's way to a template or a host. It learns how much fits in a query, and closes once asking is in vain. */
export class Route {
  #size = Infinity;
  #failures = 0;
  #closedBy?: FetchError;

  /** Asks the questions in batches while it may, and gives those that it did not come to. */
  async send(questions: readonly Question[], traffic: Traffic): Promise<Question[]> {
    const waiting = questions.toReversed();
    const hasWork = () => waiting.length > 0 && traffic.mayGoOn();
    const work = async () => {
      while (hasWork()) await this.#sendNext(waiting, traffic);
    };
    // The first goes alone, which shows whether we are welcome.
    if (hasWork()) await this.#sendNext(waiting, traffic);
    await Promise.all(Array.from({ length: questions[0].query ? 1 : DOCUMENTS_AT_ONCE }, work));
    return waiting;
  }

  async #sendNext(waiting: Question[], traffic: Traffic): Promise<void> {
    const { query } = waiting[0];
    const batch = waiting.splice(-Math.min(this.#size, query?.room ?? 1)).reverse();
    try {
      if (this.#closedBy) throw this.#closedBy;
      await traffic.ask(batch);
      this.#failures = 0;
      this.#size = Math.ceil(this.#size * GROWTH);
    } catch (error) {
      if (!(error instanceof FetchError)) throw error;
      if (!this.#closedBy && batch.length > 1 && ['heavy', 'slow', 'lasting'].includes(error.trouble)) {
        this.#size = Math.ceil(batch.length / 2);
        waiting.push(...batch.reverse());
        return;
      }
      // A host that lacks some documents may well have the rest.
      if ((query || error.trouble === 'refused') && ++this.#failures === FAILURES_WHEN_CLOSED)
        this.#closedBy = error.trouble === 'unsent' ? error : new FetchError('resting', error.message);
      await Promise.all(batch.map((question) => traffic.fail(question, error)));
    }
  }
}
