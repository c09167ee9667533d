import { badInput } from '../../common/errors.js';
import { shuffled } from '../../common/linalg/random.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Statements } from '../../knowledge/index/tables/statements.js';
import { timeOf, wholeProfileOf, type Seed } from '../../recommend/profile/profile.js';
import { HIDDEN_SHARE, inOrder } from '../training/cases.js';

/** These hide the end of a history, event by event, so that an item can be both known and wanted again. */
export const NEXT_SPLITS = ['next-item', 'basket', 'cart'] as const;
export type NextSplit = (typeof NEXT_SPLITS)[number];
export const SPLITS = ['random', 'time', 'replay', 'new-user', 'new-item', 'given', ...NEXT_SPLITS] as const;
export type SplitName = (typeof SPLITS)[number];

export interface SplitOptions {
  readonly split: SplitName;
  /** For the split `given`: how much each test user keeps, and how many of the first and of the last users take part. */
  readonly given?: number;
  readonly trainUsers?: number;
  readonly testUsers?: number;
}

export interface Split {
  /** Where only some of those with hidden feedback are measured. */
  readonly tested?: ReadonlySet<Node>;
  /** By user. */
  readonly hidden: ReadonlyMap<Node, readonly Seed[]>;
  /** Where only some items are to be ranked. */
  readonly candidates?: ReadonlySet<Node>;
}

const NEW_USER_SHARE = 0.25;
const NEW_USER_LIKES = 3;

type Hider = (seeds: Seed[]) => Seed[];

/** The moment after which the last fifth of all feedback came. Nothing later is learned from, whoever gave it. */
export function lateMoment({ events }: Statements): number {
  const times = Float64Array.from(events.rows(), (row) => events.at.get(row))
    .filter((time) => !Number.isNaN(time))
    .sort();
  if (times.length < events.size / 2)
    throw badInput('A split by time needs feedback with times, and most of it has none.');
  return times[Math.floor(times.length * (1 - HIDDEN_SHARE)) - 1];
}

function lateHider(graph: Statements): Hider {
  const moment = lateMoment(graph);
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

/** The Given-N protocol (Breese, Heckerman and Kadie 1998). Users stand in the order of their ids, with 9 before 10. */
function givenSplit(
  graph: UserItemGraph,
  { given = 5, trainUsers, testUsers }: SplitOptions,
  random: () => number,
): Split {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const users = graph.users.sorted
    .filter((user) => graph.interactions.byUser.count(user) > 0)
    .sort((a, b) => compare(graph.terms.term(a), graph.terms.term(b)));
  const testCount = testUsers ?? Math.ceil(HIDDEN_SHARE * users.length);
  const trainCount = trainUsers ?? users.length - testCount;
  if (trainCount < 1 || trainCount + testCount > users.length)
    throw badInput(`There are only ${users.length} users with feedback.`);
  const tested = new Set(users.slice(-testCount));
  const hiddenOf = (user: Node) =>
    shuffled(inOrder(graph, wholeProfileOf(graph, user), random), random).slice(tested.has(user) ? given : 0);
  // The test users come first, so that they get the same draw whatever the number of others.
  return {
    tested,
    hidden: new Map([...tested, ...users.slice(trainCount, -testCount)].map((user) => [user, hiddenOf(user)])),
  };
}

export function splitOf(graph: UserItemGraph, options: SplitOptions, random: () => number): Split {
  const name = options.split as Exclude<SplitName, NextSplit | 'replay'>;
  if (name === 'given') return givenSplit(graph, options, random);
  const tried = graph.items.sorted.filter((item) => graph.interactions.byItem.count(item) > 0);
  const candidates =
    name === 'new-item' ? new Set(shuffled(tried, random).slice(0, Math.ceil(HIDDEN_SHARE * tried.length))) : undefined;
  const hiders: Record<typeof name, () => Hider> = {
    random: () => (seeds) => seeds.filter(() => random() < HIDDEN_SHARE),
    time: () => lateHider(graph),
    'new-user': () => newUserHider(random),
    'new-item': () => (seeds) => seeds.filter(({ item }) => candidates?.has(item)),
  };
  const hide = hiders[name]();
  const hidden = new Map(
    graph.users.sorted.map((user) => [user, hide(inOrder(graph, wholeProfileOf(graph, user), random))]),
  );
  return { hidden, candidates };
}
