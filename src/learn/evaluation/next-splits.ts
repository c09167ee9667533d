import { shuffled } from '../../common/linalg/random.js';
import { basketsOf } from '../../knowledge/index/interactions/purchases.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { ProfileParts } from '../../recommend/profile/profile.js';
import { timelineOf } from '../training/next-cases.js';
import type { NextSplit } from './splits.js';

/** What a user did last, and the request that should have found it. */
export interface NextQuestion {
  readonly user: Node;
  /** All of their feedback from this time on is hidden. */
  readonly asOf: number;
  readonly request: ProfileParts;
  readonly relevant: ReadonlySet<Node>;
}

/** Hides the end of a user's history, as a question about what comes next. Undefined where it has no such end. */
export function nextQuestion(
  graph: UserItemGraph,
  split: NextSplit,
  user: Node,
  random: () => number,
): NextQuestion | undefined {
  if (split === 'cart') {
    const last = basketsOf(graph, user)
      .filter(({ time }) => !Number.isNaN(time))
      .sort((a, b) => a.time - b.time)
      .at(-1);
    if (!last) return undefined;
    const [wanted, ...cart] = shuffled([...last.items].sort(graph.terms.compare), random);
    return { user, asOf: last.time, request: { cart }, relevant: new Set([wanted]) };
  }
  const timeline = timelineOf(graph, user);
  if (timeline.length < 2) return undefined;
  const [asOf, chosen] = timeline[timeline.length - 1];
  const includesSeen = split === 'basket';
  const isNew = (item: Node) => timeline.slice(0, -1).every(([, earlier]) => !earlier.has(item));
  const relevant = new Set([...chosen].filter((item) => includesSeen || isNew(item)));
  return relevant.size > 0 ? { user, asOf, request: { user, asOf, includesSeen }, relevant } : undefined;
}
