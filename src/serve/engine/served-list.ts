import { dayOf } from '../../common/time.js';
import { Exposures } from '../../knowledge/definitions/exposures.js';
import { MOST_REASONS, newListId, type Placement } from '../../knowledge/definitions/list-id.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { shownTerm } from '../../knowledge/writing/feedback.js';
import type { RankedPage } from '../../recommend/queries/recommending.js';

/** What is counted of a list whose id was handed out. */
export interface ServedList {
  readonly placement: Placement;
  readonly at: number;
  readonly user?: Term;
  readonly counts: Pick<Exposures, 'lists' | 'reasons'>;
}

export function served(
  graph: Graph,
  placement: Placement,
  { nodes }: RankedPage,
  user: string | undefined,
  now: number,
  listKey: string,
): { id: string; served: ServedList } {
  const counts = new Exposures(1);
  const listed = nodes.map((node, place) => {
    const kind = placement.scenario && place < MOST_REASONS ? node.reasons(1).at(0)?.kind : undefined;
    if (kind) counts.count({ lists: 0, reasons: { [kind]: 1 } });
    return { item: graph.terms.term(node.item.node), kind };
  });
  const iri = user === undefined ? undefined : shownTerm(graph, graph.ids.term(user, 'user'));
  return {
    id: newListId(listKey, placement, dayOf(now), listed, iri && erasureMarker(iri)),
    served: { placement, at: now, user: iri, counts: { lists: counts.lists, reasons: counts.reasons } },
  };
}
