import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import type { Path, PathKind } from './path.js';
import type { Profile } from './profile.js';
import type { Tally } from './tally.js';

/** One family of paths, as seen from one profile. The two methods are the same sum, taken from either end. */
export interface Walk {
  /** Adds the weight of every path to the item that it ends at. */
  accumulate(tally: Tally): void;
  pathsTo(item: Node): Path[];
}

export interface EvidenceSource {
  readonly kind: PathKind;
  walk(graph: Graph, profile: Profile): Walk;
}
