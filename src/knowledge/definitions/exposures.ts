import { Audience } from './audience.js';
import type { Placement } from './list-id.js';
import type { Participant } from './participants.js';
import type { PathKind } from './path-kind.js';

/** How many items were shown with each kind of first reason. */
export type ReasonCounts = Partial<Record<PathKind, number>>;

/** What one node has served of one variant on one day, since it last wrote. */
export interface NewExposures extends Placement {
  readonly day: number;
  readonly lists: number;
  readonly reasons: ReasonCounts;
  /** Only in what release 0.2.0 wrote to a cluster's log, as `audienceHash` gives them. */
  readonly users?: readonly number[];
}

/** Somebody's first list of a phase. It names them only by hashes. */
export interface Newcomer extends Required<Placement>, Pick<Participant, 'hash' | 'exposedAt' | 'wasVisitor'> {
  readonly marker: string;
}

export const exposuresKey = ({ day, scenario, variant, phase }: Placement & { day: number }): string =>
  JSON.stringify([day, scenario, variant, ...(phase ? [phase] : [])]);

export function readExposuresKey(key: string): Placement & { day: number } {
  const [day, scenario, variant, phase] = JSON.parse(key) as [number, string, string, string?];
  return { day, scenario, variant, phase };
}

/** All that is kept of the lists of one variant, on one day or over several. */
export class Exposures {
  constructor(
    public lists = 0,
    readonly reasons: ReasonCounts = {},
    readonly audience = new Audience(),
  ) {}

  static parse(json?: string): Exposures {
    if (json === undefined) return new Exposures();
    const { lists, reasons, audience } = JSON.parse(json) as { lists: number; reasons: ReasonCounts; audience: object };
    return new Exposures(lists, reasons, Audience.from(audience));
  }

  count({ lists, reasons }: Pick<NewExposures, 'lists' | 'reasons'>): void {
    this.lists += lists;
    for (const [kind, count] of Object.entries(reasons) as [PathKind, number][])
      this.reasons[kind] = (this.reasons[kind] ?? 0) + count;
  }
}
