import { Agent, fetch, type Response } from 'undici';
import { memo } from '../../common/collections.js';
import { codeOf, messageOf, quoted } from '../../common/errors.js';
import { PACKAGE } from '../../common/package-files.js';
import type { Copy } from '../../knowledge/definitions/document.js';
import { AllowedHosts, guardedLookup, isPublicAddress, isPublicHost, isWikimedia } from './addresses.js';
import { FetchError } from './fetch-error.js';
import { Host, type Manners } from './host.js';
import { LIMITS, type Limits, type WebOptions } from './options.js';

export interface WebRequest {
  readonly url: string;
  readonly accept: string;
  /** Makes it a POST. */
  readonly form?: URLSearchParams;
  /** It asks about several things, so rather than try it again, the caller will ask about fewer. */
  readonly isDivisible?: boolean;
  /** Makes the request conditional, once the redirects have led to this copy's address. */
  readonly copy?: Pick<Copy, 'url' | 'etag' | 'lastModified'>;
}

export interface WebResponse {
  /** Where the redirects ended. */
  readonly url: string;
  /** The addresses that it has moved to, up to any 303. */
  readonly names: readonly string[];
  /** A 303 on the way says that the IRI names a thing, and the document only describes it. */
  readonly isAboutIt: boolean;
  readonly status: number;
  readonly headers: Readonly<Partial<Record<string, string>>>;
  readonly body: Buffer;
}

const PUBLIC_MANNERS = { atOnce: 2, millisecondsApart: 200 };
const ALLOWED_MANNERS = { atOnce: 4, millisecondsApart: 0 };
const REDIRECTS = [301, 302, 303, 307, 308];
const PASSING = [408, 429, 500, 502, 503, 504];
const REFUSALS = [401, 403];
/** What endpoints and their proxies answer to a query that is too long, or takes too long. */
const OVERLOADS = [400, 413, 414, 431, 500, 502, 504];
const USUAL_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 86_400_000;

const refusal = (host: string) =>
  new FetchError('unsent', `${host} is not a public address; --allow-fetch ${host} permits it`);

export const publicLookup = guardedLookup(isPublicAddress, refusal);

function retryAfterOf({ status, headers }: Response): number | undefined {
  const header = headers.get('retry-after') ?? '';
  const wait = /^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now();
  if (Number.isNaN(wait)) return status === 429 ? USUAL_RETRY_MS : undefined;
  return Math.min(LONGEST_RETRY_MS, Math.max(0, wait));
}

/** A refusal tells its cause in plain text. */
async function causeIn({ headers, body }: Response): Promise<string> {
  if (!headers.get('content-type')?.startsWith('text/plain')) return '';
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>)
    return `: ${Buffer.from(chunk).toString().replace(/\s+/g, ' ').trim().slice(0, 300)}`;
  return '';
}

async function troubleWith(response: Response, { isDivisible }: WebRequest): Promise<FetchError> {
  const message = `it answered ${response.status}`;
  if (REFUSALS.includes(response.status)) return new FetchError('refused', message + (await causeIn(response)));
  if (isDivisible && OVERLOADS.includes(response.status)) return new FetchError('heavy', message);
  if (PASSING.includes(response.status)) return new FetchError('passing', message, retryAfterOf(response));
  return new FetchError(response.status === 410 ? 'gone' : 'lasting', message);
}

/** Makes every outside request. */
export class HttpClient {
  readonly allowed: AllowedHosts;
  readonly limits: Limits;

  readonly #hosts = new Map<string, Host>();
  readonly #trusting = new Agent();
  readonly #guarded = new Agent({ connect: { lookup: publicLookup } });

  constructor(
    private readonly options: WebOptions,
    private readonly signal: AbortSignal,
    private readonly savedContact: () => string | undefined,
  ) {
    this.allowed = new AllowedHosts(options.allowFetch);
    this.limits = { ...LIMITS, ...options.limits };
  }

  get contact(): string | undefined {
    return this.options.contact || this.savedContact();
  }

  /** Whether only the lack of a contact keeps us from this address. */
  needsContact(url: URL): boolean {
    return !this.contact && isWikimedia(url.hostname) && (this.options.publicFetch !== false || this.allowed.has(url));
  }

  mannersAt(url: URL): Manners {
    return this.allowed.has(url) ? ALLOWED_MANNERS : PUBLIC_MANNERS;
  }

  /** Fetches an address. Anything but a success or a 304 is a FetchError. */
  async get(request: WebRequest): Promise<WebResponse> {
    let url = this.#permitted(request.url);
    let isAboutIt = false;
    const names = [url.href];
    for (let left = this.limits.redirects; ; left--) {
      const here = url;

      const response = await memo(this.#hosts, url.host, () => new Host(this.mannersAt(here))).send(
        () => this.#exchange(here, request),
        this.signal,
      );
      if (!REDIRECTS.includes(response.status)) return { ...response, url: url.href, names, isAboutIt };
      if (left === 0) throw new FetchError('lasting', `it redirects more than ${this.limits.redirects} times`);
      isAboutIt ||= response.status === 303;
      url = this.#permitted(response.headers.location, url);
      if (!isAboutIt) names.push(url.href);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#trusting.destroy(), this.#guarded.destroy()]);
  }

  /** An address that is written out never reaches the lookup, so it is checked here. */
  #permitted(address?: string, base?: URL): URL {
    const url = address === undefined ? null : URL.parse(address, base?.href);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new FetchError(
        'lasting',
        `it leads to ${quoted(address ?? '')}, which is not a plain http or https address`,
      );
    }
    url.hash = '';
    if (this.needsContact(url))
      throw new FetchError('unsent', 'Wikimedia wants to be able to reach you; give an e-mail address with --contact');
    if (this.allowed.has(url)) return url;
    if (!isPublicHost(url.hostname)) throw refusal(url.host);
    if (this.options.publicFetch === false) throw new FetchError('unsent', `--allow-fetch does not name ${url.host}`);
    return url;
  }

  async #exchange(url: URL, request: WebRequest): Promise<Pick<WebResponse, 'status' | 'headers' | 'body'>> {
    const { accept, copy, form, isDivisible } = request;
    const about = ['Linked Data bot of a recommendation server', this.contact].filter(Boolean).join('; ');
    const { etag, lastModified } = copy?.url === url.href ? copy : {};
    const impatience = new AbortController();
    const timer = setTimeout(() => impatience.abort(), 1000 * this.limits.seconds);
    try {
      const response = await fetch(url, {
        dispatcher: this.allowed.has(url) ? this.#trusting : this.#guarded,
        redirect: 'manual',
        ...(form && { method: 'POST', body: form }),
        signal: impatience.signal,
        headers: {
          accept,
          'user-agent': `semrec/${PACKAGE.version} (${about})`,
          ...(etag && { 'if-none-match': etag }),
          ...(lastModified && { 'if-modified-since': lastModified }),
        },
      });
      const { status, ok, headers } = response;
      const isUseful = ok || REDIRECTS.includes(status) || (status === 304 && (etag || lastModified));
      const trouble = isUseful ? undefined : await troubleWith(response, request);
      if (!ok && !response.bodyUsed) await response.body?.cancel();
      if (trouble) throw trouble;
      return {
        status,
        headers: Object.fromEntries(headers),
        body: ok ? await this.#bodyOf(response) : Buffer.alloc(0),
      };
    } catch (error) {
      this.signal.throwIfAborted();
      if (impatience.signal.aborted)
        throw new FetchError(isDivisible ? 'heavy' : 'slow', `it took over ${this.limits.seconds} seconds`);
      const cause = error instanceof Error ? (error.cause ?? error) : error;
      throw cause instanceof FetchError
        ? cause
        : new FetchError('passing', `the connection failed (${messageOf(codeOf(cause) ?? cause)})`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** `fetch` has decompressed it, so this counts the true size. */
  async #bodyOf({ body }: Response): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      size += chunk.length;
      if (size > this.limits.bytes) throw new FetchError('lasting', `it is larger than ${this.limits.bytes} bytes`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }
}
