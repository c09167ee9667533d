import { onTestFinished } from 'vitest';
import { startServer } from '../../src/serve/http/server.js';

export const KEY = 'a-key-for-tests-that-is-long-enough';

/** Threads take a moment to start, and know nothing of a test's mocks and clocks. */
const THREADS = Number(process.env.THREADS ?? 1);

/** A key of null sends none. */
export function clientOf(url, key = KEY, headers = {}) {
  const send = (query, variables?) =>
    fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: JSON.stringify({ query, variables }),
    });
  const post = (query, variables?) => send(query, variables).then((response) => response.json());
  const ask = async (query, variables?) => {
    const { data, errors } = await post(query, variables);
    if (errors) throw new Error(errors[0].message);
    return data;
  };
  const refusal = async (query, variables?) => {
    const [{ message, extensions }] = (await post(query, variables)).errors;
    return `${extensions.code}: ${message}`;
  };
  return { url, send, post, ask, refusal };
}

export async function serve(engine, options = {}) {
  const server = await startServer(engine, { host: '127.0.0.1', port: 0, keys: [KEY], threads: THREADS, ...options });
  onTestFinished(() => server.close());
  return clientOf(server.url);
}
