import { connect, credsAuthenticator, type NatsConnection, type NodeConnectionOptions } from '@nats-io/transport-node';
import { readFile } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import { badInput, codeOf, messageOf } from '../../common/errors.js';

export interface NatsAccess {
  /** A user and password, or a token, may be part of each. */
  readonly nats: readonly string[];
  /** The path of a credentials file. */
  readonly natsCreds?: string;
  /** The paths of a client certificate and its key, in PEM. One file may hold both. */
  readonly natsCert?: string;
  readonly natsKey?: string;
}

const REFUSED_CLIENT = /^ERR_SSL_.*ALERT_(.*CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE)/;
const UNKNOWN_AUTHORITY = /SELF_SIGNED|^UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)/;

function urlOf(text: string): URL {
  const url = URL.parse(text.includes('://') ? text : `nats://${text}`);
  // The text may hold a password.
  if (!url?.host) throw badInput('--nats takes URLs such as nats://host:4222, separated by commas.');
  return url;
}

const contentOf = (flag: string, path: string) =>
  readFile(path).catch((error: unknown) => {
    throw badInput(`${flag} cannot be read: ${messageOf(error)}.`);
  });

/** The files are read again for each connection, so a renewed certificate needs no restart. */
async function clientCertificate(certFile: string, keyFile = certFile) {
  const pair = { cert: await contentOf('--nats-cert', certFile), key: await contentOf('--nats-key', keyFile) };
  try {
    createSecureContext(pair);
  } catch (error) {
    throw badInput(`--nats-cert and --nats-key must be a certificate and its key, in PEM: ${messageOf(error)}.`);
  }
  return { certFile, keyFile };
}

async function optionsOf({ nats, natsCreds, natsCert, natsKey }: NatsAccess): Promise<NodeConnectionOptions> {
  if (natsKey && !natsCert) throw badInput('--nats-key goes with --nats-cert.');
  const urls = nats.map(urlOf);
  const [user, pass] = [urls[0].username, urls[0].password].map((part) => decodeURIComponent(part) || undefined);
  return {
    servers: urls.map(({ host }) => host),
    ...(pass ? { user, pass } : { token: user }),
    ...(natsCreds && { authenticator: credsAuthenticator(await contentOf('--nats-creds', natsCreds)) }),
    ...(urls[0].protocol === 'tls:' && { tls: {} }),
    ...(natsCert && { tls: await clientCertificate(natsCert, natsKey) }),
  };
}

/** Waiting mends neither of these. */
function explained(error: unknown, { natsCert }: NatsAccess): unknown {
  const code = String(codeOf(error));
  if (REFUSED_CLIENT.test(code))
    return badInput(
      natsCert
        ? `NATS refuses the client certificate in ${natsCert} (${code}).`
        : 'NATS asks for a client certificate. Give --nats-cert and --nats-key.',
    );
  if (UNKNOWN_AUTHORITY.test(code))
    return badInput(
      `The certificate of NATS is not trusted: ${messageOf(error)}. Name its authority's PEM file in NODE_EXTRA_CA_CERTS.`,
    );
  return error;
}

/** One that comes back by itself for as long as it is open. */
export async function lastingConnection(access: NatsAccess): Promise<NatsConnection> {
  const options = await optionsOf(access);
  // Under TLS 1.3 a client is refused after the handshake, which one that reconnects reports only as a timeout.
  const trial = await connect({ ...options, reconnect: false }).catch((error: unknown) => {
    throw explained(error, access);
  });
  await trial.close();
  return connect({ ...options, maxReconnectAttempts: -1, reconnectTimeWait: 250, pingInterval: 2000 });
}
