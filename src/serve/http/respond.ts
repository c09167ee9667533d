import { GraphQLError } from 'graphql';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SemrecError, type ErrorCode } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { RateLimited } from '../access/rates.js';
import type { Context } from '../access/request-context.js';

export type Route = (
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  context: Context,
) => Promise<void> | void;

const STATUSES: Partial<Record<ErrorCode, number>> = {
  UNAUTHENTICATED: 401,
  NOT_FOUND: 404,
  LIMIT_EXCEEDED: 413,
  FORBIDDEN: 403,
  RATE_LIMITED: 429,
  STORE_UNREADABLE: 500,
  UNAVAILABLE: 503,
  STORE_UNWRITABLE: 507,
};

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

/** Our own faults go to the log, and clients learn nothing of them. */
export function publicError(error: unknown): { message: string; extensions: { code: string } } {
  if (error instanceof SemrecError) return { message: error.message, extensions: { ...error.data, code: error.code } };
  // graphql-js points at the argument where a variable is null that must not be. It finds that only as it runs the field.
  if (error instanceof GraphQLError && error.nodes)
    return { message: error.message, extensions: { code: 'BAD_USER_INPUT' } };
  log.error({ err: error }, 'A request failed');
  return { message: 'The server failed. Its log has the cause.', extensions: { code: 'INTERNAL_SERVER_ERROR' } };
}

/** In the shape of a GraphQL answer, so that clients need one way to read errors. */
export function sendError(response: ServerResponse, error: unknown): void {
  if (response.destroyed) return;
  const errors = [publicError(error)];
  // Once an answer has begun, only a broken connection can tell the client that it is not whole.
  if (response.headersSent) return void response.destroy();
  const status = error instanceof SemrecError ? (STATUSES[error.code] ?? 400) : 500;
  if (error instanceof RateLimited) response.setHeader('retry-after', error.seconds);
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  sendJson(response, status, { errors });
}
