import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launch } from '../product.js';
import { freePort, get, waitFor } from './http.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const environment = {
  OPENBLAS_NUM_THREADS: '1',
  MKL_NUM_THREADS: '1',
  OMP_NUM_THREADS: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

/** `python` is an interpreter that has implicit, fastapi and uvicorn[standard]. */
export const implicit = (python, histories) => ({
  name: 'implicit',
  prepare(folder) {
    writeFileSync(join(folder, 'histories.json'), JSON.stringify(histories));
    execFileSync(python, [join(HERE, 'als.py')], { cwd: folder, env: { ...process.env, ...environment } });
  },
  async start(folder, cores) {
    const port = await freePort();
    const flags = ['--port', port, '--workers', cores.length, '--no-access-log', '--log-level', 'error'];
    const uvicorn = [python, '-m', 'uvicorn', 'als:app', '--app-dir', HERE, '--loop', 'uvloop', '--http', 'httptools'];
    const server = {
      ...launch([...uvicorn, ...flags], { environment, cores, cwd: folder }),
      url: `http://127.0.0.1:${port}`,
    };
    await waitFor(server, '/recommend/0');
    return server;
  },
  lists: {
    reasons: ({ number }) => get(`/explain/${number}`),
    ids: ({ number }) => get(`/recommend/${number}`),
  },
  read: (answer) => answer,
});
