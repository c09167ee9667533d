import { existsSync, openSync, readSync } from 'node:fs';

/** Linux counts a thread's nanoseconds here, and brings them up to date once a tick. */
const THREAD_STATISTICS = '/proc/thread-self/schedstat';
const TICK_MS = 4;

function threadClock(): (() => number) | undefined {
  if (!existsSync(THREAD_STATISTICS)) return undefined;
  const file = openSync(THREAD_STATISTICS, 'r');
  const text = Buffer.alloc(64);
  const read = () => parseInt(text.toString('latin1', 0, readSync(file, text, 0, text.length, 0))) / 1e6;
  // A kernel that keeps no such statistics gives zero.
  return read() > 0 ? read : undefined;
}

/** It counts the compiler's, the garbage collector's and training's threads too. */
function processTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const processorTime = threadClock() ?? processTime;

/** Gives the milliseconds from now on, without those in which this thread had to wait for a processor. */
export function stopwatch(): () => number {
  const started = performance.now();
  const used = processorTime();
  return () => {
    const elapsed = performance.now() - started;
    return elapsed <= TICK_MS ? elapsed : Math.min(elapsed, processorTime() - used + TICK_MS);
  };
}
