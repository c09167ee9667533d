import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';

const PROGRAM = resolve('dist/src/cli/main.js');
const environment = (extra) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SEMREC_'))),
  ...extra,
});

export const semrec = (...args) =>
  new Promise((done) => {
    execFile(
      process.execPath,
      [PROGRAM, ...args],
      { env: environment({}), maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

/** Starts `serve` or `demo` on a free port, and waits for its greeting. */
export async function running(args, env = {}) {
  const child = spawn(process.execPath, [PROGRAM, ...args, '--port', '0'], {
    env: environment(env),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const stop = async (signal = 'SIGTERM') => (child.kill(signal), (await exited)[0]);
  onTestFinished(() => stop('SIGKILL'));
  const greeting = String(await Promise.race([once(child.stdout, 'data'), exited]));
  return { greeting, url: /http:\/\/[^/]+/.exec(greeting)[0], stop };
}
