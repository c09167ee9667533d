import { createRemoteJWKSet, customFetch, type FetchImplementation, type JWTVerifyGetKey } from 'jose';
import { badInput } from '../../common/errors.js';
import { guardedLookup, isInternalAddress, isInternalHost } from '../../ingest/linked-data/addresses.js';

export const internalLookup = guardedLookup(
  isInternalAddress,
  (hostname) => new Error(`${hostname} leads out of this network, so the JWKS URL must be https`),
);

const fetchInternally: FetchImplementation = async (url, { headers, ...options }) => {
  const { Agent, fetch } = await import('undici');
  const dispatcher = new Agent({ connect: { lookup: internalLookup } });
  return fetch(url, { ...options, headers: [...headers], dispatcher });
};

/** Whoever can change these keys on their way can be any user, so plain http stays inside a network. No redirect is followed. */
export function publishedKeys(jwksUrl: string): JWTVerifyGetKey {
  const url = URL.parse(jwksUrl);
  if (url?.protocol === 'https:') return createRemoteJWKSet(url);
  if (url?.protocol === 'http:' && isInternalHost(url.hostname))
    return createRemoteJWKSet(url, { [customFetch]: fetchInternally });
  throw badInput(
    'The JWKS URL must be https, unless its host is inside your network: a private address, a name without a dot, or one that ends in .internal, .local, .svc or the like.',
  );
}
