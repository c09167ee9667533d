import { dayOf } from '../../common/time.js';
import { Exposures, exposuresKey } from '../../knowledge/definitions/exposures.js';
import { MOST_REASONS, newListId, type Placement } from '../../knowledge/definitions/list-id.js';
import { erasureMarker } from '../../knowledge/definitions/settings/bookkeeping.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { shownTerm } from '../../knowledge/writing/feedback.js';
import type { RankedPage } from '../../recommend/queries/recommending.js';

/** What is counted of a list whose id was handed out. */
export interface ServedList {
  /** Of its day and placement. */
  readonly key: string;
  readonly counts: Pick<Exposures, 'lists' | 'reasons'>;
  /** That of its user, where it has one and a scenario. */
  readonly markers: readonly string[];
}

export function served(
  graph: Graph,
  placement: Placement,
  { nodes }: RankedPage,
  user: string | undefined,
  now: number,
): { id: string; served: ServedList } {
  const day = dayOf(now);
  const counts = new Exposures(1);
  const listed = nodes.map((node, place) => {
    const kind = placement.scenario && place < MOST_REASONS ? node.reasons(1).at(0)?.kind : undefined;
    if (kind) counts.count({ lists: 0, reasons: { [kind]: 1 } });
    return { item: graph.terms.term(node.item.node), kind };
  });
  const marker = user === undefined ? undefined : erasureMarker(shownTerm(graph, graph.ids.term(user, 'user')));
  return {
    id: newListId(placement, day, listed, marker),
    served: {
      key: exposuresKey({ ...placement, day }),
      counts: { lists: counts.lists, reasons: counts.reasons },
      markers: marker && placement.scenario ? [marker] : [],
    },
  };
}
