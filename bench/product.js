import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const PROGRAM = fileURLToPath(new URL('../dist/src/cli/main.js', import.meta.url));
/** Of this build, or of the one in another folder. */
export const programIn = (build) => (build ? join(build, 'dist/src/cli/main.js') : PROGRAM);
export const KEY = 'a-key-for-benchmarks-that-is-long-enough';
const env = { ...process.env, SEMREC_ADMIN_KEY: KEY, SEMREC_AUTO_TRAIN: 'false' };

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const commandOf =
  (program) =>
  (...args) =>
    execFileSync(process.execPath, [program, ...args], { env, stdio: ['ignore', 'ignore', 'inherit'] });

export const command = commandOf(PROGRAM);

/** Leaves this process free to serve meanwhile. */
export const output = async (...args) =>
  (await promisify(execFile)(process.execPath, [PROGRAM, ...args], { env, maxBuffer: 2 ** 29 })).stdout;

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

/** The whole command's time, and the peak memory of its process with its threads. */
export async function timedCommand(...args) {
  let printed;
  const time = await milliseconds(
    () => (printed = execFileSync(process.execPath, ['--import', REPORT_MEMORY, PROGRAM, ...args], { env })),
  );
  return `${seconds(time)}, ${Math.round(Number(String(printed).trim().split('\n').at(-1)) / 1024).toLocaleString('en')} MB`;
}

export function clientOf(url) {
  const agent = new Agent({ keepAlive: true });
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${KEY}` };
  return {
    async ask(query, variables) {
      const [response] = await once(
        request(url, { method: 'POST', agent, headers }).end(JSON.stringify({ query, variables })),
        'response',
      );
      const { data: answer, errors } = await json(response);
      if (errors) throw new Error(errors[0].message);
      return answer;
    },
    close: () => agent.destroy(),
  };
}

/** Starts a program that prints its GraphQL URL. */
export async function started(args, environment = {}) {
  const child = spawn(process.execPath, args, {
    env: { ...env, ...environment },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [url] = /http:\S+\/graphql/.exec(await Promise.race([once(child.stdout, 'data'), exited]));
  const { ask, close } = clientOf(url);
  return {
    url,
    ask,
    megabytes: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024,
    async stop(signal) {
      close();
      child.kill(signal);
      await exited;
    },
  };
}

export const serveWith = (environment, data, ...flags) =>
  started([PROGRAM, 'serve', '--data', data, '--port', '0', '--log-level', 'error', ...flags], environment);

export const serve = (data, ...flags) => serveWith({}, data, ...flags);

export async function using(starting, work) {
  const server = await starting;
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}

export async function inScratch(work) {
  const folder = mkdtempSync(join(tmpdir(), 'semrec-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const seconds = (time) => `${(time / 1000).toFixed(1)} s`;

export function printTable([header, ...rows]) {
  for (const row of [header, header.map((_, n) => (n > 0 ? '--:' : '---')), ...rows])
    console.log(`| ${row.join(' | ')} |`);
  console.log();
}
