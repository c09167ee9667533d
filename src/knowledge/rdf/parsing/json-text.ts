import { messageOf } from '../../../common/errors.js';
import { ParseError } from './document.js';

const MAX_CHARACTERS = 200_000_000;

export async function wholeJson(pieces: AsyncIterable<string>): Promise<string> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length > MAX_CHARACTERS)
      throw new ParseError('JSON is limited to 200 MB a file; use JSON Lines, or N-Quads for JSON-LD');
  }
  return text;
}

/** A parser's complaint, at its line. */
export function jsonError(text: string, error: unknown): ParseError {
  const position = /position (\d+)/.exec(messageOf(error))?.[1];
  return new ParseError(messageOf(error), position ? text.slice(0, Number(position)).split('\n').length : undefined);
}
