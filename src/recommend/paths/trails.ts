import { kthLargest } from '../../common/collections.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';

/** A walk that visits no node twice, as a list linked from its end. */
export interface Trail<Move> {
  readonly node: Node;
  readonly weight: number;
  readonly last?: { readonly trail: Trail<Move>; readonly move: Move };
}

export interface Extension<Move> {
  readonly to: Node;
  readonly factor: number;
  readonly move: Move;
}

/** Past this many trails of one length, only the strongest go on. */
const MAX_TRAILS_A_LEVEL = 2000;

/** The trail and each of its beginnings, shortest first. */
export function stagesOf<Move>(trail: Trail<Move>): Trail<Move>[] {
  const stages = trail.last ? stagesOf(trail.last.trail) : [];
  stages.push(trail);
  return stages;
}

function visits<Move>(trail: Trail<Move> | undefined, node: Node): boolean {
  return trail !== undefined && (trail.node === node || visits(trail.last?.trail, node));
}

/** Trails that tie at the limit are dropped together, so that the result does not depend on their order. */
function strongest<Move>(trails: Trail<Move>[]): Trail<Move>[] {
  if (trails.length <= MAX_TRAILS_A_LEVEL) return trails;
  const limit = kthLargest(new Float64Array(trails.map(({ weight }) => weight)), MAX_TRAILS_A_LEVEL + 1);
  return trails.filter(({ weight }) => weight > limit);
}

/** Every trail from `start` of up to `maxSteps`, the empty one included. The first step is never pruned. */
export function trailsFrom<Move>(
  start: Node,
  maxSteps: number,
  extensionsOf: (trail: Trail<Move>) => Iterable<Extension<Move>>,
): Trail<Move>[] {
  const levels: Trail<Move>[][] = [[{ node: start, weight: 1 }]];
  while (levels.length <= maxSteps) {
    const level: Trail<Move>[] = [];
    for (const trail of strongest(levels[levels.length - 1])) {
      for (const { to, factor, move } of extensionsOf(trail)) {
        if (!visits(trail, to)) level.push({ node: to, weight: trail.weight * factor, last: { trail, move } });
      }
    }
    levels.push(levels.length === 1 ? level : strongest(level));
  }
  return levels.flat();
}
