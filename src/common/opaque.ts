/** Packs a list into a cursor or a token, which clients hand back as they got it. */
export const encodedList = (list: readonly unknown[]): string =>
  Buffer.from(JSON.stringify(list)).toString('base64url');

/** Unpacks such a list. Text that we did not write gives undefined. */
export function decodedList(text: string): unknown[] | undefined {
  try {
    const list: unknown = JSON.parse(Buffer.from(text, 'base64url').toString());
    return Array.isArray(list) ? list : undefined;
  } catch {
    return undefined;
  }
}
