import type { HTTPGraphQLResponse } from '@apollo/server';
import { LRUCache } from 'lru-cache';
import type { IncomingMessage } from 'node:http';
import { badInput, messageOf } from '../../common/errors.js';
import { checkNesting, checkQuery } from '../access/limits.js';
import type { Executor } from '../graphql/executor.js';
import { Apollo, type Admitted } from './apollo.js';
import { bodyOf } from './body.js';

const STRANGERS_MEGABYTES = 0.25;
const MAX_ACCEPT_HEADERS_KEPT = 100;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

async function jsonBody(request: IncomingMessage & { body?: unknown }, megabytes?: number): Promise<unknown> {
  // An app that we are mounted in may have read it already.
  if (request.readableEnded) return request.body;
  if (!/^application\/json\b/i.test(request.headers['content-type'] ?? ''))
    throw badInput('Send the request as application/json.');
  const text = await bodyOf(request, megabytes);
  try {
    return JSON.parse(text);
  } catch (error) {
    throw badInput(`The request is not JSON: ${messageOf(error)}`);
  }
}

/** As a body would have them. Undefined where Apollo has something to say of them. */
function parametersIn({ searchParams }: URL): unknown {
  const given = Object.fromEntries(searchParams);
  const parsed = (name: string): unknown => (name in given ? JSON.parse(given[name]) : undefined);
  try {
    const isAmbiguous = Object.keys(given).length < searchParams.size;
    return isAmbiguous ? undefined : { ...given, variables: parsed('variables'), extensions: parsed('extensions') };
  } catch {
    return undefined;
  }
}

/** Finds the operation that a request asks for. Only one that has not been seen lately needs Apollo. */
export class Admission {
  readonly apollo: Apollo;
  /** What Apollo chose for each Accept header. */
  readonly #contentTypes = new LRUCache<string, string>({ max: MAX_ACCEPT_HEADERS_KEPT });

  constructor(private readonly executor: Executor) {
    this.apollo = new Apollo(executor);
  }

  async admit(request: IncomingMessage, url: URL, isLimited: boolean): Promise<Admitted | HTTPGraphQLResponse> {
    const { method, headers } = request;
    const { accept = '' } = headers;
    const body = method === 'POST' ? await jsonBody(request, isLimited ? STRANGERS_MEGABYTES : undefined) : undefined;
    let outcome: Admitted | HTTPGraphQLResponse | undefined = this.#known(
      method === 'GET' ? parametersIn(url) : body,
      accept,
    );
    if (!outcome || (outcome.operation.isMutation && method !== 'POST')) {
      const query = isRecord(body) ? body.query : url.searchParams.get('query');
      if (typeof query === 'string') checkQuery(query, isLimited);
      outcome = await this.apollo.admit(request, url, body);
      if (!('operation' in outcome)) return outcome;
      this.#contentTypes.set(accept, outcome.contentType);
    }
    if (isLimited) outcome.operation.checkLimits();
    checkNesting(outcome.variables);
    return outcome;
  }

  #known(parameters: unknown, accept: string): Admitted | undefined {
    if (!isRecord(parameters)) return undefined;
    const { query, operationName = null } = parameters;
    const variables = parameters.variables ?? {};
    const extensions = parameters.extensions ?? {};
    if (!isRecord(variables) || !isRecord(extensions)) return undefined;
    const { persistedQuery: hash } = extensions;
    const source = hash === undefined ? query : query === undefined && isRecord(hash) && this.apollo.persisted(hash);
    if (typeof source !== 'string' || (operationName !== null && typeof operationName !== 'string')) return undefined;
    const operation = this.executor.operations.find({ source, operationName });
    const contentType = this.#contentTypes.get(accept);
    return operation && contentType ? { operation, variables, contentType } : undefined;
  }
}
