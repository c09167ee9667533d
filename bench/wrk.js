import { writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { launch } from './product.js';

const SCRIPT = fileURLToPath(new URL('wrk.lua', import.meta.url));

function textOf({ method, path, headers, body = '' }) {
  const all = { host: '127.0.0.1', ...headers, ...(body && { 'content-length': Buffer.byteLength(body) }) };
  return [`${method} ${path} HTTP/1.1`, ...Object.entries(all).map((header) => header.join(': ')), '', body].join(
    '\r\n',
  );
}

/** A load of these requests, built beforehand. Each run of it goes on where the last one stopped. */
export function wrkLoad(file, url, requests, { connections, cores }) {
  writeFileSync(file, requests.map((request) => `${textOf(request)}\0`).join(''));
  let sent = 0;
  return async (seconds) => {
    const flags = [`-t${Math.ceil(cores.length / 8)}`, `-c${connections}`, `-d${seconds}s`, '--timeout', '60s'];
    const wrk = launch(['wrk', ...flags, '-s', SCRIPT, url, '--', file, sent], { cores, stdout: 'pipe' });
    const [printed] = await Promise.all([text(wrk.stdout), wrk.exited]);
    const { answers, bytes, microseconds, failures } = JSON.parse(printed.trim().split('\n').at(-1));
    if (failures > 0 || answers === 0) throw new Error(`${url} failed ${failures} requests, and answered ${answers}.`);
    sent += answers;
    return { rate: (1e6 * answers) / microseconds, bytesEach: bytes / answers };
  };
}
