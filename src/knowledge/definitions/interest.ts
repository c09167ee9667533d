export interface InterestInput {
  readonly topic: string;
  /** From -1 (dislike) to 1. */
  readonly weight: number;
  readonly context?: string;
}
