import { badInput } from '../../common/errors.js';
import { seeded, shuffled } from '../../common/linalg/random.js';
import type { Model } from '../../knowledge/definitions/learned.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { profileOf, ratingOf, type ProfileParts, type Seed } from '../../recommend/profile/profile.js';
import { Filter } from '../../recommend/ranking/filter.js';
import { placeModel } from '../../recommend/ranking/placed-model.js';
import { Recommender } from '../../recommend/ranking/recommender.js';
import { ndcg } from '../training/metrics.js';
import { nextQuestion, type NextQuestion } from './next-splits.js';
import { measure, type Measures } from './ranking-metrics.js';
import type { HiddenRating } from './rating-errors.js';
import { NEXT_SPLITS, splitOf, type NextSplit, type SplitOptions } from './splits.js';

const MOST_RATINGS = 25_000;

/** Hidden feedback, and the users whose lists and ratings are to be measured against it. */
export interface TestSet {
  /** By user: the items whose feedback is hidden, or the time from which all of it is. */
  readonly hidden: ReadonlyMap<Node, ReadonlySet<Node> | number>;
  readonly cases: readonly {
    readonly user: Node;
    readonly request?: ProfileParts;
    readonly relevant: ReadonlySet<Node>;
  }[];
  readonly ratings: readonly HiddenRating[];
  /** How much of each of those users' feedback is left to learn from. */
  readonly profileSizes: ReadonlyMap<Node, number>;
  readonly candidates?: ReadonlySet<Node>;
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
    cases,
    ratings: [],
    profileSizes: new Map(cases.map((one) => [one.user, sizeOf(one)])),
  };
}

export function testSetOf(graph: UserItemGraph, options: SplitOptions, seed: string, users: number): TestSet {
  const random = seeded(`evaluation ${seed}`);
  const next = NEXT_SPLITS.find((name) => name === options.split);
  if (next) return nextTestSet(graph, next, users, random);
  const { hidden, candidates, tested } = splitOf(graph, options, random);
  const itemsOf = (seeds: readonly Seed[]) => new Set(seeds.map(({ item }) => item));
  const asked = shuffled(hidden, random).filter(([user, seeds]) => seeds.length > 0 && (tested?.has(user) ?? true));
  const cases = asked
    .map(([user, seeds]) => ({
      user,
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
        .map((seed) => ({ user, item: seed.item, rating: ratingOf(graph, seed) ?? 0 })),
    );
  return {
    hidden: new Map(Array.from(hidden, ([user, seeds]) => [user, itemsOf(seeds)])),
    cases,
    ratings: ratings.slice(0, MOST_RATINGS),
    profileSizes: new Map(asked.map(([user, seeds]) => [user, graph.interactions.byUser.count(user) - seeds.length])),
    candidates,
  };
}

/** Asks the code that serves for each user's list. `gains` has the NDCG of each case. */
export function measureStrategy(
  graph: UserItemGraph,
  model: Model,
  strategy: Strategy,
  k: number,
  { cases, candidates }: Pick<TestSet, 'cases' | 'candidates'>,
): Measures & { gains: number[] } {
  const recommender = new Recommender(placeModel(graph.terms, model));
  const lists = cases.map(({ user, request = { user }, relevant }) => {
    const profile = profileOf(graph, request);
    const listBy = (name: Strategy) => {
      const ranking = recommender.ranking(graph, profile, name);
      return ranking.top(k, new Filter(profile, { candidates })).map(({ item }) => item);
    };
    return { ranked: listBy(strategy), relevant, obvious: listBy('POPULAR') };
  });
  return {
    ...measure(graph, lists, k, candidates?.size ?? graph.items.size),
    gains: lists.map(({ ranked, relevant }) => ndcg(ranked, relevant, k)),
  };
}
