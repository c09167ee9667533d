import { GraphQLError } from 'graphql';
import { SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';

/** Our own faults go to the log, and clients learn nothing of them. */
export function publicError(error: unknown): { message: string; extensions: { code: string } } {
  if (error instanceof SemrecError) return { message: error.message, extensions: { ...error.data, code: error.code } };
  // graphql-js points at the variable or argument whose value it refuses.
  if (error instanceof GraphQLError && error.nodes)
    return { message: error.message, extensions: { code: 'BAD_USER_INPUT' } };
  log.error({ err: error }, 'A request failed');
  return { message: 'The server failed. Its log has the cause.', extensions: { code: 'INTERNAL_SERVER_ERROR' } };
}
