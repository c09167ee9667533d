import { ClientError } from './error.js';
import { createEvents, type Channel, type EventOptions } from './events.js';
import { getSdk } from './generated.js';
import { Keys, type Key } from './keys.js';

export { ClientError };
export type { EventOptions, Events } from './events.js';
export type { EventStorage } from './outbox.js';

export type * from './generated.js';

export interface ClientOptions {
  /** Of the GraphQL endpoint. */
  readonly url: string | URL;
  /** A key or a token, or a function that gives the present one. */
  readonly key?: Key;
  /** Sends queries by GET while there is no key, so that browsers and proxies can keep their answers. */
  readonly cacheable?: boolean;
  readonly fetch?: typeof fetch;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** A write that is sent again with the same key applies once. */
  readonly idempotencyKey?: string;
  /** Lets the request outlive its page. */
  readonly keepalive?: boolean;
}

/** What GraphQL Code Generator makes of an operation, as text or as a syntax tree. */
export interface TypedDocument<Result, Variables> {
  __apiType?: (variables: Variables) => Result;
  readonly kind?: string;
}

/** The printer is loaded only for a syntax tree, so that other pages need not have it. */
async function textOf(document: string | TypedDocument<unknown, never>): Promise<string> {
  if (typeof document === 'string' || !document.kind) return (document as string).toString();
  const { print } = await import('graphql/language/printer.js');
  return print(document as Parameters<typeof print>[0]);
}

/** Proxies refuse a longer address. */
const MAX_URL_LENGTH = 8000;
/** Events whose request hangs are sent again. */
const EVENTS_TIMEOUT_MS = 30_000;

/** Undefined for what cannot go by GET. */
function addressOf(url: string | URL, query: string, variables: unknown): string | undefined {
  const parameters = new URLSearchParams({ query, variables: JSON.stringify(variables ?? {}) });
  const address = `${String(url)}${String(url).includes('?') ? '&' : '?'}${String(parameters)}`;
  return address.length <= MAX_URL_LENGTH && !/\bmutation\b/.test(query) ? address : undefined;
}

interface Answer<T> {
  readonly data?: T;
  readonly errors?: readonly { readonly message: string; readonly extensions?: { readonly code?: string } }[];
}

/** One typed method for each common operation, and `request` for any other. */
export function createClient({ url, key, cacheable, fetch: send = (...call) => fetch(...call) }: ClientOptions) {
  // In a cluster, it lets whichever node answers wait for this client's last write.
  let position: string | null = null;
  const keys = new Keys(key);

  async function request<T, Variables = unknown>(
    document: string | TypedDocument<T, Variables>,
    variables?: NoInfer<Variables>,
    options?: CallOptions,
  ): Promise<T> {
    return requestAs(await keys.present(), await textOf(document), variables, options);
  }

  async function requestAs<T>(
    bearer: string | undefined,
    query: string,
    variables: unknown,
    options?: CallOptions,
  ): Promise<T> {
    const address = cacheable && !bearer ? addressOf(url, query, variables) : undefined;
    const headers = {
      'content-type': 'application/json',
      ...(bearer && { authorization: `Bearer ${bearer}` }),
      ...(position && { 'semrec-after': position }),
      ...(options?.idempotencyKey && { 'idempotency-key': options.idempotencyKey }),
    };
    const response = await send(address ?? url, {
      // Any of those headers would make a browser ask before each GET, and no proxy keeps the answer to that.
      ...(address ? { method: 'GET' } : { method: 'POST', headers, body: JSON.stringify({ query, variables }) }),
      keepalive: options?.keepalive,
      signal: options?.signal,
    });
    const written = response.headers.get('semrec-position');
    if (Number(written) > Number(position)) position = written;
    // A proxy on the way may answer with a page of its own.
    const isJson = /\bjson\b/.test(response.headers.get('content-type') ?? '');
    const { data, errors = [] } = isJson ? ((await response.json()) as Answer<T>) : {};
    if (data && errors.length === 0) return data;
    const { message = `The server answered ${response.status}.`, extensions } = errors.at(0) ?? {};
    throw new ClientError(message, extensions?.code ?? 'HTTP_ERROR', response.status, extensions);
  }
  const operations = getSdk<CallOptions>(request);
  const record: Channel['record'] = (feedback, bearer, keepalive) =>
    getSdk(<T>(query: string, variables: unknown) =>
      requestAs<T>(bearer, query, variables, { keepalive, signal: AbortSignal.timeout(EVENTS_TIMEOUT_MS) }),
    ).recordFeedback({ feedback });
  /** Sends feedback in batches, and keeps it until the server has acknowledged it, also beyond the page's life. */
  const events = (options?: EventOptions) => createEvents({ name: String(url), keys, record }, options);
  return { ...operations, request, events };
}

export type Client = ReturnType<typeof createClient>;
