import { SemrecError } from '../../common/errors.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { resultOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { WriteResult } from '../definitions/change.js';
import { stepsOf, type KeyedCommand, type Write } from '../definitions/command.js';
import type { GraphIndex } from '../index/graph-index.js';
import { Journal, type Stamp } from '../store/journal.js';
import { HOLDS_ERASED, type RecordStore } from '../store/record.js';
import { Transaction } from './transaction.js';

/** The one way to write: plan against the present state, commit to disk, then update the index. */
export class Writer {
  /** Whoever holds the turn is the only one to change the record or the index. */
  readonly mutex = new Mutex();
  readonly journal: Journal;
  #lastTime = 0;

  constructor(
    readonly record: RecordStore,
    readonly index: GraphIndex,
    readonly clock: () => number,
  ) {
    this.journal = new Journal(record);
  }

  execute(write: Write, stamp: Stamp = {}): Promise<WriteResult> {
    return this.mutex.take(async () => {
      const earlier = this.earlierOutcome(stamp);
      let time = this.timeOf(stamp) - 1;
      if (earlier) {
        await this.pass(stamp, earlier);
        return resultOf(earlier);
      }
      const transaction = new Transaction(this.index);
      const notes = {};
      const total = { added: 0, removed: 0 };
      try {
        for (const { command, id } of stepsOf(write)) {
          if (this.earlierOutcome({ ...stamp, id })) continue;
          const result = transaction.add(command, ++time);
          Object.assign(
            notes,
            this.journal.notesOf({ id }, time, { result }),
            command.type === 'deleteUser' && HOLDS_ERASED,
          );
          total.added += result.added;
          total.removed += result.removed;
        }
      } finally {
        // No query may see what is not on disk yet.
        transaction.undo();
      }
      this.#lastTime = Math.max(this.#lastTime, time);
      Object.assign(notes, this.journal.notesOf(stamp, time, { result: total }));
      await this.record.commit(transaction.change, undefined, notes);
      transaction.apply();
      if (stamp.id ?? stepsOf(write).at(0)?.id) await this.journal.forgetOlderThan(time);
      return total;
    });
  }

  /**
   * Lets `work` try out commands on the index, which shows each at once and is as before when it ends. It holds the
   * turn, so it must not wait for a write, or for long.
   */
  rehearse<T>(work: (attempt: (step: KeyedCommand) => WriteResult) => Promise<T>): Promise<T> {
    return this.mutex.take(async () => {
      const transaction = new Transaction(this.index);
      let time = Math.max(this.clock(), this.#lastTime, this.journal.logPosition?.time ?? 0);
      const attempt = ({ command, id }: KeyedCommand) => {
        const earlier = this.earlierOutcome({ id });
        if (earlier) return resultOf(earlier);
        const result = transaction.add(command, ++time);
        transaction.apply();
        return result;
      };
      return work(attempt).finally(() => transaction.undo());
    });
  }

  /** Time is part of an event's identity, so no two commands may share one. Under a log, no clock of ours counts. */
  timeOf({ logged }: Stamp): number {
    const { logPosition } = this.journal;
    if (logPosition && !logged)
      throw new SemrecError(
        'UNAVAILABLE',
        'This folder belongs to a cluster. Write to it through `semrec serve --nats`.',
      );
    return logged
      ? Math.max(logged.time, (logPosition?.time ?? 0) + 1)
      : (this.#lastTime = Math.max(this.clock(), this.#lastTime + 1));
  }

  earlierOutcome({ id, logged }: Stamp): Outcome<WriteResult> | undefined {
    return id === undefined ? undefined : this.journal.outcomeOf(id, logged ? this.timeOf({ logged }) : this.clock());
  }

  /** Moves past an entry of the log that changes nothing: a repeat, or a refusal. */
  async pass(stamp: Stamp, outcome: Outcome<WriteResult>): Promise<void> {
    if (stamp.logged)
      await this.record.commit(
        { remove: [], add: [] },
        undefined,
        this.journal.notesOf(stamp, this.timeOf(stamp), outcome),
      );
  }
}
