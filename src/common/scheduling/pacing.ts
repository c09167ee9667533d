import { setImmediate as nextTurn } from 'node:timers/promises';
import { runningMeter, unmetered, type Meter } from './metering.js';

/** Long work, which yields wherever it could be interrupted. It is written once, and run in any of the ways below. */
export type Work<T = void> = Generator<void, T, void>;

const SLICE_MS = 1;
const SHARED_MS_A_TURN = 10;
const STRIDE = 64;

/** No budget ends it, since what it leaves half done would be begun again by the next request. */
export const atOnce = <T>(work: Work<T>): T =>
  unmetered(() => {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
    }
  });

function slice<T>(work: Work<T>, milliseconds: number): IteratorResult<void, T> {
  const until = performance.now() + milliseconds;
  for (;;) {
    const step = work.next();
    if (step.done || performance.now() >= until) return step;
  }
}

/** Lets requests be answered in between. */
export async function paced<T>(work: Work<T>): Promise<T> {
  for (;;) {
    const step = unmetered(() => slice(work, SLICE_MS));
    if (step.done) return step.value;
    await nextTurn();
  }
}

/** The first immediate may come in this very pass of the event loop, before it has looked at its sockets again. */
const afterOthers = (): Promise<void> => nextTurn().then(() => nextTurn());

class Postponed extends Error {
  constructor(readonly work: Work) {
    super('A read waits for shared work');
  }
}

/**
 * For work that a read needs and that outlives it, and which keeps its progress if it is abandoned. Where it would
 * hold others up, a metered read is broken off, and `inTurns` runs it again once the work is done.
 */
export function beforeReading(work: Work): void {
  const meter = runningMeter();
  if (!meter) return atOnce(work);
  const started = performance.now();
  const { done } = slice(work, SHARED_MS_A_TURN - meter.sharedMilliseconds);
  meter.sharedMilliseconds += performance.now() - started;
  if (!done) meter.stop(new Postponed(work));
}

/** Runs a read, which must change nothing, under a meter. Others go first, since checking the request took time too. */
export async function inTurns<T>(meter: Meter, read: () => T): Promise<T> {
  await afterOthers();
  for (;;) {
    try {
      return meter.turn(read);
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      await afterOthers();
      while (!meter.turn(() => slice(error.work, SLICE_MS)).done) await nextTurn();
    }
  }
}

export function* forEach<T>(elements: Iterable<T>, visit: (element: T) => unknown): Work {
  let count = 0;
  for (const element of elements) {
    visit(element);
    if (++count % STRIDE === 0) yield;
  }
}

export function* countWhere<T>(elements: Iterable<T>, holds: (element: T) => unknown): Work<number> {
  let count = 0;
  yield* forEach(elements, (element) => holds(element) && count++);
  return count;
}
