import type { IncomingMessage, ServerResponse } from 'node:http';
import { SemrecError, type ErrorCode } from '../../common/errors.js';
import { RateLimited, type InLane } from '../access/rates.js';
import type { Context } from '../access/request-context.js';
import { publicError } from '../graphql/public-error.js';

export type RouteContext = Context & { readonly inLane: InLane };

export type Route = (
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  context: RouteContext,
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
