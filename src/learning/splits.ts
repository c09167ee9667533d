import { badInput } from '../errors.js';
import { profileOf, timeOf, type Seed } from '../evidence/profile.js';
import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import { HIDDEN_SHARE, inOrder } from './cases.js';
import { shuffled } from './chance.js';

export const SPLITS = ['random', 'time', 'new-user', 'new-item'] as const;
export type SplitName = (typeof SPLITS)[number];

export interface Split {
  /** By user. */
  readonly hidden: ReadonlyMap<Node, readonly Seed[]>;
  /** Where only some items are to be ranked. */
  readonly candidates?: ReadonlySet<Node>;
}

const [NEW_USER_SHARE, NEW_USER_LIKES] = [0.25, 3];

type Hider = (seeds: Seed[]) => Seed[];

/** The moment after which the last fifth of all feedback came. Nothing later is learned from, whoever gave it. */
function lateHider(graph: Graph): Hider {
  const { events } = graph.tables;
  const times = Float64Array.from(events.rows(), (row) => events.at.get(row))
    .filter((time) => !Number.isNaN(time))
    .sort();
  if (times.length < events.size / 2)
    throw badInput('A split by time needs feedback with times, and most of it has none.');
  const moment = times[Math.floor(times.length * (1 - HIDDEN_SHARE)) - 1];
  return (seeds) => seeds.filter((seed) => timeOf(graph, seed) > moment);
}

function newUserHider(random: () => number): Hider {
  return (seeds) => {
    const likes = seeds.filter(({ weight }) => weight > 0);
    const shown = likes.slice(0, NEW_USER_LIKES);
    return likes.length > NEW_USER_LIKES && random() < NEW_USER_SHARE
      ? seeds.filter((seed) => !shown.includes(seed))
      : [];
  };
}

export function splitOf(graph: Graph, name: SplitName, random: () => number): Split {
  const tried = graph.items.sorted.filter((item) => graph.tastes.audiences.count(item) > 0);
  const candidates =
    name === 'new-item' ? new Set(shuffled(tried, random).slice(0, Math.ceil(HIDDEN_SHARE * tried.length))) : undefined;
  const hiders: Record<SplitName, () => Hider> = {
    random: () => (seeds) => seeds.filter(() => random() < HIDDEN_SHARE),
    time: () => lateHider(graph),
    'new-user': () => newUserHider(random),
    'new-item': () => (seeds) => seeds.filter(({ item }) => candidates?.has(item)),
  };
  const hide = hiders[name]();
  const hidden = new Map(
    graph.users.sorted.map((user) => [user, hide(inOrder(graph, profileOf(graph, { user }), random))]),
  );
  return { hidden, candidates };
}
