import { memo } from '../../common/collections.js';
import { quoted, SemrecError } from '../../common/errors.js';
import { sourceNames } from '../../knowledge/definitions/settings/bookkeeping.js';
import { readSourceGraph } from '../../knowledge/definitions/source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { toNQuads, withBlankNodes } from '../../knowledge/rdf/n-quads.js';
import type { Quad, Term } from '../../knowledge/rdf/term.js';
import { Belongings } from '../../knowledge/writing/belongings.js';
import type { Writer } from '../../knowledge/writing/writer.js';

/** The whole record as N-Quads, which an import restores; or one source's statements as they came. */
export async function* exportRecord({ record, index, mutex }: Writer, source?: string): AsyncGenerator<string> {
  const names = sourceNames(index.tables.bookkeeping);
  if (source !== undefined && !names.includes(source)) {
    throw new SemrecError('NOT_FOUND', `There is no source ${quoted(source)}. The sources are: ${names.join(', ')}.`);
  }
  const origins = new Map<Term, ReturnType<typeof readSourceGraph>>();
  const asItCame = (quad: Quad): Quad[] => {
    const origin = memo(origins, quad.graph, () => readSourceGraph(quad.graph));
    return origin.source === source ? [withBlankNodes({ ...quad, graph: origin.originalGraph })] : [];
  };

  const scan = record.scan();
  try {
    // The scan takes its snapshot between two writes, so that it never sees half of a publication.
    for (let batch = await mutex.take(() => scan.next()); !batch.done; batch = await scan.next()) {
      yield toNQuads(source === undefined ? batch.value : batch.value.flatMap(asItCame));
    }
  } finally {
    await scan.return(undefined);
  }
}

/** All that is stored of one user as N-Quads: their feedback, their facts, and what hangs on those alone. */
export function exportUser(graph: Graph, user: Node, isForAdmin: boolean): string {
  const { tables, aliases, interests, privacy } = graph;
  const belongings = new Belongings(graph, aliases.names(user));
  const { facts, events } = tables;
  // Somebody else may have said something of their review.
  const records = belongings.records().filter((row) => !privacy.isUser(facts.subject.get(row)));
  const own = [
    ...aliases.names(user).flatMap((name) => facts.bySubject.rows(name)),
    ...interests.statementsBy(user),
    ...records,
  ];
  const { view } = privacy;
  const isShown = (row: Row) => !facts.isInferred(row) && (isForAdmin || view.readsOwn(facts.predicate.get(row)));
  const quads = [
    ...[...belongings.withParts(own.filter(isShown))].filter(isShown).map((row) => facts.quadAt(row)),
    ...aliases.names(user).flatMap((name) => events.bySubject.rows(name).map((row) => events.quadAt(row))),
  ];
  return toNQuads(quads)
    .split(/(?<=\n)/)
    .sort()
    .join('');
}
