import { remark, worded, type Remark } from './remarks.js';

/** Stable names for what went wrong. GraphQL clients find them in `extensions.code`. */
export type ErrorCode =
  | 'BAD_USER_INPUT'
  | 'NOT_FOUND'
  | 'CONFLICT'
  | 'LIMIT_EXCEEDED'
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'RATE_LIMITED'
  | 'UNAVAILABLE'
  | 'INVALID_FILE'
  | 'REPLACE_REFUSED'
  | 'TRAINING_FAILED'
  | 'FETCH_FAILED'
  | 'STORE_LOCKED'
  | 'STORE_UNREADABLE'
  | 'STORE_UNWRITABLE';

/** A failure that the user can act on. Any other error is a bug of ours or a fault of the machine. */
export class SemrecError extends Error {
  override readonly name = 'SemrecError';
  /** For a program to act on. GraphQL clients find it in `extensions`. */
  readonly data?: object;

  constructor(
    readonly code: ErrorCode,
    said: Remark | string,
    options?: ErrorOptions & { readonly data?: object },
  ) {
    super(worded(said), options);
    const isAdvised = typeof said !== 'string' && (said.remedies.length > 0 || said.cause !== said.message);
    this.data = isAdvised ? { ...options?.data, cause: said.cause, remedies: said.remedies } : options?.data;
  }
}

export const badInput = (said: Remark | string): SemrecError => new SemrecError('BAD_USER_INPUT', said);

export function remarkIn({ message, data }: SemrecError): Remark {
  const { cause = message, remedies = [] }: Partial<Remark> = data ?? {};
  return { message, cause, remedies };
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The `code` of a system or library error. */
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined);

export const placed = (place: string, error: unknown): unknown =>
  error instanceof SemrecError
    ? new SemrecError(error.code, remark`${place}: ${remarkIn(error)}`, { data: error.data })
    : error;

/** Runs `work`, and puts `place` in front of any complaint that it has about its input. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw placed(place, error);
  }
}

/** Quotes a user's text in a message, cut short where it is long. */
export const quoted = (text: string): string => JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
