import { setImmediate as nextTurn } from 'node:timers/promises';
import { resultOf, type Outcome } from '../../common/scheduling/outcome.js';
import type { WriteResult } from '../definitions/change.js';
import type { KeyedCommand } from '../definitions/command.js';
import type { GraphIndex } from '../index/graph-index.js';
import { Transaction } from './transaction.js';

type EarlierOutcome = (id?: string) => Outcome<WriteResult> | undefined;

/**
 * Commands that are tried out on the index, each seeing those before it. The index shows them only while the trial's
 * own code runs: as soon as that waits for anything, they are taken back, until it goes on.
 */
export class Trial {
  readonly #transaction: Transaction;
  #state: 'hidden' | 'shown' | 'over' = 'hidden';

  private constructor(
    index: GraphIndex,
    private time: number,
    private readonly earlierOutcome: EarlierOutcome,
  ) {
    this.#transaction = new Transaction(index);
  }

  static async run<T>(
    index: GraphIndex,
    time: number,
    earlierOutcome: EarlierOutcome,
    work: (trial: Trial) => Promise<T>,
  ): Promise<T> {
    // In a turn of the event loop that is its own, no other request's promises lie between those of the trial.
    await nextTurn();
    const trial = new Trial(index, time, earlierOutcome);
    return work(trial).finally(() => trial.#hide('over'));
  }

  attempt({ command, id }: KeyedCommand): WriteResult {
    if (this.#state === 'over') throw new Error('These writes have been stored or dropped already');
    const earlier = this.earlierOutcome(id);
    if (earlier) return resultOf(earlier);
    this.show();
    const result = this.#transaction.add(command, ++this.time);
    this.#transaction.apply();
    return result;
  }

  /** To be called before the index is read on the trial's behalf. */
  show(): void {
    if (this.#state !== 'hidden') return;
    this.#state = 'shown';
    this.#transaction.apply();
    // Node runs this once no promise can go on, and before any timer or request.
    process.nextTick(() => this.#state === 'shown' && this.#hide('hidden'));
  }

  #hide(state: 'hidden' | 'over'): void {
    this.#state = state;
    this.#transaction.undo();
  }
}
