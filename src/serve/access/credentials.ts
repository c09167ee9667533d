import { decodeProtectedHeader, errors, type JWTPayload, jwtVerify, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { badInput, SemrecError } from '../../common/errors.js';
import { log } from '../../common/log.js';
import { newVisitorId } from '../../knowledge/definitions/visitor.js';
import { isAbsoluteIri, plainIri } from '../../knowledge/rdf/ids.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { forbidden, LIMITED_KEYS, type Caller, type Role } from './caller.js';
import { publishedKeys } from './published-keys.js';

export interface AccessOptions {
  /** Each of these admits its bearer to everything. */
  readonly keys: readonly string[];
  /** Reads any user's lists as that user would, and records their feedback. */
  readonly backendKey?: string;
  /** Writes items, users and feedback, and reads none. */
  readonly feedKey?: string;
  /** Reads /metrics. */
  readonly metricsKey?: string;
  /** Users' tokens are signed with this secret, or with one of the keys at this URL. */
  readonly jwtSecret?: string;
  readonly jwksUrl?: string;
  readonly jwtIssuer?: string;
  readonly jwtAudience?: string;
  /** Lets anybody read the catalogue, get anonymous recommendations and ask for a visitor's token. */
  readonly public?: boolean;
}

/** A key can only be guessed by asking the server. A secret can be guessed at leisure, from a token that it signed. */
const LEAST_KEY_LENGTH = 16;
const LEAST_SECRET_LENGTH = 32;
const VISITOR_TYPE = 'semrec-visitor+jwt';
const VISITOR_LIFETIME = '30d';
/** Checking a signature costs a third of a list. A key that its issuer withdraws is trusted this much longer. */
const VERIFIED = { count: 20_000, seconds: 60 };

const digest = (text: string) => hash('sha256', text, 'buffer');
const unauthenticated = (message: string) => new SemrecError('UNAUTHENTICATED', message);

function checkLength(name: string, secret: string | undefined, least: number): void {
  if (secret !== undefined && secret.length < least)
    throw badInput(`${name} needs at least ${least} characters. \`openssl rand -hex 16\` makes a good one.`);
}

function checkOptions(options: AccessOptions): void {
  const { keys, jwtSecret, jwksUrl, public: isPublic } = options;
  const all = [
    ...keys,
    ...[...LIMITED_KEYS.map(({ option }) => options[option]), jwtSecret].filter((key) => key !== undefined),
  ];
  if (keys.length === 0 || all.some((key) => !key?.trim())) throw badInput('A key cannot be empty.');
  if (new Set(all).size < all.length) throw badInput('Each key and secret must be different.');
  checkLength('The JWT secret', jwtSecret, LEAST_SECRET_LENGTH);
  // Visitors' tokens are signed with it.
  if (isPublic) checkLength('With the public role, the admin key', keys[0], LEAST_SECRET_LENGTH);
  for (const key of keys) checkLength('The admin key', key, LEAST_KEY_LENGTH);
  for (const { name, option } of LIMITED_KEYS) checkLength(`The ${name}`, options[option], LEAST_KEY_LENGTH);
  if (jwksUrl !== undefined && jwtSecret) throw badInput('Give either a JWT secret or a JWKS URL.');
}

/** Amazon Cognito's access tokens have no `aud`, and name the app in `client_id`. */
function checkAudience({ aud, client_id: client }: JWTPayload, audience?: string): void {
  if (audience && ![aud ?? client].flat().includes(audience))
    throw unauthenticated('The token is refused: its "aud", or without one its "client_id", is not this audience.');
}

/** Whether the graph knows this IRI as something other than a user. */
export type IsTaken = (iri: Term) => boolean;

const isForeignIri = (id: string) => isAbsoluteIri(id) && !id.startsWith('urn:semrec:');

/**
 * A `sub` that is a URN means what that id means everywhere else. Any other is a plain id, so that nobody can become
 * somebody else by choosing a WebID as their name.
 */
function userIn({ sub, webid }: Verified['claims'], isTaken: IsTaken): Term {
  if (typeof webid === 'string' && isForeignIri(webid)) return webid;
  if (typeof sub !== 'string' || sub.trim() === '' || !sub.isWellFormed())
    throw unauthenticated('The token needs a "sub" that is text.');
  if (!sub.startsWith('urn:') || !isForeignIri(sub)) return plainIri('user', sub);
  if (isTaken(sub)) throw unauthenticated('The "sub" of the token names something that is not a user.');
  return sub;
}

interface Verified {
  readonly claims: Pick<JWTPayload, 'sub' | 'webid'>;
  readonly isVisitor: boolean;
  /** When it must be checked again. */
  readonly until: number;
}

/** Tells who sent a request. */
export class Credentials {
  readonly #keys: readonly (readonly [digest: Buffer, role: Role])[];
  readonly #visitorSecret: Buffer;
  readonly #verify?: (token: string) => Promise<{ payload: JWTPayload }>;
  /** By the token's digest. */
  readonly #verified = new LRUCache<string, Verified>({ max: VERIFIED.count });

  constructor(
    private readonly options: AccessOptions,
    private readonly isTaken: IsTaken,
  ) {
    checkOptions(options);
    const { keys, jwtSecret, jwksUrl, jwtIssuer: issuer, jwtAudience } = options;
    const roles: [key: string | undefined, role: Role][] = [
      ...keys.map((key): [string, Role] => [key, 'admin']),
      ...LIMITED_KEYS.map(({ option, role }): [string | undefined, Role] => [options[option], role]),
    ];
    this.#keys = roles.flatMap(([key, role]) => (key === undefined ? [] : [[digest(key), role] as const]));
    this.#visitorSecret = createHmac('sha256', keys[0]).update(VISITOR_TYPE).digest();
    const claims = { issuer, requiredClaims: ['exp'], clockTolerance: 30 };
    if (jwtSecret)
      this.#verify = (token) =>
        jwtVerify(token, Buffer.from(jwtSecret), { ...claims, algorithms: ['HS256', 'HS384', 'HS512'] });
    if (jwksUrl !== undefined) {
      const published = publishedKeys(jwksUrl);
      // An identity provider signs its other customers' tokens with the same keys.
      if (!issuer || !jwtAudience) throw badInput('With a JWKS URL, name the issuer and the audience too.');
      this.#verify = (token) => jwtVerify(token, published, claims);
    }
  }

  /** Who sent this Authorization header. Keys are compared in constant time. */
  async callerOf(header: string | undefined): Promise<Caller> {
    if (header === undefined && this.options.public) return { role: 'public' };
    const bearer = /^Bearer +(.+)$/i.exec(header ?? '')?.[1] ?? '';
    const offered = digest(bearer);
    const known = this.#keys.find(([key]) => timingSafeEqual(key, offered));
    if (known) return { role: known[1] };
    if (/^[\w-]+\.[\w-]+\.[\w-]*$/.test(bearer)) return this.holderOf(bearer, offered);
    throw unauthenticated(
      'Send a key or a token as "Authorization: Bearer …". The admin key is SEMREC_ADMIN_KEY, or else admin.key in the data folder.',
    );
  }

  async holderOf(token: string, itsDigest = digest(token)): Promise<Caller> {
    const key = itsDigest.toString('latin1');
    let verified = this.#verified.get(key);
    if (!verified || Date.now() >= verified.until) this.#verified.set(key, (verified = await this.#check(token)));
    return { role: 'user', user: userIn(verified.claims, this.isTaken), isVisitor: verified.isVisitor };
  }

  async #check(token: string): Promise<Verified> {
    let isVisitor: boolean;
    try {
      isVisitor = decodeProtectedHeader(token).typ === VISITOR_TYPE;
    } catch {
      throw unauthenticated('The token is not a JWT.');
    }
    const verifying = isVisitor
      ? this.options.public && jwtVerify(token, this.#visitorSecret, { algorithms: ['HS256'] })
      : this.#verify?.(token);
    if (!verifying) throw unauthenticated('This server takes no such token.');
    const { payload } = await verifying.catch((cause: unknown) => {
      const isOurs =
        !(cause instanceof errors.JOSEError) ||
        cause instanceof errors.JWKSTimeout ||
        cause.code === 'ERR_JOSE_GENERIC';
      if (cause instanceof errors.JWTExpired)
        throw new SemrecError('UNAUTHENTICATED', 'The token has expired.', { data: { isExpired: true } });
      if (!isOurs) throw unauthenticated(`The token is refused: ${cause.message}.`);
      log.warn({ err: cause }, 'The keys that sign tokens cannot be fetched');
      throw new SemrecError('UNAVAILABLE', 'The keys that sign tokens cannot be fetched.', { cause });
    });
    if (!isVisitor) checkAudience(payload, this.options.jwtAudience);
    const { sub, webid, exp = 0 } = payload;
    return { claims: { sub, webid }, isVisitor, until: Math.min(1000 * exp, Date.now() + 1000 * VERIFIED.seconds) };
  }

  async newVisitor(): Promise<{ user: string; token: string }> {
    if (!this.options.public) throw forbidden('Visitors get tokens only where the public role is on.');
    const user = newVisitorId();
    const token = await new SignJWT()
      .setProtectedHeader({ alg: 'HS256', typ: VISITOR_TYPE })
      .setSubject(user)
      .setExpirationTime(VISITOR_LIFETIME)
      .sign(this.#visitorSecret);
    return { user, token };
  }
}
