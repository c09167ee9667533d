import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { similarityIn } from '../../recommend/ranking/reranking/mmr.js';
import { mean, ndcg } from '../training/metrics.js';

export const MEASURES = {
  ndcg: 'Hidden likes in the list, the higher up the better, against the best possible list',
  recall: "The share of a user's hidden likes that the list has",
  precision: 'The share of the places that hold a hidden like',
  coverage: 'The share of the items that are in any list',
  novelty: 'How unknown the listed items are: bits of surprise at somebody having seen one',
  diversity: 'How unlike each other the items of a list are',
  serendipity: 'The share of the places that hold a hidden like which popularity would not have offered',
};
export type Measures = Record<keyof typeof MEASURES, number>;

export interface Answered {
  readonly ranked: readonly Node[];
  readonly relevant: ReadonlySet<Node>;
  /** What popularity offers the same user. */
  readonly obvious: readonly Node[];
}

/** Means over users, but for coverage. An empty list scores zero on accuracy, and is left out of novelty and diversity. */
export function measure(graph: UserItemGraph, lists: readonly Answered[], k: number, offered: number): Measures {
  const likeness = similarityIn(graph);
  const hits = ({ ranked, relevant }: Answered) => ranked.filter((item) => relevant.has(item));
  const surprise = (item: Node) => Math.log2((graph.users.size + 1) / (graph.interactions.byItem.count(item) + 1));
  const distances = ({ ranked }: Answered) =>
    ranked.flatMap((item, n) => ranked.slice(0, n).map((other) => 1 - likeness(item, other)));
  return {
    ndcg: mean(lists.map(({ ranked, relevant }) => ndcg(ranked, relevant, k))),
    recall: mean(lists.map((list) => hits(list).length / list.relevant.size)),
    precision: mean(lists.map((list) => hits(list).length / k)),
    coverage: new Set(lists.flatMap(({ ranked }) => ranked)).size / offered,
    novelty: mean(lists.filter(({ ranked }) => ranked.length > 0).map(({ ranked }) => mean(ranked.map(surprise)))),
    diversity: mean(lists.filter(({ ranked }) => ranked.length > 1).map((list) => mean(distances(list)))),
    serendipity: mean(lists.map((list) => hits(list).filter((item) => !list.obvious.includes(item)).length / k)),
  };
}
