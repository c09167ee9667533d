import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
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

/** Starts a program, on any core or on those of a list for `taskset`. */
export function launch(commandLine, { environment, cores, stdout = 'ignore', cwd } = {}) {
  const [program, ...args] = [...(cores ? ['taskset', '--cpu-list', cores.join()] : []), ...commandLine];
  const child = spawn(program, args, { env: { ...env, ...environment }, stdio: ['ignore', stdout, 'inherit'], cwd });
  const exited = once(child, 'exit');
  return {
    stdout: child.stdout,
    exited,
    megabytes: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024,
    pause: () => child.kill('SIGSTOP'),
    resume: () => child.kill('SIGCONT'),
    async stop(signal) {
      child.kill(signal);
      child.kill('SIGCONT');
      await exited;
    },
  };
}

/** Starts a script that prints its GraphQL URL. */
export async function started(args, environment, cores) {
  const child = launch([process.execPath, ...args], { environment, cores, stdout: 'pipe' });
  const [url] = /http:\S+\/graphql/.exec(await Promise.race([once(child.stdout, 'data'), child.exited])) ?? [];
  if (!url) throw new Error(`${args.join(' ')} did not start.`);
  const { ask, close } = clientOf(url);
  return { ...child, url, ask, stop: (signal) => (close(), child.stop(signal)) };
}

export const serveArguments = (program, data) => [
  program,
  'serve',
  '--data',
  data,
  '--port',
  '0',
  '--log-level',
  'error',
];

export const serveWith = (environment, data, ...flags) =>
  started([...serveArguments(PROGRAM, data), ...flags], environment);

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

/** The folder of this name, which `fill` fills unless an earlier run has. */
export async function prepared(parent, name, fill) {
  const folder = resolve(parent, name);
  if (existsSync(folder)) return folder;
  const unfinished = `${folder}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  await fill(unfinished);
  renameSync(unfinished, folder);
  return folder;
}

/** A server locks its folder and writes to it, so each gets its own. */
export function copyOf(folder, scratch) {
  const copy = mkdtempSync(join(scratch, 'copy-'));
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export const seconds = (time) => `${(time / 1000).toFixed(1)} s`;

export function printTable([header, ...rows]) {
  for (const row of [header, header.map((_, n) => (n > 0 ? '--:' : '---')), ...rows])
    console.log(`| ${row.join(' | ')} |`);
  console.log();
}
