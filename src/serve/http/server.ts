import { once } from 'node:events';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { badInput, codeOf, messageOf } from '../../common/errors.js';
import type { Engine } from '../engine/engine.js';
import { createApi, type ApiOptions } from './api.js';

export interface ServerOptions extends ApiOptions {
  readonly host: string;
  /** 0 picks a free one. */
  readonly port: number;
}

export interface Server {
  /** Reaches the server from this machine. */
  readonly url: string;
  close(): Promise<void>;
}

const SENDING_MS = 60_000;
const SHUTDOWN_GRACE_MS = 5000;

function urlOf({ address, port }: AddressInfo): string {
  const host = address === '0.0.0.0' ? '127.0.0.1' : address === '::' ? '::1' : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

export async function startServer(engine: Engine, { host, port, ...options }: ServerOptions): Promise<Server> {
  const api = await createApi(engine, options);
  // A large import is one long request, so only the others have a deadline.
  const http = createServer({ requestTimeout: 0, headersTimeout: 60_000 }, (request, response) => {
    if (request.url !== '/admin/import') {
      const deadline = setTimeout(() => request.complete || request.destroy(), SENDING_MS).unref();
      response.once('close', () => clearTimeout(deadline));
    }
    api.handler(request, response);
  });
  try {
    await once(http.listen(port, host), 'listening');
  } catch (error) {
    await api.close();
    throw badInput(
      codeOf(error) === 'EADDRINUSE'
        ? `Port ${port} is in use. Choose another with --port.`
        : `Cannot listen on ${host}:${port}: ${messageOf(error)}`,
    );
  }
  return {
    url: urlOf(http.address() as AddressInfo),
    async close() {
      api.drain();
      const impatience = setTimeout(() => http.closeAllConnections(), SHUTDOWN_GRACE_MS);
      await once(http.close(), 'close');
      clearTimeout(impatience);
      await api.close();
    },
  };
}
