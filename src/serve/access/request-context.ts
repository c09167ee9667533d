import type { Engine } from '../engine/engine.js';
import type { Caller } from './caller.js';

export interface Context {
  readonly engine: Engine;
  readonly caller: Caller;
  /** Hears how long the request kept the server from others. */
  readonly onBusy?: (milliseconds: number) => void;
  /** Absent outside a server. */
  readonly visitors?: {
    add(): Promise<{ user: string; token: string }>;
    /** Refuses a token that is not this visitor's. */
    verify(user: string, token: string): Promise<void>;
  };
}
