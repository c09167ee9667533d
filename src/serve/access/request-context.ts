import type { Engine } from '../engine/engine.js';
import type { Reader, ReadNote } from '../engine/reader.js';
import type { Caller } from './caller.js';

/** What a resolver gets on any thread. */
export interface ReadContext {
  readonly engine: Reader;
  readonly caller: Caller;
  /** Where the engine puts what its reads leave for the writer. */
  readonly notes?: readonly ReadNote[];
}

/** What it gets on the writer's thread. */
export interface Context extends ReadContext {
  readonly engine: Engine;
  /** Absent outside a server. */
  readonly visitors?: {
    add(): Promise<{ user: string; token: string }>;
    /** Refuses a token that is not this visitor's. */
    verify(user: string, token: string): Promise<void>;
  };
}
