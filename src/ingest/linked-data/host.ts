import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { FetchError } from './fetch-error.js';

export interface Manners {
  readonly atOnce: number;
  readonly millisecondsApart: number;
}

const BACKOFF_MS = [250, 1000];
/** Rather than wait longer for a host, a run reports it and goes on. */
const LONGEST_WAIT_MS = 60_000;
const FAILURES_WHEN_DOWN = 6;
const REST_WHEN_DOWN_MS = 10_000;

/** Keeps the requests to one host few, spaced, and away while it asks for that or seems to be down. */
export class Host {
  readonly #limit: LimitFunction;
  #nextAt = 0;
  #failures = 0;
  #lastFailure = { at: 0, message: '' };

  constructor(private readonly manners: Manners) {
    this.#limit = pLimit(manners.atOnce);
  }

  async send<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (let tries = 0; ; tries++) {
      try {
        return await this.#limit(() => this.#inTurn(attempt, signal));
      } catch (error) {
        if (!(error instanceof FetchError) || (error.trouble !== 'passing' && error.trouble !== 'slow')) throw error;
        if (error.trouble === 'slow' || tries === BACKOFF_MS.length || (error.retryAfter ?? 0) > LONGEST_WAIT_MS) {
          this.#failures++;
          this.#lastFailure = { at: Date.now(), message: error.message };
          throw error;
        }
        await sleep(BACKOFF_MS[tries], undefined, { signal });
      }
    }
  }

  async #inTurn<T>(attempt: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (this.#failures >= FAILURES_WHEN_DOWN && Date.now() < this.#lastFailure.at + REST_WHEN_DOWN_MS) {
      throw new FetchError('resting', `its host seems to be down: ${this.#lastFailure.message}`);
    }
    while (this.#nextAt > Date.now()) {
      if (this.#nextAt > Date.now() + LONGEST_WAIT_MS) {
        throw new FetchError('resting', `its host asked us to stay away until ${new Date(this.#nextAt).toISOString()}`);
      }
      await sleep(this.#nextAt - Date.now(), undefined, { signal });
    }
    this.#nextAt = Date.now() + this.manners.millisecondsApart;
    try {
      const result = await attempt();
      this.#failures = 0;
      return result;
    } catch (error) {
      if (error instanceof FetchError) this.#nextAt = Math.max(this.#nextAt, Date.now() + (error.retryAfter ?? 0));
      throw error;
    }
  }
}
