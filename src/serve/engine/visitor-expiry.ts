import { inBatches } from '../../common/collections.js';
import { forEach, paced, type Work } from '../../common/scheduling/pacing.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import { isVisitorIri } from '../../knowledge/definitions/visitor.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { isAbandoned, isIdle, writtenRows } from '../../knowledge/writing/visitors.js';
import { shed, STATEMENTS_A_WRITE, type Target } from './shedding.js';

interface Survey {
  /** Those who are abandoned, or whose clock has not been started. */
  readonly visitors: Term[];
  readonly markers: string[];
}

/** Writes go on meanwhile, so this only nominates. The write itself decides. */
function* survey(graph: Graph, now: number): Work<Survey> {
  const { tables, terms } = graph;
  const found: Survey = { visitors: [], markers: [] };
  const present = new Set<string>();
  yield* forEach(graph.users.bits.clone(), (user) => {
    if (!isVisitorIri(terms.term(user))) return;
    const marker = erasureMarker(terms.term(user));
    present.add(marker);
    if (isIdle(tables, marker, now) === undefined || isAbandoned(graph, user, now))
      found.visitors.push(terms.term(user));
  });
  yield* forEach(
    tables.bookkeeping.section('visited').keys(),
    (marker) => !present.has(marker) && isIdle(tables, marker, now) && found.markers.push(marker),
  );
  return found;
}

/** Removes abandoned visitors, in writes so small that they hold up no other. */
export async function expireVisitors(target: Target): Promise<void> {
  const { index, clock } = target.writer;
  const review = (part: Partial<Survey>) =>
    target.execute({ type: 'reviewVisitors', visitors: [], markers: [], ...part });
  const { visitors, markers } = await paced(survey(index.graph, clock()));
  let batch: Term[] = [];
  let size = 0;
  for (const [n, visitor] of visitors.entries()) {
    const { terms, events, facts } = index.tables;
    const node = terms.find(visitor);
    if (events.bySubject.count(node) > STATEMENTS_A_WRITE)
      await shed(target, ({ graph, tables }) =>
        isAbandoned(graph, node, clock()) ? writtenRows(tables, tables.events, node) : [],
      );
    batch.push(visitor);
    size += 1 + events.bySubject.count(node) + facts.bySubject.count(node);
    if (size < STATEMENTS_A_WRITE && n < visitors.length - 1) continue;
    await review({ visitors: batch });
    [batch, size] = [[], 0];
  }
  for (const some of inBatches(markers, STATEMENTS_A_WRITE)) await review({ markers: some });
}
