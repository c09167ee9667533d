import type { Outcome } from '../../common/scheduling/outcome.js';
import { DAY_MS } from '../../common/time.js';
import type { WriteResult } from '../definitions/change.js';
import { LOG_POSITION_KEY, type Notes, type RecordStore } from './record.js';

/** How far a record has followed a cluster's log. */
export interface LogPosition {
  readonly cluster: string;
  readonly position: number;
  /** Of the write at that position. */
  readonly id?: string;
  readonly time: number;
}

/** What a write is known by, beyond what it does. */
export interface Stamp {
  /** A second write with this id changes nothing, and gets the outcome of the first. */
  readonly id?: string;
  /** Given by a cluster's log, so that every node sees the same. */
  readonly logged?: Omit<LogPosition, 'id'>;
}

const dayOf = (time: number) => Math.floor(time / DAY_MS);
const receiptKey = (day: number, id = '') => `semrec:write:${String(day).padStart(7, '0')}:${id}`;

/** The ids of recent writes and the place in the log. Both go to disk in the batch of the write itself. */
export class Journal {
  #sweptDay = 0;

  constructor(private readonly record: RecordStore) {}

  get logPosition(): LogPosition | undefined {
    const json = this.record.note(LOG_POSITION_KEY);
    return json === undefined ? undefined : (JSON.parse(json) as LogPosition);
  }

  /** An id is remembered on the day of its write and on the next. */
  outcomeOf(id: string, time: number): Outcome<WriteResult> | undefined {
    const json = this.record.note(receiptKey(dayOf(time), id)) ?? this.record.note(receiptKey(dayOf(time) - 1, id));
    return json === undefined ? undefined : (JSON.parse(json) as Outcome<WriteResult>);
  }

  notesOf({ id, logged }: Stamp, time: number, outcome: Outcome<WriteResult>): Notes {
    return {
      ...(id && { [receiptKey(dayOf(time), id)]: JSON.stringify(outcome) }),
      ...(logged && { [LOG_POSITION_KEY]: JSON.stringify({ ...logged, id, time } satisfies LogPosition) }),
    };
  }

  async forgetOlderThan(time: number): Promise<void> {
    if (dayOf(time) <= this.#sweptDay) return;
    this.#sweptDay = dayOf(time);
    await this.record.dropNotes(receiptKey(0), receiptKey(Math.max(0, dayOf(time) - 1)));
  }
}
