import { SemrecError } from '../errors.js';

// A read is synchronous, so the deadline that is in force on a thread is that of the read which is running.

/** In milliseconds from the start of a read. */
export interface TimeLimits {
  /** From then on, lists make do with the evidence that they have. */
  readonly soft: number;
  /** Then the read is ended. */
  readonly hard: number;
}

export class Deadline {
  /** Whether some list has been cut short. */
  hasHurried = false;
  /** Why the read was ended. Whoever catches that must not go on as if nothing had happened. */
  refusal?: SemrecError;
  #start = performance.now();

  constructor(private readonly limits: TimeLimits) {}

  /** Without the time that went into shared work. */
  get milliseconds(): number {
    return performance.now() - this.#start;
  }

  get isOverdue(): boolean {
    return (this.hasHurried ||= this.milliseconds > this.limits.soft);
  }

  check(): void {
    if (this.refusal || this.milliseconds > this.limits.hard)
      this.refuse('The request takes too long. Ask for less at a time.');
  }

  refuse(message: string): never {
    throw (this.refusal ??= new SemrecError('LIMIT_EXCEEDED', message));
  }

  postpone(milliseconds: number): void {
    this.#start += milliseconds;
  }
}

let current: Deadline | undefined;

export function within<T>(deadline: Deadline | undefined, read: () => T): T {
  const outer = current;
  current = deadline;
  try {
    return read();
  } finally {
    current = outer;
  }
}

/** Whether to leave out what would only make the answer better. It reads the clock, so ask once for a larger step. */
export const isOverdue = (): boolean => current?.isOverdue ?? false;

/** Ends a read that is far past its time. It belongs in loops whose length a caller can drive up. */
export const checkTime = (): void => current?.check();

/** For work that all requests share, such as building an index. No deadline ends it, or counts its time. */
export function excused<T>(work: () => T): T {
  const deadline = current;
  if (!deadline) return work();
  const start = performance.now();
  try {
    return within(undefined, work);
  } finally {
    deadline.postpone(performance.now() - start);
  }
}
