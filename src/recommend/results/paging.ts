import { compareText, firstIndexWhere, topK } from '../../common/collections.js';
import { badInput } from '../../common/errors.js';
import { checkCount } from '../../knowledge/definitions/limits.js';

export interface PageRequest {
  readonly first: number;
  readonly after?: string;
}

/** One page of a list. A cursor is only worked out if somebody reads it. */
export class Page<T> {
  constructor(
    readonly nodes: readonly T[],
    private readonly cursorAt: (position: number) => string,
    readonly hasPreviousPage: boolean,
    readonly hasNextPage: boolean,
    readonly totalCount?: number,
  ) {}

  get edges(): { node: T; cursor: string }[] {
    return this.nodes.map((node, position) => {
      const cursor = this.cursorAt(position);
      return { node, cursor };
    });
  }

  get pageInfo(): this {
    return this;
  }

  get startCursor(): string | undefined {
    return this.nodes.length > 0 ? this.cursorAt(0) : undefined;
  }

  get endCursor(): string | undefined {
    return this.nodes.length > 0 ? this.cursorAt(this.nodes.length - 1) : undefined;
  }
}

/** An element's place in a sorted list. Unlike a position, it holds while others come and go. */
export type SortKey = readonly [rank: number, name: string];

const compareKeys = (a: SortKey, b: SortKey): number => {
  return a[0] - b[0] || compareText(a[1], b[1]);
};

const cursorOf = (key: SortKey) => Buffer.from(key.join(' ')).toString('base64url');

function readCursor(cursor: string): SortKey {
  const match = /^(-?\d+) (.*)$/s.exec(Buffer.from(cursor, 'base64url').toString());
  if (!match) throw badInput('after: this is not a cursor from this list');
  return [Number(match[1]), match[2]];
}

export function pageOf<E, T>(
  sorted: readonly E[],
  keyOf: (element: E) => SortKey,
  view: (element: E) => T,
  { first, after }: PageRequest /** Where only some of the list count. */,
  chosen: { has(element: E): boolean; readonly size: number } = { has: () => true, size: sorted.length },
): Page<T> {
  const last = after === undefined ? undefined : readCursor(after);
  const start = last ? firstIndexWhere(sorted, (element) => compareKeys(keyOf(element), last) > 0) : 0;
  const elements: E[] = [];
  const wanted: number = Math.min(chosen.size, checkCount('first', first) + 1);
  for (let n = start; n < sorted.length && elements.length < wanted; n++) {
    if (chosen.has(sorted[n])) elements.push(sorted[n]);
  }
  const cursorAt = (position: number) => cursorOf(keyOf(elements[position]));
  return new Page(elements.slice(0, first).map(view), cursorAt, start > 0, elements.length > first, chosen.size);
}

/** The same for a list in no order, of which only one page gets sorted. */
export function pageAmong<E, T>(
  elements: readonly E[],
  keyOf: (element: E) => SortKey,
  view: (element: E) => T,
  { first, after }: PageRequest,
): Page<T> {
  const last = after === undefined ? undefined : readCursor(after);
  const later = last ? elements.filter((element) => compareKeys(keyOf(element), last) > 0) : elements;
  const chosen = topK(later, checkCount('first', first) + 1, (a, b) => compareKeys(keyOf(a), keyOf(b)));
  return new Page(
    chosen.slice(0, first).map(view),
    (position) => cursorOf(keyOf(chosen[position])),
    later.length < elements.length,
    chosen.length > first,
    elements.length,
  );
}
