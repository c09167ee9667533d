import type { IncomingMessage } from 'node:http';
import { badInput } from '../../common/errors.js';
import type { SparqlEndpoint } from '../sparql/endpoint.js';
import { bodyOf } from './body.js';
import type { Route } from './respond.js';

/** In any of the three ways of the SPARQL 1.1 Protocol. */
async function parametersOf(request: IncomingMessage, url: URL): Promise<URLSearchParams> {
  if (request.method === 'GET') return url.searchParams;
  const type = request.headers['content-type']?.split(';')[0].trim().toLowerCase();
  if (request.method === 'POST' && type === 'application/x-www-form-urlencoded')
    return new URLSearchParams(await bodyOf(request));
  if (request.method === 'POST' && type === 'application/sparql-query')
    return new URLSearchParams([...url.searchParams, ['query', await bodyOf(request)]]);
  throw badInput(
    'This endpoint is read-only. Send a query by GET, or POST it as application/sparql-query or as a form.',
  );
}

export const sparqlRoute =
  (endpoint: SparqlEndpoint): Route =>
  async (request, response, url) => {
    const parameters = await parametersOf(request, url);
    const query = parameters.get('query');
    if (!query) throw badInput('This endpoint is read-only, and needs the parameter "query".');
    if (parameters.has('default-graph-uri') || parameters.has('named-graph-uri'))
      throw badInput('Choose graphs with FROM and FROM NAMED in the query.');
    const abandoned = new AbortController();
    response.once('close', () => abandoned.abort());
    const { type, body } = await endpoint.query(query, abandoned.signal);
    response.writeHead(200, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' });
    response.end(body);
  };
