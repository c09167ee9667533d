import { SemrecError } from '../../common/errors.js';
import { Mutex } from '../../common/scheduling/mutex.js';
import { resultOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { WriteResult } from '../definitions/change.js';
import { stepsOf, type Write } from '../definitions/command.js';
import type { GraphIndex } from '../index/graph-index.js';
import { Journal, type Stamp } from '../store/journal.js';
import { HOLDS_ERASED, type RecordStore } from '../store/record.js';
import type { Revision } from './revision.js';
import { Transaction } from './transaction.js';
import { Trial } from './trial.js';

/** The one way to write: plan against the present state, commit to disk, update the index, and publish. */
export class Writer {
  /** Whoever holds the turn is the only one to change the record or the index. */
  readonly mutex = new Mutex();
  readonly journal: Journal;
  /** Each hears of every commit in the writer's turn, and before the write is acknowledged. */
  readonly followers = new Set<(revisions?: readonly Revision[]) => Promise<void>>();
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
      await this.publish(transaction.revisions);
      if (stamp.id ?? stepsOf(write).at(0)?.id) await this.journal.forgetOlderThan(time);
      return total;
    });
  }

  /** Tells the followers of what the index has just taken in, or without revisions, that it was replaced. */
  async publish(revisions?: readonly Revision[]): Promise<void> {
    await Promise.all(Array.from(this.followers, (follower) => follower(revisions)));
  }

  /** Lets `work` try out commands, of which nobody else sees anything. It holds the turn, so it must not wait for a write. */
  tryOut<T>(work: (trial: Trial) => Promise<T>): Promise<T> {
    return this.mutex.take(() => {
      const time = Math.max(this.clock(), this.#lastTime, this.journal.logPosition?.time ?? 0);
      return Trial.run(this.index, time, (id) => this.earlierOutcome({ id }), work);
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
