import ipaddr from 'ipaddr.js';
import { lookup } from 'node:dns';
import type { LookupFunction } from 'node:net';
import { badInput, quoted } from '../../common/errors.js';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** RFC 2606 and 6761 set these aside for examples, so nothing is there to be fetched. */
const EXAMPLE_HOST = /(^|\.)(example(\.(com|net|org))?|test|invalid)\.?$/;
const LOCAL_HOST = /^[^.]+\.?$|\.(localhost|local|localdomain|internal|intranet|lan|svc|corp|home|home\.arpa)\.?$/;
const INTERNAL_RANGES = ['loopback', 'private', 'uniqueLocal', 'carrierGradeNat'];

const withoutBrackets = (hostname: string) => hostname.replace(/^\[|\]$/g, '');

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  // ipaddr.js calls `::7f00:1` unicast, though it is an old way to write 127.0.0.1.
  return parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6));
}

/** Less than all that is not public: an address of 6to4 or NAT64 is reached across the internet. */
export const isInternalAddress = (address: string): boolean =>
  ipaddr.isValid(address) && INTERNAL_RANGES.includes(ipaddr.process(address).range());

/** Their User-Agent policy turns away clients that give no contact. */
export const isWikimedia = (hostname: string): boolean => /(^|\.)wiki(data|pedia|media)\.org\.?$/.test(hostname);

export const isExampleHost = (hostname: string): boolean => EXAMPLE_HOST.test(hostname);

/** Whether a host's name is public. Where it leads is checked on connecting. */
export function isPublicHost(hostname: string): boolean {
  const bare = withoutBrackets(hostname);
  return ipaddr.isValid(bare) ? isPublicAddress(bare) : !LOCAL_HOST.test(bare) && !isExampleHost(bare);
}

export function isInternalHost(hostname: string): boolean {
  const bare = withoutBrackets(hostname);
  return ipaddr.isValid(bare) ? isInternalAddress(bare) : LOCAL_HOST.test(bare);
}

/** The addresses that are checked are the ones that the socket gets, so a name cannot change its meaning in between. */
export const guardedLookup =
  (isAllowed: (address: string) => boolean, refusal: (hostname: string) => Error): LookupFunction =>
  (hostname, options, done) =>
    lookup(hostname, { ...options, all: true }, (error, found) => {
      if (error || !found.every(({ address }) => isAllowed(address))) done(error ?? refusal(hostname), '');
      else if (options.all) done(null, found);
      else done(null, found[0].address, found[0].family);
    });

/** The hosts that the admin lets enrichment reach, private or not. */
export class AllowedHosts {
  readonly #entries: ReadonlySet<string>;

  /** Each is HOST, for any port, or HOST:PORT. */
  constructor(hosts: readonly string[] = []) {
    this.#entries = new Set(
      hosts.map((host) => {
        const url = /^[^/?#@\s]+$/.test(host) ? URL.parse(`http://${host}`) : null;
        if (!url) throw badInput(`${quoted(host)} is not HOST or HOST:PORT; write an IPv6 address in brackets`);
        return url.hostname + (/:\d+$/.exec(host)?.[0] ?? '');
      }),
    );
  }

  has({ hostname, port, protocol }: Pick<URL, 'hostname' | 'port' | 'protocol'>): boolean {
    return (
      this.#entries.has(hostname) || this.#entries.has(`${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`)
    );
  }

  /** Whether the world may hear of this IRI. */
  isPublic(iri: string): boolean {
    const url = URL.parse(iri);
    return (
      url !== null && /^https?:$/.test(url.protocol) && !url.username && isPublicHost(url.hostname) && !this.has(url)
    );
  }
}
