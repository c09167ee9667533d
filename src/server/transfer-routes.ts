import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import type { Engine } from '../engine/engine.js';
import { badInput } from '../errors.js';
import type { EvaluationOptions } from '../learning/evaluate.js';
import type { ImportOptions, ImportPart } from '../model/import.js';
import { sendJson, type Route } from './respond.js';

// These carry commands to a running server. `semrec import` parses the files itself, and
// sends JSON Lines: the options, then each part.

async function* jsonLines(request: IncomingMessage): AsyncGenerator<unknown> {
  let rest = '';
  // The connection must outlive a refusal, to carry the reason back.
  for await (const piece of request.setEncoding('utf8').iterator({ destroyOnReturn: false }) as AsyncIterable<string>) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest !== '' || !request.complete) throw badInput('The upload was cut short.');
}

export const importRoute =
  (engine: Engine): Route =>
  async (request, response) => {
    const lines = jsonLines(request);
    try {
      const options = (await lines.next()).value as ImportOptions;
      sendJson(response, 200, { data: await engine.import(lines as AsyncIterable<ImportPart>, options) });
    } catch (error) {
      // A client that is still sending would not hear the reason.
      await finished(request.resume());
      throw error;
    }
    engine.warmUp();
  };

export const evaluateRoute =
  (engine: Engine): Route =>
  async (request, response) =>
    sendJson(response, 200, { data: await engine.evaluate((await json(request)) as EvaluationOptions) });

export const exportRoute =
  (engine: Engine): Route =>
  async (_request, response, { searchParams }) => {
    const quads = engine.export(searchParams.get('source') ?? undefined);
    // The first piece comes before the status, so that an unknown source still gets its error.
    const first = await quads.next();
    response.writeHead(200, { 'content-type': 'application/n-quads', 'cache-control': 'no-store' });
    if (!first.done) response.write(first.value);
    await pipeline(quads, response);
  };
