import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { packageFile } from '../../common/package-files.js';

/** A route that needs no key. */
export type Page = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

/** Only the pictures of items may come from other hosts. */
const POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src * data:; font-src data:; frame-ancestors 'none'";

const serve =
  (type: string, content: () => Promise<Buffer>): Page =>
  async (_request, response) => {
    const body = await content();
    response.writeHead(200, {
      'content-type': `${type}; charset=utf-8`,
      'content-security-policy': POLICY,
      'x-content-type-options': 'nosniff',
      'referrer-policy': 'no-referrer',
    });
    response.end(body);
  };

const bundled =
  (...path: string[]) =>
  () =>
    readFile(packageFile('dist', ...path));

const explorer = serve('text/html', bundled('explorer', 'index.html'));

/** Both pages come from files inside the package, so that they work offline. Their links are relative. */
export const PAGE_ROUTES: Record<string, Page> = {
  '/'(request: IncomingMessage & { originalUrl?: string }, response) {
    // Mounted at /recs, the page must be /recs/ for its links to work.
    const [path] = (request.originalUrl ?? request.url ?? '/').split('?');
    if (path.endsWith('/')) return explorer(request, response);
    response.writeHead(302, { location: `./${path.split('/').at(-1)}/` }).end();
  },
  '/explorer/main.js': serve('text/javascript', bundled('explorer', 'main.js')),
  '/explorer/main.css': serve('text/css', bundled('explorer', 'main.css')),
  '/graphiql': serve('text/html', bundled('graphiql', 'index.html')),
  '/graphiql/': (_request, response) => void response.writeHead(302, { location: '../graphiql' }).end(),
  '/graphiql/graphiql.css': serve('text/css', bundled('graphiql', 'graphiql.css')),
  ...Object.fromEntries(
    ['react.js', 'react-dom.js', 'graphiql.js', 'start.js'].map((name) => [
      `/graphiql/${name}`,
      serve('text/javascript', bundled('graphiql', name)),
    ]),
  ),
};
