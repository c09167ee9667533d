import { readFile } from 'node:fs/promises';
import { packageFile } from '../package-files.js';
import { PAGE, START_SCRIPT } from './graphiql-page.js';
import type { Route } from './respond.js';

const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:; frame-ancestors 'none'";

const serve =
  (type: string, content: () => string | Promise<Buffer>): Route =>
  async (_request, response) => {
    const body = await content();
    response.writeHead(200, {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
    });
    response.end(body);
  };

const bundled = (name: string) => () => readFile(packageFile('dist', 'graphiql', name));

/** GraphiQL comes from files inside the package, so that it works offline. */
export const GRAPHIQL_ROUTES: Record<string, Route> = {
  '/': (_request, response) => void response.writeHead(302, { location: 'graphiql' }).end(),
  '/graphiql': serve('text/html', () => PAGE),
  '/graphiql/start.js': serve('text/javascript', () => START_SCRIPT),
  '/graphiql/graphiql.css': serve('text/css', bundled('graphiql.css')),
  ...Object.fromEntries(
    ['react.js', 'react-dom.js', 'graphiql.js'].map((name) => [
      `/graphiql/${name}`,
      serve('text/javascript', bundled(name)),
    ]),
  ),
};
