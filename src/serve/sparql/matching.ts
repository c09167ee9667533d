import { sum } from '../../common/collections.js';
import { isFeedback } from '../../knowledge/definitions/feedback.js';
import { NONE } from '../../knowledge/index/tables/dictionary.js';
import type { QuadTable } from '../../knowledge/index/tables/quad-table.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import type { Tables } from '../../knowledge/index/tables/tables.js';
import type { Quad } from '../../knowledge/rdf/term.js';

/** What is left out matches anything. The default graph, '', is the union of all sources. */
export type Pattern = Partial<Quad>;

/** How many rows are read at one go. A request that arrives meanwhile waits for no more than these. */
const ROWS_A_PAGE = 2000;

interface Scan {
  readonly table: QuadTable;
  readonly size: number;
  rows(): Iterable<Row>;
  /** Turns most rows away before they are spelled out. */
  mayMatch(row: Row): boolean;
}

function scansFor({ facts, events, terms }: Tables, { subject, predicate, object }: Pattern): Scan[] {
  const [from, by, to] = [subject, predicate, object].map((term) =>
    term === undefined ? undefined : terms.find(term),
  );
  const tables = predicate === undefined ? [facts, events] : isFeedback({ predicate }) ? [events] : [facts];
  return tables.map((table) => {
    const isByFact = table === facts && by !== undefined;
    const ways = [
      ...(from === undefined ? [] : [{ size: table.bySubject.count(from), rows: () => table.bySubject.rows(from) }]),
      ...(to === undefined ? [] : [{ size: table.byObject.count(to), rows: () => table.byObject.rows(to) }]),
      { size: table.size, rows: () => table.rows() },
    ];
    const best = ways.reduce((a, b) => (b.size < a.size ? b : a));
    const size = isByFact ? Math.min(best.size, facts.uses.get(by)) : best.size;
    return {
      table,
      size,
      rows: size === 0 ? () => [] : best.rows,
      mayMatch: (row) => table.subject.get(row) !== NONE && (!isByFact || table.predicate.get(row) === by),
    };
  });
}

/** At most this many match. */
export const estimate = (tables: Tables, pattern: Pattern): number =>
  sum(scansFor(tables, pattern).map(({ size }) => size));

/** The last page is what it returns. Writes may come between pages, so each row is checked as it is read. */
export function* pagesOf(tables: Tables, pattern: Pattern): Generator<Quad[], Quad[]> {
  const isUnion = pattern.graph === '';
  const asked = (['subject', 'predicate', 'object', ...(isUnion ? [] : ['graph' as const])] as const).filter(
    (part) => pattern[part] !== undefined,
  );
  let page: Quad[] = [];
  let read: number = 0;
  for (const scan of scansFor(tables, pattern)) {
    for (const row of scan.rows()) {
      const quad = scan.mayMatch(row) ? scan.table.quadAt(row) : undefined;
      if (quad && asked.every((part) => quad[part] === pattern[part]))
        page.push(isUnion ? { ...quad, graph: '' } : quad);
      read += quad ? 1 : 0.05;
      if (read < ROWS_A_PAGE) continue;
      yield page;
      page = [];
      read = 0;
    }
  }
  return page;
}
