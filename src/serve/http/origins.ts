import type { IncomingMessage, ServerResponse } from 'node:http';
import { badInput, quoted } from '../../common/errors.js';

/** Gives a function that lets pages of these origins read an answer, and tells whether it has answered a preflight. */
export function allowing(origins: readonly string[]): (request: IncomingMessage, response: ServerResponse) => boolean {
  const wrong = origins.find((origin) => URL.parse(origin)?.origin !== origin || origin.includes('*'));
  if (wrong !== undefined)
    throw badInput(`${quoted(wrong)} is not an origin such as https://shop.example, with no path and no wildcard.`);
  return ({ method, headers: { origin = '' } }, response) => {
    if (origins.length > 0) response.appendHeader('vary', 'origin');
    if (!origins.includes(origin)) return false;
    response.setHeader('access-control-allow-origin', origin);
    response.setHeader('access-control-expose-headers', 'semrec-position, retry-after');
    if (method !== 'OPTIONS') return false;
    response
      .writeHead(204, {
        'access-control-allow-methods': 'GET, POST',
        'access-control-allow-headers':
          'authorization, content-type, idempotency-key, semrec-after, apollo-require-preflight, x-apollo-operation-name',
        'access-control-max-age': '3600',
      })
      .end();
    return true;
  };
}
