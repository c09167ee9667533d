import { Pool } from 'undici';
import { KEY } from './product.js';

const headers = { 'content-type': 'application/json', authorization: `Bearer ${KEY}` };

/** Sends what `next` gives over some connections, one request at a time on each, while `goesOn`. Gives each one's time. */
export async function load(url, connections, next, goesOn) {
  const { origin, pathname: path } = new URL(url);
  const times = [];
  const pool = new Pool(origin, { connections });
  async function keepAsking() {
    while (goesOn()) {
      const body = JSON.stringify(next());
      const start = performance.now();
      const answer = await (await pool.request({ path, method: 'POST', headers, body })).body.text();
      if (!answer.startsWith('{"data"') || answer.includes('"errors":')) throw new Error(answer);
      times.push(performance.now() - start);
    }
  }
  await Promise.all(Array.from({ length: connections }, keepAsking)).finally(() => pool.close());
  return times;
}

export function forSeconds(count) {
  const end = performance.now() + 1000 * count;
  return () => performance.now() < end;
}

export const percentile = (times, share) => Float64Array.from(times).sort()[Math.ceil(share * times.length) - 1];
