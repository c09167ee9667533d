import { badInput } from '../../common/errors.js';
import { seeded, shuffled } from '../../common/linalg/random.js';
import type { Model } from '../../knowledge/definitions/learned.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import type { TrainingGraph, UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { profileOf, ratingOf, type ProfileParts, type Seed } from '../../recommend/profile/profile.js';
import { Filter } from '../../recommend/ranking/filter.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { ndcg } from '../training/metrics.js';
import { timelineOf } from '../training/next-cases.js';
import { momentsIn, replay, type Stretch } from '../training/replay.js';
import { nextQuestion, type NextQuestion } from './next-splits.js';
import { measure, type Answered, type Measures } from './ranking-metrics.js';
import type { HiddenRating } from './rating-errors.js';
import { lateMoment, NEXT_SPLITS, splitOf, type NextSplit, type SplitOptions } from './splits.js';

const MOST_RATINGS = 25_000;

/** Hidden feedback, and the users whose lists and ratings are to be measured against it. */
export interface TestSet {
  /** By user: the items whose feedback is hidden, or the time from which all of it is. */
  readonly hidden: ReadonlyMap<Node, ReadonlySet<Node> | number>;
  readonly cases: readonly {
    readonly user: Node;
    readonly request?: ProfileParts;
    readonly relevant: ReadonlySet<Node>;
    /** Of the profile that is left to learn from. */
    readonly size: number;
  }[];
  readonly ratings: readonly (HiddenRating & { readonly size: number })[];
  readonly candidates?: ReadonlySet<Node>;
  /** Where the hidden feedback arrives while the cases are asked, each at its request's time. */
  readonly replayed?: Stretch;
}

/** What people chose next, at moments spread over the last fifth of the feedback. */
function replayTestSet(graph: UserItemGraph, count: number): TestSet {
  const replayed = { start: lateMoment(graph) + 1, end: Infinity };
  const cases = momentsIn(graph, replayed, count)
    .map(({ user, time }) => {
      const known = graph.interactions.interactionsOf(user, undefined, time);
      const [, chosen = []] = timelineOf(graph, user).find(([one]) => one === time) ?? [];
      const relevant = new Set([...chosen].filter((item) => !known.has(item)));
      return { user, request: { user, asOf: time }, relevant, size: known.size };
    })
    .filter(({ relevant }) => relevant.size > 0);
  if (cases.length === 0) throw badInput('There is too little feedback for a replay: nobody chose anything new in it.');
  return {
    hidden: new Map(Array.from(graph.users, (user) => [user, replayed.start])),
    cases,
    ratings: [],
    replayed,
  };
}

function nextTestSet(graph: UserItemGraph, split: NextSplit, users: number, random: () => number): TestSet {
  const cases: NextQuestion[] = [];
  for (const user of shuffled(graph.users.sorted, random)) {
    const question = nextQuestion(graph, split, user, random);
    if (question && cases.push(question) === users) break;
  }
  if (cases.length === 0)
    throw badInput(
      `A ${split} split needs ${split === 'cart' ? 'orders of several items, with times' : 'users with feedback at several times'}, and there are none.`,
    );
  const sizeOf = ({ user, asOf, request }: NextQuestion) =>
    request.cart?.length ?? graph.interactions.interactionsOf(user, undefined, asOf).size;
  return {
    hidden: new Map(cases.map(({ user, asOf }) => [user, asOf])),
    cases: cases.map((one) => ({ ...one, size: sizeOf(one) })),
    ratings: [],
  };
}

export function testSetOf(graph: UserItemGraph, options: SplitOptions, seed: string, users: number): TestSet {
  const random = seeded(`evaluation ${seed}`);
  const next = NEXT_SPLITS.find((name) => name === options.split);
  if (next) return nextTestSet(graph, next, users, random);
  if (options.split === 'replay') return replayTestSet(graph, users);
  const { hidden, candidates, tested } = splitOf(graph, options, random);
  const itemsOf = (seeds: readonly Seed[]) => new Set(seeds.map(({ item }) => item));
  const asked = shuffled(hidden, random).filter(([user, seeds]) => seeds.length > 0 && (tested?.has(user) ?? true));
  const sizeOf = (user: Node) => graph.interactions.byUser.count(user) - (hidden.get(user)?.length ?? 0);
  const cases = asked
    .map(([user, seeds]) => ({
      user,
      size: sizeOf(user),
      relevant: itemsOf(seeds.filter(({ item, weight }) => weight > 0 && graph.items.has(item))),
    }))
    .filter(({ relevant }) => relevant.size > 0)
    .slice(0, users);
  if (cases.length === 0)
    throw badInput(`There is too little feedback for a ${options.split} split: nobody liked a hidden item.`);
  const ratings = asked
    .slice(0, users)
    .flatMap(([user, seeds]) =>
      seeds
        .filter(({ kind }) => kind === 'RATING')
        .map((seed) => ({ user, size: sizeOf(user), item: seed.item, rating: ratingOf(graph, seed) ?? 0 })),
    );
  return {
    hidden: new Map(Array.from(hidden, ([user, seeds]) => [user, itemsOf(seeds)])),
    cases,
    ratings: ratings.slice(0, MOST_RATINGS),

    candidates,
  };
}

/** Asks the code that serves for each user's list. `gains` has the NDCG of each case. */
export function measureStrategy(
  graph: TrainingGraph,
  model: Model,
  strategy: Strategy,
  k: number,
  { cases, candidates, replayed }: Pick<TestSet, 'cases' | 'candidates' | 'replayed'>,
): Measures & { gains: number[] } {
  const recommender = new Recommender(placeModel(graph.terms, model));
  const questions = cases.map(({ user, request = { user }, relevant }) => ({
    profile: profileOf(graph, request),
    time: request.asOf ?? NaN,
    relevant,
  }));
  const lists: Answered[] = [];
  const ask = ({ profile, relevant }: (typeof questions)[number]) => {
    const listBy = (name: Strategy) => {
      const ranking = recommender.ranking(graph, profile, name);
      return ranking.top(k, new Filter(profile, { candidates })).map(({ item }) => item);
    };
    lists.push({ ranked: listBy(strategy), relevant, obvious: listBy('POPULAR') });
  };
  if (replayed) replay(graph, replayed, questions, () => ask);
  else questions.forEach(ask);
  return {
    ...measure(graph, lists, k, candidates?.size ?? graph.items.size),
    gains: lists.map(({ ranked, relevant }) => ndcg(ranked, relevant, k)),
  };
}
