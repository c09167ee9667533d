import { createHash } from 'node:crypto';

/** An edit of a scenario, a domain or a set of rules. */
export interface Versioned {
  /** The version that the edit is based on. Without one, it replaces whatever there is. */
  readonly version?: string;
}

/** The version of what has not been saved. */
export const NO_VERSION = 'none';

/** The version of a stored text. It is a hash, so every node and every restored copy agree on it. */
export const versionOf = (text?: string): string =>
  text === undefined ? NO_VERSION : createHash('sha256').update(text).digest('hex').slice(0, 12);
