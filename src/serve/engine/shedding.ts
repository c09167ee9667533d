import { setTimeout as sleep } from 'node:timers/promises';
import type { WriteResult } from '../../knowledge/definitions/change.js';
import type { Command } from '../../knowledge/definitions/command.js';
import type { GraphIndex } from '../../knowledge/index/graph-index.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Writer } from '../../knowledge/writing/writer.js';

/** A write of this many statements keeps the next one waiting for a few milliseconds. */
export const STATEMENTS_A_WRITE = 100;

export interface Target {
  readonly writer: Writer;
  execute(command: Command): Promise<WriteResult>;
}

/**
 * Removes most of a long history in small writes, between which others get their turn. The last of the rows are left
 * to the write that removes their user. Tells how many events went.
 */
export async function shed(target: Target, rowsIn: (index: GraphIndex) => Row[]): Promise<number> {
  const { mutex, index } = target.writer;
  // Any other write may give a row to another event, so each batch is read afresh, in the writer's turn.
  const nextBatch = () =>
    rowsIn(index)
      .slice(0, -STATEMENTS_A_WRITE)
      .slice(0, STATEMENTS_A_WRITE)
      .map((row) => index.tables.events.quadAt(row));
  for (let total = 0; ;) {
    const started = performance.now();
    const events = await mutex.take(nextBatch);
    const removed = events.length > 0 ? (await target.execute({ type: 'dropEvents', events })).removed : 0;
    if (removed === 0) return total;
    total += removed;
    // A request needs several passes of the event loop, and would meet one of these writes in each.
    await sleep(performance.now() - started);
  }
}
