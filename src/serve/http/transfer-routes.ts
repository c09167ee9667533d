import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { badInput, SemrecError } from '../../common/errors.js';
import type { EvaluationOptions } from '../../learn/jobs/evaluate.js';
import type { ListsRequest } from '../batch/lists.js';
import { MAX_UPLOAD_BYTES, tooLarge } from '../engine/held-files.js';
import { sendJson, type Route } from './respond.js';

// These carry commands to a running server. `semrec import` parses the files itself, and
// sends JSON Lines: the options, then each part.

const MAX_LINE_LENGTH = 2 ** 28;

async function* linesOf(request: IncomingMessage): AsyncGenerator<string, void> {
  let rest = '';
  // The connection must outlive a refusal, to carry the reason back.
  for await (const piece of request.setEncoding('utf8').iterator({ destroyOnReturn: false }) as AsyncIterable<string>) {
    if (rest.length > MAX_LINE_LENGTH) throw new SemrecError('LIMIT_EXCEEDED', 'A part of the upload is too large.');
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  if (rest !== '' || !request.complete) throw badInput('The upload was cut short.');
}

export const importRoute: Route = async (request, response, _url, { engine }) => {
  const lines = linesOf(request);
  const { requestIn, partsIn } = await import('../../ingest/importing/sent-parts.js');
  try {
    const { options, isDryRun } = requestIn((await lines.next()).value ?? '');
    sendJson(response, 200, { data: await engine[isDryRun ? 'planImport' : 'import'](partsIn(lines), options) });
  } catch (error) {
    // A client that is still sending would not hear the reason.
    await lines.return();
    await finished(request.resume());
    throw error;
  }
};

/** The body is the file itself. */
export const uploadRoute: Route = async (request, response, _url, { engine }) => {
  if (request.method !== 'POST') throw badInput('Send the file by POST.');
  if (Number(request.headers['content-length']) > MAX_UPLOAD_BYTES) throw tooLarge();
  sendJson(response, 200, { data: { id: await engine.uploads.held.hold(request) } });
};

export const evaluateRoute: Route = async (request, response, _url, { engine }) =>
  sendJson(response, 200, { data: await engine.evaluate((await json(request)) as EvaluationOptions) });

async function sendPieces(response: ServerResponse, type: string, pieces: AsyncGenerator<string>): Promise<void> {
  // The first piece comes before the status, so that a bad request still gets its error.
  const first = await pieces.next();
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' });
  if (!first.done) response.write(first.value);
  await pipeline(pieces, response);
}

export const exportRoute: Route = (_request, response, { searchParams }, { engine }) =>
  sendPieces(
    response,
    'application/n-quads',
    searchParams.has('backup') ? engine.backup() : engine.export(searchParams.get('source') ?? undefined),
  );

export const listsRoute: Route = async (request, response, _url, { engine }) =>
  sendPieces(response, 'text/plain; charset=utf-8', engine.lists((await json(request)) as ListsRequest));
