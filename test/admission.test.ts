import { exportJWK, generateKeyPair } from 'jose';
import { describe, expect, it, vi } from 'vitest';
import { internalLookup } from '../src/serve/access/published-keys.js';
import { createApi } from '../src/serve/http/api.js';
import { running } from './support/cli.js';
import { engineWith, openEngine } from './support/engine.js';
import { FILMS } from './support/films.js';
import { scratch } from './support/folders.js';
import { clientOf, KEY, serve } from './support/http.js';
import { ACCESS, tokenOf } from './support/tokens.js';
import { answer, site } from './support/web.js';

// As a container network's DNS would answer.
vi.mock('node:dns', async (original) => {
  const dns = await original();
  return { ...dns, lookup: (name, ...rest) => dns.lookup(name === 'keycloak' ? '127.0.0.1' : name, ...rest) };
});

const PROVIDER = { jwtIssuer: 'us', jwtAudience: 'shop' };

describe("a provider's token", () => {
  async function provided(path = '/jwks') {
    const { publicKey, privateKey: key } = await generateKeyPair('RS256');
    const provider = await site({
      '/jwks': answer(JSON.stringify({ keys: [await exportJWK(publicKey)] }), { 'content-type': 'application/json' }),
      '/moved': answer('', { location: '/jwks' }, 302),
    });
    const jwksUrl = provider.url.replace('127.0.0.1', 'keycloak') + path;
    const { url } = await serve(await engineWith(FILMS), { ...PROVIDER, jwksUrl });
    return async (claims) => clientOf(url, await tokenOf('ada', { iss: 'us', ...claims }, { alg: 'RS256', key }));
  }

  it('names the app by `aud`, or as Amazon Cognito does, by `client_id` alone', async () => {
    const holding = await provided();
    for (const claims of [{ aud: 'shop' }, { aud: ['other', 'shop'] }, { client_id: 'shop', token_use: 'access' }])
      expect(await (await holding(claims)).ask('{ tokenHolder }')).toEqual({ tokenHolder: 'ada' });
    for (const claims of [{}, { client_id: 'other' }, { aud: 'other', client_id: 'shop' }, { aud: 'shopping' }])
      expect(await (await holding(claims)).refusal('{ tokenHolder }')).toMatch(/^UNAUTHENTICATED.*"client_id"/);
  });

  it('is not checked against keys that a redirect leads to', async () => {
    const holding = await provided('/moved');
    expect(await (await holding({ aud: 'shop' })).refusal('{ tokenHolder }')).toMatch(/^UNAVAILABLE/);
  });
});

describe('a `sub` that is a URN', () => {
  const ME = 'urn:uuid:6e8bc430';
  async function signedIn(sub) {
    const facts = `<${ME}> did:LIKE item:alien . <urn:isbn:1> a ex:Film . <urn:order:1> ex:total 5 .
      <https://ben.example/#me> did:LIKE item:alien .`;
    return clientOf((await serve(await engineWith(FILMS + facts), ACCESS)).url, await tokenOf(sub));
  }

  it.each([
    [ME, 2],
    ['urn:uuid:new', 1],
  ])('reads and writes the data that is stored under it: %s', async (sub, totalCount) => {
    const { ask } = await signedIn(sub);
    await ask(`mutation { recordFeedback(feedback: [{ user: "${sub}", item: "dune" }]) { added } }`);
    expect(await ask(`{ tokenHolder user(id: "${sub}") { feedback { totalCount } } }`)).toEqual({
      tokenHolder: sub,
      user: { feedback: { totalCount } },
    });
  });

  it.each([
    ['urn:isbn:1', /^UNAUTHENTICATED.*not a user/],
    ['urn:order:1', /^UNAUTHENTICATED.*not a user/],
    ['urn:semrec:user:ben', /^FORBIDDEN/],
    ['https://ben.example/#me', /^FORBIDDEN/],
  ])('cannot take over %s', async (sub, refused) => {
    expect(await (await signedIn(sub)).refusal(`{ user(id: "${sub}") { export } }`)).toMatch(refused);
  });
});

// Nothing here connects: keys are fetched for the first token, and a written address is looked up without DNS.
describe('a JWKS URL in plain http', () => {
  it('is taken only inside a network', async () => {
    const engine = await openEngine();
    const starting = (host) => createApi(engine, { keys: [KEY], ...PROVIDER, jwksUrl: `http://${host}:8080/certs` });
    for (const host of ['keycloak.auth.svc', 'keycloak.auth.svc.cluster.local', '10.0.0.7', '[fd00::7]'])
      await (await starting(host)).close();
    for (const host of ['id.example.com', 'svc.example.com', '203.0.113.7', '[2002:cb00:7107::1]'])
      await expect(starting(host)).rejects.toThrow(/must be https/);
  });

  it('is refused where its name leads out of the network', async () => {
    const error = await new Promise((done) => internalLookup('203.0.113.7', {}, done));
    expect(error.message).toMatch(/leads out of this network/);
  });
});

it.each([
  [{ keys: [KEY, 'secret'] }, /^The admin key needs at least 16/],
  [{ keys: ['sixteen-letters!'], public: true }, /^With the public role, the admin key needs at least 32/],
  [{ feedKey: 'feed' }, /^The feed key needs at least 16/],
  [{ metricsKey: 'metrics' }, /^The metrics key needs at least 16/],
])('refuses a weak key: %o', async (options, message) => {
  await expect(createApi(await openEngine(), { keys: [KEY], ...options })).rejects.toThrow(message);
});

describe('behind a proxy', () => {
  const from = (url, address) => clientOf(url, null, address ? { 'x-forwarded-for': address } : {});
  const limited = async (trustProxy) =>
    (await serve(await openEngine(), { public: true, rateLimit: 1, trustProxy })).url;
  const QUERY = '{ __typename }';

  it('a server without --trust-proxy says that all share one allowance: once in its log, and in each refusal', async () => {
    const { url, log } = await running(['serve', '--data', scratch(), '--public', '--rate-limit', '1']);
    await from(url, '203.0.113.1').ask(QUERY);
    expect(await from(url, '203.0.113.2').refusal(QUERY)).toMatch(/^RATE_LIMITED.*share one allowance.*--trust-proxy/);
    expect(await from(url).refusal(QUERY)).toMatch(/^RATE_LIMITED.* s\.$/);
    await expect.poll(() => log().match(/"warn".*--trust-proxy/g)).toHaveLength(1);
  });

  it('each address has its own allowance, whatever its port, and a proxy that names none is pointed out', async () => {
    const url = await limited(1);
    for (const address of ['203.0.113.1:5001', '203.0.113.2:5001', '[2001:db8::1]:5001', undefined])
      await from(url, address).ask(QUERY);
    for (const address of ['203.0.113.1:5002', '203.0.113.9, 203.0.113.2', '2001:db8::2'])
      expect(await from(url, address).refusal(QUERY)).toMatch(/^RATE_LIMITED.* s\.$/);
    expect(await from(url).refusal(QUERY)).toMatch(/X-Forwarded-For lacks the address/);
  });

  it('nothing is said where the operator has said that there is none', async () => {
    const url = await limited(0);
    await from(url, '203.0.113.1').ask(QUERY);
    expect(await from(url, '203.0.113.2').refusal(QUERY)).toMatch(/^RATE_LIMITED.* s\.$/);
  });
});
