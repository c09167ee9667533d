import { SemrecError, type ErrorCode } from '../errors.js';

/** How a result or a refusal travels between threads, on which way an error would lose its class. */
export type Outcome<T> =
  | { readonly result: T }
  | { readonly refusal: readonly [code: ErrorCode, message: string, options?: { data?: object }] };

export async function outcomeOf<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { result: await work() };
  } catch (error) {
    if (error instanceof SemrecError) return { refusal: [error.code, error.message, { data: error.data }] };
    throw error;
  }
}

export function resultOf<T>(outcome: Outcome<T>): T {
  if ('refusal' in outcome) throw new SemrecError(...outcome.refusal);
  return outcome.result;
}
