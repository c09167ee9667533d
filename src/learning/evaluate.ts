import { badInput } from '../errors.js';
import { profileOf } from '../evidence/profile.js';
import type { Graph } from '../graph/graph.js';
import type { Node } from '../graph/tables/dictionary.js';
import { Filter } from '../ranking/filter.js';
import { Recommender } from '../ranking/recommender.js';
import { STRATEGIES, type Strategy } from '../ranking/strategies.js';
import { seeded, shuffled } from './chance.js';
import { measure, type Measures } from './metrics.js';
import { splitOf, type SplitName } from './splits.js';
import { train } from './train.js';

export interface EvaluationOptions {
  readonly split: SplitName;
  /** The length of each list. */
  readonly k: number;
  /** How many users to measure on, at most. */
  readonly users: number;
  readonly seed: string;
  /** By default, all. POPULAR is always among them. */
  readonly strategies?: readonly Strategy[];
}

export interface Evaluation {
  readonly split: SplitName;
  readonly k: number;
  readonly users: number;
  readonly seed: string;
  readonly results: readonly ({ readonly strategy: Strategy } & Measures)[];
}

/** Hides some feedback, trains on the rest, and asks the code that serves for each user's list. */
export function evaluate(
  graph: Graph,
  { split, k, users, seed, strategies = STRATEGIES }: EvaluationOptions,
): Evaluation {
  const random = seeded(`evaluation ${seed}`);
  const { hidden, candidates } = splitOf(graph, split, random);
  const hiddenItems = new Map(Array.from(hidden, ([user, seeds]) => [user, new Set(seeds.map(({ item }) => item))]));
  const cases = shuffled(hidden, random)
    .map(([user, seeds]) => ({
      user,
      relevant: new Set(
        seeds.filter(({ item, weight }) => weight > 0 && graph.items.has(item)).map(({ item }) => item),
      ),
    }))
    .filter(({ relevant }) => relevant.size > 0)
    .slice(0, users);
  if (cases.length === 0)
    throw badInput(`There is too little feedback for a ${split} split: nobody liked a hidden item.`);

  const isHidden = (user: Node, item: Node) => hiddenItems.get(user)?.has(item) ?? false;
  return graph.withholding(isHidden, () => {
    const recommender = new Recommender(graph.terms, train(graph));
    const listsBy = (strategy: Strategy) =>
      cases.map(({ user }) => {
        const profile = profileOf(graph, { user });
        return recommender
          .ranking(graph, profile, strategy)
          .top(k, new Filter(profile, { candidates }))
          .map(({ item }) => item);
      });
    const obvious = listsBy('POPULAR');
    const results = STRATEGIES.filter((strategy) => strategy === 'POPULAR' || strategies.includes(strategy)).map(
      (strategy) => {
        const lists = (strategy === 'POPULAR' ? obvious : listsBy(strategy)).map((ranked, n) => ({
          ranked,
          relevant: cases[n].relevant,
          obvious: obvious[n],
        }));
        return { strategy, ...measure(graph, lists, k, candidates?.size ?? graph.items.size) };
      },
    );
    return { split, k, users: cases.length, seed, results };
  });
}
