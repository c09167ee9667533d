import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';

export const get = (path) => ({ method: 'GET', path });

export const post = (path, content, headers) => ({
  method: 'POST',
  path,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(content),
});

/** On a connection of its own, since a paused server drops those that were idle. */
export async function send(url, { path, ...options }) {
  const { statusCode, body } = await request(new URL(path, url), { ...options, reset: true });
  const answer = await body.text();
  if (statusCode !== 200) throw new Error(`${path} gave ${statusCode}: ${answer}`);
  return JSON.parse(answer);
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Asks a server that is starting until its answer will do. */
export async function waitFor(server, path, willDo = () => true) {
  let hasExited = false;
  void server.exited.then(() => (hasExited = true));
  const notListening = (error) => (error.code === 'ECONNREFUSED' ? false : Promise.reject(error));
  while (!(await send(server.url, get(path)).then(willDo, notListening))) {
    if (hasExited) throw new Error(`The server at ${server.url} has exited.`);
    await sleep(250);
  }
}
