import { setImmediate as nextTurn } from 'node:timers/promises';
import { checkTime, excused } from './deadline.js';

/** Long work, which yields wherever it could be interrupted. It is written once, and run in any of the ways below. */
export type Work<T = void> = Generator<void, T, void>;

const SLICE_MS = 1;
const STRIDE = 64;

function slice<T>(work: Work<T>, milliseconds: number): IteratorResult<void, T> {
  const until = performance.now() + milliseconds;
  for (;;) {
    const step = work.next();
    if (step.done || performance.now() >= until) return step;
  }
}

/** No deadline ends it, since what it leaves half done would be begun again by the next request. */
export const atOnce = <T>(work: Work<T>): T =>
  excused(() => {
    for (;;) {
      const step = work.next();
      if (step.done) return step.value;
    }
  });

/** For work that a caller can make long, and that keeps its progress if the read is ended. */
export function whileTimeLasts(work: Work): void {
  while (!slice(work, SLICE_MS).done) checkTime();
}

/** Lets requests be answered in between. */
export async function paced<T>(work: Work<T>): Promise<T> {
  for (;;) {
    const step = slice(work, SLICE_MS);
    if (step.done) return step.value;
    await nextTurn();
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
