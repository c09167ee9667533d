/**
 * - `unsent`: we may not ask, so there is nothing to remember.
 * - `resting`: we did not ask, since the host needs a break.
 * - `refused`: the host will not have us.
 * - `passing`: the source is busy or down, and another try may work at once.
 * - `slow`: the same, but another try would cost as much again.
 * - `heavy`: a query about fewer things may work.
 * - `lasting`: the answer is of no use.
 * - `gone`: the source has withdrawn the document.
 */
export type Trouble = 'unsent' | 'resting' | 'refused' | 'passing' | 'slow' | 'heavy' | 'lasting' | 'gone';

export class FetchError extends Error {
  constructor(
    readonly trouble: Trouble,
    message: string,
    /** In milliseconds, where the source said how long to stay away. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}
