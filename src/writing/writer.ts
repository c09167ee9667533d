import type { GraphIndex } from '../graph/graph-index.js';
import type { WriteResult } from '../model/change.js';
import type { Command } from '../model/command.js';
import type { RecordStore } from '../store/record.js';
import { Draft } from './draft.js';
import { plan } from './plan.js';
import { Turns } from './turns.js';

/** The one way to write: plan against the present state, commit to disk, then update the index. */
export class Writer {
  /** Whoever holds the turn is the only one to change the record or the index. */
  readonly turns = new Turns();
  #lastTime = 0;

  constructor(
    readonly record: RecordStore,
    readonly index: GraphIndex,
    private readonly clock: () => number,
  ) {}

  execute(command: Command): Promise<WriteResult> {
    return this.turns.take(async () => {
      // Time is part of an event's identity, so no two commands may share one.
      this.#lastTime = Math.max(this.clock(), this.#lastTime + 1);
      const draft = new Draft(this.index);
      plan(draft, command, this.#lastTime);
      const { change, result } = draft.finish();
      await this.record.commit(change);
      this.index.apply(change);
      return result;
    });
  }
}
