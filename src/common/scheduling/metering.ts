import { SemrecError } from '../errors.js';
import { stopwatch } from './stopwatch.js';

/** Work is ended only once it has passed both, so that a busy machine or cold code refuses no ordinary request. */
export interface Budget {
  readonly steps: number;
  readonly milliseconds: number;
}

/** For one stretch, in which nobody else is answered. */
const TURN: Budget = { steps: 2_000_000, milliseconds: 60 };
/** For all turns of a request, with the indexes that are built for it. */
const TOTAL: Budget = { steps: 1_000_000_000, milliseconds: 3000 };
/** The clock is read once in this many steps. */
const STRIDE = 100_000;

let running: Meter | undefined;
let untilCheck = STRIDE;

/**
 * Counts work against the request that is being answered, and throws once that is over its budget. A step is one turn
 * of a tight loop over a typed array; a Map lookup or a small object is about 20. Without a meter, nothing happens.
 */
export function charge(steps: number): void {
  if ((untilCheck -= steps) < 0) settle();
}

function settle(): void {
  const steps = STRIDE - untilCheck;
  untilCheck = STRIDE;
  running?.spend(steps);
}

export const runningMeter = (): Meter | undefined => running;

function under<T>(meter: Meter | undefined, work: () => T): T {
  const outer = running;
  const left = untilCheck;
  running = meter;
  untilCheck = STRIDE;
  try {
    return work();
  } finally {
    running = outer;
    untilCheck = left;
  }
}

/** For work that all requests share, and that must not be left half done. Neither its steps nor its time count. */
export function unmetered<T>(work: () => T): T {
  const meter = running;
  if (!meter) return work();
  const elapsed = stopwatch();
  try {
    return under(undefined, work);
  } finally {
    meter.excuse(elapsed());
  }
}

const isOver = (budget: Budget, steps: number, milliseconds: number) =>
  steps > budget.steps && milliseconds > budget.milliseconds;

/** The work of one request, in turns. Reads are synchronous, so the meter that is running is theirs. */
export class Meter {
  /** How long the finished turns took. */
  milliseconds = 0;
  /** How much of this turn went into work that outlives the request. */
  sharedMilliseconds = 0;
  /** How long the answer of this turn has grown. */
  characters = 0;
  #earlierSteps = 0;
  #steps = 0;
  #stopwatch = () => 0;
  #excused = 0;
  #stop?: Error;

  /** Throws whatever stopped the work, even where the work caught it. */
  turn<T>(work: () => T): T {
    this.#earlierSteps += this.#steps;
    this.#steps = this.sharedMilliseconds = this.characters = this.#excused = 0;
    this.#stop = undefined;
    this.#stopwatch = stopwatch();
    try {
      return under(this, () => {
        const result = work();
        if (this.#stop) throw this.#stop;
        this.#steps += STRIDE - untilCheck;
        return result;
      });
    } finally {
      this.milliseconds += this.#stopwatch() - this.#excused;
    }
  }

  get isStopped(): boolean {
    return this.#stop !== undefined;
  }

  /** Ends the turn. Every later charge throws too. */
  stop(reason: Error): never {
    untilCheck = 0;
    throw (this.#stop ??= reason);
  }

  spend(steps: number): void {
    if (this.#stop) this.stop(this.#stop);
    this.#steps += steps;
    const elapsed = this.#stopwatch() - this.#excused;
    if (
      isOver(TURN, this.#steps, elapsed) ||
      isOver(TOTAL, this.#earlierSteps + this.#steps, this.milliseconds + elapsed)
    )
      this.stop(new SemrecError('LIMIT_EXCEEDED', 'The request takes too much work. Ask for less at a time.'));
  }

  excuse(milliseconds: number): void {
    this.#excused += milliseconds;
  }
}
