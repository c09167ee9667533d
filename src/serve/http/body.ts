import type { IncomingMessage } from 'node:http';
import readBody from 'raw-body';
import { badInput, SemrecError } from '../../common/errors.js';

const MAX_BODY_MEGABYTES = 16;
const UTF_8 = new TextDecoder('utf-8', { fatal: true });

export async function bodyOf(request: IncomingMessage, megabytes = MAX_BODY_MEGABYTES): Promise<string> {
  if (!/^(identity)?$/i.test(request.headers['content-encoding'] ?? ''))
    throw badInput('Send the request uncompressed.');
  const options = { length: request.headers['content-length'], limit: megabytes * 2 ** 20 };
  const bytes = await readBody(request, options).catch((error: readBody.RawBodyError) => {
    throw error.type === 'entity.too.large'
      ? new SemrecError('LIMIT_EXCEEDED', `A request can be at most ${megabytes} MB.`)
      : badInput(error.message);
  });
  try {
    return UTF_8.decode(bytes);
  } catch {
    throw badInput('The request is not UTF-8 text.');
  }
}
