import ipaddr from 'ipaddr.js';
import type { IncomingMessage } from 'node:http';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { memo } from '../../common/collections.js';
import { SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { isUntrusted, type Caller } from './caller.js';
import { Lane } from './lane.js';

export interface RateOptions {
  /** Requests a minute for each user, and for each address of the public. */
  readonly rateLimit?: number;
  /** How many proxies stand in front, each adding to X-Forwarded-For. With 0, no sign of one is warned of. */
  readonly trustProxy?: number;
}

const USUAL_RATE = 600;
const VISITORS_A_MINUTE = 10;
/** A slow request counts as one more for each of these. */
const MS_A_REQUEST = 20;

const PROXY_HEADERS = ['x-forwarded-for', 'forwarded', 'x-real-ip'];
const UNTRUSTED_PROXY = 'All callers behind the proxy share one allowance, since the server has no --trust-proxy.';
const SILENT_PROXY =
  'Callers share the allowance of the proxy, since X-Forwarded-For lacks the address that --trust-proxy expects.';

/** Whose requests are counted together. */
interface Allowance {
  readonly key: string;
  /** Why it seems to be that of a proxy, and so everybody's. */
  readonly whyShared?: string;
}

interface Timed {
  readonly milliseconds?: number;
}

/** Runs a query in its caller's lane, and counts the time that it took. */
export type InLane = <T extends Timed>(query: () => Promise<T>) => Promise<T>;

export class RateLimited extends SemrecError {
  constructor(
    readonly seconds: number,
    whyShared = '',
  ) {
    super('RATE_LIMITED', `Too many requests. Try again in ${seconds} s. ${whyShared}`.trimEnd());
  }
}

/** Some proxies add the port. Whoever has one IPv6 address has a whole /64. */
function networkOf(hop = ''): string | undefined {
  const text = hop.trim().replace(/^(?:([\d.]+)|\[(.+)\])(?::\d+)?$/, '$1$2');
  if (!ipaddr.isValid(text)) return undefined;
  const address = ipaddr.process(text);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(':') : address.toString();
}

/** Each node counts for itself. Keys are not limited. */
export class Rates {
  readonly #requests: RateLimiterMemory;
  readonly #visitors = new RateLimiterMemory({ points: VISITORS_A_MINUTE, duration: 60 });
  readonly #lanes = new Map<string, Lane>();
  readonly #proxies?: number;
  #hasWarned = false;

  constructor({ rateLimit = USUAL_RATE, trustProxy }: RateOptions) {
    this.#requests = new RateLimiterMemory({ points: rateLimit, duration: 60 });
    this.#proxies = trustProxy;
  }

  /** Counts a request. Without a caller, it is one whose credentials were refused. */
  async admit(request: IncomingMessage, caller?: Caller): Promise<InLane> {
    if (caller && !isUntrusted(caller)) return (query) => query();
    const allowance = caller?.user && !caller.isVisitor ? { key: caller.user } : this.#allowanceOf(request);
    await this.#take(this.#requests, allowance);
    return (query) => this.#inLane(allowance, query);
  }

  async admitVisitor(request: IncomingMessage): Promise<void> {
    await this.#take(this.#visitors, this.#allowanceOf(request));
  }

  async #inLane<T extends Timed>(allowance: Allowance, query: () => Promise<T>): Promise<T> {
    const lane = memo(this.#lanes, allowance.key, () => new Lane());
    let penalty = 0;
    await lane.enter();
    try {
      // It was admitted before the queries ahead of it had run up their debt.
      if (lane.debt > this.#requests.points) await this.#take(this.#requests, allowance);
      const answer = await query();
      penalty = Math.floor((answer.milliseconds ?? 0) / MS_A_REQUEST);
      if (penalty > 0) await this.#requests.penalty(allowance.key, penalty);
      return answer;
    } finally {
      lane.leave(penalty);
      if (lane.isEmpty) this.#lanes.delete(allowance.key);
    }
  }

  #take(limiter: RateLimiterMemory, { key, whyShared }: Allowance): Promise<unknown> {
    if (whyShared && !this.#hasWarned) {
      this.#hasWarned = true;
      log.warn(whyShared);
    }
    return limiter.consume(key).catch(({ msBeforeNext }: { msBeforeNext: number }) => {
      throw new RateLimited(Math.max(1, Math.ceil(msBeforeNext / 1000)), whyShared);
    });
  }

  #allowanceOf({ headers, socket }: IncomingMessage): Allowance {
    const peer = networkOf(socket.remoteAddress) ?? '';
    if (!this.#proxies) {
      const isProxied = this.#proxies === undefined && PROXY_HEADERS.some((name) => name in headers);
      return { key: peer, whyShared: isProxied ? UNTRUSTED_PROXY : undefined };
    }
    const hops = String(headers['x-forwarded-for'] ?? '').split(',');
    const client = networkOf(hops[Math.max(0, hops.length - this.#proxies)]);
    return client ? { key: client } : { key: peer, whyShared: SILENT_PROXY };
  }
}
